"""Estimate whether a field that an open shape does not list is missing from the real items."""

import re
from itertools import islice

from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.data_flow.lookup import find_unresolved_segment, is_name_variant
from n8nwright.domain.data_flow.outputs.registry import OUTPUT_RULES
from n8nwright.domain.data_flow.provenance import FieldOrigin
from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import Shape, has_field
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

# Any service's response may have these fields, so an earlier field with such a name is no evidence of a loss.
_COMMON_RESPONSE_FIELDS = {
    *("id", "name", "type", "status", "state", "data", "date", "body", "text", "content", "message", "messages"),
    *("result", "results", "output", "response", "error", "errors", "url", "title", "description", "items"),
    *("headers", "code", "success", "value", "key", "count", "total", "metadata", "timestamp"),
}
_FILE_HINT = re.compile(r"download|\.(?:pdf|png|jpe?g|gif|webp|mp[34]|wav|zip|docx?|xlsx?)\b", re.IGNORECASE)
_BINARY_HINT = re.compile("binary|inputDataField", re.IGNORECASE)
_MAX_FILE_CONSUMERS = 8
# A label or a constant, as in `Base ID`, `Title` or `TABLE_ID`. Few services name their fields in these styles.
_AUTHOR_STYLE = re.compile(r".* .*|[A-Z][a-z]*|[A-Z][A-Z\d_]*")


def _may_download_file(graph: WorkflowGraph, request: NodeContext, reader_name: str) -> bool:
    """Return whether the HTTP Request node `request` seems to get a file, in which case it keeps its input's fields."""
    if _FILE_HINT.search(f"{request.name} {request.values.get_value('url')}"):
        return True
    targets = (connection.target for connection in islice(graph.outgoing[request.name], _MAX_FILE_CONSUMERS))
    return any(
        _BINARY_HINT.search(f"{path[-1]} {text}")
        for name in {reader_name, *targets}
        for path, text in iter_strings(graph.data_flow.get_parameters(name))
        if text
    )


def is_probably_lost(graph: WorkflowGraph, node_name: str, read: Read, origin: FieldOrigin, parent: Shape) -> bool:
    """Return whether the response that replaced the item is unlikely to have the field of `origin` itself."""
    name, replacing = str(read.path[0]), graph.nodes_by_name.get(parent.replaced_by or "")
    if not replacing or not graph.field_index.is_upstream(origin.provider, replacing.name):
        return False
    # Two responses of one service often share their fields, unlike a response and what the author defined.
    if graph.nodes_by_name[origin.provider].type not in OUTPUT_RULES:
        return False
    # The earlier field is not the one meant if the rest of the path cannot be found in it.
    provided = graph.data_flow.get_output(origin.provider).json
    unresolved = find_unresolved_segment(provided, read.path)
    if unresolved and unresolved.segment_index and unresolved.reason != "unlisted":
        return False
    is_any_service = replacing.type == f"{BASE}httpRequest" or replacing.type.startswith(LANGCHAIN)
    # A common name is specific enough with a second segment: a field of a request's body, or one that is known.
    is_specific_path = (
        len(read.path) > 1 and isinstance(read.path[1], str) and (name == "body" or has_field(provided, read.path[:2]))
    )
    is_envelope_field = name in ("output", "body") and not is_any_service
    if name in _COMMON_RESPONSE_FIELDS and not is_specific_path and not is_envelope_field:
        return False
    # A lowercase word is a weaker sign than a compound name, so it counts only if this very node dropped it.
    is_compound = is_specific_path or bool(re.search(r"[A-Z]|\w[_ ]\w", name))
    if is_any_service and not is_compound and origin.lost_at != replacing.name:
        return False
    if replacing.type == f"{BASE}httpRequest" and _may_download_file(graph, replacing, node_name):
        return False
    # A service often returns the identifier in a URL, but under a name in its own style.
    is_identifier = (not is_compound or name.casefold().endswith("id")) and not _AUTHOR_STYLE.fullmatch(name)
    return not _is_named_in_request(graph.data_flow.get_parameters(replacing.name), name, is_identifier)


def _is_named_in_request(parameters: JsonObject, name: str, is_identifier: bool) -> bool:
    """Return whether a request has `name` as a key, in its query or, if `is_identifier`, in its URL.

    A service often returns those fields. The same word in a message's text says nothing.
    """
    word = rf"(?<!\w){re.escape(name)}(?!\w)"
    key = rf"""["']{word}["']\s*:|[{{,]\s*{word}\s*:|[?&]{word}=|(?:^=?|,)\s*{word}\s*(?:,|$)"""
    return any(
        name in path
        or (
            name in text
            and re.search(word if path[-1] == "query" or (is_identifier and path == ("url",)) else key, text)
        )
        for path, text in iter_strings(parameters)
    )


def is_probably_misspelled(graph: WorkflowGraph, name: str, similar_name: str, parent: Shape) -> bool:
    """Return whether the open object `parent` is unlikely to have a field `name` as well as `similar_name`."""
    if name.casefold() in _COMMON_RESPONSE_FIELDS or name in graph.field_index.assumed_names:
        return False
    return similar_name not in parent.optional or not is_name_variant(name, similar_name)
