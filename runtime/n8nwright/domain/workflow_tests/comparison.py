"""Compare the observable behavior of two runs of a case, ignoring timestamps, random values and execution ids.

Such values are not guessed from their look, because a changed date in recorded data is a real change. A value is
volatile if it differs between two runs of the same workflow, and `mask_volatile_values` puts a placeholder there.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from n8nwright.common.json_values import JsonObject, ParameterPath
from n8nwright.domain.workflow_tests.cases import CaseResult
from n8nwright.domain.workflow_tests.node_outputs import describe_returned_output

_PATTERNS_BY_PLACEHOLDER = {
    "<timestamp>": r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?",
    "<uuid>": r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    "<base64>": r"(?=(?:[a-z0-9+/_-]{0,20}[A-Z]){3})[A-Za-z0-9+/_-]{20,}={0,2}",
    "<number>": r"\d+(?:\.\d+)?(?:e-?\d+)?(?![^\W_])",
    "<word>": r"[^\W_]+",
}
_TOKEN = re.compile("|".join([*_PATTERNS_BY_PLACEHOLDER.values(), "."]), re.DOTALL)
_ANY_TEXT, _ANY_VALUE = "<text>", "<any>"
_PLACEHOLDER = re.compile(f"({'|'.join([*_PATTERNS_BY_PLACEHOLDER, _ANY_TEXT])})")
# A random word can consist of digits alone, so `<number>` and `<word>` accept each other's values in a text.
_ALPHANUMERIC = r"(?!undefined|null|NaN)[^\W_]+(?:\.\d+(?:e-\d+)?)?"
_ACCEPTED_PATTERNS = {
    **_PATTERNS_BY_PLACEHOLDER,
    "<number>": _ALPHANUMERIC,
    "<word>": _ALPHANUMERIC,
    "<base64>": r"[A-Za-z0-9+/_-]+={0,2}",
    _ANY_TEXT: r"\S*",
}
_MAX_ALIGNED_TOKENS = 2_000
_MAX_ENTRY_COMPARISONS = 40_000
_ABSENT = object()


class Change(NamedTuple):
    """A difference, as its path in each observation. A path is None where the value is absent."""

    before_path: ParameterPath | None
    after_path: ParameterPath | None


def build_observation(result: CaseResult) -> JsonObject:
    """Return the `effects` of `result` by node key, its `response` and its `outcome`."""
    effects: dict[str, list[JsonObject]] = {}
    for node_key, payload in result.effects:
        effects.setdefault(node_key, []).append(payload)
    response = result.response or describe_returned_output(result)
    return {"effects": effects, "response": response, "outcome": result.outcome}


def mask_volatile_values(first: Any, second: Any) -> Any:
    """Return `first` with a placeholder wherever `second`, from another run of the same case, differs."""
    if _is_equal(first, second):
        return first
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return {key: mask_volatile_values(value, second[key]) for key, value in first.items()}
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return list(map(mask_volatile_values, first, second, strict=True))
    if isinstance(first, str) and isinstance(second, str):
        return _mask_text(first, second)
    if _is_number(first) and _is_number(second):
        return "<number>"
    # A different structure is a different behavior, which no placeholder should hide.
    return first if isinstance(first, dict | list) else _ANY_VALUE


def _mask_text(first: str, second: str) -> str:
    first_tokens, second_tokens = _TOKEN.findall(first), _TOKEN.findall(second)
    if len(first_tokens) == len(second_tokens):
        placeholders = list(map(_mask_token, first_tokens, second_tokens, strict=True))
        if None not in placeholders:
            return "".join(filter(None, placeholders))
    # Random text with punctuation, such as base64, has no fixed number of tokens. Compare between whitespace instead.
    first_words, second_words = re.split(r"(\s+)", first), re.split(r"(\s+)", second)
    if max(len(first_words), len(second_words)) > _MAX_ALIGNED_TOKENS:
        return first
    return "".join(
        "".join(first_words[start:end])
        if tag == "equal"
        else re.sub(r"\S+", _ANY_TEXT, "".join(first_words[start:end]))
        for tag, start, end, _, _ in SequenceMatcher(None, first_words, second_words, autojunk=False).get_opcodes()
    )


def _mask_token(first: str, second: str) -> str | None:
    if first == second:
        return first
    return next(
        (
            placeholder
            for placeholder, pattern in _PATTERNS_BY_PLACEHOLDER.items()
            if re.fullmatch(pattern, first) and re.fullmatch(pattern, second)
        ),
        None,
    )


def compare_observations(before: JsonObject, after: JsonObject) -> list[Change]:
    """Return the differences between `before`, which may contain placeholders, and `after`."""
    names = before["effects"] | after["effects"]
    padded = (
        {**observation, "effects": {name: observation["effects"].get(name, []) for name in names}}
        for observation in (before, after)
    )
    return list(_iter_changes(next(padded), next(padded), (), ()))


def _iter_changes(before: Any, after: Any, before_path: ParameterPath, after_path: ParameterPath) -> Iterator[Change]:
    if before is _ABSENT or after is _ABSENT:
        yield Change(None if before is _ABSENT else before_path, None if after is _ABSENT else after_path)
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _iter_changes(
                before.get(key, _ABSENT), after.get(key, _ABSENT), (*before_path, key), (*after_path, key)
            )
    elif isinstance(before, list) and isinstance(after, list):
        for before_index, after_index in _align_entries(before, after):
            yield from _iter_changes(
                _ABSENT if before_index is None else before[before_index],
                _ABSENT if after_index is None else after[after_index],
                (*before_path, before_index or 0),
                (*after_path, after_index or 0),
            )
    elif not _is_match(before, after):
        yield Change(before_path, after_path)


def _align_entries(before: list[Any], after: list[Any]) -> Iterator[tuple[int | None, int | None]]:
    """Pair the indexes of two lists. If their lengths differ, the entries that both have are left out."""
    if len(before) == len(after):
        return ((index, index) for index in range(len(before)))
    before_keys, after_keys = ([json.dumps(entry, sort_keys=True) for entry in entries] for entries in (before, after))
    removed, added = _list_unmatched(before_keys, after_keys), _list_unmatched(after_keys, before_keys)
    # An entry with placeholders equals no other, so it needs a search.
    for index in list(removed) if len(removed) * len(added) <= _MAX_ENTRY_COMPARISONS else ():
        matches = (other for other in added if not any(_iter_changes(before[index], after[other], (), ())))
        if (match := next(matches, None)) is not None:
            removed.remove(index)
            added.remove(match)
    return zip_longest(removed, added)


def _list_unmatched(keys: list[str], other_keys: list[str]) -> list[int]:
    remaining, indexes = Counter(other_keys), []
    for index, key in enumerate(keys):
        remaining[key] -= 1
        if remaining[key] < 0:
            indexes.append(index)
    return indexes


def _is_match(expected: Any, actual: Any) -> bool:
    if _is_equal(expected, actual) or expected == _ANY_VALUE or (expected == "<number>" and _is_number(actual)):
        return True
    if not (isinstance(expected, str) and isinstance(actual, str)):
        return False
    # Atomic groups keep the time linear.
    parts = (
        f"(?>{_ACCEPTED_PATTERNS[part]})" if part in _ACCEPTED_PATTERNS else re.escape(part)
        for part in _PLACEHOLDER.split(expected)
    )
    return bool(_PLACEHOLDER.search(expected) and re.fullmatch("".join(parts), actual))


def _is_equal(first: Any, second: Any) -> bool:
    return bool(first == second and isinstance(first, bool) == isinstance(second, bool))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
