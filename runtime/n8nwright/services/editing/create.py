"""Validate, lay out and create a workflow."""

from dataclasses import dataclass

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.editing.copied_nodes import replace_redacted_secrets
from n8nwright.domain.redaction import has_redaction_marker
from n8nwright.domain.redaction.markers import reject_redaction_markers
from n8nwright.domain.sdk.base_line import build_code_base
from n8nwright.domain.validation.validator import check_code
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding, raise_on_errors
from n8nwright.domain.workflow.layout import assign_positions
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import projects
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.dependencies import recheck_with_dependencies
from n8nwright.services.editing import imported_fields
from n8nwright.services.editing.inherited_findings import downgrade_inherited_errors, downgrade_template_errors
from n8nwright.services.workflows.create import create_accessible_workflow
from n8nwright.services.workflows.node_setup import AssignedCredential, filter_resolved_findings, prepare_nodes
from n8nwright.services.workflows.records.read_versions import record_read


@dataclass(frozen=True)
class CreationPlan:
    """A validated workflow that is not created yet, with the findings that remain after credentials were assigned."""

    workflow: Workflow
    project_id: str | None
    assigned_credentials: list[AssignedCredential]
    findings: list[Finding]
    notes: list[str]


@dataclass(frozen=True)
class CreateResult:
    """A created workflow with its project, and the findings that remain after credentials were assigned."""

    workflow: Workflow
    project: JsonObject
    assigned_credentials: list[AssignedCredential]
    findings: list[Finding]
    notes: list[str]


async def create_from_code(
    context: Context,
    code: str,
    *,
    name: str | None = None,
    description: str | None = None,
    project_id: str | None = None,
    folder_id: str | None = None,
    is_template: bool = False,
) -> CreateResult:
    """Validate `code`, lay out its nodes, assign credentials and create the workflow.

    `code` is SDK code or workflow JSON. `name` and `description` replace those in `code`. With `is_template`,
    errors that leave the graph intact become warnings.
    """
    access = context.access
    if folder_id and not project_id:
        raise N8nwrightError(f"folderId {folder_id} needs projectId too. search_projects finds it.")
    plan = await plan_workflow(
        context, code, name=name, description=description, project_id=project_id, is_template=is_template
    )
    created, notes = await create_planned_workflow(access, plan, folder_id)
    project = await _get_target_project(access, created)
    return CreateResult(created, project, plan.assigned_credentials, plan.findings, plan.notes + notes)


async def plan_workflow(
    context: Context,
    code: str,
    *,
    name: str | None = None,
    description: str | None = None,
    project_id: str | None = None,
    is_template: bool = False,
    error_prefix: str = "Nothing was created. Fix these errors:",
) -> CreationPlan:
    """Do the steps of `create_from_code` that write nothing. Raise the errors of `code` after `error_prefix`."""
    n8n, catalog = context.n8n, await context.get_catalog()
    program = await run_in_thread_if_large(len(code), lambda: check_code(code, catalog))
    program = await recheck_with_dependencies(context, code, program)
    if is_template and program.workflow is not None:
        program.findings = downgrade_template_errors(program.findings)
    else:
        program.findings = await downgrade_inherited_errors(context, code, program.findings)
    raise_on_errors(program.findings, error_prefix)
    assert program.workflow is not None
    source = program.workflow
    name = name or source.get("name") or "Untitled workflow"
    reject_redaction_markers({"name": name} | {key: source.get(key) for key in ("settings", "nodeGroups")})
    size_bytes = estimate_size(source)
    await run_in_thread_if_large(size_bytes, lambda: assign_positions(source))
    findings = program.findings + await run_in_thread_if_large(
        size_bytes, lambda: [finding for node in source["nodes"] for finding in replace_redacted_secrets(node)]
    )
    if redacted_keys := [
        key for key in ("pinData", "staticData", "description") if has_redaction_marker(source.get(key))
    ]:
        source = {key: value for key, value in source.items() if key not in redacted_keys}
        findings.append(
            Finding("redacted_value", "setup", f"Left out, for a redacted secret in it: {', '.join(redacted_keys)}.")
        )
    project_id = await projects.resolve_project_id(n8n, project_id) if project_id else None
    node_setup = await prepare_nodes(n8n, source["nodes"], catalog, project_id, program.requested_credentials)
    workflow = {
        **source,
        "name": name,
        "description": description or source.get("description"),
        "tags": None if is_template else source.get("tags"),
    }
    findings += await imported_fields.check_references(n8n, source)
    findings = filter_resolved_findings(findings, source["nodes"], catalog) + node_setup.findings
    return CreationPlan(workflow, project_id, node_setup.assigned_credentials, findings, node_setup.notes)


async def create_planned_workflow(
    access: AccessPolicy, plan: CreationPlan, folder_id: str | None = None
) -> tuple[Workflow, list[str]]:
    """Create the workflow of `plan`, and return it with a note for each part that n8n did not store."""
    created = await create_accessible_workflow(access, plan.workflow, plan.project_id, folder_id)
    notes = await imported_fields.copy_tags(access.n8n, plan.workflow, created)
    record_read(build_code_base(created, access.n8n.secrets))
    if plan.workflow.get("nodeGroups") and not created.get("nodeGroups"):
        notes.append("The node groups were left out: this n8n stores them only for the editor login.")
    return created, notes


async def _get_target_project(access: AccessPolicy, created: Workflow) -> JsonObject:
    project: JsonObject | None = created.get("homeProject") or next(
        (share.get("project") for share in created.get("shared") or ()), None
    )
    if (
        not project
        and (personal_project := access.n8n.cache.personal_project)
        and personal_project["id"] == model.get_project_id(created)
    ):
        project = personal_project
    if not project:
        try:
            project = (await access.get_workflow(created["id"]))["shared"][0]["project"]
        except N8nwrightError as error:
            raise N8nwrightError(
                f"Workflow {created['id']} was created, but could not be read back: {error}"
            ) from error
    assert project
    return project
