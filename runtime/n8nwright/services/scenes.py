"""Load the scene of a workflow, a diff or an execution through the access policy."""

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.rendering import scene
from n8nwright.domain.rendering.preview import build_preview_scene
from n8nwright.domain.rendering.scene import Scene
from n8nwright.domain.workflow.model import Workflow, estimate_size, get_published_version
from n8nwright.errors import N8nwrightError
from n8nwright.services.access.policy import AccessPolicy

PUBLISHED = "published"


async def load_workflow_scene(
    access: AccessPolicy, workflow_id: str, from_version_id: str | None = None, to_version_id: str | None = None
) -> Scene:
    """Return the scene of `to_version_id`, by default the draft, with the changes since `from_version_id` if given.

    `from_version_id` may be `PUBLISHED`.
    """
    draft = await access.get_workflow(workflow_id)
    after = await _get_version(access, draft, to_version_id)
    secrets = access.n8n.secrets
    if not from_version_id:
        return await run_in_thread_if_large(estimate_size(after), lambda: scene.build_workflow_scene(after, secrets))
    before = await _get_version(access, draft, from_version_id)

    def describe_version(version_id: str) -> str:
        return "the published version" if version_id == draft.get("activeVersionId") else f"version {version_id[:8]}"

    is_unpublished_draft = draft.get("activeVersionId") != after["versionId"] == draft["versionId"]
    target = "the current draft" if is_unpublished_draft else describe_version(after["versionId"])
    subtitle = f"From {describe_version(before['versionId'])} to {target}"
    return await run_in_thread_if_large(
        estimate_size(after), lambda: scene.build_diff_scene(before, after, subtitle, secrets)
    )


async def load_preview_scene(
    access: AccessPolicy, workflow_id: str, from_version_id: str | None, diff_json: str
) -> Scene:
    """Return the scene of the unsaved changes `diff_json` to `from_version_id`, by default the draft."""
    before = await _get_version(access, await access.get_workflow(workflow_id), from_version_id)
    return await run_in_thread_if_large(
        estimate_size(before), lambda: build_preview_scene(before, diff_json, access.n8n.secrets)
    )


async def load_execution_scene(access: AccessPolicy, execution_id: str, workflow_id: str | None = None) -> Scene:
    """Return the scene of the execution or stored test `execution_id`, which must belong to `workflow_id` if given."""
    execution = await access.get_execution(execution_id, include_data=True, workflow_id=workflow_id)
    if not (workflow := execution.get("workflowData")):
        raise N8nwrightError(f"n8n has no data of execution {execution_id}.")
    return await run_in_thread_if_large(
        estimate_size(workflow), lambda: scene.build_execution_scene(execution, access.n8n.secrets)
    )


async def _get_version(access: AccessPolicy, draft: Workflow, version_id: str | None) -> Workflow:
    if version_id != PUBLISHED:
        return await access.get_version(draft, version_id) if version_id else draft
    if not (published_version := get_published_version(draft)):
        raise N8nwrightError(f"Workflow {draft['id']} has no published version to compare with.")
    return published_version
