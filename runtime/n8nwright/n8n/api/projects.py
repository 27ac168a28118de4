"""List projects and folders, as far as the n8n edition and the available API allow."""

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.domain.workflow import model
from n8nwright.errors import ApiError
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.n8n.requests import build_path

# An alias for the user's personal project, whose ID an API key cannot discover on an empty instance.
PERSONAL = "personal"


async def list_projects(n8n: N8nClient) -> list[JsonObject]:
    """Return the visible projects, or only the personal project if the API key may not list them."""
    if n8n.has_login:
        response_body = await n8n.request_editor_api("GET", "/projects")
        projects: list[JsonObject] = response_body["data"] if isinstance(response_body, dict) else response_body
        return projects
    try:
        return await n8n.list_all("/projects")
    except ApiError as error:
        if error.status != 403:
            raise
    return [project] if (project := await get_personal_project(n8n)) else []


async def get_personal_project(n8n: N8nClient) -> JsonObject | None:
    """Return the user's personal project, or None if it cannot be discovered."""
    if not n8n.cache.personal_project:
        n8n.cache.personal_project = await (
            n8n.request_editor_api("GET", "/projects/personal") if n8n.has_login else _find_personal(n8n)
        )
    return n8n.cache.personal_project


async def resolve_project_id(n8n: N8nClient, project_id: str | None) -> str | None:
    """Resolve the alias `personal` to its ID, or to None if that is unknown.

    Return any other `project_id` unchanged.
    """
    if project_id != PERSONAL:
        return project_id
    return project["id"] if (project := await get_personal_project(n8n)) else None


async def _find_personal(n8n: N8nClient) -> JsonObject | None:
    """Find the personal project through the user's workflows. Only a single-workflow response describes its project."""
    user_id, seen_project_ids = n8n.config.key_claims.get("sub"), set()
    async for page in n8n.iter_pages("/workflows", {"excludePinnedData": True, "limit": 50}):
        for summary in page:
            if (project_id := model.get_project_id(summary)) in seen_project_ids:
                continue
            if not (workflow := await workflow_reads.find_workflow(n8n, summary["id"])):
                continue
            seen_project_ids.add(project_id)
            for share in workflow["shared"]:
                project: JsonObject = share.get("project") or {}
                if project.get("type") == PERSONAL and project.get("creatorId") == user_id:
                    return project
    return await _find_personal_by_credential(n8n, user_id) if user_id else None


async def _find_personal_by_credential(n8n: N8nClient, user_id: str) -> JsonObject | None:
    """Find the personal project of a user with no workflows. Its name ends with the user's email address."""
    try:
        email = (await n8n.request_public_api("GET", build_path("/users/{}", user_id)))["email"]
        shares = [
            share for credential in await n8n.list_all("/credentials") for share in credential.get("shared") or ()
        ]
    except ApiError as error:
        if error.status not in {403, 404}:
            raise
        return None
    personal_share = next((share for share in shares if share["name"].endswith(f"<{email}>")), None)
    return personal_share and {"id": personal_share["id"], "name": personal_share["name"], "type": PERSONAL}


async def list_folders(n8n: N8nClient, project_id: str, name: str | None, limit: int) -> tuple[list[JsonObject], int]:
    """Return up to `limit` folders of `project_id` that match `name`, and the total count."""
    query = {"filter": drop_none_values({"name": name}) or None, "take": str(min(limit, PAGE_SIZE))}
    response_body = await n8n.request_public_api("GET", build_path("/projects/{}/folders", project_id), query=query)
    return response_body["data"], response_body["count"]
