"""Create, save and delete workflows, through the public API or the editor API, whichever loses no data."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.domain.workflow.model import (
    VERSIONED_FIELDS,
    Workflow,
)
from n8nwright.errors import ApiError, LoginRequiredError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api.workflow_reads import fetch_workflow
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path
from n8nwright.n8n.transport import build_unknown_outcome_error

_REQUIRED_FIELDS = ("name", "nodes", "connections")
_OPTIONAL_FIELDS = ("description", "nodeGroups", "pinData", "staticData")
WRITABLE_FIELDS = (*_REQUIRED_FIELDS, *_OPTIONAL_FIELDS, "meta")
# n8n merges settings, so a setting is removed by sending "DEFAULT". The public API accepts that value only for settings
# that accept any string.
SETTINGS_WITH_DEFAULT = ("errorWorkflow", "timezone")
# The editor exports these default settings, and an older public API rejects them. Omitting them has the same effect.
_EXPORTED_DEFAULTS = [("binaryMode", "separate"), ("timeSavedMode", "fixed")]
_UNKNOWN_FIELD_PATTERN = re.compile(r"additional propert|unrecognized key", re.IGNORECASE)
# The node fields and settings that the public API of every supported release accepts.
_PUBLIC_FIELDS = set(
    """id name type typeVersion position parameters credentials webhookId disabled notes notesInFlow executeOnce
    alwaysOutputData retryOnFail maxTries waitBetweenTries continueOnFail onError saveExecutionProgress
    saveManualExecutions saveDataErrorExecution saveDataSuccessExecution executionTimeout errorWorkflow timezone
    executionOrder callerPolicy callerIds timeSavedPerExecution availableInMCP""".split()  # noqa: SIM905
)


def build_editor_url(n8n: N8nClient, workflow_id: str) -> str:
    """Return the URL of the workflow `workflow_id` in n8n's editor."""
    return n8n.url + build_path("/workflow/{}", workflow_id)


def list_editor_only_fields(nodes: list[JsonObject]) -> set[str]:
    """Return the fields of `nodes` that the public API of some supported release rejects."""
    return {field for node in nodes for field in node} - _PUBLIC_FIELDS


async def create_workflow(
    n8n: N8nClient, workflow: Workflow, project_id: str | None = None, folder_id: str | None = None
) -> Workflow:
    """Create `workflow`, unpublished, and return it.

    Without the editor login, `meta` is omitted, and so are node groups on an older n8n.
    """
    body = drop_none_values({key: workflow.get(key) for key in (*_REQUIRED_FIELDS, *_OPTIONAL_FIELDS, "meta")})
    body |= drop_none_values(
        {"settings": workflow.get("settings") or {}, "projectId": project_id, "parentFolderId": folder_id}
    )
    if not n8n.has_login:
        body = await _adapt_body_for_public_api(n8n, body)
    sent_at = datetime.now(UTC)
    try:
        created: Workflow = await n8n.request_either_api("POST", "/workflows", body=body)
        if not isinstance(created, dict) or "id" not in created:
            raise build_unknown_outcome_error("the response has no workflow id")
    except UnknownOutcomeError:
        if not (recovered_workflow := await _find_created_workflow(n8n, workflow, sent_at)):
            raise
        created = recovered_workflow
    except ApiError as error:
        raise _translate_api_error(n8n, error, body) from error
    if (description := workflow.get("description")) and created.get("description") != description:
        try:
            created |= await write_changes(n8n, created, {"description": description})
        except N8nwrightError as error:
            raise N8nwrightError(
                f"Workflow {created['id']} was created, but its description may be missing: {error}"
            ) from error
    return created


async def _adapt_body_for_public_api(n8n: N8nClient, body: JsonObject) -> JsonObject:
    excluded_fields = {"meta"}
    if "description" in body and not await capabilities.can_create_with_description(n8n):
        excluded_fields.add("description")
    if ("nodeGroups" in body or "parentFolderId" in body) and not await capabilities.has_extended_workflow_writes(n8n):
        if "parentFolderId" in body:
            raise LoginRequiredError("the public API of this n8n cannot create a workflow in a folder")
        excluded_fields.add("nodeGroups")
    settings = {key: value for key, value in body["settings"].items() if (key, value) not in _EXPORTED_DEFAULTS}
    return {**{key: value for key, value in body.items() if key not in excluded_fields}, "settings": settings}


async def _find_created_workflow(n8n: N8nClient, workflow: Workflow, sent_at: datetime) -> Workflow | None:
    with suppress(N8nwrightError):
        node_ids = [node.get("id") for node in workflow["nodes"]]
        matches = [
            candidate
            for candidate in await n8n.list_all("/workflows", {"name": workflow["name"], "excludePinnedData": True})
            if (candidate["name"], [node.get("id") for node in candidate["nodes"]]) == (workflow["name"], node_ids)
            and datetime.fromisoformat(candidate["createdAt"]) >= sent_at - timedelta(seconds=1)
        ]
        if len(matches) == 1:
            return await fetch_workflow(n8n, matches[0]["id"])
    return None


