"""Extract the fields that are read in Python, natively (`_items`, `_item`) or in Pyodide (`_input`, `_json`)."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.common.json_values import ParameterPath
from n8nwright.domain.data_flow.python_program import PythonProgram, index_python_program
from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT, FieldPath
from n8nwright.domain.workflow.model import READABLE_ITEM_KEYS

# The path in the input's list of items that each of n8n's variables stands for.
_VARIABLES: dict[str, FieldPath] = {
    "_items": (),
    "_item": (EACH_ELEMENT,),
    "_json": (EACH_ELEMENT, "json"),
    "_binary": (EACH_ELEMENT, "binary"),
}
_ITEM_METHODS = ("first", "last", "itemMatching")
_COPYING_FUNCTIONS = ("list", "dict", "sorted", "reversed")
_MAX_PATH_LENGTH = 64


class _Location(NamedTuple):
    """The value at `path` in the list of items of the node `source`, or of the input if that is None."""

    source: str | None
    path: FieldPath


class _Locator:
    """Resolves the expressions of one program, following its variables."""

    def __init__(self, program: PythonProgram) -> None:
        self._program = program
        self._locations: dict[ast.AST | str, _Location | None] = {}

    def locate(self, node: ast.AST | None, *segments: str | int) -> _Location | None:
        """Return the location of `segments` in the value of `node`, or None if that is a computed value."""
        if node is None:
            return None
        key = node.id if isinstance(node, ast.Name) else node
        if key not in self._locations:
            self._locations[key] = None  # Ends the recursion on a variable that is defined by itself.
            self._locations[key] = self._locate_variable(key) if isinstance(key, str) else self._locate_access(node)
        location = self._locations[key]
        if location is None or len(location.path) > _MAX_PATH_LENGTH:
            return None
        return _Location(location.source, (*location.path, *segments))

    def _locate_variable(self, name: str) -> _Location | None:
        if not (bindings := self._program.bindings.get(name)):
            return _Location(None, _VARIABLES[name]) if name in _VARIABLES else None
        locations = set(map(self._locate_binding, bindings))
        return locations.pop() if len(locations) == 1 else None

    def _locate_binding(self, target: ast.AST) -> _Location | None:
        match parent := self._program.parents[target]:
            case ast.For(iter=iterable) | ast.comprehension(iter=iterable):
                return self.locate(iterable, EACH_ELEMENT)
            case ast.Tuple([_, element]) if element is target:
                match getattr(self._program.parents[parent], "iter", None):
                    case ast.Call(ast.Name("enumerate"), [iterable, *_]):
                        return self.locate(iterable, EACH_ELEMENT)
        return self.locate(self._program.get_assigned_value(target))

    def _locate_items(self, accessor: ast.expr, *segments: int) -> _Location | None:
        match accessor:
            case ast.Name("_input") if "_input" not in self._program.bindings:
                return _Location(None, segments)
            case ast.Call(ast.Name("_"), [ast.Constant(str(name))]):
                return _Location(name, segments)
        return None

    def _locate_access(self, node: ast.AST) -> _Location | None:
        match node:
            case ast.Subscript(ast.Name("_node"), ast.Constant(str(name))):
                return _Location(name, (EACH_ELEMENT,))
            case ast.Subscript(owner, ast.Constant(str(key))):
                return self.locate(owner, key)
            case ast.Subscript(owner, ast.Slice()):
                return self.locate(owner)
            case ast.Subscript(owner, ast.Constant(int()) | ast.UnaryOp()):
                return self.locate(owner, EACH_ELEMENT)
            case ast.Subscript(owner):
                # A computed index is known to select an element only in the list of items.
                location = self.locate(owner)
                return self.locate(owner, EACH_ELEMENT) if location and not location.path else None
            case ast.Attribute(owner, name):
                return (self._locate_items(owner, EACH_ELEMENT) if name == "item" else None) or self.locate(owner, name)
            case ast.Call(ast.Attribute(owner, "get"), [ast.Constant(str(key)), *_]):
                return self.locate(owner, key)
            case ast.Call(ast.Attribute(owner, "to_py" | "copy"), []):
                return self.locate(owner)
            case ast.Call(ast.Attribute(owner, "all"), []):
                return self._locate_items(owner)
            case ast.Call(ast.Attribute(owner, name), arguments) if name in _ITEM_METHODS:
                return self._locate_items(owner, EACH_ELEMENT) if name == "itemMatching" or not arguments else None
            case ast.Call(ast.Name(name), [argument], []) if name in _COPYING_FUNCTIONS:
                return self.locate(argument)
        return None


def list_python_reads(source: str, parameter_path: ParameterPath) -> list[Read]:
    """Return the distinct reads of items in the program `source`, which is the parameter at `parameter_path`."""
    program = index_python_program(source)
    reads = _iter_reads(program, parameter_path) if program else ()
    return sorted(dict.fromkeys(reads), key=lambda read: read.line or 0)


def _iter_reads(program: PythonProgram, parameter_path: ParameterPath) -> Iterator[Read]:
    locator = _Locator(program)
    tests = {node: location for node in program.parents if (location := _locate_tested_field(node, locator))}
    handled = set(tests.values())
    assigned_names, modified = _collect_writes(program, locator)
    guarded_nodes = _collect_guarded_nodes(program, [node for node, location in tests.items() if location.path[2:]])
    for node, parent in program.parents.items():
        is_method = isinstance(parent, ast.Call) and parent.func is node
        if not isinstance(node, ast.Subscript | ast.Attribute) or not isinstance(node.ctx, ast.Load) or is_method:
            continue
        location = locator.locate(node)
        if not location or len(location.path) < 2 or location.path[0] != EACH_ELEMENT:
            continue
        # `_node['Name']` has properties besides those of an item.
        omits_json = (
            isinstance(location.path[1], str) and location.path[1] not in READABLE_ITEM_KEYS and not location.source
        )
        if not omits_json and location.path[1] not in ("json", "binary"):
            continue
        path = location.path[2 - omits_json :]
        prefixes = [_Location(location.source, location.path[:length]) for length in range(len(location.path) + 1)]
        guarded_length = max((len(prefix.path) - 2 + omits_json for prefix in prefixes if prefix in handled), default=0)
        if node in guarded_nodes or not assigned_names.isdisjoint(path) or not modified.isdisjoint(prefixes):
            guarded_length = len(path)
        yield Read(
            parameter_path,
            location.source,
            "binary" if location.path[1] == "binary" else "json",
            path,
            "python",
            max(guarded_length, 0),
            line=node.lineno,
            omits_json=omits_json,
        )


def _locate_tested_field(node: ast.AST, locator: _Locator) -> _Location | None:
    """Return the location of the field whose absence `node` handles, as `.get`, `in` and `hasattr` do."""
    match node:
        case (
            ast.Call(ast.Attribute(owner, "get"), [ast.Constant(str(key)), *_])
            | ast.Call(ast.Name("hasattr" | "getattr"), [owner, ast.Constant(str(key)), *_])
            | ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()], [owner])
        ):
            match owner:
                case ast.Call(ast.Attribute(mapping, "keys"), []):
                    owner = mapping
            return locator.locate(owner, key)
        case ast.Call(ast.Name("isinstance"), [value, _]):
            return locator.locate(value)
    return None


def _collect_writes(program: PythonProgram, locator: _Locator) -> tuple[set[str | int], set[_Location | None]]:
    """Return the names that `program` assigns in any object, and the objects that it may give other fields."""
    names: set[str | int] = set()
    modified = set()
    for node in program.parents:
        match node:
            case (
                ast.Subscript(_, ast.Constant(str(name)), ast.Store())
                | ast.Attribute(_, name, ast.Store())
                | ast.Call(ast.Attribute(_, "setdefault"), [ast.Constant(str(name)), *_])
            ):
                names.add(name)
                modified.add(locator.locate(node))
            case (
                ast.Subscript(owner, _, ast.Store())
                | ast.Call(ast.Attribute(owner, "update" | "setdefault" | "append" | "extend" | "insert"))
                | ast.AugAssign(owner, ast.BitOr())
            ):
                modified.add(locator.locate(owner))
    return names, modified


def _collect_guarded_nodes(program: PythonProgram, tests: list[ast.AST]) -> set[ast.AST]:
    """Return the syntax nodes in a `try` block, and those under a condition that contains one of `tests`."""
    conditions: set[ast.AST] = set()
    for test in tests:
        while isinstance(test, ast.expr) and test not in conditions:
            conditions.add(test)
            test = program.parents[test]
    guarded: set[ast.AST] = set()
    # A parent precedes its children in `parents`.
    for node, parent in program.parents.items():
        is_tested = isinstance(parent, ast.If | ast.IfExp | ast.While) and parent.test in conditions
        is_caught = isinstance(parent, ast.Try) and bool(parent.handlers)
        if parent in guarded or is_tested or is_caught:
            guarded.add(node)
    return guarded
