"""The checks that run before a workflow version is published. They write nothing, so they can precede a save."""

import asyncio
from contextlib import suppress

from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.validation.rules.timezones import check_timezone
from n8nwright.domain.validation.validator import list_workflow_errors
from n8nwright.domain.workflow.model import Node, Workflow, iter_credential_ids
from n8nwright.domain.workflow.trigger_nodes import PERSISTENT_CONNECTION_TYPES
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.publish_dependencies import list_dependency_warnings

_CREDENTIAL_TEST_TIMEOUT_SECONDS = 8
# n8n reports a credential type that has no test with the same status as a failed test.
_NO_TEST_MESSAGE = "No testing function found"


class UnusableTriggerError(N8nwrightError):
    """A trigger could never fire, for the `reasons` given. n8n would report such a workflow as active."""

    def __init__(self, reasons: list[str]) -> None:
        """Build the message from `reasons`, one on each line."""
        super().__init__("\n".join(["Not published, because a trigger cannot work:", *reasons]))
        self.reasons = reasons


async def check_publishable(access: AccessPolicy, workflow: Workflow, catalog: Catalog | None) -> list[str]:
    """Raise if a trigger of `workflow` cannot work, and return warnings about its other nodes and its dependencies.

    `workflow` has the graph and settings to be published, and need not be saved yet. Obtain `catalog` before taking
    the edit lock. With None, the checks that need it are skipped.
    """
    timezone_finding = check_timezone((workflow.get("settings") or {}).get("timezone"))
    if timezone_finding and timezone_finding.severity == "error":
        raise UnusableTriggerError([str(timezone_finding)])
    warnings = await asyncio.to_thread(_validate_nodes, workflow, catalog) if catalog else []
    await _require_trigger_connections(access.n8n, workflow)
    return warnings + await list_dependency_warnings(access, workflow)


async def find_credential_errors(n8n: N8nClient, nodes: list[Node]) -> dict[str, str]:
    """Run n8n's test of each node's credentials, and return the error messages by node name."""
    messages = {}

    async def test_credential(node_name: str, credential_id: str) -> None:
        # A test that the key may not run, or that does not end, proves nothing.
        with suppress(N8nwrightError, TimeoutError):
            async with asyncio.timeout(_CREDENTIAL_TEST_TIMEOUT_SECONDS):
                result = await n8n.request_public_api("POST", build_path("/credentials/{}/test", credential_id))
            match result:
                case {"status": "Error", "message": str(message)} if _NO_TEST_MESSAGE not in message:
                    messages[node_name] = f"the test of credential {credential_id} failed: {message[:300]}"

    await asyncio.gather(
        *(
            test_credential(node["name"], credential_id)
            for node in nodes
            for _, credential_id in iter_credential_ids(node)
        )
    )
    return messages


def _validate_nodes(workflow: Workflow, catalog: Catalog) -> list[str]:
    errors = list_workflow_errors(workflow, catalog)
    trigger_names = {node["name"] for node in workflow["nodes"] if is_trigger(node, catalog)}
    if reasons := [str(error) for error in errors if error.node_name in trigger_names and error.parameter_path]:
        raise UnusableTriggerError(reasons)
    return [str(error) for error in errors]


async def _require_trigger_connections(n8n: N8nClient, workflow: Workflow) -> None:
    """Test the connections that triggers open on start, where n8n would not report their failure to an API key."""
    nodes = [
        node for node in workflow["nodes"] if node["type"] in PERSISTENT_CONNECTION_TYPES and not node.get("disabled")
    ]
    if not nodes or n8n.has_login or is_dry_run() or not await capabilities.is_publishing_asynchronous(n8n):
        return
    if messages := await find_credential_errors(n8n, nodes):
        raise UnusableTriggerError([f"'{name}' cannot connect: {message}" for name, message in messages.items()])
