"""Select the failed executions of a bulk retry, and decide how each one may be retried."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.execution_data import get_tasks_by_node, list_pending_tasks
from n8nwright.domain.diagnosis.failures import FAILED_STATUSES
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.diagnosis.report import build_report
from n8nwright.domain.redaction import collect_execution_secrets
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api.executions import ExecutionFilter
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions import listing, retry
from n8nwright.services.retries import records
from n8nwright.services.retries.index import trim_execution

type RetryVersion = Literal["published", "original", "draft"]

_WORKFLOW_STATE_PATTERN = re.compile(r"StaticData|\$workflow")
_SELECT_BY_ID_HINT = "Pass executionIds to retry it anyway."
_REASON_BY_MODE = {
    "manual": f"A manual run. {_SELECT_BY_ID_HINT}",
    "evaluation": f"An evaluation run. {_SELECT_BY_ID_HINT}",
    "integrated": f"A sub-workflow run, which its caller may repeat. {_SELECT_BY_ID_HINT}",
}


class SkippedRetryError(N8nwrightError):
    """An execution matches the filters and must not be retried. The message is the same for all such executions."""


@dataclass(frozen=True)
class RetrySelection:
    """The filters of a bulk retry. An execution must match all that are set."""

    workflow_id: str | None = None
    error_text: str | None = None
    node_name: str | None = None
    started_after: datetime | None = None
    started_before: datetime | None = None
    execution_ids: Sequence[str] = ()


async def list_first_failures(access: AccessPolicy, selection: RetrySelection) -> list[JsonObject]:
    """Return the oldest stored execution of each selected retry tree, oldest first, without data or an access check.

    The filters on the error are not applied, since they need the data.
    """
    statuses = () if selection.execution_ids else FAILED_STATUSES
    execution_filter = ExecutionFilter(
        selection.workflow_id, statuses, selection.started_after, selection.started_before
    )
    failures: dict[str, JsonObject] = {}
    if selection.execution_ids:
        for execution_id in dict.fromkeys(selection.execution_ids):
            execution = await access.get_execution(execution_id, workflow_id=selection.workflow_id)
            while (parent_id := _get_parent_id(execution)) and (
                parent := await retry.find_execution(access, parent_id)
            ):
                execution = parent
            if execution_filter.matches(execution):
                failures[execution["id"]] = trim_execution(execution)
    else:
        async for page in listing.iter_execution_pages(access.n8n, execution_filter):
            failures |= {str(execution["id"]): trim_execution(execution) for execution in page}
    first_failures: dict[str, JsonObject] = {}
    for failure in sorted(failures.values(), key=lambda failure: int(failure["id"])):
        # A retry represents its tree only if n8n has pruned its parent.
        parent_id = _get_parent_id(failure)
        if not parent_id or not (parent_id in failures or await retry.find_execution(access, parent_id)):
            first_failures.setdefault(parent_id or failure["id"], failure)
    return sorted(first_failures.values(), key=lambda failure: failure["startedAt"] or "")


def _get_parent_id(execution: JsonObject) -> str:
    """Return the ID of the failure that `execution` retries or whose input it received, or an empty string."""
    if execution.get("retryOf"):
        return str(execution["retryOf"])
    record = records.read_origin_record(execution["workflowId"], execution["id"])
    return record.retry_of if record and int(record.retry_of) < int(execution["id"]) else ""


def describe_failure(execution: JsonObject, known_secrets: Collection[str]) -> JsonObject:
    """Return the redacted diagnosis of `execution`, which has its data."""
    return build_report(ExecutionView(execution), collect_execution_secrets(execution, known_secrets)).fields


def matches_failure(selection: RetrySelection, diagnosis: JsonObject) -> bool:
    """Return whether `diagnosis` has the node name and the error text of `selection`."""
    if selection.node_name and selection.node_name not in (diagnosis.get("nodeName"), diagnosis.get("parentNode")):
        return False
    expected_text = (selection.error_text or "").strip().casefold()
    error_text = "\n".join(str(diagnosis.get(name, "")) for name in ("httpCode", "error", "description")).casefold()
    if re.fullmatch(r"[1-5]\d\d", expected_text):
        # An HTTP status must not match a part of an order number, or a number in the body of another status.
        status = diagnosis.get("httpCode", "")
        return bool(status == expected_text if status.isdecimal() else re.search(rf"\b{expected_text}\b", error_text))
    return expected_text in error_text


async def require_safe_retry(
    access: AccessPolicy, first_failure: JsonObject, execution: JsonObject, is_selected_by_id: bool
) -> None:
    """Raise `SkippedRetryError` unless n8n can resume `execution`, the latest failure of the tree of `first_failure`.

    `is_selected_by_id` is true if the caller gave its ID, which permits the retries that may repeat work.
    """
    data = execution.get("data") or {}
    if not is_selected_by_id and (reason := _REASON_BY_MODE.get(first_failure["mode"])):
        raise SkippedRetryError(reason)
    if not is_selected_by_id and execution["status"] != "error":
        raise SkippedRetryError(
            f"It ended as {execution['status']}, so n8n may repeat its completed nodes. {_SELECT_BY_ID_HINT}"
        )
    match list_pending_tasks(execution):
        case []:
            raise SkippedRetryError("n8n stored no node from which to resume it.")
        # n8n records the error of a polling trigger with an empty item, which a retry would pass to the next nodes.
        case [{"data": {"main": [[{"json": dict(item)}]]}, "source": None}] if (
            not item and first_failure["mode"] == "trigger"
        ):
            raise SkippedRetryError("Its trigger failed, so it has no input.")
    if caller_id := (data.get("parentExecution") or {}).get("executionId"):
        caller = await retry.find_execution(access, str(caller_id))
        if caller and caller["status"] in FAILED_STATUSES:
            raise SkippedRetryError("Its caller failed too. Retry the caller, which runs the sub-workflow again.")


async def has_published_graph(
    n8n: N8nClient, workflow: Workflow, first_failure: JsonObject, execution: JsonObject
) -> bool:
    """Return True only if `execution`, the latest failure of the tree of `first_failure`, ran the published graph.

    Comparing the graphs is not enough, because n8n stores them with the parameters' defaults filled in.
    """
    if not (published := model.get_published_version(workflow)):
        return False
    if model.has_same_graph(execution["workflowData"], published):
        return True
    has_published_id = bool(execution.get("workflowVersionId") == published["versionId"])
    if await capabilities.records_executed_version(n8n):
        return has_published_id
    events = workflow["activeVersion"].get("workflowPublishHistory") or ()
    published_at = max((event["createdAt"] for event in events if event["event"] == "activated"), default=None)
    return bool(
        first_failure["mode"] in {"webhook", "trigger"}
        and published_at
        and published_at < (first_failure["startedAt"] or "")
        and (has_published_id or execution["id"] == first_failure["id"])
    )


def _needs_stored_workflow(workflow: Workflow, execution: JsonObject) -> bool:
    """Return whether a retry could depend on what `execution` lacks of `workflow`, whose graph it has."""
    return (
        any(workflow.get(field) != execution["workflowData"].get(field) for field in ("name", "settings"))
        or bool(workflow.get("staticData") or _WORKFLOW_STATE_PATTERN.search(json.dumps(workflow["nodes"])))
        or not all(node["type"].startswith(model.BASE) for node in workflow["nodes"])
    )


def list_changed_earlier_nodes(workflow: Workflow, execution: JsonObject) -> list[str]:
    """Return the names of the nodes that the failed `execution` completed and that have other values in `workflow`.

    The result is empty if the failed node has changed too, because a retry then does use a fix.
    """
    recorded_nodes, nodes = model.index_nodes_by_name(execution["workflowData"]), model.index_nodes_by_name(workflow)
    changed_names = [
        name
        for name in get_tasks_by_node(execution)
        if name in nodes
        and name in recorded_nodes
        and _has_changed_value(recorded_nodes[name].get("parameters"), nodes[name].get("parameters"))
    ]
    return [] if any(task["node"]["name"] in changed_names for task in list_pending_tasks(execution)) else changed_names


def _has_changed_value(recorded: object, current: object) -> bool:
    """Compare the keys that both have, because n8n records defaults and omits inactive parameters."""
    if isinstance(recorded, dict) and isinstance(current, dict):
        return any(_has_changed_value(recorded[key], current[key]) for key in recorded.keys() & current.keys())
    if isinstance(recorded, list) and isinstance(current, list):
        return len(recorded) != len(current) or any(map(_has_changed_value, recorded, current, strict=True))
    return recorded != current


def should_load_workflow(
    workflow: Workflow, execution: JsonObject, version: RetryVersion, is_published_graph: bool
) -> bool:
    """Return n8n's `loadWorkflow` option that runs `version`, or raise `SkippedRetryError` if neither value does.

    With that option n8n runs the draft, and without it the graph stored in `execution`. It cannot load another version.
    `is_published_graph` is the result of `has_published_graph`.
    """
    if version == "original":
        return False
    if version == "published":
        if not (published := model.get_published_version(workflow)):
            raise SkippedRetryError('Its workflow is not published. Publish it, or pass version "original" or "draft".')
        has_pending_draft = not model.has_same_graph(workflow, published)
        if is_published_graph and (has_pending_draft or not _needs_stored_workflow(workflow, execution)):
            return False
        if has_pending_draft:
            raise SkippedRetryError(
                "Its workflow has an unpublished draft, and n8n can retry only with that draft or the graph that "
                'failed. Ask the user, then pass displaceDraft to run the published version, or version "draft" or '
                '"original".'
            )
    node_names = model.index_nodes_by_name(workflow)
    for task in list_pending_tasks(execution):
        if (name := task["node"]["name"]) not in node_names:
            raise SkippedRetryError(f"The workflow no longer has the node '{name}'. Pass version \"original\".")
    return True
