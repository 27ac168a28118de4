"""One module per command: `GROUP/NAME.py` defines the click command `command` and imports heavy modules lazily."""

from pathlib import Path


def find_command_modules() -> dict[str, str]:
    """Return the module name of each subcommand by command name, without importing any module."""
    paths = Path(__file__).parent.glob("*/[!_]*.py")
    return {path.stem: f"{__name__}.{path.parent.name}.{path.stem}" for path in paths}


def list_command_names() -> list[str]:
    """Return the sorted names of the subcommands."""
    return sorted(find_command_modules())
