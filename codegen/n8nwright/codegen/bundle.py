"""The entry point of `python -m n8nwright.codegen.bundle`, which builds the .mcpb bundle in the checkout's root."""

import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import click
import tomlkit

from n8nwright import __version__
from n8nwright.codegen.packages import BUNDLE_DIRECTORY


def build_bundle(root: Path, output_directory: Path) -> Path:
    """Write the bundle of the checkout `root` to `output_directory`, and return its path.

    It has the project's wheel, and a pyproject.toml from which the host's uv installs that wheel and its dependencies.
    """
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    bundle_path = output_directory / f"n8nwright-{__version__}.mcpb"
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as wheel_directory:
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", wheel_directory, root],
            check=True,
        )
        [wheel] = Path(wheel_directory).glob("*.whl")
        bundle_project = {
            "project": {
                "name": "n8nwright-bundle",
                "version": __version__,
                "requires-python": project["requires-python"],
                "dependencies": ["n8nwright"],
            },
            "tool": {"uv": {"sources": {"n8nwright": {"path": wheel.name}}}},
        }
        source_directory = root / BUNDLE_DIRECTORY
        with zipfile.ZipFile(bundle_path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
            for file in (source_directory / "manifest.json", source_directory / "server.py", root / "LICENSE", wheel):
                bundle.write(file, file.name)
            bundle.writestr("pyproject.toml", tomlkit.dumps(bundle_project))
    return bundle_path


@click.command()
@click.argument("output_directory", type=click.Path(file_okay=False, path_type=Path), default="dist")
def main(output_directory: Path) -> None:
    """Build the .mcpb bundle in OUTPUT_DIRECTORY, and print its path."""
    click.echo(build_bundle(Path.cwd(), output_directory))


if __name__ == "__main__":
    main()
