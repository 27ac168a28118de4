"""Read workflows and their versions with no access check. Tools use `AccessPolicy` instead."""

from collections.abc import Awaitable

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import (
    Workflow,
    get_published_version,
    replace_graph,
)
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path


async def fetch_workflow(n8n: N8nClient, workflow_id: str, *, with_permissions: bool = False) -> Workflow:
    """Return the workflow `workflow_id` without an access check.

    `with_permissions` applies only with the editor login.
    """
    send_request = n8n.request_editor_api if with_permissions and n8n.has_login else n8n.request_public_api
    try:
        workflow: Workflow = await send_request("GET", build_path("/workflows/{}", workflow_id))
    except ApiError as error:
        if error.status != 404:
            raise
        raise ApiError(f"Workflow {workflow_id} was not found. search_workflows lists the ids.", 404) from error
    if not isinstance(workflow, dict) or "nodes" not in workflow:
        raise N8nwrightError(
            f"The response for workflow {workflow_id} is not a workflow. Check the id, and the n8n URL."
        )
    return workflow


async def find_workflow(n8n: N8nClient, workflow_id: str) -> Workflow | None:
    """Return the workflow `workflow_id` without an access check, or None if it is deleted, as a listed one may be."""
    try:
        return await fetch_workflow(n8n, workflow_id)
    except ApiError as error:
        if error.status != 404:
            raise
        return None


async def find_ids_by_name(n8n: N8nClient, name: str) -> list[str]:
    """Return the IDs of the unarchived workflows whose name is exactly `name`, or none if the key may not list."""
    # n8n's filter matches a part of the name.
    try:
        workflows = await n8n.list_all("/workflows", {"name": name, "excludePinnedData": True})
    except ApiError as error:
        if error.status != 403:
            raise
        return []
    return [workflow["id"] for workflow in workflows if workflow["name"] == name and not workflow.get("isArchived")]


async def get_version(
    n8n: N8nClient, workflow: Workflow, version_id: str, prefetched_version: Awaitable[JsonObject] | None = None
) -> Workflow:
    """Return `workflow` with the graph of `version_id`. n8n does not version the name and settings."""
    if version_id == workflow["versionId"]:
        return workflow
    if (published_version := get_published_version(workflow)) and version_id == published_version["versionId"]:
        return published_version
    return replace_graph(workflow, await (prefetched_version or fetch_version(n8n, workflow["id"], version_id)))


async def fetch_version(n8n: N8nClient, workflow_id: str, version_id: str) -> JsonObject:
    """Return an entry of the workflow's history, with its graph. The caller checks access to the workflow."""
    template = "/workflows/{}/versions/{}" if await capabilities.has_versions_route(n8n) else "/workflows/{}/{}"
    try:
        version = await n8n.request_public_api("GET", build_path(template, workflow_id, version_id))
    except ApiError as error:
        if error.status != 404:
            raise
        version = {}
    if not isinstance(version, dict) or "nodes" not in version:
        raise N8nwrightError(f"Workflow {workflow_id} has no version {version_id}. n8n prunes old ones.")
    return version
