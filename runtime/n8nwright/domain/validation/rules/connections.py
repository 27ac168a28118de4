"""Check node names and IDs, the endpoints of connections, and required inputs."""

from collections import Counter
from collections.abc import Iterator

from n8nwright.common.json_values import format_value_list, format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.node_catalog.ports import MODEL, PARSER, TOOL
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, MAIN, Connection, Workflow

_OUTPUT_HINTS = {
    f"{BASE}switch": "Add a rule, or set options.fallbackOutput to 'extra'.",
    f"{BASE}if": "0 is true and 1 is false.",
}
_ENABLING_PARAMETERS = {PARSER: "hasOutputParser", "ai_reranker": "useReranker", MODEL: "autoFix"}


@graph_rule
def check_node_uniqueness(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report duplicate names and IDs, and more nodes of one type than n8n allows."""
    if len(graph.nodes_by_name) < len(graph.nodes):
        for name, count in Counter(context.name for context in graph.nodes).items():
            if count > 1:
                yield graph.nodes_by_name[name].create_error(
                    "duplicate_name", "Another node has this name. Rename one."
                )
    ids: set[str] = set()
    type_counts: Counter[str] = Counter()
    for context in graph.nodes:
        if (node_id := context.node.get("id")) and isinstance(node_id, str):
            if node_id in ids and len(graph.nodes_by_name) == len(graph.nodes):
                repair = context.create_repair((), lambda node: node.pop("id"))
                yield context.create_error("duplicate_id", "Another node has this id. Leave it out.", repair=repair)
            ids.add(node_id)
        if context.is_known and (max_count := context.description.get("maxNodes")) and not context.is_disabled:
            type_counts[context.type] += 1
            if type_counts[context.type] > max_count:
                yield context.create_warning(
                    "duplicate_trigger", f"n8n allows {max_count} node of this type in a workflow."
                )


@graph_rule
def check_connection_endpoints(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report connections whose node, output or input does not exist, or whose type is inconsistent."""
    for connection in graph.connections:
        source, target = graph.nodes_by_name.get(connection.source), graph.nodes_by_name.get(connection.target)
        if source and target:
            if finding := _check_output(source, connection) or _check_input(source, target, connection):
                yield finding
        elif connection.source not in graph.names:
            message = (
                f"Connections start here, but no node has this name.{_suggest_node_name(connection.source, graph)}"
            )
            yield Finding("missing_node", "error", message, connection.source)
        elif connection.target not in graph.names:
            message = (
                f"Connects to {format_value_preview(connection.target, 80)}, which does not "
                f"exist.{_suggest_node_name(connection.target, graph)}"
            )
            yield Finding("missing_node", "error", message, connection.source)
    for name in sorted(graph.sources - graph.names - {connection.source for connection in graph.connections}):

        def remove_entry(workflow: Workflow, name: str = name) -> None:
            del workflow["connections"][name]

        message = "connections has an empty entry for this name, which no node has. Remove it."
        yield Finding("missing_node", "error", message, name, repair=remove_entry)
    for connection, declared_type in graph.type_mismatches:

        def repair_type(workflow: Workflow, connection: Connection = connection) -> None:
            for target in workflow["connections"][connection.source][connection.type][connection.source_index]:
                target["type"] = connection.type

        message = (
            f"The connection to '{connection.target}' is under {connection.type} but has type "
            f"{format_value_preview(declared_type)}. They must match."
        )
        yield Finding("wrong_link_type", "error", message, connection.source, repair=repair_type)


def _suggest_node_name(name: str, graph: WorkflowGraph) -> str:
    matching_names = (context.name for context in graph.nodes if context.node.get("id") == name)
    matching_name = next(matching_names, None)
    return (
        f" Use the name '{matching_name}', not the id."
        if matching_name
        else format_suggestion(name, graph.nodes_by_name)
    )


def _check_output(source: NodeContext, connection: Connection) -> Finding | None:
    if source.outputs is None:
        return None
    has_error_output = connection.type == MAIN and source.node.get("onError") == "continueErrorOutput"
    ports = source.outputs.get(connection.type)
    count = (ports.port_count if ports else 0) + has_error_output
    # The editor does not show it, but a Filter sends what it discards to output 1.
    if connection.source_index < count or (source.type, connection.type, connection.source_index) == (
        f"{BASE}filter",
        MAIN,
        1,
    ):
        return None
    if connection.type == TOOL and not ports:
        return create_not_a_tool_error(source)
    if not ports and source.outputs:
        message = (
            f"Gives {format_value_list(source.outputs)}, so it cannot connect to '{connection.target}' by "
            f"{format_value_preview(connection.type)}."
        )
        return source.create_error("wrong_link_type", message)
    hint = _OUTPUT_HINTS.get(source.type, "")
    if not hint and connection.type == MAIN and connection.source_index == count and not has_error_output:
        hint = "For an error output, set onError: 'continueErrorOutput'."
    available_outputs = {0: "none", 1: "only output 0"}.get(count, f"outputs 0 to {count - 1}")
    message = (
        f"'{connection.target}' is connected to output {connection.source_index}, but the node has "
        f"{available_outputs}. {hint}"
    )
    return source.create_error("missing_output", message.rstrip())


def create_not_a_tool_error(context: NodeContext) -> Finding:
    """Create the error for a node that is used as a tool but has no tool output."""
    variant = f"{context.type}Tool"
    if context.version in context.catalog.list_versions(variant):
        repair = context.create_repair((), lambda node: node.update(type=variant))
        return context.create_error("not_a_tool", f"As a tool, its type must be '{variant}'.", repair=repair)
    if (mode := context.values.get_visible_field("mode")) and "retrieve-as-tool" in mode.option_values:
        return context.create_error("not_a_tool", "As a tool, its mode must be 'retrieve-as-tool'.", ("mode",))
    return context.create_error(
        "not_a_tool", "This node cannot be a tool. Call it in a sub-workflow, with toolWorkflow."
    )


def _check_input(source: NodeContext, target: NodeContext, connection: Connection) -> Finding | None:
    if target.inputs is None:
        return None
    ports = target.inputs.get(connection.type)
    if ports and connection.target_index < ports.port_count:
        return None
    if connection.type != MAIN:
        # n8n runs the node without the sub-node.
        enabling_parameter = (
            "needsFallback" if ports and connection.type == MODEL else _ENABLING_PARAMETERS.get(connection.type, "")
        )
        if target.values.get_visible_field(enabling_parameter):
            return target.create_warning(
                "unused_subnode", f"Ignores '{source.name}' unless {enabling_parameter} is true.", (enabling_parameter,)
            )
        if ports:
            return None
        return target.create_warning(
            "unused_subnode", f"Takes no {connection.type} as it is set, so '{source.name}' is ignored."
        )
    if not ports:
        node_description = "A trigger" if target.is_trigger else "This node"
        create_finding = target.create_warning if target.is_trigger else target.create_error
        return create_finding(
            "missing_input", f"{node_description} has no main input. Remove the connection from '{source.name}'."
        )
    available_inputs = "only input 0" if ports.port_count == 1 else f"inputs 0 to {ports.port_count - 1}"
    hint = " Raise numberInputs, or count from 0." if target.values.get_visible_field("numberInputs") else ""
    message = (
        f"'{source.name}' is connected to input {connection.target_index}, but the node has {available_inputs}.{hint}"
    )
    return target.create_error("missing_input", message)


@graph_rule
def check_input_connections(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report unconnected main inputs, missing sub-nodes, and more sub-nodes than an input accepts."""
    for context in graph.nodes:
        if context.is_disabled or not context.inputs:
            continue
        for connection_type, ports in context.inputs.items():
            if connection_type == MAIN and ports.port_count == 1:
                continue
            connections = [
                connection for connection in graph.incoming[context.name] if connection.type == connection_type
            ]
            if connection_type == MAIN:
                connected_indexes = {connection.target_index for connection in connections}
                unconnected_indexes = sorted(set(range(min(ports.port_count, 100))) - connected_indexes)
                allows_unconnected = (
                    context.values.get_value("mode") == "append" and len(connections) == len(connected_indexes) > 1
                )
                if connections and unconnected_indexes and not allows_unconnected:
                    message = (
                        f"Nothing is connected to input {format_value_list(unconnected_indexes)}. Give each branch an "
                        "input of its own."
                    )
                    yield context.create_warning("unfed_input", message)
                continue
            enabled_connections = [
                connection for connection in connections if not graph.nodes_by_name[connection.source].is_disabled
            ]
            connected_indexes = {connection.target_index for connection in enabled_connections}
            if (
                missing_index := next(
                    (index for index in range(ports.required_count) if index not in connected_indexes), None
                )
            ) is not None:
                location = f" on input {missing_index}" if ports.port_count > 1 or enabled_connections else ""
                verb = "Enable its" if len(enabled_connections) < len(connections) else "Connect an"
                yield context.create_error("missing_subnode", f"{verb} {connection_type} sub-node{location}.")
            elif (
                ports.is_single_connection
                and len({connection.source for connection in enabled_connections}) > ports.port_count
            ):
                names = format_value_list(connection.source for connection in enabled_connections)
                yield context.create_error(
                    "too_many_subnodes", f"Takes {ports.port_count} {connection_type}, but has {names}."
                )
