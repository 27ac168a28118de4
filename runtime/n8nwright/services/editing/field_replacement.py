"""Create or save a workflow from whole fields of its JSON, such as `nodes` and `settings`."""

import uuid
from copy import deepcopy

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.copied_nodes import replace_redacted_secrets
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import restore_secrets
from n8nwright.domain.sdk.json_input import expand_shorthand
from n8nwright.domain.validation.validator import check_edit
from n8nwright.domain.workflow.findings import Finding, raise_on_errors
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import projects, workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.workflows.create import create_accessible_workflow
from n8nwright.services.workflows.edits import StaleWorkflowError, WorkflowEdit
from n8nwright.services.workflows.save import SaveResult, save_workflow

SAVABLE_FIELDS = {"name", "description", "nodes", "connections", "nodeGroups", "settings", "pinData", "staticData"}
# With these findings, n8n may be unable to open the workflow again. Other errors are saved, as in the editor, and
# reported.
_BLOCKING_FINDING_CODES = {"malformed_workflow", "wrong_shape"}
_EMPTY_WORKFLOW: Workflow = {"nodes": [], "connections": {}}
GRAPH_FIELDS = {"nodes", "connections"}


async def create_from_fields(
    context: Context, fields: JsonObject, project_id: str | None = None, folder_id: str | None = None
) -> tuple[Workflow, list[Finding]]:
    """Validate and create the workflow in `fields`, and return it with its findings."""
    n8n, catalog = context.n8n, await context.get_catalog() if fields["nodes"] else None
    workflow, findings = await _apply_and_validate(n8n, _EMPTY_WORKFLOW, fields, catalog)
    created = await create_accessible_workflow(
        context.access, workflow, await projects.resolve_project_id(n8n, project_id), folder_id
    )
    if workflow.get("staticData") and not created.get("staticData"):
        created |= await workflows.save_static_data(n8n, created, workflow["staticData"])
    return created, findings


async def replace_fields(
    access: AccessPolicy,
    workflow_id: str,
    fields: JsonObject,
    catalog: Catalog | None,
    *,
    expected_version_id: str | None = None,
    publish: bool = False,
) -> tuple[SaveResult, list[Finding]]:
    """Replace `fields` in the draft of `workflow_id`, and return the save result with the new findings.

    `catalog` is required if `publish` is set or `fields` has one of `GRAPH_FIELDS`.
    """
    findings: list[Finding] = []

    async def build_edit(before: Workflow) -> WorkflowEdit:
        nonlocal findings
        require_version(before, expected_version_id)
        after, findings = await _apply_and_validate(access.n8n, before, deepcopy(fields), catalog)
        return WorkflowEdit(after)

    result = await save_workflow(access, workflow_id, build_edit, publish=publish, catalog=catalog)
    return result, findings


def require_version(draft: Workflow, expected_version_id: str | None) -> None:
    """Raise `StaleWorkflowError` if `expected_version_id` is set and is not the version of `draft`."""
    if expected_version_id not in {None, draft["versionId"]}:
        raise StaleWorkflowError(draft["id"])


async def _apply_and_validate(
    n8n: N8nClient, before: Workflow, fields: JsonObject, catalog: Catalog | None
) -> tuple[Workflow, list[Finding]]:
    """Return `before` with `fields` applied, ready to be saved, and the findings."""
    existing_nodes = {key: node for node in before["nodes"] for key in (node.get("id"), node["name"]) if key}
    findings, added_names = [], set()
    for index, node in enumerate(fields.get("nodes", ())):
        if not all(isinstance(node.get(key), str) for key in ("name", "type")):
            raise N8nwrightError(f"nodes[{index}] needs a name and a type, as text. Nothing was saved.")
        if existing_node := existing_nodes.get(str(node.get("id"))) or existing_nodes.get(node["name"]):
            node |= {
                key: existing_node[key] for key in ("id", "webhookId") if key in existing_node and not node.get(key)
            }
        else:
            added_names.add(node["name"])
            findings += replace_redacted_secrets(node)
    fields = restore_secrets(fields, before, n8n.secrets)
    after = {**before, **fields, "settings": {**(before.get("settings") or {}), **fields.get("settings", {})}}
    if catalog and fields.keys() & GRAPH_FIELDS and after["nodes"]:
        after |= expand_shorthand(deepcopy({"nodes": after["nodes"], "connections": after.get("connections")}), catalog)
        for node in (node for node in after["nodes"] if node["name"] in added_names):
            node["id"] = node.get("id") or str(uuid.uuid4())
            if catalog.needs_webhook_id(node["type"], node.get("typeVersion")):
                node["webhookId"] = node.get("webhookId") or str(uuid.uuid4())
        findings += (
            await run_in_thread_if_large(estimate_size(after), lambda: check_edit(before, after, catalog, {}))
        )[0]
    raise_on_errors(
        (finding for finding in findings if finding.code in _BLOCKING_FINDING_CODES),
        "Nothing was saved. Fix these errors:",
    )
    return after, findings
