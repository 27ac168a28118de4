"""Match the markers of an edited string or list to those of the stored one. An ambiguous marker has no match.

Each `original` argument is the stored value with an ID in every marker.
"""

import json
import re
from collections import defaultdict
from typing import Any

from n8nwright.domain.redaction.markers import MARKER_PATTERN, REDACTED, has_redaction_marker, strip_marker_ids

_IDENTITY_KEYS = ("id", "name", "key", "fieldId", "fieldName", "leftValue")


def bind_plain_markers(edited: str, original: str) -> str | None:
    """Return `edited` with an id in each plain marker, or None if the secret of one is ambiguous."""
    if REDACTED not in edited:
        return edited
    markers = set(MARKER_PATTERN.findall(original))
    return edited.replace(REDACTED, markers.pop()) if len(markers) == 1 else bind_unchanged_markers(edited, original)


def bind_unchanged_markers(edited: str, original: str) -> str | None:
    """Return `edited` with the ids of `original`, or None unless it keeps every plain marker in its context."""
    markers = MARKER_PATTERN.findall(original)
    if not markers or MARKER_PATTERN.findall(edited) != [REDACTED] * len(markers):
        return None
    if strip_marker_ids(original) not in edited:
        # The lines with markers may be reordered if their words distinguish all of them.
        original_lines, edited_lines = _parse_marked_lines(original), _parse_marked_lines(edited)
        markers_by_words = dict(original_lines)
        if len(markers_by_words) < len(original_lines):
            return None
        if sorted(markers_by_words) != sorted(words for words, _ in edited_lines):
            return None
        markers = [marker for words, _ in edited_lines for marker in markers_by_words[words]]
    remaining = iter(markers)
    return MARKER_PATTERN.sub(lambda _: next(remaining), edited)


def _parse_marked_lines(text: str) -> list[tuple[tuple[str, ...], list[str]]]:
    """Return the words and the markers of each line that has a marker."""
    return [
        (tuple(re.findall(rf"{re.escape(REDACTED)}|\w+", strip_marker_ids(line))), markers)
        for line in text.split("\n")
        if (markers := MARKER_PATTERN.findall(line))
    ]


def match_list_items(edited: list[Any], original: list[Any]) -> dict[int, int]:
    """Map the index of each item of `edited` that has a marker to its index in `original`, where that is certain."""
    if "[REDACTED" not in repr(edited):
        return {}
    matcher = _ListMatcher(edited, original)
    matcher.match_unchanged_items()
    # A node is identified before its markers are read, so that an id cannot move a secret to another node.
    matcher.match_by_key("id")
    if all(isinstance(item, dict) and "parameters" in item for item in original):
        matcher.match_by_key("name")
    matcher.match_by_marker_ids()
    matcher.match_by_content()
    for key in _IDENTITY_KEYS:
        matcher.match_by_key(key)
    matcher.match_last_item()
    return matcher.matches


def _serialize_item(item: object) -> str:
    return json.dumps(item, sort_keys=True, default=str)


def _get_identity(item: object, key: str) -> str | None:
    return repr(item[key]) if isinstance(item, dict) and key in item else None


class _ListMatcher:
    """Matches each original item at most once, so that an edit cannot copy a secret into another item."""

    def __init__(self, edited: list[Any], original: list[Any]) -> None:
        """Index the items of `edited` and `original` that contain a marker."""
        self.edited, self.original = edited, original
        # The serialized items by index. A matched item is removed from `pending` and from `available`.
        self.pending = {index: _serialize_item(item) for index, item in enumerate(edited) if "[REDACTED" in repr(item)}
        self.marked = {
            index: _serialize_item(item) for index, item in enumerate(original) if has_redaction_marker(item)
        }
        self.available = dict(self.marked)
        self.matches: dict[int, int] = {}

    def add_match(self, index: int, original_index: int) -> None:
        """Record that the edited item at `index` corresponds to the one at `original_index`."""
        self.matches[index] = original_index
        del self.pending[index], self.available[original_index]

    def match_unchanged_items(self) -> None:
        """Match the items that are identical at the same index."""
        for index, text in list(self.pending.items()):
            if self.available.get(index) == text:
                self.add_match(index, index)

    def match_by_marker_ids(self) -> None:
        """Match each item to the original item that contains its marker IDs."""
        indexes_by_marker: dict[str, list[int]] = defaultdict(list)
        for original_index, text in self.available.items():
            for marker in set(MARKER_PATTERN.findall(text)):
                indexes_by_marker[marker].append(original_index)
        for index, text in list(self.pending.items()):
            if markers := set(MARKER_PATTERN.findall(text)) - {REDACTED}:
                candidates = (
                    set.intersection(*(set(indexes_by_marker[marker]) for marker in markers)) & self.available.keys()
                )
                if len(candidates) == 1 or (candidates and REDACTED not in text):
                    self.add_match(index, index if index in candidates else min(candidates))

    def match_by_content(self) -> None:
        """Match the items that are equal except for their marker IDs."""
        groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for index, text in self.pending.items():
            groups[text][0].append(index)
        for original_index, text in self.available.items():
            groups[strip_marker_ids(text)][1].append(original_index)
        for indexes, candidates in groups.values():
            # Items that differ only in their secrets keep their order, provided that all of them remain.
            if len(indexes) == len(candidates) or len({self.marked[candidate] for candidate in candidates}) == 1:
                for index, candidate in zip(indexes, candidates, strict=False):
                    self.add_match(index, candidate)

    def match_by_key(self, key: str) -> None:
        """Match the items that have the same value for `key`, unless the candidates differ from each other."""
        groups: dict[str | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for index in self.pending:
            groups[_get_identity(self.edited[index], key)][0].append(index)
        for original_index in self.marked:
            groups[_get_identity(self.original[original_index], key)][1].append(original_index)
        groups.pop(None, None)
        for indexes, candidates in groups.values():
            if len({self.marked[candidate] for candidate in candidates}) == 1:
                unmatched = [candidate for candidate in candidates if candidate in self.available]
                for index, candidate in zip(indexes, unmatched, strict=False):
                    self.add_match(index, candidate)

    def match_last_item(self) -> None:
        """Match the only remaining item at its own index, unless it now has the identity of another item."""
        if len(self.edited) != len(self.original) or len(self.pending) != 1:
            return
        [index] = self.pending
        if list(self.available) != [index]:
            return
        for key in _IDENTITY_KEYS:
            identity = _get_identity(self.edited[index], key)
            is_changed = identity not in (None, _get_identity(self.original[index], key))
            if is_changed and any(identity == _get_identity(self.original[other], key) for other in self.marked):
                return
        text = self.pending[index]
        if not any(text == strip_marker_ids(self.marked[other]) for other in self.marked if other != index):
            self.add_match(index, index)
