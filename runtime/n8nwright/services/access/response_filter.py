"""Remove what belongs to restricted workflows from a response of n8n."""

from collections.abc import Iterator
from typing import Any

from n8nwright.services.access.policy import AccessPolicy


async def filter_response(access: AccessPolicy, response: Any, checked_id: str | None = None) -> Any:
    """Return `response` without the list entries whose `workflowId` is restricted, and with a note if there were any.

    `checked_id` is a workflow that the caller has found accessible already.
    """
    if restricted_ids := await access.find_restricted_ids(
        workflow_id for workflow_id in _iter_workflow_ids(response) if workflow_id != checked_id
    ):
        response = _remove_restricted_entries(response, restricted_ids)
        response["note"] = "What belongs to workflows that are not available in MCP is left out."
    return response


def _iter_workflow_ids(value: Any) -> Iterator[str]:
    """Yield the `workflowId` of each entry in `value`.

    An entry's content belongs to its workflow and is not searched.
    """
    if isinstance(value, dict) and "workflowId" in value:
        yield str(value["workflowId"])
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _iter_workflow_ids(child)


def _remove_restricted_entries(value: Any, restricted_ids: set[str]) -> Any:
    if isinstance(value, list):
        return [
            _remove_restricted_entries(entry, restricted_ids)
            for entry in value
            if not (isinstance(entry, dict) and str(entry.get("workflowId")) in restricted_ids)
        ]
    if isinstance(value, dict) and "workflowId" not in value:
        return {key: _remove_restricted_entries(child, restricted_ids) for key, child in value.items()}
    return value
