"""Create a workflow on behalf of an agent."""

from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.api import workflows
from n8nwright.services.access.policy import AccessPolicy

AGENT_BUILDER_META = {"aiBuilderAssisted": True, "builderVariant": "mcp"}


async def create_accessible_workflow(
    access: AccessPolicy, workflow: Workflow, project_id: str | None = None, folder_id: str | None = None
) -> Workflow:
    """Create `workflow` as available in MCP and return it. Raise if it calls a restricted workflow."""
    settings = {"executionOrder": "v1", **(workflow.get("settings") or {}), "availableInMCP": True}
    workflow = {
        **workflow,
        "connections": workflow.get("connections") or {},
        "settings": settings,
        "meta": AGENT_BUILDER_META,
    }
    await access.require_accessible_calls(workflow)
    return await workflows.create_workflow(access.n8n, workflow, project_id, folder_id)
