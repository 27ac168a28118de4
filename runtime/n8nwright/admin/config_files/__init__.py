"""Edit configuration files in place, preserving all other text, including comments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

from n8nwright.admin.config_files.files import read_text, replace_text
from n8nwright.errors import N8nwrightError

KeyPath = tuple[str, ...]


class ConfigDocument(ABC):
    """A configuration file. Edits apply to both the text and `data`, and are saved only if the two still match."""

    def __init__(self, path: Path, text: str = "") -> None:
        """Parse `text` as the content of `path`."""
        self.path = path
        self._original_text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.data = self._parse(text)
        self._load(text)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read and parse `path`. A missing file is an empty document."""
        return cls(path, read_text(path))

    def get(self, *keys: str) -> Any:
        """Return the value at `keys`, or None if a key is missing."""
        return self.get_container(dict, *keys[:-1]).get(keys[-1]) if keys else self.data

    def get_container[Container: (dict[str, Any], list[Any])](
        self, container_type: type[Container], *keys: str
    ) -> Container:
        """Return the dict or list at `keys`, or an empty `container_type` if there is none."""
        value = self.get(*keys)
        if value is None:
            return container_type()
        if not isinstance(value, container_type):
            raise self.build_error(
                f"{'.'.join(keys)} must be {'a list' if container_type is list else 'a set of named entries'}"
            )
        return value

    def set(self, keys: KeyPath, value: Any) -> None:
        """Set the value at `keys`, creating missing parents."""
        if self.get(*keys[:-1]) is None:
            self.set(keys[:-1], {keys[-1]: value})
        elif self.get(*keys) != value:
            self._set(keys, value)
            self.get(*keys[:-1])[keys[-1]] = deepcopy(value)

    def update(self, keys: KeyPath, entries: dict[str, Any]) -> None:
        """Set each of `entries` in the mapping at `keys`."""
        for key, value in entries.items():
            self.set((*keys, key), value)

    def extend(self, keys: KeyPath, values: Sequence[Any]) -> None:
        """Append `values` to the list at `keys`, creating it if needed."""
        if values and self.get(*keys) is None:
            self.set(keys, list(values))
        elif values:
            existing_values = self.get_container(list, *keys)
            self._extend(keys, values)
            existing_values.extend(deepcopy(values))

    def remove(self, keys: KeyPath) -> None:
        """Remove the value at `keys`, if it exists."""
        if keys[-1] in (parent := self.get_container(dict, *keys[:-1])):
            self._remove(keys)
            del parent[keys[-1]]

    def save(self) -> bool:
        """Write the file if its data changed, and return whether it did."""
        text = self.render_text()
        edited_data = _remove_empty_tables(self._parse(text))
        if edited_data != _remove_empty_tables(self.data):
            raise self.build_error("its layout is one that n8nwright cannot edit safely")
        if has_changed := edited_data != _remove_empty_tables(self._parse(self._original_text)):
            replace_text(self.path, self._original_text, text)
        return has_changed

    def build_error(self, cause: str) -> N8nwrightError:
        """Return an error that reports the file as unusable because of `cause`."""
        return N8nwrightError(f"{self.path} cannot be used: {cause}. It was not modified.")

    @abstractmethod
    def render_text(self) -> str:
        """Return the text with all edits applied."""

    @abstractmethod
    def _parse(self, text: str) -> dict[str, Any]: ...

    @abstractmethod
    def _load(self, text: str) -> None: ...

    @abstractmethod
    def _set(self, keys: KeyPath, value: Any) -> None: ...

    @abstractmethod
    def _extend(self, keys: KeyPath, values: Sequence[Any]) -> None: ...

    @abstractmethod
    def _remove(self, keys: KeyPath) -> None: ...


def _remove_empty_tables(table: dict[str, Any]) -> dict[str, Any]:
    """Return `table` without empty subtables. In TOML, an implicit table disappears with its last subtable."""
    entries = {key: _remove_empty_tables(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in entries.items() if value != {}}
