"""Read and write profiles.toml, the user-editable list of saved instances. It contains no secrets."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from n8nwright.admin.config_files.files import read_text
from n8nwright.common.connection import normalize_base_url
from n8nwright.common.paths import get_config_dir
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.config_files import ConfigDocument
lazy from n8nwright.admin.config_files.toml import TomlDocument

_FORMAT_VERSION = 1
_FIELD_TYPES = {"url": str, "email": str, "headers": list, "ca_file": str, "all_workflows": bool}
_TYPE_DESCRIPTIONS = {str: "text in quotes", list: "a list of header names", bool: "true or false, without quotes"}


@dataclass(frozen=True)
class Profile:
    """A saved instance. The field names are the keys in profiles.toml."""

    name: str
    url: str
    email: str | None = None
    # Header names only. The values are in the keyring.
    headers: list[str] = field(default_factory=list)
    ca_file: str | None = None
    all_workflows: bool = False

    @property
    def ca_path(self) -> Path | None:
        """Return the path of `ca_file`, resolved against the configuration directory."""
        return get_config_dir() / Path(self.ca_file).expanduser() if self.ca_file else None


@dataclass(frozen=True)
class ProfileStore:
    """The saved profiles by name, and the name of the default profile."""

    profiles: dict[str, Profile]
    default_name: str | None

    @classmethod
    def load(cls) -> ProfileStore:
        """Load and validate profiles.toml. A missing file has no profiles."""
        try:
            data = tomllib.loads(read_text(get_profiles_path()))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise _build_file_error(str(error)) from error
        if data and data.get("format") != _FORMAT_VERSION:
            raise _build_file_error(
                f"this n8nwright reads `format = {_FORMAT_VERSION}`, and it has {data.get('format', 'none')!r}"
            )
        if unknown_keys := data.keys() - {"format", "default", "profiles"}:
            raise _build_file_error(f"{min(unknown_keys)} is not a setting. A profile's table is named [profiles.NAME]")
        tables, default_name = data.get("profiles", {}), data.get("default")
        if not isinstance(tables, dict) or not isinstance(default_name, str | None):
            raise _build_file_error("default must be a name, and each profile a [profiles.NAME] table")
        return cls({name: _parse_profile(name, table) for name, table in tables.items()}, default_name)

    def find_profile(self, name: str | None) -> Profile | None:
        """Return the profile `name`, or without a name the default profile, if any. An unknown name is an error."""
        if not (name := name or self.default_name):
            return None
        if name not in self.profiles:
            hint = f"Saved: {', '.join(self.profiles)}. " if self.profiles else ""
            raise N8nwrightError(f"There is no profile {name!r}. {hint}`n8nwright login --profile {name}` saves one.")
        return self.profiles[name]


def get_profiles_path() -> Path:
    """Return the path of profiles.toml."""
    return get_config_dir() / "profiles.toml"


def validate_profile_name(name: str) -> None:
    """Raise `N8nwrightError` if `name` is not a valid profile name."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise N8nwrightError(f"{name!r} cannot name a profile. Use up to 64 letters, digits, '-', '_' and '.'.")


def save_profile(profile: Profile) -> None:
    """Add or update `profile`. The first profile becomes the default."""
    with _edit_profiles() as document:
        if not document.get("profiles"):
            document.set(("default",), profile.name)
        for key in _FIELD_TYPES:
            if (value := getattr(profile, key)) or value is False:
                document.set(("profiles", profile.name, key), value)
            else:
                document.remove(("profiles", profile.name, key))


def remove_profile(name: str) -> None:
    """Remove the profile `name`.

    No other profile becomes the default, because hosts would then silently connect to another instance.
    """
    with _edit_profiles() as document:
        document.remove(("profiles", name))
        if document.get("default") == name:
            document.remove(("default",))


def set_default_profile(name: str) -> None:
    """Make the profile `name` the default."""
    with _edit_profiles() as document:
        document.set(("default",), name)


@contextmanager
def _edit_profiles() -> Iterator[ConfigDocument]:
    document = TomlDocument.open(get_profiles_path())
    document.set(("format",), _FORMAT_VERSION)
    yield document
    document.save()


def _parse_profile(name: str, table: Any) -> Profile:
    if not isinstance(table, dict) or "url" not in table:
        raise _build_file_error(f"the profile {name} has no url")
    for key, value in table.items():
        if key not in _FIELD_TYPES:
            raise _build_file_error(f"the profile {name} has {key}, and can have {', '.join(_FIELD_TYPES)}")
        if not isinstance(value, _FIELD_TYPES[key]) or (
            key == "headers" and not all(isinstance(header, str) for header in table[key])
        ):
            raise _build_file_error(f"{key} of the profile {name} must be {_TYPE_DESCRIPTIONS[_FIELD_TYPES[key]]}")
    try:
        return Profile(name, **{**table, "url": normalize_base_url(table["url"])})
    except N8nwrightError as error:
        raise _build_file_error(f"in the profile {name}: {str(error).rstrip('.')}") from error


def _build_file_error(cause: str) -> N8nwrightError:
    return N8nwrightError(
        f"{get_profiles_path()} cannot be used: {cause}. Correct it, or delete it and run `n8nwright login`."
    )
