"""Render JSON values as short JavaScript-like literals, for replies that a model reads and no program parses.

Objects with the same keys share a template, with `?` where they differ: `{id:?,unit:'km'}[(1),(2),(3)]`.
Consecutive equal objects are counted: `[{ok:true} x3]`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, groupby, repeat
from typing import Any, NamedTuple

from n8nwright.domain.sdk.code_generator import format_key, format_literal

_MIN_LIST_TEMPLATE_USES = 3


class TemplatedValues(NamedTuple):
    """A template, which is empty if there is none, and the text of each value: `(1,'a')` if it fits the template."""

    template: str
    texts: list[str]


def format_compact(value: Any) -> str:
    """Return the JSON `value` as a literal without spaces, in which a list of similar objects has a template."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{format_key(key)}:{format_compact(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        template, texts = extract_template(value, _MIN_LIST_TEMPLATE_USES)
        return f"{template}[{join_texts(texts)}]"
    return format_literal(value)


def join_texts(texts: Iterable[str]) -> str:
    """Return the literals `texts` separated by commas, with one for each sequence of equal objects or rows."""
    counted_texts = ((text, sum(1 for _ in repeats)) for text, repeats in groupby(texts))
    return ",".join(
        f"{text} x{count}" if count > 1 and text.endswith(("}", ")")) else ",".join([text] * count)
        for text, count in counted_texts
    )


def extract_template(values: Sequence[Any], min_uses: int) -> TemplatedValues:
    """Return the template of the objects in `values` with the most common keys, if there are `min_uses` of them."""
    key_lists = [tuple(value) if isinstance(value, dict) else () for value in values]
    keys, use_count = next(iter(Counter(filter(None, key_lists)).most_common(1)), ((), 0))
    if use_count < min_uses:
        return TemplatedValues("", list(map(format_compact, values)))
    columns: list[list[str]] = []
    is_templated = [value_keys == keys for value_keys in key_lists]
    template = _build_template(list(compress(values, is_templated)), columns)
    # Equal objects need no template.
    rows = (f"({','.join(cells)})" for cells in zip(*columns, strict=True)) if columns else repeat(template)
    return TemplatedValues(
        template if columns else "",
        [next(rows) if is_row else format_compact(value) for value, is_row in zip(values, is_templated, strict=True)],
    )


def _build_template(values: list[Any], columns: list[list[str]]) -> str:
    """Return what `values` have in common, and append to `columns` their texts for each placeholder."""
    first = values[0]
    if all(isinstance(value, dict) and list(value) == list(first) for value in values):
        members = (f"{format_key(key)}:{_build_template([value[key] for value in values], columns)}" for key in first)
        return "{" + ",".join(members) + "}"
    if all(isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict) for value in values):
        return f"[{_build_template([value[0] for value in values], columns)}]"
    texts = list(map(format_compact, values))
    if len(set(texts)) == 1:
        return texts[0]
    columns.append(texts)
    return "?"
