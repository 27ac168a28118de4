"""Select, truncate and redact the run data of an execution."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from n8nwright import limits
from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.diagnosis.execution_data import count_items, get_result_data, get_tasks_by_node
from n8nwright.domain.redaction import collect_execution_secrets, redact_secrets
from n8nwright.errors import N8nwrightError

_MAX_DATA_BYTES = limits.MAX_REPLY_BYTES * 3 // 4
_ERROR_FIELDS = ("name", "message", "description", "httpCode", "lineNumber", "context", "messages")


@dataclass(frozen=True)
class RunDataExcerpt:
    """The redacted run data of an execution, truncated to fit a reply."""

    data: JsonObject
    # The full item count of each node, or None if `data` has all items.
    item_counts: dict[str, int] | None
    # The number of items that each output keeps, or None if the size limit removed nothing.
    max_items: int | None


def extract_run_data(
    execution: JsonObject, node_names: Sequence[str] | None, requested_items: int | None, known_secrets: Collection[str]
) -> RunDataExcerpt:
    """Return the run data of `node_names`, or of all nodes, with at most `requested_items` items in each output."""
    tasks = select_tasks(execution, node_names)
    max_items, truncated_tasks = _truncate_tasks(tasks, requested_items)
    result = {key: value for key, value in get_result_data(execution).items() if key not in {"runData", "pinData"}}
    secrets = collect_execution_secrets(execution, known_secrets)
    data = redact_secrets({"resultData": {**_shorten_error(result), "runData": truncated_tasks}}, secrets)
    counts = {name: count_items(runs) for name, runs in tasks.items()}
    is_complete = counts == {name: count_items(runs) for name, runs in truncated_tasks.items()}
    return RunDataExcerpt(data, None if is_complete else counts, max_items)


def select_tasks(execution: JsonObject, node_names: Sequence[str] | None) -> dict[str, list[JsonObject]]:
    """Return the tasks of `node_names`, or of all nodes. Raise for a name that the workflow of `execution` lacks."""
    tasks = get_tasks_by_node(execution)
    if not node_names:
        return tasks
    known_names = [*tasks, *(node["name"] for node in (execution.get("workflowData") or {}).get("nodes", ()))]
    if unknown_names := set(node_names) - set(known_names):
        name = min(unknown_names)
        raise N8nwrightError(f"This run has no node '{name}'.{format_suggestion(name, known_names)}")
    return {name: runs for name, runs in tasks.items() if name in node_names}


def _truncate_tasks(
    tasks: dict[str, list[JsonObject]], requested_items: int | None
) -> tuple[int | None, dict[str, list[JsonObject]]]:
    """Return the item limit (None if the size limit removed nothing) and `tasks` truncated to fit the reply.

    The limit is searched from below, so that a huge execution is never serialized in full.
    """

    def limit_tasks(max_items: int, max_runs: int) -> dict[str, list[JsonObject]]:
        return {
            name: [_limit_task_items(task, max_items) for task in (*node_tasks[:-1][:max_runs], *node_tasks[-1:])]
            for name, node_tasks in tasks.items()
        }

    lengths = [
        len(items or ())
        for node_tasks in tasks.values()
        for task in node_tasks
        for outputs in (task.get("data") or {}).values()
        for items in outputs or ()
    ]
    item_limit = min(requested_items or max(lengths, default=1), max(lengths, default=1))
    full_count = max(item_limit, *map(len, tasks.values()), 1)
    fitting_count, oversized_count = 1, None
    while fitting_count < full_count and (
        oversized_count is None or oversized_count - fitting_count > max(1, fitting_count // 8)
    ):
        trial_count = (
            min(fitting_count * 4, full_count) if oversized_count is None else (fitting_count + oversized_count) // 2
        )
        if (
            len(
                json.dumps(
                    limit_tasks(min(trial_count, item_limit), trial_count), ensure_ascii=False, separators=(",", ":")
                ).encode(errors="replace")
            )
            <= _MAX_DATA_BYTES
        ):
            fitting_count = trial_count
        else:
            oversized_count = trial_count
    return (None if fitting_count == full_count else min(fitting_count, item_limit)), limit_tasks(
        min(fitting_count, item_limit), fitting_count
    )


def _limit_task_items(task: JsonObject, max_items: int) -> JsonObject:
    data = {
        connection_type: [items and items[:max_items] for items in outputs or ()]
        for connection_type, outputs in (task.get("data") or {}).items()
    }
    return {**_shorten_error(task), **({"data": data} if data else {})}


def _shorten_error(container: JsonObject) -> JsonObject:
    """Return `container` without its error's stack trace, full node, and request with headers."""
    if not isinstance(error := container.get("error"), dict):
        return container
    short_error = {key: error[key] for key in _ERROR_FIELDS if error.get(key)}
    if isinstance(error.get("node"), dict):
        short_error["node"] = {key: error["node"].get(key) for key in ("name", "type")}
    return {**container, "error": short_error}
