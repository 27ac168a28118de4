"""Draw a scene as a standalone SVG document, which has no script and references no other file."""

import re
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

from n8nwright.domain.rendering.geometry import Point, Shape, compute_shapes, route_connection, skip_obstacles
from n8nwright.domain.rendering.ports import get_subnode_port_label
from n8nwright.domain.rendering.scene import Scene, SceneNode, format_quantity
from n8nwright.domain.rendering.style import NOTE_COLORS, build_style_sheet, find_icon_path
from n8nwright.domain.rendering.text import measure_text, wrap_text
from n8nwright.domain.workflow.layout import Box
from n8nwright.domain.workflow.model import MAIN
from n8nwright.domain.workflow.views import get_short_type

type Theme = Literal["auto", "light", "dark"]

_MARGIN = 32
_MIN_WIDTH = 560
_LINE_HEIGHT = 1.25
_NOTE_PADDING = 12
# XML 1.0 cannot represent these, even as character references.
_INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]]*+)\]\([^()]*+\)")
_MARKDOWN_MARKUP = re.compile(r"^[\s*-]*+#+\s*|\*\*|`|^\s*-{3,}\s*$")


def render_svg(scene: Scene, theme: Theme = "auto", *, has_header: bool = True) -> str:
    """Return the SVG document of `scene`. The theme `auto` follows the viewer's color scheme.

    The group of each node has the node's key in `data-node`.
    """
    shapes = compute_shapes(scene)
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": f"canvas {theme}"})
    SubElement(root, "title").text = scene.title
    SubElement(root, "style").text = build_style_sheet()
    background = _add_element(root, "rect", "background")
    obstacles = sorted(
        (shape.outer_box for key, shape in shapes.items() if not scene.nodes[key].is_note), key=lambda box: box.top
    )
    note_keys = [key for key, node in scene.nodes.items() if node.is_note]
    for key in sorted(note_keys, key=lambda key: -_get_area(shapes[key].box)):
        _draw_note(_add_node_group(root, key, scene.nodes[key]), scene.nodes[key], shapes[key].box, obstacles)
    points = _draw_connections(root, scene, shapes, obstacles)
    for key, node in scene.nodes.items():
        shape, box = shapes[key], shapes[key].box
        if node.is_note:
            points += [Point(box.left, box.top), Point(box.right, box.bottom)]
        else:
            _draw_node(_add_node_group(root, key, node), node, shape)
            right_margin = shape.output_label_width if any(shape.output_labels) else 48
            points += [Point(box.left - 48, box.top - 12), Point(box.right + right_margin, box.bottom + 60)]

    x_values, y_values = zip(*points or [Point(0, 0)], strict=True)
    left, top, bottom = min(x_values) - _MARGIN, min(y_values) - _MARGIN, max(y_values) + _MARGIN
    width = max(_MIN_WIDTH, max(x_values) + _MARGIN - left)
    if has_header:
        top -= _draw_header(root, scene, Point(left + _MARGIN, top), width - 2 * _MARGIN)
    bounds = {"x": f"{left:.0f}", "y": f"{top:.0f}", "width": f"{width:.0f}", "height": f"{bottom - top:.0f}"}
    background.attrib |= bounds
    root.attrib |= {"viewBox": " ".join(bounds.values()), "width": bounds["width"], "height": bounds["height"]}
    return _INVALID_XML_CHARACTERS.sub("\ufffd", tostring(root, encoding="unicode"))


def _get_area(box: Box) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def _add_element(parent: Element, tag: str, class_name: str = "", **attributes: str | float) -> Element:
    values = {
        name.replace("_", "-"): value if isinstance(value, str) else str(round(value, 1))
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, ({"class": class_name.strip()} if class_name.strip() else {}) | values)


def _add_rectangle(parent: Element, class_name: str, box: Box, radius: float) -> None:
    width, height = box.right - box.left, box.bottom - box.top
    _add_element(parent, "rect", class_name, x=box.left, y=box.top, width=width, height=height, rx=radius)


