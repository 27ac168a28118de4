"""Search projects, folders, tags and credentials, and create a credential for the user to fill in."""

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import matches_query
from n8nwright.errors import ApiError
from n8nwright.generated.inputs import lookups as inputs
from n8nwright.generated.outputs import lookups as outputs
from n8nwright.n8n.api import credentials, projects, tags
from n8nwright.n8n.responses import is_licence_error
from n8nwright.services.context import Context
from n8nwright.services.credential_setup import create_blank_credential
lazy from n8nwright.domain.sdk.compact_literals import format_compact


async def search_projects(context: Context, arguments: inputs.SearchProjectsInput) -> outputs.SearchProjectsOutput:
    """Return the visible projects that match `arguments.query` and `arguments.type`, exact matches first."""
    visible, query = await projects.list_projects(context.n8n), arguments.query
    candidates = visible or [{"id": projects.PERSONAL, "name": "Personal", "type": projects.PERSONAL}]
    matches: list[outputs.ProjectMatch] = [
        {"id": project["id"], "name": project["name"], "type": project["type"]}
        for project in candidates
        if matches_query(project["name"], query) and arguments.type in {None, project["type"]}
    ]
    for match in matches if query else ():
        match["matchType"] = "exact" if matches_query(query, match["name"]) else "partial"
    matches.sort(key=lambda match: match.get("matchType") != "exact")
    output: outputs.SearchProjectsOutput = {"data": matches[: arguments.limit], "count": len(matches)}
    exact_count = sum(match.get("matchType") == "exact" for match in matches)
    if query and len(matches) > 1 and exact_count != 1:
        output["hint"] = "Several projects fit this name. Ask the user which one is meant."
    elif not visible:
        output["hint"] = (
            "An API key cannot learn its project's id before that has a workflow. Use `personal` as the id."
        )
    return output


async def search_folders(context: Context, arguments: inputs.SearchFoldersInput) -> outputs.SearchFoldersOutput:
    """Return the project's folders that match `arguments.query`, or none if folders are not licensed."""
    project_id = await projects.resolve_project_id(context.n8n, arguments.project_id) or arguments.project_id
    try:
        folders, count = await projects.list_folders(context.n8n, project_id, arguments.query, arguments.limit)
    except ApiError as error:
        if not is_licence_error(error):
            raise
        return {"data": [], "count": 0, "note": "This n8n has no licence for folders, so it has none."}
    data: list[outputs.Folder] = [
        {
            "id": folder["id"],
            "name": folder["name"],
            "parentFolderId": folder.get("parentFolderId") or (folder.get("parentFolder") or {}).get("id"),
        }
        for folder in folders
    ]
    return {"data": data, "count": count}


async def list_workflow_tags(
    context: Context, arguments: inputs.ListWorkflowTagsInput
) -> outputs.ListWorkflowTagsOutput:
    """Return the first `arguments.limit` tags by name, each with the number of workflows that have it."""
    all_tags = sorted(await tags.list_tags(context.n8n), key=lambda tag: tag["name"])
    usage_counts = await tags.count_tag_usages(context.n8n) if all_tags else {}
    data: list[outputs.WorkflowTag] = [
        {
            "id": tag["id"],
            "name": tag["name"],
            "usageCount": usage_counts.get(tag["id"], 0),
            "createdAt": tag["createdAt"],
            "updatedAt": tag["updatedAt"],
        }
        for tag in all_tags[: arguments.limit]
    ]
    return {"data": data, "count": len(data), "totalCount": len(all_tags)}


async def list_credentials(context: Context, arguments: inputs.ListCredentialsInput) -> outputs.ListCredentialsOutput:
    """Return the metadata of the visible credentials that match the filters in `arguments`."""
    project_id = await projects.resolve_project_id(context.n8n, arguments.project_id)
    matches = [
        _serialize_credential(credential)
        for credential in await credentials.list_credentials(context.n8n, bool(arguments.only_shared_with_me))
        if matches_query(credential["name"], arguments.query)
        and matches_query(credential["type"], arguments.type)
        and (project_id is None or credential.get("isGlobal") or project_id in credentials.get_project_ids(credential))
    ][: arguments.limit]
    if arguments.view == "outline":
        return {"count": len(matches), "outline": _render_credentials_outline(matches)}
    return {"data": matches, "count": len(matches)}


def _render_credentials_outline(previews: list[outputs.CredentialPreview]) -> str:
    """Return a line for each of `previews`, which names its project only if they are in several."""
    project_names = [(preview["homeProject"] or {"name": ""})["name"] for preview in previews]
    has_several_projects = len(set(project_names)) > 1
    return "\n".join(
        f"{preview['id']} {format_compact(preview['name'])} {preview['type']}"
        + (f" in {format_compact(project_name)}" if has_several_projects and project_name else "")
        for preview, project_name in zip(previews, project_names, strict=True)
    )


async def create_credential(
    context: Context, arguments: inputs.CreateCredentialInput
) -> outputs.CreateCredentialOutput:
    """Create a credential with no secret, and return the URL of n8n's form for it."""
    form = await create_blank_credential(context.n8n, arguments.type, arguments.name, arguments.project_id)
    note = (
        "Give the user the url to fill in and save. Until then it does not work."
        if form.is_new
        else "It exists already, and is unchanged. The user can edit it at the url."
    )
    if form.placeholder_fields:
        note += f" They must set {', '.join(form.placeholder_fields)}."
    return {"id": form.credential_id, "name": arguments.name, "url": form.url, "note": note}


def _serialize_credential(credential: JsonObject) -> outputs.CredentialPreview:
    preview: outputs.CredentialPreview = {
        "id": credential["id"],
        "name": credential["name"],
        "type": credential["type"],
        "homeProject": None,
    }
    if home_project := credential.get("homeProject"):
        project: outputs.HomeProject = {"id": home_project["id"], "name": home_project["name"]}
        if "type" in home_project:
            project["type"] = home_project["type"]
        preview["homeProject"] = project
    if "scopes" in credential:
        preview["scopes"] = credential["scopes"]
        preview["isManaged"] = bool(credential.get("isManaged"))
        preview["isGlobal"] = bool(credential.get("isGlobal"))
    return preview
