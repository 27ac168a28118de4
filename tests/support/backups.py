"""Read and edit the files of a backup."""

import json


def read_files(directory):
    """Return the content of each file under `directory` by relative path, except the history of earlier backups."""
    return {
        file.relative_to(directory).as_posix(): file.read_bytes()
        for file in directory.rglob("*")
        if file.is_file() and file.name != "n8nwright-history.json"
    }


def edit_backup_file(directory, name, mutate):
    """Call `mutate` on the parsed JSON of the only file whose name contains `name`, and save the result."""
    [file] = directory.glob(f"*/*{name}*.json")
    content = json.loads(file.read_bytes())
    mutate(content)
    file.write_text(json.dumps(content), encoding="utf-8")
