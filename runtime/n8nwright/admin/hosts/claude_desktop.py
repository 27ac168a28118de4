"""Locate the configuration file that Claude Desktop reads."""

from pathlib import Path

from n8nwright.admin.config_files.jsonc import JsonDocument
from n8nwright.errors import N8nwrightError

_FILE_NAME = "claude_desktop_config.json"


def find_config_file(application_directory: Path, local_directory: Path | None) -> Path:
    """Return the active configuration file. `local_directory` is `%LOCALAPPDATA%` on Windows, and otherwise None."""
    # A third-party deployment has its own data directory, whose file records the mode that the user selected.
    third_party = _find_third_party_file(application_directory, local_directory)
    mode = JsonDocument.open(third_party).get("deploymentMode") if third_party else "1p"
    if third_party and mode == "3p":
        return third_party
    standard = _find_standard_file(application_directory, local_directory)
    if third_party and mode != "1p":
        return _select_only_file([third_party, standard]) if standard.exists() else third_party
    return standard


def _find_standard_file(application_directory: Path, local_directory: Path | None) -> Path:
    unpackaged = application_directory / "Claude" / _FILE_NAME
    if not local_directory:
        return unpackaged
    # Current releases move their data to Claude-Data, and then no longer read the older locations.
    if current := [directory / _FILE_NAME for directory in sorted(local_directory.glob("Claude-Data/claude_*/"))]:
        return _select_only_file([file for file in current if file.exists()] or current)
    # The packaged (MSIX) app has a private copy of AppData. A file there hides the unpackaged one and its servers.
    packaged = [directory / "Claude" / _FILE_NAME for directory in _list_package_directories(local_directory)]
    existing = [file for file in packaged if file.exists()]
    return _select_only_file(existing or ([] if unpackaged.exists() else packaged) or [unpackaged])


def _find_third_party_file(application_directory: Path, local_directory: Path | None) -> Path | None:
    windows_directories = [local_directory, *_list_package_directories(local_directory)] if local_directory else []
    files = (directory / "Claude-3p" / _FILE_NAME for directory in (*windows_directories, application_directory))
    return next((file for file in files if file.exists()), None)


def _list_package_directories(local_directory: Path) -> list[Path]:
    return [package / "LocalCache" / "Roaming" for package in sorted(local_directory.glob("Packages/Claude_*"))]


def _select_only_file(files: list[Path]) -> Path:
    if len(files) > 1:
        file_list = " and ".join(map(str, files))
        raise N8nwrightError(
            f"Claude Desktop has more than one configuration: {file_list}. Choose one with --config-path."
        )
    return files[0]
