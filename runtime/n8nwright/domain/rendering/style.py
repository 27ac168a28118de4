"""The style sheet and the icons. The icons are generic symbols for kinds of nodes, and none is n8n's."""

import re
from string import Template

_RULES = """
& text{font-family:system-ui,"Segoe UI",Helvetica,Arial,sans-serif;unicode-bidi:plaintext;fill:$text}
& .background{fill:$background}
& .muted{fill:$muted}
& .halo{paint-order:stroke;stroke:$background;stroke-width:4px;stroke-opacity:.85;stroke-linejoin:round}
& .body{fill:$node;stroke:$line;stroke-width:2px}
& .port,& .arrow{fill:$line}
& .wire{fill:none;stroke:$line;stroke-width:2px}
& .subnode .wire{stroke-dasharray:5 5}
& .icon{fill:none;stroke:$icon;stroke-width:1.8px;stroke-linecap:round;stroke-linejoin:round}
& .monogram{fill:$icon}
& .note .body{fill-opacity:$note_opacity;stroke-opacity:.35;stroke-width:1px}
& .badge text{fill:$background}
& .error-text{fill:$failed}
& .unreached,& .node.disabled{opacity:.55}
& .node.disabled .name{text-decoration:line-through;stroke:none}
& .removed .body,& .removed .wire,& .node.disabled .body{stroke-dasharray:8 5}
"""
_STATE_RULES = """
& .STATE .body{stroke:$STATE;stroke-width:WIDTHpx;stroke-opacity:1}
& .STATE .wire{stroke:$STATE;stroke-width:2.5px}
& .STATE .badge rect,& .STATE .arrow{fill:$STATE}
"""
_STATE_STROKE_WIDTHS = {"added": 4, "changed": 4, "removed": 3, "succeeded": 2.5, "failed": 5, "handled": 4}
# By the `color` parameter of a sticky note, from 1.
NOTE_COLORS = ("#eab308", "#f97316", "#ef4444", "#22c55e", "#3b82f6", "#a855f7", "#94a3b8")
# The light and the dark value of each variable.
_PALETTE = {
    "background": ("#f8fafc", "#14181f"),
    "node": ("#ffffff", "#252b36"),
    "text": ("#1b2330", "#e8ecf3"),
    "muted": ("#515c6e", "#aab4c4"),
    "line": ("#7d889a", "#7f8ba0"),
    "icon": ("#3e57b5", "#9db2ff"),
    "note_opacity": (".14", ".13"),
    "added": ("#15803d", "#4ade80"),
    "succeeded": ("#15803d", "#4ade80"),
    "changed": ("#b45309", "#fbbf24"),
    "handled": ("#b45309", "#fbbf24"),
    "removed": ("#c81e1e", "#ff8585"),
    "failed": ("#c81e1e", "#ff8585"),
}
_CIRCLE = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
# Path data in a 24 by 24 box, by a pattern for the node's short type. The first match applies.
_ICONS = {
    r"^(scheduleTrigger|cron|interval|wait|dateTime)$": f"{_CIRCLE}M12 7v5l3 3",
    r"Trigger$|^(webhook|start|emailReadImap)$": "M14 2L5 14h6l-1 8 9-12h-6z",
    r"^(if|switch|textClassifier)$": "M2 12h7l6-7h7M9 12l6 7h7",
    r"^(merge|compareDatasets|aggregate)$": "M2 5h7l6 7h7M2 19h7l6-7",
    r"^(filter|limit|removeDuplicates)$": "M3 4h18l-7 9v7l-4-2v-5z",
    r"^(code|function|functionItem|toolCode)$": "M8 6l-6 6 6 6M16 6l6 6-6 6",
    r"^(httpRequest|httpRequestTool|toolHttpRequest)$": f"{_CIRCLE}h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18",
    r"^splitInBatches$": "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
    r"^(set|renameKeys)$": "M3 6h5M12 6h9M3 12h5M12 12h9M3 18h5M12 18h9",
    r"^respondToWebhook$": "M9 5l-6 6 6 6M3 11h12a6 6 0 0 1 6 6v2",
    r"^noOp$": "M3 12h18M15 6l6 6-6 6",
    r"^(gmail|emailSend|microsoftOutlook)": "M3 5h18v14H3zM3 6l9 7 9-7",
    r"^(slack|telegram|discord|whatsApp|mattermost)": "M3 4h18v13H11l-5 4v-4H3z",
    r"^(dataTable|googleSheets|airtable|microsoftExcel)": "M3 4h18v16H3zM3 10h18M3 15h18M9 4v16",
    r"^(memory|vectorStore|postgres|mySql|mongoDb|redis|supabase)": (
        "M4 6c0-4 16-4 16 0s-16 4-16 0v12c0 4 16 4 16 0V6M4 12c0 4 16 4 16 0"
    ),
    r"^(agent|chain|lm[A-Z]|openAi|embeddings)": "M12 2q1 9 10 10q-9 1-10 10q-1-9-10-10q9-1 10-10z",
}


def find_icon_path(short_type: str) -> str | None:
    """Return the path data of the icon for a node of `short_type`, or None if it has no icon."""
    return next((path for pattern, path in _ICONS.items() if re.search(pattern, short_type)), None)


def build_style_sheet() -> str:
    """Return the CSS for a root element of class `canvas` and one of `light`, `dark` and `auto`.

    It has no CSS variables, which several SVG editors and converters do not support.
    """
    rules = _RULES + "".join(
        _STATE_RULES.replace("STATE", state).replace("WIDTH", str(width))
        for state, width in _STATE_STROKE_WIDTHS.items()
    )
    rules += "".join(f"& .color-{number} .body{{fill:{color}}}" for number, color in enumerate(NOTE_COLORS, 1))

    def render_rules(selector: str, is_dark: bool) -> str:
        values = {name: variants[is_dark] for name, variants in _PALETTE.items()}
        return Template(rules).substitute(values).replace("&", selector).replace("\n", "")

    return (
        render_rules(".canvas", False)
        + render_rules(".canvas.dark", True)
        + f"@media(prefers-color-scheme:dark){{{render_rules('.canvas.auto', True)}}}"
    )