async def write_changes(n8n: N8nClient, before: Workflow, fields: JsonObject, is_protected: bool = False) -> Workflow:
    """Write `fields`, whose `settings` n8n merges, and look up the outcome if the response is lost.

    This applies no policy: edit workflows with `services.workflows.save`. With `is_protected`, a request that would
    publish the draft is refused.
    """
    if fields.keys() <= {"meta"} and not is_dry_run():
        return before
    after, settings = before | fields, fields.get("settings", {})
    changes = {key: value for key, value in fields.items() if key != "settings"}
    try:
        if n8n.has_login:
            saved = await _save_with_editor_api(n8n, after, fields)
            # The editor API of 2.27.4 writes staticData, and that of 2.41.1 ignores it.
            is_static_data_missing = "staticData" in changes and saved.get("staticData") != changes["staticData"]
            if is_static_data_missing and (not is_protected or await capabilities.has_extended_workflow_writes(n8n)):
                saved = await save_static_data(n8n, saved, changes["staticData"])
            return saved
        changes.pop("meta", None)
        return await _save_with_public_api(n8n, after, {**changes, "settings": settings}, is_protected)
    except (UnknownOutcomeError, ApiError) as error:
        # The response was lost, or is a 400 that came after the save.
        with suppress(N8nwrightError):
            current = await fetch_workflow(n8n, before["id"])
            has_changes = all(current.get(key) == value for key, value in changes.items())
            if has_changes and (changes or settings) and settings.items() <= (current.get("settings") or {}).items():
                return current
        raise _translate_api_error(n8n, error, after) if isinstance(error, ApiError) else error from None


async def _save_with_editor_api(n8n: N8nClient, workflow: Workflow, body: JsonObject) -> Workflow:
    if body.keys() & set(VERSIONED_FIELDS):  # n8n writes its history from what is sent.
        body = {**drop_none_values({key: workflow.get(key) for key in VERSIONED_FIELDS}), **body}
    saved: Workflow = await n8n.request_editor_api("PATCH", build_path("/workflows/{}", workflow["id"]), body=body)
    return saved


async def save_static_data(n8n: N8nClient, saved: Workflow, static_data: JsonObject) -> Workflow:
    """Write `static_data` through the public API, after a save through the editor API, which ignores that field."""
    try:
        return await _save_with_public_api(n8n, saved, {"staticData": static_data, "settings": {}}, is_protected=False)
    except N8nwrightError as error:
        raise N8nwrightError(
            f"Workflow {saved['id']} was saved, but its staticData may not have been: {error}"
        ) from error


async def _save_with_public_api(
    n8n: N8nClient, workflow: Workflow, changes: JsonObject, is_protected: bool
) -> Workflow:
    no_drafts_error = N8nwrightError(
        "This workflow is published, and with an API key alone this n8n can only save by publishing. Nothing was "
        "saved. Pass `publish: true` to make the edit live, unpublish the workflow first, or give this server the "
        "editor login (N8N_EMAIL and N8N_PASSWORD), which saves drafts."
    )
    request_path, body = (
        build_path("/workflows/{}", workflow["id"]),
        {key: workflow[key] for key in _REQUIRED_FIELDS} | changes,
    )
    if await capabilities.has_extended_workflow_writes(n8n):
        try:
            return dict(await n8n.request_public_api("PUT", request_path, query={"publishIfActive": False}, body=body))
        except ApiError as error:
            if error.status != 400 or "publishIfActive" not in error.detail:
                raise
    if is_protected:
        raise no_drafts_error
    if "nodeGroups" in changes:
        raise LoginRequiredError("this edit changes a node group, which the public API of this n8n cannot write")
    return dict(await n8n.request_public_api("PUT", request_path, body=body))


def _translate_api_error(n8n: N8nClient, error: ApiError, workflow: Workflow) -> N8nwrightError:
    """Return an error that names the unknown fields.

    n8n's `error` has their location but not always their names.
    """
    if n8n.has_login or error.status != 400 or not _UNKNOWN_FIELD_PATTERN.search(error.detail):
        return error
    rejected_object: JsonObject = {}
    if node_match := re.search(r"nodes[/.\[](\d+)", error.detail):
        rejected_object = workflow["nodes"][int(node_match[1])]
    elif "settings" in error.detail:
        rejected_object = workflow.get("settings") or {}
    location = f"node '{rejected_object['name']}'" if node_match else "the settings"
    unknown_fields = ", ".join(sorted(rejected_object.keys() - _PUBLIC_FIELDS)) or "one of its fields"
    return LoginRequiredError(
        f"n8n's public API refuses {unknown_fields} in {location} ({error.detail}), and nothing was saved"
    )


async def select_publication_action(n8n: N8nClient, *, should_publish: bool) -> str:
    """Return the last path segment of the route that publishes or unpublishes a workflow on this release."""
    if await capabilities.has_publish_routes(n8n):
        return "publish" if should_publish else "unpublish"
    return "activate" if should_publish else "deactivate"


async def deactivate_workflow(n8n: N8nClient, workflow_id: str) -> None:
    """Unpublish `workflow_id` before its deletion, without waiting until that has taken effect."""
    action = await select_publication_action(n8n, should_publish=False)
    await n8n.request_public_api("POST", build_path("/workflows/{}/{}", workflow_id, action))


async def delete_workflow(n8n: N8nClient, workflow_id: str) -> None:
    """Delete the workflow `workflow_id` and its executions, unpublishing it first if needed."""
    for attempt in range(100):
        try:
            await n8n.request_public_api("DELETE", build_path("/workflows/{}", workflow_id))
            return
        except ApiError as error:
            if error.status == 404:
                return
            # n8n responds with 409 while the workflow is published, and briefly afterwards.
            if error.status != 409 or attempt == 99:
                raise
            if attempt == 0 and "still being unpublished" not in error.detail:
                await deactivate_workflow(n8n, workflow_id)
            await asyncio.sleep(0.05)
