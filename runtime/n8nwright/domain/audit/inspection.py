"""Reduce one workflow to its audit record: the findings that need no other workflow, and its dependencies."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from n8nwright.common.json_values import format_path
from n8nwright.common.truncation import truncate_text
from n8nwright.domain.audit import node_checks
from n8nwright.domain.audit.model import AuditFinding, CheckName, Dependency, DependencyKind, WorkflowRecord
from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.redaction import find_hardcoded_secret_paths, redact_secrets
from n8nwright.domain.validation.validator import list_workflow_errors
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import BASE, Workflow
from n8nwright.domain.workflow.removals import iter_node_removals
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.domain.workflow.table_references import iter_table_references
from n8nwright.domain.workflow.trigger_nodes import list_started_triggers
from n8nwright.domain.workflow.triggers import list_triggers

_MAX_DETAIL_BYTES = 300

type _Problem = tuple[CheckName, str | None, str]


def inspect_workflow(workflow: Workflow, catalog: Catalog, known_secrets: Collection[str] = ()) -> WorkflowRecord:
    """Return the record of `workflow`, for its published version and its draft. A malformed one gets one finding."""
    record = WorkflowRecord(
        workflow["id"],
        redact_secrets(str(workflow.get("name")), known_secrets),
        model.get_project_id(workflow),
        is_published(workflow),
        str(workflow.get("updatedAt") or ""),
    )
    try:
        return _complete_record(record, workflow, catalog, known_secrets)
    except LookupError, TypeError, AttributeError, RecursionError:
        # n8n does not validate what it stores, and one such workflow must not end the audit.
        detail = "the workflow is malformed, so it could not be audited"
        return replace(record, findings=(AuditFinding("validation_error", None, detail, record.is_published),))


def is_published(workflow: Workflow) -> bool:
    """Return whether `workflow` has a published version. n8n 1.x has only `active`."""
    return bool(workflow.get("activeVersionId") or workflow.get("active"))


def _complete_record(
    record: WorkflowRecord, workflow: Workflow, catalog: Catalog, known_secrets: Collection[str]
) -> WorkflowRecord:
    main_version = model.get_published_version(workflow) or workflow
    versions = [(main_version, record.is_published)]
    # Each maps to whether the published version has it.
    problems: dict[_Problem, bool] = {}
    uses: dict[tuple[DependencyKind, str, str, str | None], bool] = {}
    if record.is_published:
        problems |= dict.fromkeys(_iter_production_problems(main_version, catalog), True)
        if not model.has_same_graph(main_version, workflow):
            versions.append((workflow, False))
            problems["pending_draft", None, "the draft differs from the published version"] = True
    for version, is_live in versions:
        problems = dict.fromkeys(_iter_node_problems(version, catalog), is_live) | problems
        uses = dict.fromkeys(_iter_uses(version), is_live) | uses

    def redact_name(name: str | None) -> str | None:
        return name and redact_secrets(name, known_secrets)

    return replace(
        record,
        node_count=sum(node["type"] != model.STICKY_NOTE for node in main_version["nodes"]),
        trigger_types=tuple(
            dict.fromkeys(
                node["type"].rpartition(".")[2]
                for node in main_version["nodes"]
                if not node.get("disabled") and is_trigger(node, catalog)
            )
        ),
        has_error_trigger=_has_error_trigger(main_version),
        findings=tuple(
            AuditFinding(
                check,
                redact_name(name),
                truncate_text(redact_secrets(detail, known_secrets), _MAX_DETAIL_BYTES),
                is_in_production,
            )
            for (check, name, detail), is_in_production in problems.items()
        ),
        dependencies=tuple(
            Dependency(kind, target, redact_name(label) or "", redact_name(name), is_in_production)
            for (kind, target, label, name), is_in_production in uses.items()
        ),
    )


def _iter_production_problems(published: Workflow, catalog: Catalog) -> Iterator[_Problem]:
    """Yield the problems that do harm only in a published version."""
    for finding in list_workflow_errors(published, catalog):
        if finding.code != "removed_in_n8n3":
            location = f" in {finding.parameter_path}" if finding.parameter_path else ""
            yield "validation_error", finding.node_name, f"{finding.code}{location}: {finding.message}"
    for trigger in list_triggers(published):
        # The path is left out, because it may be all that protects the URL.
        has_allowlist = bool((trigger.parameters.get("options") or {}).get("ipWhitelist"))
        if trigger.has_url() and not (trigger.has_authentication or has_allowlist):
            yield "open_webhook", trigger.name, f"{trigger.kind} URL"
    # n8n runs a workflow's own Error Trigger if no error workflow is set.
    has_error_workflow = any(iter_subworkflow_calls({**published, "nodes": []}))
    if list_started_triggers(published) and not (has_error_workflow or _has_error_trigger(published)):
        yield "unreported_failure", None, "no error workflow"
    for node in published["nodes"]:
        if not node.get("disabled"):
            for detail in node_checks.iter_unconnected_error_outputs(node, published, catalog):
                yield "unreported_failure", node["name"], detail


def _iter_node_problems(version: Workflow, catalog: Catalog) -> Iterator[_Problem]:
    for stored_node in version["nodes"]:
        name, node = stored_node["name"], {**stored_node, "parameters": stored_node.get("parameters") or {}}
        yield from (("removed_in_n8n3", name, removal.subject) for removal in iter_node_removals(node))
        yield from (
            ("typed_secret", name, f"in {format_path(path)}")
            for path in find_hardcoded_secret_paths(node["parameters"])
        )
        if not node.get("disabled"):
            yield from (("sql_from_input", name, detail) for detail in node_checks.iter_sql_inputs(node, catalog))
            yield from (("tls_disabled", name, detail) for detail in node_checks.iter_tls_bypasses(node))


def _iter_uses(version: Workflow) -> Iterator[tuple[DependencyKind, str, str, str | None]]:
    for call in iter_subworkflow_calls(version):
        if call.is_static:
            yield "error workflow" if call.is_error_handler else "sub-workflow", call.target, "", call.node_name
    for table in iter_table_references(version):
        yield "data table name" if table.is_name else "data table", table.table, "", table.node_name
    for node in version["nodes"]:
        for credential in () if node.get("disabled") else (node.get("credentials") or {}).values():
            if isinstance(credential, dict) and credential.get("id"):
                yield "credential", str(credential["id"]), str(credential.get("name") or ""), node["name"]


def _has_error_trigger(version: Workflow) -> bool:
    return any(node["type"] == f"{BASE}errorTrigger" and not node.get("disabled") for node in version["nodes"])
