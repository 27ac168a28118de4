"""Read and replace a file that belongs to the user or to another program."""

import os
import stat
import sys
from pathlib import Path

from n8nwright.common.paths import write_atomically
from n8nwright.errors import N8nwrightError


def read_text(path: Path) -> str:
    """Return the UTF-8 text of `path` with its line endings unchanged, or an empty string if it does not exist."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise N8nwrightError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise N8nwrightError(
            f"{path} is not UTF-8, at line {line_number}. Save it as UTF-8. It was not modified."
        ) from error


def replace_text(path: Path, expected_text: str, new_text: str) -> None:
    """Atomically write `new_text` to `path`, provided that it still contains `expected_text`.

    A symbolic link, the mode and the owner are preserved. A new file is accessible only to its owner.
    """
    target = Path(os.path.realpath(path))
    if read_text(target) != expected_text:
        raise N8nwrightError(f"Another program changed {path} after it was read, so it was not modified. Try again.")
    if not target.exists():
        write_atomically(target, new_text.encode())
        return
    if not os.access(target, os.W_OK):
        raise N8nwrightError(f"{path} is read-only, so it was not modified.")
    file_status = target.stat()
    write_atomically(target, new_text.encode(), stat.S_IMODE(file_status.st_mode))
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(target, file_status.st_uid, file_status.st_gid)
