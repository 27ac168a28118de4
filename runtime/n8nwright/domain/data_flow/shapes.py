"""Define the shape of a value and of an item, and the operations that combine shapes.

A shape is an upper bound. A closed object has no field beyond those that it lists, an open object may have others, and
nothing is known of `UNKNOWN`. Shapes have a bounded size, so each operation takes bounded time.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import islice
from types import MappingProxyType
from typing import Literal, NamedTuple

# "never" is the type of no value, such as the element of an empty array. Any type may also be null at run time.
type ValueType = Literal["any", "object", "array", "string", "number", "boolean", "null", "never"]
# A field name, or an array index.
type FieldPath = tuple[str | int, ...]

# The index that stands for every element of an array.
EACH_ELEMENT = -1
MAX_FIELDS = 500
MAX_DEPTH = 12
_MAX_SIZE = 2000


class Shape(NamedTuple):
    """The structure of a JSON value, without its data. `create_object` and `create_array` build the compound ones."""

    type: ValueType = "any"
    fields: Mapping[str, Shape] = MappingProxyType({})
    is_closed: bool = False
    # The names in `fields` that are not always assigned. Any field is also absent if its value is `undefined`.
    optional: frozenset[str] = frozenset()
    element: Shape | None = None
    # For an open object: the node whose response supplies the unlisted fields, and which dropped its input's fields.
    replaced_by: str | None = None
    # Whether the fields were taken from recorded items, so that another execution may have others.
    is_observed: bool = False
    size: int = 1
    depth: int = 0


UNKNOWN = Shape()
NEVER = Shape("never")
NULL = Shape("null")
STRING = Shape("string")
NUMBER = Shape("number")
BOOLEAN = Shape("boolean")
OPEN_OBJECT = Shape("object")
EMPTY_OBJECT = Shape("object", is_closed=True)


class ItemShape(NamedTuple):
    """The shape of the items on a connection. The fields of `binary` are the binary keys."""

    json: Shape = OPEN_OBJECT
    binary: Shape = OPEN_OBJECT


UNKNOWN_ITEM = ItemShape()
NO_ITEM = ItemShape(NEVER, NEVER)


def create_object(
    fields: Mapping[str, Shape], *, is_closed: bool = True, optional: Iterable[str] = (), base: Shape = OPEN_OBJECT
) -> Shape:
    """Return an object with `fields`, and with the `replaced_by` and `is_observed` of `base`.

    Detail past the size limits is dropped, which leaves the affected objects open.
    """
    if len(fields) > MAX_FIELDS:
        fields, is_closed, base = dict(islice(fields.items(), len(fields) - MAX_FIELDS, None)), False, OPEN_OBJECT
    size = 1 + sum([child.size for child in fields.values()])
    depth = 1 + max([child.depth for child in fields.values()], default=0)
    if size > _MAX_SIZE or depth > MAX_DEPTH:
        size_limit = (_MAX_SIZE - 1) // len(fields)
        fields = {
            name: child if child.size <= size_limit and child.depth < MAX_DEPTH else Shape(child.type)
            for name, child in fields.items()
        }
        return create_object(fields, is_closed=is_closed, optional=optional, base=base)
    optional_names = frozenset(fields.keys() & optional)
    replaced_by = None if is_closed else base.replaced_by
    return Shape("object", fields, is_closed, optional_names, None, replaced_by, base.is_observed, size, depth)


def create_array(element: Shape) -> Shape:
    """Return an array whose elements have the shape `element`."""
    if element.depth >= MAX_DEPTH:
        element = Shape(element.type)
    return Shape("array", element=element, size=element.size + 1, depth=element.depth + 1)


def open_shape(shape: Shape) -> Shape:
    """Return `shape` as an object that may have any further field."""
    return shape._replace(is_closed=False, replaced_by=None) if shape.type == "object" else OPEN_OBJECT


def join_shapes(first: Shape, second: Shape) -> Shape:
    """Return the shape of a value that has either the shape `first` or the shape `second`."""
    if first is second or second.type == "never":
        return first
    if first.type in ("never", "null"):
        return second
    if second.type == "null":
        return first
    if first.type == second.type == "array":
        return create_array(join_shapes(first.element or UNKNOWN, second.element or UNKNOWN))
    if first.type == second.type != "object" and not (first.fields or second.fields):
        return first
    fields = {}
    for name in {**first.fields, **second.fields}:
        left, right = first.fields.get(name), second.fields.get(name)
        if left is None or right is None:
            # An open operand may have the field too, with any value.
            is_absent = (first if left is None else second).is_closed
            left, right = left or right or UNKNOWN, NEVER if is_absent else UNKNOWN
        fields[name] = join_shapes(left, right)
    joined = create_object(
        fields,
        is_closed=first.is_closed and second.is_closed,
        optional=first.optional | second.optional | (first.fields.keys() ^ second.fields.keys()),
        base=_combine_origins(first, second),
    )
    return joined if first.type == second.type == "object" else joined._replace(type="any") if fields else UNKNOWN


def _combine_origins(first: Shape, second: Shape) -> Shape:
    names = {shape.replaced_by for shape in (first, second) if not shape.is_closed}
    return Shape(
        replaced_by=names.pop() if len(names) == 1 else None, is_observed=first.is_observed or second.is_observed
    )


def join_all(shapes: Iterable[Shape]) -> Shape:
    """Return the shape of a value that has any one of `shapes`."""
    return reduce(join_shapes, shapes, NEVER)


def join_items(items: Iterable[ItemShape]) -> ItemShape:
    """Return the shape of an item that has any one of the shapes `items`."""
    joined = NO_ITEM
    for item in items:
        if joined is NO_ITEM or joined is item:
            joined = item
        else:
            joined = ItemShape(join_shapes(joined.json, item.json), join_shapes(joined.binary, item.binary))
    return joined


def merge_objects(base: Shape, overlay: Shape, *, is_deep: bool = False) -> Shape:
    """Return the shape of `{...base, ...overlay}`. `is_deep` also merges the objects that both have under one name."""
    base, overlay = (
        EMPTY_OBJECT if shape.type in ("null", "never", "boolean", "number") else shape for shape in (base, overlay)
    )
    fields = dict(base.fields)
    if not overlay.is_closed:
        fields = {name: join_shapes(child, UNKNOWN) for name, child in fields.items()}
    for name, child in overlay.fields.items():
        previous = base.fields.get(name) or (NEVER if base.is_closed else UNKNOWN)
        if is_deep and previous.type != "never" and child.type in ("object", "array", "any"):
            are_objects = previous.type == child.type == "object"
            merged = merge_objects(previous, child, is_deep=True) if are_objects else UNKNOWN
        else:
            merged = child
        fields[name] = join_shapes(previous, merged) if name in overlay.optional else merged
    required = (base.fields.keys() - base.optional) | (overlay.fields.keys() - overlay.optional)
    return create_object(
        fields,
        is_closed=base.is_closed and overlay.is_closed,
        optional=fields.keys() - required,
        base=_combine_origins(base, overlay),
    )


def get_child(shape: Shape, segment: str | int) -> Shape:
    """Return the shape of the field or element `segment` of `shape`. An absent field is `NULL`."""
    if shape.type == "never":
        return NEVER
    if isinstance(segment, int):
        return shape.element or UNKNOWN
    if segment == "length" and shape.type in ("array", "string"):
        return NUMBER
    if segment in shape.optional and (child := shape.fields[segment]).fields:
        return child._replace(optional=frozenset(child.fields))
    return shape.fields.get(segment) or (NULL if shape.is_closed else UNKNOWN)


def get_descendant(shape: Shape, path: Sequence[str | int]) -> Shape:
    """Return the shape of the value at `path` in `shape`."""
    return reduce(get_child, path, shape)


def has_field(shape: Shape, path: Sequence[str | int]) -> bool:
    """Return whether `shape` lists every field name in `path`."""
    for segment in path:
        if isinstance(segment, str) and segment not in shape.fields:
            return False
        shape = get_child(shape, segment)
    return True


def set_field(shape: Shape, path: Sequence[str | int], value: Shape) -> Shape:
    """Return `shape` with `value` at `path`. Missing objects on the path are created, as by lodash's `set`."""
    if not path:
        return value
    name = path[0]
    if isinstance(name, int) or shape.type == "array" or len(path) > MAX_DEPTH:
        return UNKNOWN
    if shape.type not in ("object", "any"):
        shape = EMPTY_OBJECT
    child = get_child(shape, name)
    fields = {**shape.fields, name: set_field(child, path[1:], value)}
    updated = create_object(fields, is_closed=shape.is_closed, optional=shape.optional - {name}, base=shape)
    # An unknown value may be an array, which stays one.
    return updated._replace(type=shape.type)


