"""Check that a trigger's production URL is routed to the trigger's own workflow.

n8n routes a method and path to the first workflow that registered it, and no API exposes that table. A workflow can be
marked as published without being registered: 2.27.4 sets `activeVersionId` before it detects a conflict, and later
releases register in the background, so two concurrent publishes of one path both succeed.
"""

from urllib.parse import unquote

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import execution_start, workflow_reads
from n8nwright.n8n.api.workflow_listing import iter_workflows
from n8nwright.n8n.client import N8nClient


class _VerifiedRoutes(dict[str, tuple[str, object]]):
    """The route and the publish history with which each workflow ID last passed the check."""


class WebhookOwnershipError(N8nwrightError):
    """A request to `route` could start a workflow other than `workflow_id`."""

    def __init__(self, workflow_id: str, route: str, reason: str) -> None:
        """Build the message from `workflow_id`, `route` and `reason`."""
        super().__init__(f"Nothing ran: {route} could start a workflow other than {workflow_id}. {reason}")
        self.workflow_id, self.route = workflow_id, route


async def require_webhook_ownership(n8n: N8nClient, workflow: Workflow, trigger: Trigger, inputs: JsonObject) -> None:
    """Raise `WebhookOwnershipError` unless the request for `inputs` reaches the published version of `workflow`."""
    method = execution_start.select_method(trigger, inputs)
    request_path = trigger.build_path(inputs.get("webhookData", {}).get("params")) or ""
    route = f"{method} {request_path}"
    history = _get_publish_history(workflow)
    # n8n never reassigns a registered route, so a result holds until the workflow is published again.
    verified_routes = n8n.cache.get_state(_VerifiedRoutes)
    if history and verified_routes.get(workflow["id"]) == (route, history):
        return
    segments = [unquote(segment) for segment in request_path.split("/")[1 + len(trigger.prefix) :]]
    async for other_workflow in iter_workflows(n8n, active=True):
        if other_workflow["id"] == workflow["id"] or not _declares_route(other_workflow, method, segments):
            continue
        current = await workflow_reads.find_workflow(n8n, other_workflow["id"])
        if current and _declares_route(current, method, segments) and _may_take_precedence(current, trigger):
            raise WebhookOwnershipError(
                workflow["id"],
                route,
                f"The published workflow {other_workflow['id']} has the same path. Change the path of "
                f"'{trigger.name}' and publish again.",
            )
    # The owner of the route may be invisible to this API key, or have an expression as its path.
    if _is_activation_missing(workflow):
        raise WebhookOwnershipError(
            workflow["id"],
            route,
            "n8n has no record that publishing this version succeeded. Call publish_workflow with versionId "
            f"{workflow['activeVersionId']}, which registers the path or reports the conflict.",
        )
    verified_routes[workflow["id"]] = (route, history)


def _get_publish_history(workflow: Workflow) -> list[JsonObject] | None:
    """Return the events of the published version, or None if the response has none. Lists always omit them."""
    return (workflow.get("activeVersion") or {}).get("workflowPublishHistory")


def _is_activation_missing(workflow: Workflow) -> bool:
    """Return whether the published version bypassed or failed n8n's conflict check, which precedes `activated`."""
    history = _get_publish_history(workflow)
    return history is not None and not any(event["event"] == "activated" for event in history)


def _may_take_precedence(other_workflow: Workflow, trigger: Trigger) -> bool:
    """Return whether `other_workflow` may be registered. A literal path also precedes one with parameters."""
    return not _is_activation_missing(other_workflow) or any(
        segment.startswith(":") for segment in trigger.segments or ()
    )


def _declares_route(workflow: Workflow, method: str, segments: list[str]) -> bool:
    if not (published := model.get_published_version(workflow)):
        return False
    for trigger in list_triggers(published):
        methods = trigger.methods if trigger.kind == "webhook" else ["GET", "POST"]
        if method not in methods or (pattern := trigger.segments) is None:
            continue
        # n8n registers webhook, form and MCP paths in one table, without their prefix.
        pattern = pattern[len(trigger.prefix) :]
        if len(pattern) == len(segments) and all(
            unquote(expected) == actual or expected.startswith(":")
            for expected, actual in zip(pattern, segments, strict=True)
        ):
            return True
    return False
