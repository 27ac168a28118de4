"""Compute the shape of the items that a Python program builds from literals and returns."""

import ast
from collections.abc import Iterator

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.evaluation import convert_results_to_items
from n8nwright.domain.data_flow.python_program import PythonProgram, index_python_program
from n8nwright.domain.data_flow.shapes import UNKNOWN, ItemShape, Shape


def infer_python_items(source: str) -> ItemShape:
    """Return the shape of the items of the program `source`."""
    if not (program := index_python_program(source)):
        return shapes.UNKNOWN_ITEM
    evaluator = _Evaluator(program)
    return convert_results_to_items([evaluator.evaluate(value) for value in _iter_returned_values(program.tree)])


def _iter_returned_values(node: ast.AST) -> Iterator[ast.expr]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return) and child.value:
            yield child.value
        elif not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            yield from _iter_returned_values(child)


class _Evaluator:
    """Computes the shapes of literals, and of the variables that hold them and have no alias."""

    def __init__(self, program: PythonProgram) -> None:
        self._program = program
        self._variables: dict[str, Shape] = {}

    def evaluate(self, node: ast.expr | None) -> Shape:
        """Return the shape of the value of the expression `node`."""
        match node:
            case ast.List(elements):
                return shapes.create_array(shapes.join_all(map(self.evaluate, elements)))
            case ast.ListComp(element):
                return shapes.create_array(self.evaluate(element))
            case ast.Dict(keys, values):
                fields = {
                    key.value: self.evaluate(value)
                    for key, value in zip(keys, values, strict=True)
                    if isinstance(key, ast.Constant) and isinstance(key.value, str)
                }
                shape = shapes.create_object(fields)
                return shape if len(fields) == len(keys) else shapes.merge_objects(shape, UNKNOWN)
            case ast.Name(name) if name in self._program.bindings:
                if name not in self._variables:
                    self._variables[name] = UNKNOWN  # Ends the recursion on a variable that is defined by itself.
                    self._variables[name] = self._evaluate_variable(name)
                return self._variables[name]
        return UNKNOWN

    def _evaluate_variable(self, name: str) -> Shape:
        program, parents = self._program, self._program.parents
        shape = shapes.join_all(self.evaluate(program.get_assigned_value(target)) for target in program.bindings[name])
        reference_count = 0
        for use in program.uses[name]:
            match parents[use], parents.get(parents[use]):
                case ast.Attribute(attr="append"), ast.Call(args=[element]) if shape.type == "array":
                    shape = shapes.join_shapes(shape, shapes.create_array(self.evaluate(element)))
                case ast.Subscript(slice=ast.Constant(str(key)), ctx=ast.Store()), _:
                    shape = shapes.join_shapes(shape, shapes.set_field(shape, (key,), UNKNOWN))
                case ast.Return() | ast.Call(ast.Name("len" | "print")) | ast.If() | ast.UnaryOp(), _:
                    pass
                case _:
                    reference_count += 1
        # The one reference is that being evaluated. Through any other, the code may modify the value.
        is_returned = any(isinstance(parents[use], ast.Return) for use in program.uses[name])
        return shape if reference_count <= (not is_returned) else UNKNOWN