def remove_field(shape: Shape, path: Sequence[str | int]) -> Shape:
    """Return `shape` without the field at `path`."""
    if not path or not isinstance(name := path[0], str) or name not in shape.fields:
        return shape
    fields = dict(shape.fields)
    if len(path) == 1:
        del fields[name]
    else:
        fields[name] = remove_field(fields[name], path[1:])
    return create_object(fields, is_closed=shape.is_closed, optional=shape.optional, base=shape)


def refine_shape(inferred: Shape, known_shape: Shape) -> Shape:
    """Return `inferred` with its open and unknown parts filled in from `known_shape`."""
    if inferred.type == known_shape.type == "array":
        return create_array(refine_shape(inferred.element or UNKNOWN, known_shape.element or UNKNOWN))
    if known_shape.type != "object" or inferred.type not in ("object", "any"):
        return known_shape if inferred.type == "any" and known_shape.type not in ("any", "null", "never") else inferred
    fields = {} if inferred.is_closed else dict(known_shape.fields)
    fields |= {
        name: refine_shape(child, known_shape.fields.get(name, UNKNOWN)) for name, child in inferred.fields.items()
    }
    return create_object(
        fields,
        is_closed=inferred.is_closed or known_shape.is_closed,
        optional=inferred.optional | (known_shape.optional - inferred.fields.keys()),
        base=inferred if inferred.is_closed else inferred._replace(is_observed=known_shape.is_observed),
    )
