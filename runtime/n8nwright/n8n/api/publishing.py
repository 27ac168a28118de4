"""Publish, unpublish and archive workflows. If a response is lost, the outcome is read back and nothing is resent."""

from contextlib import suppress

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.api.publication_waits import TIMEOUT_SECONDS, wait_until_unpublished
from n8nwright.n8n.api.workflows import select_publication_action
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path

ENDPOINT_ADVICE = (
    "If n8n has N8N_ENDPOINT_WEBHOOK, N8N_ENDPOINT_FORM or N8N_ENDPOINT_MCP set, this server needs the same. Otherwise "
    "a proxy does not pass that path on."
)


async def activate_version(
    n8n: N8nClient, workflow: Workflow, version_id: str, labels: JsonObject | None = None
) -> Workflow:
    """Ask n8n to publish `version_id`, and return its response. n8n may respond before the version is live."""
    model.require_unarchived(workflow)
    body = {**(labels or {}), "versionId": version_id}
    action = await select_publication_action(n8n, should_publish=True)
    return await _send_state_change(n8n, workflow, action, {"activeVersionId": version_id}, body)


async def unpublish_workflow(n8n: N8nClient, workflow: Workflow, timeout_seconds: float = TIMEOUT_SECONDS) -> None:
    """Unpublish the workflow if it is published, and wait until its triggers have stopped."""
    if workflow.get("activeVersionId") or is_dry_run():
        action = await select_publication_action(n8n, should_publish=False)
        await _send_state_change(n8n, workflow, action, {"activeVersionId": None})
        await wait_until_unpublished(n8n, workflow, timeout_seconds)


async def archive_workflow(n8n: N8nClient, workflow: Workflow) -> None:
    """Archive the workflow, and wait until its triggers have stopped."""
    await _send_state_change(n8n, workflow, "archive", {"isArchived": True})
    await wait_until_unpublished(n8n, workflow)


async def _send_state_change(
    n8n: N8nClient, workflow: Workflow, action: str, expected_fields: JsonObject, body: object = None
) -> Workflow:
    """Send `action` for `workflow`. If the response is lost, `expected_fields` determines whether it took effect."""
    try:
        result: Workflow = await n8n.request_public_api(
            "POST", build_path("/workflows/{}/{}", workflow["id"], action), body=body
        )
    except UnknownOutcomeError:
        with suppress(N8nwrightError):
            result = await workflow_reads.fetch_workflow(n8n, workflow["id"])
            # 2.27.4 sets activeVersionId before it starts the triggers, and writes this history only once they run.
            is_incomplete = (result.get("activeVersion") or {}).get("workflowPublishHistory") == []
            if not is_incomplete and all(result.get(key) == value for key, value in expected_fields.items()):
                return result
        raise
    return result