def _add_text(
    parent: Element, class_name: str, lines: list[str], origin: Point, font_size: float, **attributes: str
) -> float:
    """Add `lines` with the top of the first at `origin`, and return their height."""
    for index, line in enumerate(lines):
        y = origin.y + font_size * (index * _LINE_HEIGHT + 0.95)
        _add_element(parent, "text", class_name, x=origin.x, y=y, font_size=font_size, **attributes).text = line
    return len(lines) * font_size * _LINE_HEIGHT


def _add_node_group(root: Element, key: str, node: SceneNode) -> Element:
    class_name = f"{'note' if node.is_note else 'node'} {node.state} {'disabled' * bool(node.node.get('disabled'))}"
    group = _add_element(root, "g", class_name, data_node=key)
    SubElement(group, "title").text = "\n".join(filter(None, (node.node["name"], node.error)))
    return group


def _draw_header(root: Element, scene: Scene, bottom_left: Point, width: float) -> float:
    """Draw the title, the summary and the error above `bottom_left`, and return their height."""
    # The text grows with the picture, so that it is legible when the whole picture is shown.
    size = min(48, max(15, width / 90))
    group, height = _add_element(root, "g"), _MARGIN / 1.5
    for class_name, text, font_size, weight in (
        ("", scene.title, size * 1.4, "600"),
        ("muted", scene.summary, size, "400"),
        ("error-text", scene.error, size, "400"),
    ):
        lines = wrap_text(text, width / 1.1, font_size, 2)
        height += _add_text(group, class_name, lines, Point(0, height), font_size, font_weight=weight) + size / 4
    group.set("transform", f"translate({bottom_left.x:.0f} {bottom_left.y - height:.0f})")
    return height


def _draw_connections(root: Element, scene: Scene, shapes: dict[str, Shape], obstacles: list[Box]) -> list[Point]:
    """Draw the connections of `scene`, and return the points that bound them."""
    points = []
    for connection, state in scene.connections.items():
        route = route_connection(connection, shapes[connection.source], shapes[connection.target], obstacles)
        group = _add_element(root, "g", f"connection {state} {'subnode' * (connection.type != MAIN)}")
        _add_element(group, "path", "wire", d=route.path)
        if connection.type == MAIN:
            end = route.extreme_points[-1]
            _add_element(group, "path", "arrow", d=f"M{end.x - 2:.0f},{end.y - 6:.0f}l10,6l-10,6z")
        points += route.extreme_points
    return points


def _draw_note(group: Element, node: SceneNode, box: Box, obstacles: list[Box]) -> None:
    """Draw the note `node` with as much of its text as fits between `obstacles`."""
    parameters = node.node.get("parameters") or {}
    color = parameters.get("color")
    group.attrib["class"] += f" color-{color if color in range(1, len(NOTE_COLORS) + 1) else 1}"
    _add_rectangle(group, "body", box, 6)
    x, y, width = box.left + _NOTE_PADDING, box.top + _NOTE_PADDING, box.right - box.left - 2 * _NOTE_PADDING
    obstacles = [other for other in obstacles if other.top < box.bottom and box.top < other.bottom]
    for paragraph in str(parameters.get("content") or "").splitlines():
        is_heading = paragraph.lstrip().startswith("#")
        font_size, weight, max_width = (18, "600", width / 1.1) if is_heading else (13, "400", width)
        if (max_lines := int((box.bottom - y - 4) / (font_size * _LINE_HEIGHT))) < 1:
            break
        text = _MARKDOWN_MARKUP.sub("", _MARKDOWN_LINK.sub(lambda link: "" if link[1] else link[2], paragraph))
        for line in wrap_text(text, max_width, font_size, max_lines):
            y = skip_obstacles(Box(x, y, x + measure_text(line, font_size), y + font_size), obstacles)
            if y + font_size * _LINE_HEIGHT <= box.bottom:
                y += _add_text(group, "muted", [line], Point(x, y), font_size, font_weight=weight)
        y += 4
    _draw_badge(group, node, box)


