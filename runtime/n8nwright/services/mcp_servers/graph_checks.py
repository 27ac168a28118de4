"""Check one version of an MCP server's workflow, and the sub-workflows that it calls."""

from collections.abc import Iterator

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.mcp_tools.inline_subworkflows import is_planned_id
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation import mcp_tool_schemas
from n8nwright.domain.validation.subworkflow_inputs import (
    find_subworkflow_trigger,
    get_declared_inputs,
    get_input_mapping,
    iter_input_mismatches,
)
from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import diff_workflows
from n8nwright.domain.workflow.findings import Finding, Severity, filter_errors
from n8nwright.domain.workflow.model import STICKY_NOTE, Workflow, estimate_size, index_nodes_by_name, iter_connections
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.call_graph import CallEdge, get_published_or_draft

UNPUBLISHED_SUBWORKFLOW = "mcp_unpublished_subworkflow"
_MAX_REPORTED_FINDINGS = 3


async def check_server_graph(
    access: AccessPolicy, workflow: Workflow, call_edges: list[CallEdge], catalog: Catalog
) -> list[Finding]:
    """Return the findings for one version `workflow` of the server and for the sub-workflows in `call_edges`."""
    subworkflows = {
        edge.target_id: edge.target for edge in call_edges if edge.target and access.is_accessible(edge.target)
    }

    def collect_findings() -> list[Finding]:
        findings = [
            finding for finding in check_workflow(workflow, catalog) if _is_relevant_to_server(finding, workflow)
        ]
        subworkflow_findings = {
            workflow_id: list(_check_subworkflow(target, catalog))
            for workflow_id, target in subworkflows.items()
            # A planned sub-workflow is validated with its code.
            if target is not workflow and not is_planned_id(workflow_id)
        }
        for edge in call_edges:
            is_direct = edge.caller is workflow
            name = format_subworkflow(edge.target) if edge.target else edge.target_id
            message_prefix = f"Sub-workflow {name}" + ("" if is_direct else f", which '{edge.caller['name']}' calls,")
            for code, severity, text in [
                *_check_subworkflow_call(access, edge, workflow),
                *subworkflow_findings.get(edge.target_id, ()),
            ]:
                findings.append(Finding(code, severity, f"{message_prefix} {text}", edge.root_node_name))
        return findings

    return await run_in_thread_if_large(sum(map(estimate_size, [workflow, *subworkflows.values()])), collect_findings)


def format_subworkflow(workflow: Workflow) -> str:
    """Return the name of `workflow` for a message, with its ID if it exists in n8n."""
    return f"'{workflow['name']}'" + ("" if is_planned_id(workflow["id"]) else f" ({workflow['id']})")


def _is_relevant_to_server(finding: Finding, workflow: Workflow) -> bool:
    """Return whether `finding` applies to the MCP server `workflow`.

    A server hides a key from the model by using a fixed value, and a tool description is prose, not an expression.
    """
    if finding.code in ("missing_equals", "missing_braces") and finding.parameter_path == "toolDescription":
        return False
    if finding.code == "missing_output":  # mcp_node_after_trigger is more specific.
        return bool(index_nodes_by_name(workflow)[finding.node_name or ""]["type"] != mcp_tool_schemas.MCP_TRIGGER)
    return finding.code != "typed_secret"


