"""Reject a change to a project, tag or user that would also change a restricted workflow."""

from collections.abc import AsyncIterator

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.n8n.api import projects
from n8nwright.n8n.api.workflow_listing import iter_workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import ACCESS_HINT, AccessDeniedError, AccessPolicy


async def require_accessible_project(access: AccessPolicy, project_id: str, operation_name: str) -> None:
    """Raise `AccessDeniedError`, naming `operation_name`, if the project `project_id` has a restricted workflow."""
    n8n = access.n8n
    if not access.all_workflows:
        async for restricted_workflow in _iter_restricted_workflows(
            n8n, projectId=await projects.resolve_project_id(n8n, project_id)
        ):
            raise _build_access_error(operation_name, restricted_workflow)


async def require_accessible_tag(access: AccessPolicy, tag_id: str, operation_name: str) -> None:
    """Raise `AccessDeniedError`, naming `operation_name`, if a restricted workflow has the tag `tag_id`."""
    n8n = access.n8n
    if not access.all_workflows:
        tag = await n8n.request_public_api("GET", build_path("/tags/{}", tag_id))
        # n8n splits this filter at commas, and trims the parts.
        can_filter = "," not in tag["name"] and tag["name"] == tag["name"].strip()
        async for restricted_workflow in _iter_restricted_workflows(n8n, tags=tag["name"] if can_filter else None):
            if any(workflow_tag["id"] == tag["id"] for workflow_tag in restricted_workflow.get("tags") or ()):
                raise _build_access_error(operation_name, restricted_workflow)


async def require_accessible_user(access: AccessPolicy, user_id: str, operation_name: str) -> None:
    """Raise `AccessDeniedError`, naming `operation_name`, if the user `user_id` has a restricted personal workflow."""
    n8n = access.n8n
    if not access.all_workflows:
        user_id = (await n8n.request_public_api("GET", build_path("/users/{}", user_id)))["id"]
        restricted_by_project = {
            model.get_project_id(workflow): workflow async for workflow in _iter_restricted_workflows(n8n)
        }
        for project_id, restricted_workflow in restricted_by_project.items():
            if any(member["id"] == user_id for member in await n8n.list_all("/users", {"projectId": project_id})):
                shares = await access.fetch_shares(restricted_workflow["id"])
                if not any(share["projectId"] == project_id and share["project"]["type"] == "team" for share in shares):
                    raise _build_access_error(operation_name, restricted_workflow)


async def _iter_restricted_workflows(n8n: N8nClient, **filters: str | None) -> AsyncIterator[Workflow]:
    async for workflow in iter_workflows(n8n, **filters):
        if not model.is_available_in_mcp(workflow):
            yield workflow


def _build_access_error(operation_name: str, restricted_workflow: Workflow) -> AccessDeniedError:
    return AccessDeniedError(
        f"{operation_name} could change workflow {restricted_workflow['id']}, which is not available in MCP. "
        f"{ACCESS_HINT}",
        workflow_id=restricted_workflow["id"],
    )
