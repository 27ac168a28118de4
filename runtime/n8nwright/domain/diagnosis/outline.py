"""Render an execution as one line for each node, with its item counts, its error and optionally its items."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from n8nwright import limits
from n8nwright.common.json_values import JsonObject, coerce_to_dict, iter_strings, replace_values
from n8nwright.common.truncation import get_json_size, truncate_json, truncate_text
from n8nwright.domain.diagnosis.execution_data import get_result_data, is_inherited_task, remove_stack_trace
from n8nwright.domain.diagnosis.run_data import select_tasks
from n8nwright.domain.redaction import collect_execution_secrets, redact_secrets
from n8nwright.domain.sdk.compact_literals import extract_template, format_compact, join_texts

# The size of all items in one outline, as JSON.
MAX_ITEM_BYTES = limits.MAX_PAGE_BYTES // 2
_MAX_ERROR_BYTES = 200
_MIN_OUTPUT_BYTES = 200
_MIN_TEMPLATE_USES = 3
_FILES_KEY = "$binary"
_NO_DATA_LINE = "n8n has no data for this run."
# The fields of a Webhook's item that are the same for nearly every request.
_REQUEST_METADATA = ("headers", "webhookUrl", "executionMode")


class ItemLimits(NamedTuple):
    """Whose items an outline has, their total size, their number for each output and the size of a text."""

    node_names: Collection[str]
    max_bytes: int
    max_items: int | None = None
    max_text_bytes: int | None = None


class OutputExcerpt(NamedTuple):
    """The redacted fields of the leading items of one output, and whether those are all."""

    items: list[JsonObject]
    is_complete: bool


class NodeSummary(NamedTuple):
    """What an outline says about one node of one execution."""

    name: str
    # In `3|1 in 2 runs`, the numbers before and after the bar are the item counts of the first and second output.
    counts: str
    excerpts: list[OutputExcerpt]
    error_suffix: str


def render_execution_outline(
    execution: JsonObject,
    node_names: Sequence[str] | None,
    known_secrets: Collection[str],
    item_limits: ItemLimits | None = None,
) -> str:
    """Return the status of `execution`, then the lines of `node_names`, or of each node that ran."""
    tasks_by_node = select_tasks(execution, node_names)
    status = f"{execution['status']}, {execution['mode']}, started {execution.get('startedAt') or 'never'}"
    has_node_error = any(task.get("error") for tasks in tasks_by_node.values() for task in tasks)
    if not (has_node_error or node_names) and (error := get_result_data(execution).get("error")):
        status += _format_error(error, collect_execution_secrets(execution, known_secrets))
    _, [lines] = format_summaries({"": summarize_nodes(execution, tasks_by_node, known_secrets, item_limits)})
    return "\n".join([status, *lines])


def summarize_nodes(
    execution: JsonObject,
    tasks_by_node: dict[str, list[JsonObject]],
    known_secrets: Collection[str],
    item_limits: ItemLimits | None,
) -> list[NodeSummary] | None:
    """Return a redacted summary of each node in `tasks_by_node`, or None if `execution` has no data."""
    if not get_result_data(execution):
        return None
    errors = {name: task["error"] for name, tasks in tasks_by_node.items() for task in tasks if task.get("error")}
    secrets = collect_execution_secrets(execution, known_secrets) if errors or item_limits else []
    outputs_by_node = {name: _group_items_by_output(tasks) for name, tasks in tasks_by_node.items()}
    shown_names = outputs_by_node.keys() & item_limits.node_names if item_limits else ()
    output_count = sum(bool(items) for name in shown_names for items in outputs_by_node[name])
    summaries = []
    for name, outputs in outputs_by_node.items():
        counts, excerpts = "|".join(str(len(items)) for items in outputs) or "0", []
        if (run_count := len(tasks_by_node[name])) > 1:
            counts += f" in {run_count} runs"
        if is_inherited_task(execution, tasks_by_node[name][-1]):
            counts += " before the retry"
        if item_limits and name in shown_names and any(outputs):
            max_bytes = max(item_limits.max_bytes // output_count, _MIN_OUTPUT_BYTES)
            excerpts = [_select_items(items, item_limits._replace(max_bytes=max_bytes), secrets) for items in outputs]
        error_suffix = _format_error(errors[name], secrets) if name in errors else ""
        summaries.append(NodeSummary(name, counts, excerpts, error_suffix))
    return summaries


def format_summaries(executions: Mapping[str, list[NodeSummary] | None]) -> tuple[list[str], list[list[str]]]:
    """Return the lines of the templates that the items of several `executions` share, and the lines of each.

    `executions` has the summaries by execution ID. A node's repeated items or error refer to their first execution.
    """
    items_by_node: dict[str, list[JsonObject]] = defaultdict(list)
    for summary in (summary for summaries in executions.values() for summary in summaries or ()):
        items_by_node[summary.name] += (item for excerpt in summary.excerpts for item in excerpt.items)
    template_lines, texts_by_node = [], {}
    for name, items in items_by_node.items() if len(executions) > 1 else ():
        template, texts = extract_template(items, _MIN_TEMPLATE_USES)
        # A line for the template of one or two short fields would cost more than it saves.
        if len(name) + len(template) < sum(map(get_json_size, items)) - sum(map(len, texts)) and template:
            template_lines.append(f"{name} template: {template}")
            texts_by_node[name] = iter(texts)

    def format_excerpt(name: str, excerpt: OutputExcerpt) -> str:
        texts = texts_by_node.get(name)
        text = f"[{join_texts(islice(texts, len(excerpt.items)))}]" if texts else format_compact(excerpt.items)
        return text if excerpt.is_complete else f"{text[:-1]},...]"

    first_ids: dict[tuple[str, str], str] = {}

    def format_line(execution_id: str, summary: NodeSummary) -> str:
        def replace_repeat(text: str, reference: str) -> str:
            first_id = first_ids.setdefault((summary.name, text), execution_id)
            return min(text, f"{reference} {first_id}", key=len) if first_id != execution_id else text

        items_text = "|".join(format_excerpt(summary.name, excerpt) for excerpt in summary.excerpts)
        if all(map(_has_all_data, summary.excerpts)):
            items_text = replace_repeat(items_text, "as in")
        error_suffix = replace_repeat(summary.error_suffix, ", error as in")
        return f"{summary.name}: {summary.counts} {items_text}".rstrip() + error_suffix

    return template_lines, [
        [_NO_DATA_LINE] if summaries is None else [format_line(execution_id, summary) for summary in summaries]
        for execution_id, summaries in executions.items()
    ]


def _has_all_data(excerpt: OutputExcerpt) -> bool:
    """Return whether `excerpt` omits no item and has no file, of which it would show only the name."""
    return excerpt.is_complete and not any(_FILES_KEY in item for item in excerpt.items)


def _group_items_by_output(tasks: list[JsonObject]) -> list[list[JsonObject]]:
    items_by_output: dict[int, list[JsonObject]] = defaultdict(list)
    for outputs in (outputs for task in tasks for outputs in (task.get("data") or {}).values()):
        for index, items in enumerate(outputs or ()):
            items_by_output[index] += items or ()
    return list(items_by_output.values())


def _format_error(error: JsonObject, secrets: Collection[str]) -> str:
    parts = dict.fromkeys(str(error[key]) for key in ("httpCode", "message", "description") if error.get(key))
    message = ": ".join(redact_secrets(list(parts), secrets))
    # The node may have sent the earlier items, although n8n records no output for it.
    item_index = coerce_to_dict(error.get("context")).get("itemIndex")
    location = f" at input item {item_index}" if item_index and isinstance(item_index, int) else ""
    return f", error{location}: {truncate_text(' '.join(message.split()), _MAX_ERROR_BYTES)}"


def _select_items(items: list[JsonObject], item_limits: ItemLimits, secrets: Collection[str]) -> OutputExcerpt:
    """Return the leading `items` that fit `item_limits`, or else a part of the first."""
    _, max_bytes, max_items, max_text_bytes = item_limits
    shown_items: list[JsonObject] = []
    remaining_bytes = max_bytes
    for item in items[:max_items]:
        fields = redact_secrets(_extract_fields(item), secrets)
        if max_text_bytes:
            long_texts = {
                path: text for path, text in iter_strings(fields) if len(text.encode(errors="replace")) > max_text_bytes
            }
            fields = replace_values(
                fields, {path: _abbreviate_text(text, max_text_bytes) for path, text in long_texts.items()}
            )
        if (remaining_bytes := remaining_bytes - get_json_size(fields)) < 0:
            return OutputExcerpt(shown_items or [truncate_json(fields, max_bytes)], is_complete=False)
        shown_items.append(fields)
    return OutputExcerpt(shown_items, is_complete=len(shown_items) == len(items))


def _abbreviate_text(text: str, max_bytes: int) -> str:
    """Return the start of `text` and a checksum, so that texts which differ later do not look equal."""
    return f"{truncate_text(text, max_bytes)} crc {zlib.crc32(text.encode(errors='replace')):08x}"


def _extract_fields(item: JsonObject) -> JsonObject:
    """Return the `json` of `item` and the names of its files. Of a request, return only what the caller sent."""
    fields = remove_stack_trace(item.get("json") or {})
    if all(name in fields for name in _REQUEST_METADATA):
        fields = {name: value for name, value in fields.items() if name not in _REQUEST_METADATA and value != {}}
    files = {key: file.get("fileName") or file.get("mimeType") for key, file in (item.get("binary") or {}).items()}
    return fields | {_FILES_KEY: files} if files else fields