def _check_subworkflow_call(
    access: AccessPolicy, edge: CallEdge, server: Workflow
) -> Iterator[tuple[str, Severity, str]]:
    if not (target := edge.target):
        yield "mcp_missing_subworkflow", "error", "does not exist, or this user cannot see it. Choose another."
        return
    is_accessible = access.is_accessible(target)
    if target is not server and target.get("isArchived"):
        yield "mcp_missing_subworkflow", "error", "is archived, so each call fails. The user can unarchive it in n8n."
    elif target is not server and not target.get("activeVersionId"):
        fix = (
            "create_mcp_server with publish, or publish_workflow, publishes it."
            if is_accessible
            else "It is not available in MCP, so the user has to publish it."
        )
        yield UNPUBLISHED_SUBWORKFLOW, "error", f"is not published, so each call fails. {fix}"
    if not is_accessible:
        return
    if violation := _check_caller_policy(edge.caller, target):
        yield "mcp_caller_refused", *violation
    version = target if target is server else get_published_or_draft(target)
    if not find_subworkflow_trigger(version):
        yield "mcp_subworkflow_fault", "error", "has no enabled Execute Sub-workflow Trigger. Add one."
    elif (declared := get_declared_inputs(version)) is not None:
        mapped_inputs, columns = get_input_mapping(edge.node)
        if mapped_inputs or not columns:  # Otherwise mcp_no_arguments reports it.
            for severity, text in iter_input_mismatches(
                edge.node, declared, is_tool=edge.node["type"] == mcp_tool_schemas.WORKFLOW_TOOL
            ):
                yield "mcp_input_mismatch", severity, text


def _check_caller_policy(caller: Workflow, target: Workflow) -> tuple[Severity, str] | None:
    settings = target.get("settings") or {}
    fix = "Change 'This workflow can be called by' (callerPolicy) in its settings."
    match settings.get("callerPolicy"):
        case "none":
            return "error", f"lets no workflow call it. {fix}"
        case "workflowsFromAList":
            if caller.get("id") not in model.list_caller_ids(target):
                return (
                    "error",
                    f"lets only listed workflows call it. Add {caller.get('id', 'the server')} to callerIds.",
                )
        case "workflowsFromSameOwner" | None as policy:
            if len({model.get_project_id(caller), model.get_project_id(target)} - {None}) > 1:
                # Without a policy the instance's default applies, which no API exposes.
                return (
                    "error" if policy else "warning",
                    f"is in another project, whose workflows alone may call it. {fix}",
                )
    return None


def _check_subworkflow(target: Workflow, catalog: Catalog) -> Iterator[tuple[str, Severity, str]]:
    version = get_published_or_draft(target)
    findings = check_workflow(version, catalog)
    for finding in [*filter_errors(findings), *(candidate for candidate in findings if candidate.severity == "setup")][
        :_MAX_REPORTED_FINDINGS
    ]:
        yield "mcp_subworkflow_fault", finding.severity, f"has a finding: {finding}"
    if changed_names := list_changed_nodes(version, target):
        names = ", ".join(f"'{name}'" for name in changed_names[:_MAX_REPORTED_FINDINGS])
        yield "mcp_subworkflow_draft", "warning", f"has a draft that calls do not run ({names}). Publish or discard it."


def list_changed_nodes(published: Workflow, draft: Workflow) -> list[str]:
    """Return the names of the nodes that differ between `draft` and `published`, ignoring positions and notes."""
    if model.has_same_graph(published, draft):
        return []

    def strip_notes(workflow: Workflow) -> Workflow:
        nodes = [mcp_tool_schemas.omit_key(node, "notes") for node in workflow["nodes"] if node["type"] != STICKY_NOTE]
        return {"nodes": nodes, "connections": workflow["connections"]}

    diff = diff_workflows(strip_notes(published), strip_notes(draft))
    names = [change["name"] for diff_key in ("nodesAdded", "nodesRemoved") for change in diff.get(diff_key, ())]
    names += [change["to"] for change in diff.get("nodesRenamed", ())] + [
        change["node"] for change in diff.get("nodesChanged", ())
    ]
    if not names and diff.keys() & {"linksAdded", "linksRemoved"}:
        names = sorted(
            connection.source for connection in set(iter_connections(published)) ^ set(iter_connections(draft))
        )
    return list(dict.fromkeys(names))


def build_restricted_notes(access: AccessPolicy, call_edges: list[CallEdge]) -> list[str]:
    """Return a note that lists the sub-workflows in `call_edges` that are not available in MCP, if there are any."""
    restricted_ids = {edge.target_id for edge in call_edges if edge.target and not access.is_accessible(edge.target)}
    return (
        [f"Not checked, since they are not available in MCP: {', '.join(sorted(restricted_ids))}."]
        if restricted_ids
        else []
    )
