"""Parse the program of a Python Code node, and index its syntax tree."""

import ast
import warnings
from collections import defaultdict


def parse_python(source: str) -> ast.Module:
    """Return the syntax tree of `source`, which n8n makes the body of a function, so it may be indented as a whole.

    Raise `SyntaxError`, `ValueError` or `MemoryError` as `ast.parse` does.
    """
    is_indented = source.lstrip("\r\n")[:1] in (" ", "\t") and "#" not in source
    with warnings.catch_warnings(action="ignore"):
        return ast.increment_lineno(ast.parse(f"if 1:\n{source}"), -1) if is_indented else ast.parse(source)


class PythonProgram:
    """The parent of each syntax node and the occurrences of each name. A name is one variable in all scopes."""

    def __init__(self, tree: ast.Module) -> None:
        """Index `tree`."""
        self.tree = tree
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        # The syntax nodes that bind each name, and those that read it.
        self.bindings: defaultdict[str, list[ast.AST]] = defaultdict(list)
        self.uses: defaultdict[str, list[ast.Name]] = defaultdict(list)
        for node in self.parents:
            match node:
                case ast.Name(name, ast.Load()):
                    self.uses[name].append(node)
                case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name) | ast.ExceptHandler(name=str(name)):
                    self.bindings[name].append(node)
                case ast.MatchAs(name=str(name)) | ast.alias(asname=str(name)) | ast.alias(name):
                    self.bindings[name].append(node)

    def get_assigned_value(self, target: ast.AST) -> ast.expr | None:
        """Return the expression that is assigned to `target` alone, or None if it is bound in another way."""
        match self.parents[target]:
            case ast.Assign([_], value) | ast.AnnAssign(value=value) | ast.NamedExpr(value=value):
                return value
        return None


def index_python_program(source: str) -> PythonProgram | None:
    """Return the index of `source`, or None if it does not parse."""
    try:
        return PythonProgram(parse_python(source))
    except SyntaxError, ValueError, MemoryError:
        return None
