"""List credentials by name and type. Their secret data is never requested."""

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import ApiError, LoginRequiredError
from n8nwright.n8n.api import projects
from n8nwright.n8n.client import N8nClient


async def list_credentials(n8n: N8nClient, only_shared_with_me: bool = False) -> list[JsonObject]:
    """Return the visible credentials, each with `homeProject` and `sharedWithProjects`, from either API."""
    if n8n.has_login:
        query = {"includeScopes": True, "onlySharedWithMe" if only_shared_with_me else "includeGlobal": True}
        credentials: list[JsonObject] = await n8n.request_editor_api("GET", "/credentials", query=query)
        return credentials
    try:
        credentials = [_add_project_fields(credential) for credential in await n8n.list_all("/credentials")]
    except ApiError as error:
        if error.status != 403:
            raise
        raise LoginRequiredError(
            "n8n lists credentials only to an owner's or admin's key with the credential:list scope"
        ) from error
    if not only_shared_with_me:
        return credentials
    personal_project_id = await projects.resolve_project_id(n8n, projects.PERSONAL)
    return [
        credential
        for credential in credentials
        if any(project["id"] == personal_project_id for project in credential["sharedWithProjects"])
    ]


def get_project_ids(credential: JsonObject) -> set[str]:
    """Return the IDs of the projects that own or share `credential`."""
    return {
        project["id"]
        for project in (credential.get("homeProject"), *credential.get("sharedWithProjects", ()))
        if project
    }


async def list_project_credentials(n8n: N8nClient, project_id: str | None) -> list[JsonObject]:
    """Return the credentials that a workflow in `project_id` may use.

    An owner can also see other users' credentials.
    """
    return [
        credential
        for credential in await list_credentials(n8n)
        if credential.get("isGlobal") or project_id in get_project_ids(credential)
    ]


def _add_project_fields(credential: JsonObject) -> JsonObject:
    shares = credential.get("shared") or ()
    return {
        **credential,
        "homeProject": next((share for share in shares if share["role"] == "credential:owner"), None),
        "sharedWithProjects": [share for share in shares if share["role"] != "credential:owner"],
    }
