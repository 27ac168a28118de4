"""Extract the fields that are read in JavaScript, and convert between field paths and their text."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Literal, NamedTuple, cast

from n8nwright.common.json_values import ParameterPath
from n8nwright.domain import javascript
from n8nwright.domain.data_flow.locations import InputVariables, ItemSource, Locator
from n8nwright.domain.data_flow.script import AccessPath, Branch, Script
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT, FieldPath, Shape
from n8nwright.domain.workflow.model import READABLE_ITEM_KEYS

_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_SEGMENT = re.compile(r"""\.([A-Za-z_]\w*)|\[(?:(0|[1-9][0-9]{0,5})|'([^'\\\r\n]+)'|"([^"\\\r\n]+)")\]""", re.ASCII)
_PLAIN_READ = re.compile(
    r"""\s*(?:\$|(?:\$input|\$\((?:'([^'\\\r\n]+)'|"([^"\\\r\n]+)")\))\.(?:item|first\(\)|last\(\))\.)json"""
    rf"((?:{_SEGMENT.pattern}){{0,12}})\s*",
    re.ASCII,
)


class Read(NamedTuple):
    """One read of an item's field or binary key."""

    parameter_path: ParameterPath
    # The node whose output is read, or None for the reading node's input.
    source: str | None
    part: Literal["json", "binary"]
    # The path below `part`. It is empty if the code uses the whole of it, and ends before a computed property name.
    path: FieldPath
    syntax: Literal["expression", "code", "python", "field_name"] = "expression"
    # The number of leading segments of `path` whose absence the reader handles, or which the reader assigns itself.
    guarded_length: int = 0
    # The method that is called on the value.
    method: str | None = None
    # The one-based line in a program.
    line: int | None = None
    # The input that a field-name parameter refers to, or None for all inputs.
    input_index: int | None = None
    # Whether the code selects an output of `source` by its index.
    selects_output: bool = False
    # Whether the code looks for `path` in the item itself, as in `item.email`, instead of in its `json`.
    omits_json: bool = False

    @property
    def is_optional(self) -> bool:
        """Return whether the reader handles the absence of the whole path."""
        return bool(self.path) and self.guarded_length >= len(self.path)


def format_field_path(path: Sequence[str | int]) -> str:
    """Format `path` as JavaScript property accesses, as in `.rows[0]['first name']`."""
    return "".join(
        f"[{max(segment, 0)}]"
        if isinstance(segment, int)
        else f".{segment}"
        if _IDENTIFIER.fullmatch(segment)
        else f"[{javascript.quote_string(segment)}]"
        for segment in path
    )


def parse_field_name(name: str, *, uses_dot_notation: bool = True) -> FieldPath:
    """Split the value of a field-name parameter into its path, as lodash does for `a.b[0]` and `a['b']`."""
    if not uses_dot_notation or not re.search(r"\.|\[[^\[\]]*\]", name):
        return (name,)
    segments = re.finditer(r"""\[([0-9]{1,9})\]|\[(["'])(.*?)\2\]|([^.\[\]]+)|(?<=\.)(?=\.|$)|^(?=\.)""", name)
    return tuple(int(match[1]) if match[1] else match[3] or match[4] or "" for match in segments)


def resolve_field_name(shape: Shape, name: str, *, uses_dot_notation: bool = True) -> FieldPath:
    """Return the path of the field `name` in `shape`. lodash prefers an existing key that has a dot in it."""
    return (name,) if name in shape.fields else parse_field_name(name, uses_dot_notation=uses_dot_notation)


def parse_plain_read(code: str, parameter_path: ParameterPath = ()) -> Read | None:
    """Return the read if the expression `code` is just a path in an item's `json`. Most are, and need no parser."""
    if not (match := _PLAIN_READ.fullmatch(code)):
        return None
    path = [name or single or double or int(index) for name, index, single, double in _SEGMENT.findall(match[3])]
    return Read(parameter_path, match[1] or match[2], "json", tuple(path))


def build_locator(tree: javascript.Tree, input_variables: InputVariables) -> Locator | None:
    """Return the locator for the JavaScript `tree`, or None if it has a syntax error or is nested too deeply."""
    root = tree.root_node
    try:
        return None if root.has_error else Locator(Script(root), input_variables)
    except RecursionError:
        return None


