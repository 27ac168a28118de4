"""Look up what validation cannot derive from a workflow itself: its data tables, sub-workflows and executions.

Each lookup is optional. What is missing, restricted or unreadable leaves the affected shapes unknown.
"""

import asyncio
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass, field

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.data_flow import external_shapes
from n8nwright.domain.data_flow.inference import KnownShapes
from n8nwright.domain.data_flow.shapes import ItemShape, join_items
from n8nwright.domain.diagnosis.execution_data import count_items
from n8nwright.domain.diagnosis.node_runs import SUB_WORKFLOW, ExecutionView
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.program import Program
from n8nwright.domain.validation.subworkflow_inputs import get_declared_inputs, iter_input_mismatches
from n8nwright.domain.validation.validator import check_code
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding, filter_errors
from n8nwright.domain.workflow.model import Node, Workflow, estimate_size
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.domain.workflow.table_references import iter_table_references
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import data_tables, executions
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.context import Context
from n8nwright.services.executions import retention

_MAX_SUBWORKFLOWS = 20


@dataclass(frozen=True)
class Dependencies:
    """The output shapes of a workflow's Data Table and Execute Sub-workflow nodes, and its sub-workflows."""

    shapes: dict[str, ItemShape] = field(default_factory=dict)
    # The published version, if any, and the draft of each sub-workflow, by ID.
    subworkflows: dict[str, list[Workflow]] = field(default_factory=dict)

    def check_inputs(self, workflow: Workflow) -> list[Finding]:
        """Return a finding for each value that `workflow` sends and that its sub-workflow does not take."""
        findings = []
        for node, workflow_id in _iter_calls(workflow):
            versions = self.subworkflows.get(workflow_id, [])
            mismatches = [
                [] if inputs is None else list(iter_input_mismatches(node, inputs, is_tool=False))
                for inputs in map(get_declared_inputs, versions)
            ]
            # The caller may be written for either version, because tests run the draft.
            for _, text in mismatches[0] if versions and all(mismatches) else ():
                message = f"Sub-workflow '{versions[0]['name']}' {text}"
                findings.append(Finding("subworkflow_input", "warning", message, node["name"], "workflowInputs"))
        return findings


def _iter_calls(workflow: Workflow) -> Iterator[tuple[Node, str]]:
    """Yield each node of `workflow` that calls a stored workflow by a literal ID, with that ID."""
    for node in workflow["nodes"]:
        parameters = node.get("parameters")
        if isinstance(parameters, dict) and parameters.get("source", "database") == "database":
            yield from ((node, call.target) for call in iter_subworkflow_calls({"nodes": [node]}) if call.is_static)


async def _read_if_available[Result](read: Awaitable[Result]) -> Result | None:
    try:
        return await read
    except N8nwrightError:
        return None


async def load_dependencies(access: AccessPolicy, workflow: Workflow, catalog: Catalog) -> Dependencies:
    """Read the data tables and accessible sub-workflows of `workflow`. It makes no request if there are none."""
    calls = list(_iter_calls(workflow))
    workflow_ids = list(dict.fromkeys(workflow_id for _, workflow_id in calls))[:_MAX_SUBWORKFLOWS]
    shapes, drafts = await asyncio.gather(
        _load_row_shapes(access, workflow),
        asyncio.gather(*(_read_if_available(access.get_workflow(workflow_id)) for workflow_id in workflow_ids)),
    )
    subworkflows = {
        workflow_id: list(filter(None, (model.get_published_version(draft), draft)))
        for workflow_id, draft in zip(workflow_ids, drafts, strict=True)
        if draft
    }

    def infer_result_shapes() -> dict[str, ItemShape]:
        return {
            workflow_id: join_items(external_shapes.infer_result_shape(version, catalog) for version in versions)
            for workflow_id, versions in subworkflows.items()
        }

    results = await run_in_thread_if_large(sum(map(estimate_size, filter(None, drafts))), infer_result_shapes)
    for node, workflow_id in calls:
        options = node["parameters"].get("options")
        is_awaited = not isinstance(options, dict) or options.get("waitForSubWorkflow", True) is True
        if node["type"] == SUB_WORKFLOW and is_awaited and workflow_id in results:
            shapes[node["name"]] = results[workflow_id]
    return Dependencies(shapes, subworkflows)


async def _load_row_shapes(access: AccessPolicy, workflow: Workflow) -> dict[str, ItemShape]:
    if not (references := list(iter_table_references(workflow))):
        return {}
    tables = await _read_if_available(data_tables.list_tables(access.n8n)) or []
    nodes, shapes = model.index_nodes_by_name(workflow), {}
    for reference in references:
        # Tables of different projects can have the same name.
        matches = [table for table in tables if table["name" if reference.is_name else "id"] == reference.table]
        if len(matches) == 1 and (shape := external_shapes.infer_row_shape(nodes[reference.node_name], matches[0])):
            shapes[reference.node_name] = shape
    return shapes


async def recheck_with_dependencies(context: Context, code: str, program: Program) -> Program:
    """Return `program`, the result of checking `code`, with the findings that its tables and sub-workflows add."""
    workflow = program.workflow
    if workflow is None or filter_errors(program.findings):
        return program
    if not any(_iter_calls(workflow)) and not any(iter_table_references(workflow)):
        return program
    catalog = await context.get_catalog()
    try:
        access = context.access
    except N8nwrightError:  # Code can be validated without a connection to n8n.
        return program
    dependencies = await load_dependencies(access, workflow, catalog)
    if dependencies.shapes:
        program = await run_in_thread_if_large(len(code), lambda: check_code(code, catalog, dependencies.shapes))
    program.findings += dependencies.check_inputs(workflow)
    return program


async def load_known_shapes(
    access: AccessPolicy, workflow: Workflow, catalog: Catalog
) -> tuple[KnownShapes, Dependencies]:
    """Return the output shapes from the dependencies and executions of `workflow`, and those dependencies.

    `workflow` must be saved and accessible.
    """
    dependencies, recorded = await asyncio.gather(
        load_dependencies(access, workflow, catalog), _read_if_available(_load_executions(access, workflow["id"]))
    )
    views = [ExecutionView(execution) for execution in recorded or ()]
    item_count = sum(count_items(tasks) for view in views for tasks in view.tasks.values())
    recorded_shapes = await run_in_thread_if_large(
        estimate_size(workflow) + 200 * item_count,
        lambda: external_shapes.infer_recorded_shapes(workflow, views, catalog),
    )
    # A dependency's definition is current, unlike a recording.
    closed_shapes = {name: shape for name, shape in dependencies.shapes.items() if shape.json.is_closed}
    return {**dependencies.shapes, **recorded_shapes, **closed_shapes}, dependencies


async def _load_executions(access: AccessPolicy, workflow_id: str) -> list[JsonObject]:
    """Return the latest successful execution of `workflow_id`, and its latest one if that failed."""
    successful, latest = await asyncio.gather(
        access.get_last_successful_execution(workflow_id),
        retention.list_latest_executions(access.n8n, executions.ExecutionFilter(workflow_id), 1),
    )
    failed = [
        await access.get_execution(str(summary["id"]), include_data=True, workflow_id=workflow_id)
        for summary in latest
        if summary["status"] == "error"
    ]
    return list(filter(None, (successful, *failed)))