def _draw_node(group: Element, node: SceneNode, shape: Shape) -> None:
    box, center, name = shape.box, shape.center, node.node["name"]
    _add_rectangle(group, "body", box, 32 if shape.is_subnode else 12)
    short_type = get_short_type(node.node).rpartition(".")[2]
    type_label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", short_type).lower()
    if shape.subnode_types:
        # The connections of the sub-nodes occupy the area below the node.
        _draw_icon(group, short_type, Point(box.left + 32, center.y - 6))
        width = box.right - box.left - 68
        lines = wrap_text(name, width / 1.05, 14, 2 if shape.is_subnode else 3)
        origin = Point(box.left + 60, center.y - 14 - len(lines) * 7 * _LINE_HEIGHT)
        height = _add_text(group, "name", lines, origin, 14, font_weight="500")
        _add_text(group, "muted", wrap_text(type_label, width, 11, 1), Point(origin.x, origin.y + height), 11)
    else:
        lines = wrap_text(type_label, box.right - box.left - 14, 11, 2)
        _draw_icon(group, short_type, Point(center.x, center.y - 4 - 6 * len(lines)))
        _add_text(group, "muted", lines, Point(center.x, center.y + 16 - 6 * len(lines)), 11, text_anchor="middle")
        max_lines = max(1, int((shape.label_height - 6) / (14 * _LINE_HEIGHT)))
        lines = wrap_text(name, shape.label_width, 14, max_lines)
        origin = Point(center.x, box.bottom + 6)
        _add_text(group, "name halo", lines, origin, 14, text_anchor="middle", font_weight="500")
    _draw_ports(group, node, shape)
    _draw_badge(group, node, box)


def _draw_icon(group: Element, short_type: str, center: Point) -> None:
    if path := find_icon_path(short_type):
        transform = f"translate({center.x - 15:.0f} {center.y - 15:.0f}) scale(1.25)"
        _add_element(group, "path", "icon", d=path, transform=transform)
    else:
        monogram = short_type[:1].upper() + ("".join(filter(str.isupper, short_type[1:]))[:1] or short_type[1:2])
        origin = Point(center.x, center.y - 14)
        _add_text(group, "monogram", [monogram], origin, 22, text_anchor="middle", font_weight="600")


def _draw_ports(group: Element, node: SceneNode, shape: Shape) -> None:
    for index, label in enumerate(shape.output_labels):
        point = shape.get_output_point(index)
        _add_element(group, "circle", "port", cx=point.x, cy=point.y, r=5)
        if label:
            suffix = f": {node.output_item_counts[index]:,}" if node.output_item_counts else ""
            lines = wrap_text(label, max(36, shape.output_label_width - measure_text(suffix, 12)), 12, 1)
            _add_text(group, "muted halo", ["".join(lines) + suffix], Point(point.x + 8, point.y - 17), 12)
    for connection_type in shape.subnode_types:
        point = shape.get_subnode_point(connection_type)
        _add_element(group, "circle", "port", cx=point.x, cy=point.y, r=5)
        max_width = (shape.box.right - shape.box.left) / len(shape.subnode_types)
        lines = wrap_text(get_subnode_port_label(connection_type), max_width, 11, 1)
        _add_text(group, "muted", lines, Point(point.x, point.y - 20), 11, text_anchor="middle")


def _draw_badge(group: Element, node: SceneNode, box: Box) -> None:
    """Draw the state of `node` as text, so that it does not depend on color alone."""
    if node.state in ("", "unreached"):
        return
    item_count = format_quantity(node.item_count, "item")
    label = {"succeeded": item_count, "handled": f"! {item_count}"}.get(node.state, node.state)
    label += f" ({node.run_count:,} runs)" if node.run_count > 1 else ""
    center_x, half_width = (box.left + box.right) / 2, measure_text(label, 12) * 0.55 + 7
    badge = _add_element(group, "g", "badge")
    _add_rectangle(badge, "", Box(center_x - half_width, box.top - 11, center_x + half_width, box.top + 9), 10)
    _add_text(badge, "", [label], Point(center_x, box.top - 8), 12, text_anchor="middle", font_weight="600")
