"""Draw which workflows call each other and which data tables they use, as one SVG for each connected group."""

from collections import defaultdict
from collections.abc import Iterator
from string.templatelib import Template
from typing import NamedTuple

from n8nwright.common.json_values import shorten_text
from n8nwright.services.audit.run import AuditResult

_BOX_WIDTH, _BOX_HEIGHT, _COLUMN_WIDTH, _ROW_HEIGHT, _MARGIN = 224, 44, 300, 58, 6
_MAX_LABEL_LENGTH = 28
# More callers than this with the same dependencies share one box, as all the users of an error workflow do.
_MAX_SEPARATE_CALLERS = 6


class Box(NamedTuple):
    """A workflow, a data table or several workflows. `style` is a CSS class."""

    key: str
    label: str
    caption: str
    style: str


# The CSS class of each edge, by source and target.
type Edges = dict[Box, dict[Box, str]]


def render_diagrams(result: AuditResult) -> list[Template]:
    """Return one figure for each connected group of workflows and data tables, the largest first."""
    edges = _merge_equivalent_callers(_build_edges(result))
    return [_render_group(group, edges) for group in sorted(_iter_groups(edges), key=len, reverse=True)]


def _build_edges(result: AuditResult) -> Edges:
    def build_workflow_box(workflow_id: str) -> Box:
        if not (state := result.inventory.workflows.get(workflow_id)):
            return Box(workflow_id, workflow_id, "workflow, not found", "missing")
        status = "archived" if state.is_archived else "published" if state.is_published else "unpublished"
        return Box(workflow_id, state.name, status, status)

    edges: Edges = defaultdict(dict)
    for record in result.records:
        for dependency in record.dependencies:
            target = result.inventory.resolve_dependency(record, dependency)
            if target.kind == "credential" or target.id == record.id:
                continue
            if target.kind == "workflow":
                box = build_workflow_box(target.id)
            elif target.problem:
                box = Box(f"table {target.id}", target.name, "data table, not found", "missing")
            else:
                box = Box(f"table {target.id}", target.name, "data table", "table")
            style = "edge" + " error" * (dependency.kind == "error workflow") + " broken" * bool(target.problem)
            edges[build_workflow_box(record.id)].setdefault(box, style)
    return edges


def _merge_equivalent_callers(edges: Edges) -> Edges:
    targets = {target for styles in edges.values() for target in styles}
    callers_by_edges = defaultdict(list)
    for source, styles in edges.items():
        callers_by_edges[source if source in targets else None, frozenset(styles.items())].append(source)
    merged: Edges = {}
    for callers in callers_by_edges.values():
        if len(callers) > _MAX_SEPARATE_CALLERS:
            merged[Box(callers[0].key, f"{len(callers)} workflows", "see the inventory", "several")] = edges[callers[0]]
        else:
            merged |= {caller: edges[caller] for caller in callers}
    return merged


def _iter_groups(edges: Edges) -> Iterator[list[Box]]:
    neighbors = defaultdict(list)
    for source, styles in edges.items():
        for target in styles:
            neighbors[source].append(target)
            neighbors[target].append(source)
    visited: set[Box] = set()
    for start in edges:
        if start not in visited:
            visited.add(start)
            group = [start]
            for box in group:
                unvisited = [neighbor for neighbor in dict.fromkeys(neighbors[box]) if neighbor not in visited]
                visited.update(unvisited)
                group += unvisited
            yield group


def _assign_columns(group: list[Box], edges: Edges) -> dict[Box, int]:
    """Return the column of each box: its longest distance from a box that nothing calls, with cycles cut."""
    caller_counts = dict.fromkeys(group, 0)
    for target in (target for source in group for target in edges.get(source, ())):
        caller_counts[target] += 1
    columns = dict.fromkeys(group, 0)
    ready = [box for box in group if not caller_counts[box]]
    while caller_counts:
        box = ready.pop() if ready else max(filter(edges.__contains__, caller_counts), key=columns.__getitem__)
        del caller_counts[box]
        for target in edges.get(box, ()):
            if target in caller_counts:
                columns[target] = max(columns[target], columns[box] + 1)
                caller_counts[target] -= 1
                if not caller_counts[target]:
                    ready.append(target)
    return columns


