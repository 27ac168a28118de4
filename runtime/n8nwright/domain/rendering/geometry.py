"""Compute the boxes and ports of a scene's nodes, and the paths of its connections."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.rendering.ports import list_output_labels
from n8nwright.domain.rendering.scene import Scene, SceneNode
from n8nwright.domain.workflow.layout import NODE_SIZE, PARENT_WIDTH, Box, assign_positions, has_position
from n8nwright.domain.workflow.model import MAIN, Connection, insert_connection

_SUBNODE_SIZE = 80
_PORT_SPACING = 22
_CELL_SIZE = 256
_MIN_NODE_DISTANCE = 64
_MAX_NOTE_SIZE = 20_000
_MIN_LABEL_WIDTH, _MAX_LABEL_WIDTH = 84, 184
_MAX_LABEL_HEIGHT = 64
_LOOP_MARGIN = 28
_EMPTY_BOX = Box(0, 0, 0, 0)


class Point(NamedTuple):
    """A point in canvas coordinates."""

    x: float
    y: float


@dataclass
class Shape:
    """The geometry of one node."""

    box: Box = _EMPTY_BOX
    input_count: int = 0
    output_labels: list[str] = field(default_factory=list)
    # The connection types of the node's sub-nodes, from left to right.
    subnode_types: list[str] = field(default_factory=list)
    is_subnode: bool = False
    # The free area below the node, for its name.
    label_width: float = _MAX_LABEL_WIDTH
    label_height: float = _MAX_LABEL_HEIGHT
    # The free width to the right of the node, for the labels of its outputs.
    output_label_width: float = 120

    @property
    def center(self) -> Point:
        """Return the center of the box."""
        return Point((self.box.left + self.box.right) / 2, (self.box.top + self.box.bottom) / 2)

    @property
    def outer_box(self) -> Box:
        """Return the area of the node with its badge and its name."""
        half_width = max(self.box.right - self.box.left, self.label_width) / 2
        label_height = 8 if self.subnode_types else self.label_height
        return Box(
            self.center.x - half_width, self.box.top - 12, self.center.x + half_width, self.box.bottom + label_height
        )

    def get_input_point(self, index: int) -> Point:
        """Return the position of the main input `index`."""
        return Point(self.box.left, _distribute(self.box.top, self.box.bottom, index, self.input_count))

    def get_output_point(self, index: int) -> Point:
        """Return the position of the main output `index`."""
        return Point(self.box.right, _distribute(self.box.top, self.box.bottom, index, len(self.output_labels)))

    def get_subnode_point(self, connection_type: str) -> Point:
        """Return the position of the input for sub-nodes of `connection_type`."""
        index = self.subnode_types.index(connection_type)
        return Point(_distribute(self.box.left, self.box.right, index, len(self.subnode_types)), self.box.bottom)


class Route(NamedTuple):
    """The SVG path data of a connection, and the points that bound it."""

    path: str
    extreme_points: list[Point]


def compute_shapes(scene: Scene) -> dict[str, Shape]:
    """Return the shape of each node of `scene` by key."""
    positions = _resolve_positions(scene)
    shapes = {key: Shape() for key in scene.nodes}
    output_counts: dict[str, int] = defaultdict(int)
    for connection in sorted(scene.connections, key=lambda connection: positions[connection.source]):
        target = shapes[connection.target]
        if connection.type == MAIN:
            target.input_count = max(target.input_count, connection.target_index + 1)
            output_counts[connection.source] = max(output_counts[connection.source], connection.source_index + 1)
        else:
            shapes[connection.source].is_subnode = True
            if connection.type not in target.subnode_types:
                target.subnode_types.append(connection.type)
    for key, shape in shapes.items():
        node, (left, top) = scene.nodes[key], positions[key]
        if output_counts[key] or not (shape.is_subnode or node.is_note):
            shape.output_labels = list_output_labels(node.node, output_counts[key])
        width, height = _get_size(node, shape)
        shape.box = Box(left, top, left + width, top + height)
    _limit_label_areas([shape for key, shape in shapes.items() if not scene.nodes[key].is_note])
    return shapes


def route_connection(connection: Connection, source: Shape, target: Shape, obstacles: list[Box]) -> Route:
    """Return the route of `connection`. From right to left, it avoids `obstacles`, which are sorted by top."""
    if connection.type != MAIN:
        start, end = Point(source.center.x, source.box.top), target.get_subnode_point(connection.type)
        offset = max(32, abs(start.y - end.y) / 2)
        return _build_route("M{} C{} {} {}", start, Point(start.x, start.y - offset), Point(end.x, end.y + offset), end)
    start, end = source.get_output_point(connection.source_index), target.get_input_point(connection.target_index)
    end = Point(end.x - 9, end.y)
    if end.x >= start.x - _LOOP_MARGIN:
        offset = max(24, (end.x - start.x) / 2)
        return _build_route("M{} C{} {} {}", start, Point(start.x + offset, start.y), Point(end.x - offset, end.y), end)
    top = min(source.box.bottom, target.box.bottom) + _MAX_LABEL_HEIGHT
    y = skip_obstacles(Box(end.x, top, start.x, top + 12), obstacles) + 6
    right, left = start.x + 2 * _LOOP_MARGIN, end.x - 2 * _LOOP_MARGIN
    return _build_route(
        "M{} C{} {} {} L{} C{} {} {}",
        *(start, Point(right, start.y), Point(right, y), Point(start.x, y)),
        *(Point(end.x, y), Point(left, y), Point(left, end.y), end),
    )


def skip_obstacles(box: Box, obstacles: list[Box]) -> float:
    """Return the first top, at or below that of `box`, at which it is clear of `obstacles`, which are sorted by top."""
    top, height = box.top, box.bottom - box.top
    for obstacle in obstacles:
        if obstacle.top >= top + height:
            break
        if obstacle.left < box.right and box.left < obstacle.right:
            top = max(top, obstacle.bottom)
    return top


def _build_route(template: str, *points: Point) -> Route:
    return Route(template.format(*(f"{point.x:.0f},{point.y:.0f}" for point in points)), list(points))


def _distribute(start: float, end: float, index: int, port_count: int) -> float:
    return start + (end - start) * (index + 0.5) / port_count


def _get_size(node: SceneNode, shape: Shape) -> tuple[float, float]:
    if node.is_note:
        parameters = node.node.get("parameters") or {}
        return _get_note_length(parameters.get("width"), 240), _get_note_length(parameters.get("height"), 160)
    port_count = max(shape.input_count, len(shape.output_labels))
    size = _SUBNODE_SIZE if shape.is_subnode else NODE_SIZE
    return PARENT_WIDTH if shape.subnode_types else size, max(size, port_count * _PORT_SPACING)


def _get_note_length(value: object, default: float) -> float:
    return min(value, _MAX_NOTE_SIZE) if isinstance(value, int | float) and value > 0 else default


class _Grid[Value]:
    """Values indexed by the grid cell of a point."""

    def __init__(self) -> None:
        """Create an empty grid."""
        self._cells: dict[tuple[int, int], list[Value]] = {}

    def add_value(self, point: Point, value: Value) -> None:
        """Store `value` at `point`."""
        self._cells.setdefault((int(point.x // _CELL_SIZE), int(point.y // _CELL_SIZE)), []).append(value)

    def iter_neighbors(self, point: Point) -> Iterator[Value]:
        """Yield the values in the cell of `point` and in the adjacent cells."""
        column, row = int(point.x // _CELL_SIZE), int(point.y // _CELL_SIZE)
        for cell in product(range(column - 1, column + 2), range(row - 1, row + 2)):
            yield from self._cells.get(cell, ())


def _resolve_positions(scene: Scene) -> dict[str, Point]:
    """Return each node's stored position, or a free one if it has none or would hide an earlier node."""
    occupied = _Grid[Point]()
    nodes: list[JsonObject] = []
    for key, scene_node in scene.nodes.items():
        nodes.append(node := {**scene_node.node, "name": key})
        if has_position(node) and not scene_node.is_note:
            point = Point(*node["position"])
            distances = (max(abs(point.x - x), abs(point.y - y)) for x, y in occupied.iter_neighbors(point))
            if any(distance < _MIN_NODE_DISTANCE for distance in distances):
                del node["position"]
            else:
                occupied.add_value(point, point)
    connections: JsonObject = {}
    for connection in scene.connections:
        insert_connection(connections, connection)
    assign_positions({"nodes": nodes, "connections": connections})
    return {node["name"]: Point(*node["position"]) for node in nodes}


def _limit_label_areas(shapes: list[Shape]) -> None:
    """Shrink the label areas of `shapes`, in place, so that they do not cover a neighbor or its label."""
    grid = _Grid[Shape]()
    for shape in shapes:
        grid.add_value(shape.center, shape)
    for shape in shapes:
        box, center = shape.box, shape.center
        neighbors = [other for other in grid.iter_neighbors(center) if other is not shape]
        for other in neighbors:
            if abs(other.box.bottom - box.bottom) < _MAX_LABEL_HEIGHT:
                distance = abs(other.center.x - center.x)
                shape.label_width = max(_MIN_LABEL_WIDTH, min(shape.label_width, distance - 12))
            if other.center.x > box.right and other.box.top < box.bottom and box.top < other.box.bottom:
                shape.output_label_width = max(40, min(shape.output_label_width, other.box.left - box.right - 14))
        for other in neighbors:
            is_in_column = max(other.box.left - center.x, center.x - other.box.right) < shape.label_width / 2
            if is_in_column and other.box.top >= box.bottom:
                shape.label_height = min(shape.label_height, other.box.top - box.bottom)
