"""Check for values that are inserted in JSON or SQL text without escaping."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from n8nwright.common.json_values import ParameterPath, format_value_preview, get_value_at
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.workflow.expressions import is_expression, split_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE

# Takes a node name and the code of one of its expressions.
type _CodePredicate = Callable[[str, str], bool]

_JSON_PARAMETERS = ("jsonBody", "jsonOutput", "jsonQuery", "jsonHeaders", "responseBody")
# A property chain on an item, with at most a literal default. Any other code may escape the value.
_ITEM_READ = re.compile(
    r"""(?:\$json|\$input|\$node|\$\((?:'[^']*'|"[^"]*")\))"""
    r"""(?P<chain>(?:\??\.\w+(?:\(\))?|\[(?:\d+|'[^']*'|"[^"]*")\])++)(?:\s*(?:\|\||\?\?)\s*(?:'[^']*'|"[^"]*"))?"""
)
_LAST_PROPERTY = re.compile(r"""(?:\.(\w+)|\[['"]([^'"\[]*)['"]\])(?:\.(?:trim|toLowerCase|toUpperCase)\(\))?$""")
# The last word of a field name shows that people or models write its value. An ID, URL or date needs no escaping.
_FREE_TEXT_WORDS = frozenset(
    [
        "address",
        "answer",
        "bio",
        "body",
        "caption",
        "comment",
        "comments",
        "content",
        "description",
        "details",
        "excerpt",
        "feedback",
        "html",
        "input",
        "markdown",
        "message",
        "msg",
        "note",
        "notes",
        "output",
        "prompt",
        "query",
        "question",
        "reason",
        "reply",
        "response",
        "review",
        "snippet",
        "subject",
        "summary",
        "text",
        "title",
        "transcript",
    ]
)
_NAME_WORDS = frozenset(("name", "surname", "lastname", "company", "city", "street"))
_CALLER_VALUE = re.compile(r"""json\??(?:\.|\[['"])(?:body|query|params)\b""")
_ESCAPING_CALL = re.compile(r"""\.replace(?:All)?\(\s*(?:/[^/\n]{0,20}["'][^/\n]{0,20}/|'"'|"'")""")
_STRINGIFY_CALL = re.compile(r"JSON\.stringify\([^()]*\)")


def _get_field_name(code: str) -> str:
    """Return the name of the field that `code` reads, or an empty string if it is more than a plain read."""
    read = _ITEM_READ.fullmatch(code)
    last = _LAST_PROPERTY.search(read["chain"][-200:]) if read else None
    return last[1] or last[2] or "" if last else ""


def _collect_safe_names(graph: WorkflowGraph) -> set[str]:
    """Return the field names that a Set node gives a harmless constant, or that some code escapes."""
    names: set[str] = set()
    for context in graph.nodes:
        for path, text, field in context.texts:
            is_escaped = bool(_ESCAPING_CALL.search(text))
            if field.type == "assignmentCollection" and path[-1] == "value":
                entry = get_value_at(context.node["parameters"], path[:-1])
                if is_escaped or (text and not re.search(r"""\{\{|["'\n]""", text)):
                    names.add(str(entry.get("name")))
            elif is_escaped and path == ("jsCode",):
                names.update(re.findall(r"\w+", text))
    return names


def _is_free_text(code: str, *, includes_names: bool = False) -> bool:
    """Return whether `code` is a plain read of a field whose name indicates free text."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", _get_field_name(code))
    word = words[-1].lower() if words else ""
    return word in _FREE_TEXT_WORDS or (includes_names and word in _NAME_WORDS)


def _iter_insertions(text: str, quote: str) -> Iterator[tuple[str, bool]]:
    """Yield the code of each {{ }} in `text`, and whether it is inside a literal that `quote` delimits."""
    is_quoted = False
    for part in split_expression(text):
        if part.is_code:
            yield part.text.strip(), is_quoted
        elif re.sub(r"\\.", "", part.text).count(quote) % 2:
            is_quoted = not is_quoted


@graph_rule
@reports_no_error
def check_interpolations(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report the first unescaped value in each JSON body, SQL query and list of query parameters."""
    get_safe_names = cache(partial(_collect_safe_names, graph))

    def is_unescaped(node_name: str, code: str) -> bool:
        value_type = graph.data_flow.evaluate_parameter(node_name, f"={{{{ {code} }}}}").type
        return value_type not in ("number", "boolean") and _get_field_name(code) not in get_safe_names()

    for context in graph.nodes_by_name.values():
        for path, text, field in () if context.is_disabled else context.texts:
            if "{{" not in text:
                continue
            if field.type == "json" and path[-1] in _JSON_PARAMETERS and is_expression(text):
                yield from _check_json(context, path, text, is_unescaped)
            elif field.type_options.get("editor") == "sqlEditor":
                yield from _check_sql(context, path, text, is_unescaped)
            elif path[-1] == "queryReplacement":
                yield from _check_query_parameters(graph, context, path, text)


def _check_json(
    context: NodeContext, path: ParameterPath, text: str, is_unescaped: _CodePredicate
) -> Iterator[Finding]:
    for code, is_quoted in _iter_insertions(text, '"'):
        is_serialized = bool(_STRINGIFY_CALL.fullmatch(code))
        if is_quoted and (is_serialized or (_is_free_text(code) and is_unescaped(context.name, code))):
            message = (
                "JSON.stringify adds quotation marks of its own. Remove those around the {{ }}."
                if is_serialized
                else f"A quotation mark or line break in {format_value_preview(code, 80)} makes the JSON invalid. "
                "Write the whole string as {{ JSON.stringify(...) }}, without quotation marks around it."
            )
            yield context.create_warning("unescaped_json", message, path)
            return


def _check_sql(context: NodeContext, path: ParameterPath, text: str, is_unescaped: _CodePredicate) -> Iterator[Finding]:
    # A query that consists only of expressions is meant to be computed.
    if not any(part.text.strip() for part in split_expression(text) if not part.is_code):
        return
    for code, is_quoted in _iter_insertions(re.sub(r"(?m)^[ \t]*--.*", "", text), "'"):
        is_from_caller = _ITEM_READ.fullmatch(code) and _CALLER_VALUE.search(code)
        is_unsafe = is_from_caller or (is_quoted and _is_free_text(code, includes_names=True))
        if is_unsafe and is_unescaped(context.name, code):
            options = context.values.get_visible_field("options")
            names = options.members.by_name.keys() & {"queryReplacement", "queryParameters"} if options else set()
            advice = (
                f"Use a placeholder, with the value in options.{min(names)} as ={{{{ [value] }}}}."
                if names
                else 'Quote it, and escape it with .replaceAll("\'", "\'\'").'
            )
            message = f"{format_value_preview(code, 80)} becomes SQL text, so an apostrophe breaks or alters the query."
            yield context.create_warning("unescaped_sql", f"{message} {advice}", path)
            return


def _check_query_parameters(
    graph: WorkflowGraph, context: NodeContext, path: ParameterPath, text: str
) -> Iterator[Finding]:
    # Before version 2.5, Postgres splits the parameter before it evaluates the expressions.
    node_type = context.type.removesuffix("Tool")
    if node_type != f"{BASE}mySql" and not (node_type == f"{BASE}postgres" and context.version >= 2.5):
        return
    for code, _ in _iter_insertions(text, "'"):
        value_type = graph.data_flow.evaluate_parameter(context.name, f"={{{{ {code} }}}}").type
        if _is_free_text(code) and value_type in ("string", "any"):
            message = f"n8n splits {format_value_preview(code, 80)} at each comma, which shifts the parameters."
            advice = "Pass one array: ={{ [first, second] }}."
            yield context.create_warning("split_query_parameter", f"{message} {advice}", path)
            return