def _assign_cells(group: list[Box], edges: Edges) -> tuple[dict[Box, tuple[int, int]], dict[tuple[Box, int], int]]:
    """Return the column and row of each box, and the row in which the edges to a box cross each earlier column."""
    columns = _assign_columns(group, edges)
    boxes_by_column = defaultdict(list)
    for box, column in columns.items():
        boxes_by_column[column].append(box)
    cells: dict[Box, tuple[int, int]] = {}
    crossing_rows: dict[tuple[Box, int], int] = {}
    # The rows from which edges enter the current column, by their target.
    incoming_rows: dict[Box, list[int]] = {}
    for column in range(max(columns.values()) + 1):
        mean_rows = {box: sum(rows) // len(rows) for box, rows in incoming_rows.items()}
        entries = dict.fromkeys(boxes_by_column[column], 0) | mean_rows
        incoming_rows, row = defaultdict(list), -1
        for box in sorted(entries, key=entries.__getitem__):
            row = max(row + 1, entries[box])
            if columns[box] > column:
                crossing_rows[box, column] = row
                incoming_rows[box].append(row)
                continue
            cells[box] = column, row
            for target in edges.get(box, ()):
                if columns[target] > column:
                    incoming_rows[target].append(row)
    return cells, crossing_rows


def _render_group(group: list[Box], edges: Edges) -> Template:
    cells, crossing_rows = _assign_cells(group, edges)
    shapes = []
    for source in group:
        for target, style in edges.get(source, {}).items():
            crossed_columns = range(cells[source][0] + 1, cells[target][0])
            route = [cells[source], *((column, crossing_rows[target, column]) for column in crossed_columns)]
            shapes.append(t'<path class="{style}" d="{_build_path_data([*route, cells[target]])}"/>')
    for box, (column, row) in cells.items():
        label = shorten_text(box.label, _MAX_LABEL_LENGTH)
        # The inner <svg> clips a label of wide characters.
        shapes.append(
            t'<svg class="box {box.style}" x="{column * _COLUMN_WIDTH}" y="{row * _ROW_HEIGHT}" width="{_BOX_WIDTH}" '
            t'height="{_BOX_HEIGHT}"><title>{box.label}</title><rect x="1" y="1" width="{_BOX_WIDTH - 2}" '
            t'height="{_BOX_HEIGHT - 2}" rx="6"/><text x="10" y="19">{label}</text>'
            t'<text class="caption" x="10" y="35">{box.caption}</text></svg>'
        )
    width = max(column for column, _ in cells.values()) * _COLUMN_WIDTH + _BOX_WIDTH + 2 * _MARGIN
    height = (max([*(row for _, row in cells.values()), *crossing_rows.values()]) + 1) * _ROW_HEIGHT + 2 * _MARGIN
    return (
        t'<figure><svg role="img" aria-label="Dependencies of {group[0].label}" width="{width}" height="{height}" '
        t'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}">{shapes}</svg></figure>'
    )


def _build_path_data(route: list[tuple[int, int]]) -> str:
    """Return the SVG path through the cells of `route`. An edge that closes a cycle runs below its boxes."""
    points = [(column * _COLUMN_WIDTH, row * _ROW_HEIGHT + _BOX_HEIGHT // 2) for column, row in route]
    (x, y), (end_x, end_y) = points[0], points[-1]
    if end_x <= x:
        x, end_x, y, end_y = x + 30, end_x + _BOX_WIDTH - 30, y + _BOX_HEIGHT // 2, end_y + _BOX_HEIGHT // 2
        return f"M{x} {y}C{x} {y + 22} {end_x} {end_y + 22} {end_x} {end_y}"
    data = f"M{x + _BOX_WIDTH} {y}"
    for index, (x, next_y) in enumerate(points[1:]):
        middle = x - (_COLUMN_WIDTH - _BOX_WIDTH) // 2
        data += f"{f'h{_BOX_WIDTH}' if index else ''}C{middle} {y} {middle} {next_y} {x} {next_y}"
        y = next_y
    return data
