"""Derive output shapes from outside a workflow: from executions, data tables and sub-workflows."""

from collections.abc import Iterable

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.json_shapes import get_shape_of_type, infer_shape_from_items
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, UNKNOWN, UNKNOWN_ITEM, ItemShape
from n8nwright.domain.diagnosis.execution_data import get_result_data
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.subworkflow_inputs import find_subworkflow_trigger
from n8nwright.domain.workflow.model import BASE, MAIN, Node, Workflow

# The shape of each output of a node, or None for an output that had no items.
type OutputShapes = list[ItemShape | None]

_ROW_OPERATIONS = ("insert", "get", "update", "upsert", "deleteRows")


def infer_output_shapes(views: Iterable[ExecutionView], node_name: str, *, is_closed: bool = True) -> OutputShapes:
    """Return the shapes of the items that the node `node_name` output in all its runs in `views`."""
    outputs: list[list[JsonObject]] = []
    for view in views:
        last_run = view.get_node_run(node_name)
        for node_run in last_run.list_all_runs() if last_run else ():
            for index, items in enumerate(node_run.list_outputs()):
                outputs += [[]] if index == len(outputs) else []
                outputs[index] += items
    return [infer_shape_from_items(items, is_closed=is_closed) if items else None for items in outputs]


def infer_recorded_shapes(workflow: Workflow, views: list[ExecutionView], catalog: Catalog) -> dict[str, OutputShapes]:
    """Return the output shapes that the executions `views` show for the nodes of `workflow` that are unchanged since.

    A shape is open if the executions skipped a later branch, which may be meant for items with other fields.
    """
    graph = WorkflowGraph(workflow, catalog)
    skipped_mask = -1
    current_views: dict[str, list[ExecutionView]] = {}
    for view in views:
        recorded = WorkflowGraph(view.workflow, catalog)
        changed_mask = graph.build_mask(context for context in graph.nodes if _has_changed(context, graph, recorded))
        pinned_names = get_result_data(view.execution).get("pinData") or {}
        view_skipped_mask = 0
        for name, context in graph.nodes_by_name.items():
            if name not in view.tasks and name in view.nodes and _follows_successful_run(name, recorded, view):
                view_skipped_mask |= graph.get_ancestor_mask(context)
            if name not in view.tasks or name in pinned_names or changed_mask >> context.index & 1:
                continue
            # A change upstream outdates a node that passes items on, but not a service's response.
            is_response = graph.data_flow.get_output(name).json.replaced_by == name
            if is_response or not graph.get_ancestor_mask(context) & changed_mask:
                current_views.setdefault(name, []).append(view)
        skipped_mask &= view_skipped_mask
    return {
        name: infer_output_shapes(node_views, name, is_closed=not skipped_mask >> graph.nodes_by_name[name].index & 1)
        for name, node_views in current_views.items()
    }


def _has_changed(context: NodeContext, graph: WorkflowGraph, recorded: WorkflowGraph) -> bool:
    """Return whether the node `context` of `graph` has other settings or inputs than it had in `recorded`."""
    previous = recorded.nodes_by_name.get(context.name)
    if not previous or set(graph.incoming[context.name]) != set(recorded.incoming[context.name]):
        return True
    if (context.type, context.version, context.is_disabled) != (previous.type, previous.version, previous.is_disabled):
        return True
    # An execution stores its nodes with the defaults of their parameters filled in.
    if context.is_known:
        return context.values.resolve_parameters() != previous.values.resolve_parameters()
    return context.node.get("parameters") != previous.node.get("parameters")


def _follows_successful_run(name: str, graph: WorkflowGraph, view: ExecutionView) -> bool:
    source_runs = (view.get_node_run(connection.source) for connection in graph.incoming[name])
    return any(node_run and not node_run.task.get("error") for node_run in source_runs)


def infer_row_shape(node: Node, table: JsonObject) -> ItemShape | None:
    """Return the output of the Data Table `node` for `table`, or None if its operation does not output rows."""
    parameters = node["parameters"]
    options = parameters["options"] if isinstance(parameters.get("options"), dict) else {}
    is_row_operation = node["type"] == f"{BASE}dataTable" and parameters.get("operation", "insert") in _ROW_OPERATIONS
    if not is_row_operation or options.get("optimizeBulk") or options.get("dryRun") or "columns" not in table:
        return None
    columns = {column["name"]: get_shape_of_type(column["type"]) for column in table["columns"]}
    fields = {"id": shapes.NUMBER, **columns, "createdAt": UNKNOWN, "updatedAt": UNKNOWN}
    return ItemShape(shapes.create_object(fields), EMPTY_OBJECT)


def infer_result_shape(subworkflow: Workflow, catalog: Catalog) -> ItemShape:
    """Return the shape of the items that `subworkflow` returns: the output of any node at which it can end."""
    graph, trigger_node = WorkflowGraph(subworkflow, catalog), find_subworkflow_trigger(subworkflow)
    if not trigger_node or not (trigger := graph.nodes_by_name.get(trigger_node["name"])):
        return UNKNOWN_ITEM
    results = []
    for name, context in graph.nodes_by_name.items():
        if context.is_subnode or context.type == f"{BASE}stopAndError":
            continue
        if context is trigger or graph.has_path(trigger, context):
            ports = (context.outputs or {}).get(MAIN)
            output_count = (ports.port_count if ports else None) or 1
            output_count += context.node.get("onError") == "continueErrorOutput"
            unconnected = set(range(output_count)) - {connection.source_index for connection in graph.outgoing[name]}
            results += [graph.data_flow.get_output(name, index) for index in sorted(unconnected)]
    return shapes.join_items(results) if results else UNKNOWN_ITEM
