"""Position nodes on the canvas: left to right in execution order, with sub-nodes below their parent."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from n8nwright.domain.workflow.model import MAIN, STICKY_NOTE, Node, Workflow, iter_connections

GRID_SIZE = 16
NODE_SIZE = 96
# A node with sub-nodes is drawn wider.
PARENT_WIDTH = 224
COLUMN_WIDTH = 224
SUBNODE_COLUMN_WIDTH = 160
ROW_HEIGHT = 208
_MARGIN = 32
_NOTE_WIDTH, _NOTE_HEIGHT = 240, 160


class AnchoredNote(dict[str, Any]):
    """A sticky note that must enclose the nodes named in `anchors`. It serializes to JSON like any other node."""

    anchors: list[str]


class Box(NamedTuple):
    """A rectangle in canvas coordinates."""

    left: float
    top: float
    right: float
    bottom: float


def assign_positions(workflow: Workflow) -> None:
    """Assign, in place, a position to each node of `workflow` that has none. Existing positions are not changed."""
    nodes = workflow["nodes"]
    if all(has_position(node) for node in nodes):
        return
    layout = _Layout(workflow)
    layout.position_nodes()
    layout.position_notes([node for node in nodes if node.get("type") == STICKY_NOTE])


def has_position(node: Node) -> bool:
    """Return whether `node` has a position of two finite numbers."""
    position = node.get("position")
    return (
        isinstance(position, list | tuple)
        and len(position) == 2
        and all(isinstance(value, int | float) and abs(value) < 1e15 for value in position)
    )


def _snap_to_grid(value: float) -> int:
    return math.ceil(value / GRID_SIZE) * GRID_SIZE


def _get_bounding_box(boxes: Iterable[Box]) -> Box | None:
    sides = list(zip(*boxes, strict=True))
    return Box(min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])) if sides else None


class _SpatialIndex:
    """The occupied boxes, indexed by the grid cells that they overlap."""

    def __init__(self) -> None:
        """Create an empty index."""
        self._cells: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        # The result of the last search from each box, so that a wide fan-out does not rescan the same column.
        self._search_cache: dict[Box, float] = {}

    def _iter_cells(self, box: Box) -> Iterator[tuple[int, int]]:
        for column in range(int(box.left // 256), int(box.right // 256) + 1):
            for row in range(int(box.top // 256), int(box.bottom // 256) + 1):
                yield column, row

    def add_box(self, box: Box) -> None:
        """Record `box` as occupied."""
        for cell in self._iter_cells(box):
            self._cells[cell].append(box)

    def _is_area_free(self, box: Box) -> bool:
        return not any(
            box.left < other.right and other.left < box.right and box.top < other.bottom and other.top < box.bottom
            for cell in self._iter_cells(box)
            for other in self._cells.get(cell, ())
        )

    def find_free_top(self, left: float, top: float, width: float, height: float) -> float:
        """Return the top of the first row at or below `top` in which a box of `width` and `height` fits at `left`."""
        skipped_boxes: list[Box] = []
        while True:
            box = Box(left - _MARGIN, top - _MARGIN, left + width + _MARGIN, top + height + _MARGIN)
            if box not in self._search_cache and self._is_area_free(box):
                self._search_cache.update(dict.fromkeys(skipped_boxes, top))
                return top
            skipped_boxes.append(box)
            top = self._search_cache.get(box, top + ROW_HEIGHT)


class _Layout:
    """The layout of one workflow. Nodes are identified by list index, because an invalid workflow may repeat names."""

    def __init__(self, workflow: Workflow) -> None:
        """Index the connections of `workflow` and the boxes of its positioned nodes."""
        self._nodes: list[Node] = [node for node in workflow["nodes"] if node.get("type") != STICKY_NOTE]
        self._index_by_name = {node.get("name"): node_index for node_index, node in enumerate(self._nodes)}
        self._successors: list[list[int]] = [[] for _ in self._nodes]
        self._predecessors: list[list[int]] = [[] for _ in self._nodes]
        self._children: list[list[int]] = [[] for _ in self._nodes]
        self._parent: dict[int, int] = {}
        self._wide_nodes: set[int] = set()
        self._spatial_index = _SpatialIndex()
        self._boxes: dict[int, Box] = {}
        self._index_connections(workflow)
        for node_index, node in enumerate(self._nodes):
            if has_position(node):
                self._reserve_box(node_index, *node["position"])

    def _index_connections(self, workflow: Workflow) -> None:
        subnode_connections = []
        for connection in iter_connections(workflow):
            source, target = self._index_by_name.get(connection.source), self._index_by_name.get(connection.target)
            if source is None or target is None or source == target:
                continue
            if connection.type == MAIN:
                self._successors[source].append(target)
                self._predecessors[target].append(source)
            else:
                subnode_connections.append((connection.type != "ai_languageModel", connection.type, source, target))
        for _, _, child, parent in sorted(subnode_connections):
            self._wide_nodes.add(parent)
            if child not in self._parent and not self._successors[child] and not self._predecessors[child]:
                self._parent[child] = parent
                self._children[parent].append(child)

    def _get_node_width(self, node_index: int) -> int:
        return PARENT_WIDTH if node_index in self._wide_nodes else NODE_SIZE

    def _reserve_box(self, node_index: int, left: float, top: float) -> None:
        self._boxes[node_index] = box = Box(left, top, left + self._get_node_width(node_index), top + NODE_SIZE)
        self._spatial_index.add_box(box)

    def _position_node(self, node_index: int, left: float, top: float) -> None:
        left = _snap_to_grid(left)
        top = self._spatial_index.find_free_top(left, _snap_to_grid(top), self._get_node_width(node_index), NODE_SIZE)
        self._nodes[node_index]["position"] = [left, int(top)]
        self._reserve_box(node_index, left, top)

    def _sort_topologically(self) -> list[int]:
        """Return the node indexes in topological order, ignoring the back edges of loops.

        First outputs and triggers come first.
        """
        main_nodes = [node_index for node_index in range(len(self._nodes)) if node_index not in self._parent]
        finished: list[int] = []
        visited: set[int] = set()
        # A depth-first search from the first trigger determines which connection of a loop is the back edge.
        for start in sorted(main_nodes, key=lambda node_index: bool(self._predecessors[node_index])):
            path = [] if start in visited else [(start, reversed(self._successors[start]))]
            visited.add(start)
            while path:
                successor = next((node_index for node_index in path[-1][1] if node_index not in visited), None)
                if successor is None:
                    finished.append(path.pop()[0])
                else:
                    visited.add(successor)
                    path.append((successor, reversed(self._successors[successor])))
        rank = {node_index: finish_index for finish_index, node_index in enumerate(finished)}
        for node_index in main_nodes:
            self._predecessors[node_index] = [
                other for other in self._predecessors[node_index] if rank[other] > rank[node_index]
            ]
            self._successors[node_index] = [
                other for other in self._successors[node_index] if rank[other] < rank[node_index]
            ]
        in_degrees = {node_index: len(self._predecessors[node_index]) for node_index in main_nodes}
        ready, order = [node_index for node_index in reversed(main_nodes) if not in_degrees[node_index]], []
        while ready:
            order.append(node_index := ready.pop())
            for successor in reversed(self._successors[node_index]):
                in_degrees[successor] -= 1
                if not in_degrees[successor]:
                    ready.append(successor)
        return order

    def _position_subnodes(self, node_index: int) -> Box:
        """Position the sub-nodes of the node `node_index` in rows below it, after any that already have a position.

        Return the bounding box of the node and the newly positioned sub-nodes.
        """
        box = self._boxes[node_index]
        siblings = [self._boxes[child] for child in self._children[node_index] if child in self._boxes]
        left, top = max(
            ((sibling.right + 2 * _MARGIN, sibling.top) for sibling in siblings),
            default=(box.left, box.top + ROW_HEIGHT),
        )
        pending = [(child, top) for child in reversed(self._children[node_index])]
        subtree_boxes = [box]
        while pending:
            member, top = pending.pop()
            if member not in self._boxes:
                self._position_node(member, left, top)
                subtree_boxes.append(self._boxes[member])
                pending += [(child, subtree_boxes[-1].top + ROW_HEIGHT) for child in reversed(self._children[member])]
                if not self._children[member]:
                    # An only child leaves room for its wider parent.
                    is_only_child = len(self._children[self._parent[member]]) == 1
                    left += PARENT_WIDTH + 2 * _MARGIN if is_only_child else SUBNODE_COLUMN_WIDTH
        return _get_bounding_box(subtree_boxes) or box

    def position_nodes(self) -> None:
        """Assign a position to each node without one, except sticky notes."""
        order = self._sort_topologically()
        origin = _get_bounding_box(self._boxes.values()) or Box(0, 0, 0, NODE_SIZE - ROW_HEIGHT)
        max_bottom = origin.bottom
        upstream_positions = self._find_upstream_positions(order)
        # The left edge for each node's successors: beyond its sub-nodes, so that no connection crosses them.
        successor_left = {node_index: box.right + COLUMN_WIDTH - NODE_SIZE for node_index, box in self._boxes.items()}
        # Each new node's index in `order`, and a monotonic stack of the lowest bottom edge placed after any index.
        order_indexes: dict[int, int] = {}
        bottom_stack: list[tuple[int, float]] = []
        for order_index, node_index in enumerate(order):
            if node_index in self._boxes:
                self._position_subnodes(node_index)
                continue
            if predecessors := self._predecessors[node_index]:
                left = max(successor_left[other] for other in predecessors)
                top = min(self._boxes[other].top for other in predecessors)
                stack_index = bisect(bottom_stack, (order_indexes.get(predecessors[0], order_index), math.inf))
                if len(predecessors) == 1 and stack_index < len(
                    bottom_stack
                ):  # A branch starts below the branches before it.
                    top = max(top, bottom_stack[stack_index][1] + ROW_HEIGHT - NODE_SIZE)
            else:
                left, top = upstream_positions.get(node_index) or (origin.left, max_bottom + ROW_HEIGHT - NODE_SIZE)
            self._position_node(node_index, left, top)
            extent = self._position_subnodes(node_index)
            successor_left[node_index] = max(
                self._boxes[node_index].right + COLUMN_WIDTH - NODE_SIZE, extent.right + 2 * _MARGIN
            )
            max_bottom, order_indexes[node_index] = max(max_bottom, extent.bottom), order_index
            while bottom_stack and bottom_stack[-1][1] <= extent.bottom:
                bottom_stack.pop()
            bottom_stack.append((order_index, extent.bottom))
        # The remaining nodes are attached to an already positioned sub-node, or to a cycle of sub-nodes.
        for node_index in sorted(self._parent, key=lambda node_index: node_index not in self._boxes):
            if node_index not in self._boxes:
                self._position_node(node_index, origin.left, max_bottom + ROW_HEIGHT)
            self._position_subnodes(node_index)

    def _find_upstream_positions(self, order: list[int]) -> dict[int, tuple[float, float]]:
        """Return the existing positions, plus one further left for each unpositioned ancestor of a positioned node."""
        positions = {node_index: (box.left, box.top) for node_index, box in self._boxes.items()}
        for node_index in reversed(order):
            if node_index not in positions and (
                successor_positions := [
                    positions[other] for other in self._successors[node_index] if other in positions
                ]
            ):
                left, top = min(successor_positions)
                positions[node_index] = left - COLUMN_WIDTH - self._get_node_width(node_index) + NODE_SIZE, top
        return positions

    def position_notes(self, notes: list[Node]) -> None:
        """Fit each anchored note of `notes` around its nodes, and put other unpositioned notes above the workflow."""
        unanchored_notes = []
        for note in notes:
            anchors = [
                self._index_by_name[name] for name in getattr(note, "anchors", ()) if name in self._index_by_name
            ]
            if anchors:
                self._fit_note_to_anchors(note, anchors)
            elif not has_position(note):
                unanchored_notes.append(note)
        occupied_box = _get_bounding_box(
            [*self._boxes.values(), *(_get_note_box(note) for note in notes if has_position(note))]
        )
        left, bottom = (occupied_box.left, occupied_box.top - 2 * _MARGIN) if occupied_box else (0, 0)
        for note in unanchored_notes:
            width, height = _get_note_size(note)
            note["position"] = [_snap_to_grid(left), _snap_to_grid(bottom - height)]
            left = _snap_to_grid(left) + width + _MARGIN

    def _fit_note_to_anchors(self, note: Node, anchors: list[int]) -> None:
        members = set(anchors)
        while anchors:
            anchors = [child for parent in anchors for child in self._children[parent] if child not in members]
            members.update(anchors)
        content_box = _get_bounding_box(self._boxes[member] for member in members)
        assert content_box
        parameters = note.setdefault("parameters", {})
        lines = str(parameters.get("content", "")).splitlines()
        width = max(_NOTE_WIDTH, _snap_to_grid(content_box.right - content_box.left + 2 * _MARGIN))
        heading_height = _MARGIN + sum(24 * (1 + len(line) * 8 // width) for line in lines)
        if not has_position(note):
            note["position"] = [
                _snap_to_grid(content_box.left - _MARGIN),
                _snap_to_grid(content_box.top - heading_height),
            ]
        left, top = note["position"]
        parameters.setdefault("width", max(_NOTE_WIDTH, _snap_to_grid(content_box.right + _MARGIN - left)))
        parameters.setdefault("height", max(_NOTE_HEIGHT, _snap_to_grid(content_box.bottom + 2 * _MARGIN - top)))


def _get_note_size(note: Node) -> tuple[float, float]:
    parameters = note.get("parameters") or {}
    width, height = parameters.get("width"), parameters.get("height")
    return (
        width if isinstance(width, int | float) and 0 < width < 1e6 else _NOTE_WIDTH,
        height if isinstance(height, int | float) and 0 < height < 1e6 else _NOTE_HEIGHT,
    )


def _get_note_box(note: Node) -> Box:
    (left, top), (width, height) = note["position"], _get_note_size(note)
    return Box(left, top, left + width, top + height)
