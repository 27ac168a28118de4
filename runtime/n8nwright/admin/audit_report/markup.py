"""Build HTML and SVG from template strings, in which every interpolated value is text."""

import html
from collections.abc import Iterable
from string.templatelib import Template


def render_markup(content: Template | Iterable[Template]) -> str:
    """Return `content` as markup. An interpolated template or list of templates is markup, and the rest is escaped."""
    if not isinstance(content, Template):
        return "".join(map(render_markup, content))
    return "".join(part if isinstance(part, str) else _render_value(part.value) for part in content)


def _render_value(value: object) -> str:
    return render_markup(value) if isinstance(value, Template | list) else html.escape(str(value))
