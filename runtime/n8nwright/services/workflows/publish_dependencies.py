"""Check the error workflow, sub-workflows, data tables and columns that a workflow needs in production.

n8n publishes a workflow whose dependencies are missing, and they can be supplied afterwards, so each is a warning.
"""

import asyncio
from collections.abc import Iterator

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import BASE, Workflow
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.domain.workflow.table_references import iter_table_references
from n8nwright.errors import ApiError
from n8nwright.n8n.api import data_tables
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.call_graph import CallGraphLoader


async def list_dependency_warnings(access: AccessPolicy, workflow: Workflow) -> list[str]:
    """Return a warning, with its fix, for each dependency of `workflow` that would fail in production."""
    workflow_warnings, table_warnings = await asyncio.gather(
        _check_called_workflows(access, workflow), _check_tables(access.n8n, workflow)
    )
    return list(dict.fromkeys([*workflow_warnings, *table_warnings]))


async def _check_called_workflows(access: AccessPolicy, workflow: Workflow) -> list[str]:
    loader, warnings = CallGraphLoader(access), []
    error_workflow_ids = [
        call.target for call in iter_subworkflow_calls({**workflow, "nodes": []}) if call.target != workflow.get("id")
    ]
    try:
        error_workflows, edges = await loader.load_workflows(error_workflow_ids), await loader.list_call_edges(workflow)
    except ApiError as error:
        return [f"The error workflow and sub-workflows were not checked: {error}"]
    for target_id, target in error_workflows.items():
        warnings += [
            f"The error workflow will not run: workflow {target_id} {problem}"
            for problem in _iter_call_problems(
                access, workflow, target, "settings.errorWorkflow", needs_error_trigger=True
            )
        ]
    for edge in edges:
        if edge.target_id != workflow.get("id"):
            location = "" if edge.caller is workflow else f" of sub-workflow {edge.caller['id']}"
            warnings += [
                f"Node '{edge.node['name']}'{location} will fail: workflow {edge.target_id} {problem}"
                for problem in _iter_call_problems(access, edge.caller, edge.target, "the node's workflowId")
            ]
    return warnings


def _iter_call_problems(
    access: AccessPolicy,
    caller: Workflow,
    target: Workflow | None,
    parameter: str,
    *,
    needs_error_trigger: bool = False,
) -> Iterator[str]:
    """Yield why `caller` cannot run `target`. Of a restricted workflow, use only what search_workflows lists."""
    if target is None:
        yield f"does not exist, or this API key cannot read it. Correct {parameter}."
        return
    is_accessible = access.is_accessible(target)
    label = f"('{target['name']}')"
    if target.get("isArchived"):
        yield f"is archived. Correct {parameter}, or ask the user to unarchive and publish it."
    elif not (published := model.get_published_version(target)):
        fix = "Call publish_workflow on it." if is_accessible else "Ask the user to publish it in n8n."
        yield f"{label} is not published. {fix}"
    elif is_accessible:
        if needs_error_trigger and all(node["type"] != f"{BASE}errorTrigger" for node in published["nodes"]):
            yield f"{label} has no Error Trigger in its published version. Add one and publish it."
        policy = (target.get("settings") or {}).get("callerPolicy")
        if policy == "none" or (
            policy == "workflowsFromAList" and caller.get("id") not in model.list_caller_ids(target)
        ):
            yield f"{label} rejects this caller, because its callerPolicy is {policy}. Change that setting."


async def _check_tables(n8n: N8nClient, workflow: Workflow) -> list[str]:
    if not (references := list(iter_table_references(workflow))):
        return []
    try:
        all_tables = await data_tables.list_tables(n8n)
    except ApiError as error:
        return [f"The data tables were not checked: {error}"]
    # A node can use only the tables of its workflow's project. n8n matches a table's name case-insensitively.
    project_id = model.get_project_id(workflow)
    project_tables = [table for table in all_tables if project_id in {None, table["projectId"]}]
    tables_by_id = {table["id"]: table for table in project_tables}
    tables_by_name = {table["name"].lower(): table for table in project_tables}
    warnings = []
    for reference in references:
        table = tables_by_name.get(reference.table.lower()) if reference.is_name else tables_by_id.get(reference.table)
        prefix = f"Node '{reference.node_name}' will fail: data table"
        if table is None:
            warnings.append(
                f"{prefix} '{reference.table}' was not found in the workflow's project. Correct the node's dataTableId "
                "(search_data_tables lists the tables), or call create_data_table."
            )
            continue
        column_names = {column["name"] for column in table["columns"]}
        if missing_names := [name for name in reference.column_names if name not in column_names]:
            warnings.append(
                f"{prefix} '{table['name']}' ({table['id']}) has no column {', '.join(map(repr, missing_names))}. "
                "Correct the node, or call add_data_table_column."
            )
    return warnings
