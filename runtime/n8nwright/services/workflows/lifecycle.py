"""Publish, unpublish, archive and delete a workflow on behalf of an agent."""

from contextlib import AsyncExitStack

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import publishing, workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.rollback import rollback_on_error
from n8nwright.services.workflows import locks, publish
lazy from n8nwright.domain.mcp_tools.inline_subworkflows import index_owned_subworkflow_ids
lazy from n8nwright.services.mcp_servers.publish import publish_owned_subworkflows


async def publish_workflow(
    access: AccessPolicy,
    workflow_id: str,
    version_id: str | None,
    catalog: Catalog | None,
    *,
    version_labels: JsonObject | None = None,
) -> publish.PublishResult:
    """Publish `version_id` of `workflow_id`, or its draft, under the edit lock.

    The draft of an MCP server is published with the sub-workflows that were created from its `workflowCode`.
    """
    async with locks.lock_workflow(workflow_id), AsyncExitStack() as stack:
        draft = await access.get_workflow(workflow_id)
        if catalog and version_id in {None, draft["versionId"]} and index_owned_subworkflow_ids(draft):
            rollback = await stack.enter_async_context(rollback_on_error())
            await publish_owned_subworkflows(access, draft, catalog, rollback)
        return await publish.publish_workflow(access, draft, version_id, catalog=catalog, version_labels=version_labels)


async def unpublish_workflow(access: AccessPolicy, workflow_id: str) -> Workflow:
    """Unpublish `workflow_id` under the edit lock, and return the workflow as it was before."""
    async with locks.lock_workflow(workflow_id):
        workflow = await access.get_workflow(workflow_id)
        await publishing.unpublish_workflow(access.n8n, workflow)
    return workflow


async def archive_workflow(access: AccessPolicy, workflow_id: str) -> Workflow:
    """Archive `workflow_id` under the edit lock unless it is archived, and return the workflow as it was before."""
    async with locks.lock_workflow(workflow_id):
        workflow = await access.get_workflow(workflow_id)
        if not workflow["isArchived"] or is_dry_run():
            await publishing.archive_workflow(access.n8n, workflow)
    return workflow


async def delete_unpublished_workflow(n8n: N8nClient, workflow: Workflow) -> None:
    """Delete `workflow`, or raise if it is published. The caller holds the edit lock."""
    # One n8n release rejects the deletion of a published workflow, and another performs it.
    if workflow.get("activeVersionId") and not is_dry_run():
        raise N8nwrightError(f"Workflow {workflow['id']} is published, so it was not deleted. Unpublish it first.")
    await workflows.delete_workflow(n8n, workflow["id"])