def list_script_reads(locator: Locator, parameter_path: ParameterPath, *, is_program: bool) -> list[Read]:
    """Return the distinct reads of items in the script of `locator`, which is the parameter at `parameter_path`."""
    try:
        return list(dict.fromkeys(_iter_script_reads(locator, parameter_path, is_program)))
    except RecursionError:
        return []


def _get_guards(
    branch: Branch | None, test_offsets: list[int], guards: dict[Branch | None, tuple[bool, bool]]
) -> tuple[bool, bool]:
    """Return whether `branch` depends on the existence of some field, and whether it is in a `try` block.

    `guards` caches the results.
    """
    if branch is not None and branch not in guards:
        is_tested, is_in_try = _get_guards(branch.parent, test_offsets, guards)
        if condition := branch.condition:
            first, last = (bisect_left(test_offsets, offset) for offset in condition.byte_range)
            is_tested |= first < last
        guards[branch] = is_tested, is_in_try or condition is None
    return guards[branch]


def _iter_script_reads(locator: Locator, parameter_path: ParameterPath, is_program: bool) -> Iterator[Read]:
    # The paths whose absence the code handles, each after the name of its source node.
    handled: set[AccessPath] = set()
    assigned: set[tuple[str | None, AccessPath]] = set()
    test_offsets: list[int] = []
    located = []
    for access in locator.script.accesses:
        location = locator.locate_term(access.term)
        if location and isinstance(location.root, ItemSource) and access.term.node:
            located.append((access, access.term.node, location.root, location))
            if access.is_test or location.is_optional:
                # A test of each element's field does not handle the absence of the array.
                path = location.path[1:]
                array_length = path.index(EACH_ELEMENT) if EACH_ELEMENT in path else 0
                handled.update(islice(_iter_prefixes(location.root.node_name, path), len(path) - array_length))
                test_offsets += [access.term.node.start_byte] if len(location.path) > 1 else []
    for target, _ in locator.script.writes:
        if (location := locator.locate_term(target)) and isinstance(location.root, ItemSource):
            path = location.path[1:]
            assigned.add((location.root.node_name, path[: path.index(None)] if None in path else path))
    test_offsets.sort()
    guards: dict[Branch | None, tuple[bool, bool]] = {None: (False, False)}
    # Without a variable, as in `$input.item.email`, the mistake is reported as `unknown_variable`.
    item_keys = {*READABLE_ITEM_KEYS} | {
        location.path[1]
        for _, node, _, location in located
        if location.path[1:] and location.path[1] not in READABLE_ITEM_KEYS and _starts_at_accessor(node)
    }
    for access, node, source, location in located:
        segments = location.path[1:]
        if not segments or isinstance(location.path[0], str):
            continue
        omits_json = isinstance(segments[0], str) and segments[0] not in item_keys
        if not omits_json and segments[0] not in ("json", "binary"):
            continue
        path = tuple(takewhile(lambda segment: segment is not None, segments[not omits_json :]))
        prefixes = _iter_prefixes(source.node_name, segments)
        guarded_length = next((len(prefix) - 2 + omits_json for prefix in prefixes if prefix in handled), 0)
        is_tested, is_in_try = _get_guards(access.branch, test_offsets, guards)
        if is_in_try:
            # Only a property or method of an undefined value throws.
            guarded_length = max(guarded_length, len(path) - (access.method is None))
        if is_tested or (
            assigned and any((source.node_name, segments[:length]) in assigned for length in range(len(segments) + 1))
        ):
            guarded_length = len(path)
        yield Read(
            parameter_path,
            source.node_name,
            "binary" if segments[0] == "binary" else "json",
            cast("FieldPath", path),
            "code" if is_program else "expression",
            min(guarded_length, len(path)),
            access.method if len(path) == len(segments) - 1 and not location.list_depth else None,
            node.start_point[0] + 1 if is_program else None,
            selects_output=source.selects_output,
            omits_json=omits_json,
        )


def _starts_at_accessor(node: javascript.Node) -> bool:
    return javascript.get_node_text(node).startswith(("$input", "$(", "$node"))


def _iter_prefixes(node_name: str | None, path: AccessPath) -> Iterator[AccessPath]:
    """Yield `node_name` with each prefix of `path`, longest first. All indexes are treated as equal."""
    normalized = (node_name, *(EACH_ELEMENT if isinstance(segment, int) else segment for segment in path))
    return (normalized[:length] for length in range(len(normalized), 1, -1))
