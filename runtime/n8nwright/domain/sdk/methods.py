"""Implement the SDK's methods, such as `.add()`, `.to()` and `.onTrue()`."""

from collections.abc import Callable
from typing import Any

from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.sdk.elements import (
    ERROR_OUTPUT,
    IF,
    LOOP,
    SWITCH,
    Branch,
    Branches,
    Chain,
    GraphElement,
    Group,
    NodeValue,
    PendingConnection,
    Port,
    WorkflowValue,
    get_element,
    get_entry_point,
    get_last_node,
    get_tail,
)
from n8nwright.domain.sdk.interpreter_state import CONNECTION_BYTES, ENTRY_BYTES, InterpreterState, ProgramError
from n8nwright.domain.sdk.values import UNDEFINED, describe_value, is_nullish, is_number

MAX_PORTS = 1000
# For each method, the node type that has it and the output that it connects.
_BRANCH_METHODS = {
    "onTrue": (IF, 0),
    "onFalse": (IF, 1),
    "onCase": (SWITCH, 0),
    "onDone": (LOOP, 0),
    "onEachBatch": (LOOP, 1),
}
_FACTORY_NAMES = {IF: "ifElse()", SWITCH: "switchCase()", LOOP: "splitInBatches()"}
_ADVICE_BY_METHOD = {
    "then": "Use .to(node).",
    "settings": "Settings are the third argument: workflow(id, name, { timezone: 'UTC' }).",
    "output": "Call it on a node: .add(node.output(1).to(next)).",
    "input": "Call it on a node: .to(node.input(1)).",
    "join": "Write the text as one `template`, or join pieces with +.",
}
_UNCONNECTABLE_REASONS = {
    "subnode": "is a sub-node: give it to its parent in config.subnodes",
    "sticky": "is a sticky note, which has no connections: use .add(note)",
    "loop": "is a loop: connect it with .onEachBatch() and .onDone()",
}


class SdkMethods:
    """The methods that a program can call on nodes, chains, branches, ports and workflows."""

    def __init__(self, state: InterpreterState) -> None:
        """Record findings and sizes in `state`."""
        self._state = state
        self.all_branches: list[Branches] = []

    def call_method(self, receiver: Any, method: str, arguments: list[Any]) -> Any:
        """Call `method` on `receiver` with `arguments`. Raise `ProgramError` if `receiver` has no such method."""
        padded = [*arguments, UNDEFINED, UNDEFINED, UNDEFINED, UNDEFINED]
        if method in _BRANCH_METHODS and isinstance(receiver, GraphElement):
            output = (
                self._require_port_index(padded.pop(0), method) if method == "onCase" else _BRANCH_METHODS[method][1]
            )
            return self._connect_branch(receiver, method, output, padded[0])
        methods = _METHODS.get(type(receiver), {})
        if method not in methods:
            hint = (
                _ADVICE_BY_METHOD.get(method)
                or format_suggestion(method, [*methods, *_BRANCH_METHODS] if methods else ()).strip()
            )
            raise ProgramError(
                f".{method}() cannot be called on {describe_value(receiver)}. "
                + (hint or "SDK code only describes the graph: compute values in expr('{{ }}') or a Code node.")
            )
        if method in ("add", "to", "onError") and isinstance(padded[1], GraphElement | Port):
            message = f".{method}() takes one target and drops the rest. Call it once for each."
            self._state.add_finding(
                "lost_connection", "error", message, get_entry_point(self._require_target(padded[1], method))[0].name
            )
        return methods[method](self, receiver, *padded)

    def create_branches(self, node_value: NodeValue, head: NodeValue | None = None) -> Branches:
        """Create and register the branches of `node_value`, entered at `head` (default: `node_value`)."""
        self.all_branches.append(Branches(node_value, head or node_value))
        return self.all_branches[-1]

    def _require_port_index(self, value: Any, method: str) -> int:
        if type(value) is not int or not 0 <= value < MAX_PORTS:
            actual = value if is_number(value) else describe_value(value)
            raise ProgramError(
                f".{method}() needs an input or output number, counted from 0 and below {MAX_PORTS}, not {actual}."
            )
        self._state.charge_bytes(value * ENTRY_BYTES)
        return value

    def _require_target(self, value: Any, method: str) -> GraphElement | Port:
        self._state.charge_bytes(CONNECTION_BYTES)
        if isinstance(value, NodeValue | Chain | Branches) or (isinstance(value, Port) and value.side == "input"):
            return value
        if isinstance(value, Port):
            raise ProgramError(f"An output alone connects nothing. Write .add(node.output({value.index}).to(next)).")
        raise ProgramError(f".{method}() needs a node made by node() or trigger(), not {describe_value(value)}.")

    def _require_targets(self, value: Any, method: str) -> list[GraphElement | Port]:
        items = value if isinstance(value, list) else [value]
        self._state.charge_bytes(len(items) * ENTRY_BYTES)
        return [self._require_target(item, method) for item in items if item is not None]

    def _require_connectable_node(self, node_value: NodeValue) -> NodeValue:
        if node_value.role in _UNCONNECTABLE_REASONS:
            raise ProgramError(f"'{node_value.name}' {_UNCONNECTABLE_REASONS[node_value.role]}.")
        return node_value

    def _add_connection(self, owner: GraphElement, source: NodeValue, output: int, target: GraphElement | Port) -> None:
        owner.connections.append(PendingConnection(source, output, *get_entry_point(target)))
        owner.dependencies.append(get_element(target))

    def _warn_misleading_connection(self, node_name: str, message: str) -> None:
        self._state.add_finding("misleading_link", "warning", message, node_name)

    # Methods of nodes and chains

    def _connect_from_node(
        self, source: NodeValue | Chain | Branches | Port, value: Any, output: Any, *_: Any
    ) -> Chain:
        if isinstance(source, Port):
            if source.side == "input":
                raise ProgramError("A connection cannot start at an input. Write a.to(merge.input(1)).to(next).")
            output, source = source.index, source.node_value
        tail, node_value = get_tail(source), self._require_connectable_node(get_last_node(source))
        if isinstance(tail, Branches) and output is UNDEFINED and 0 in tail.outputs:
            self._warn_misleading_connection(*_build_after_branches_warning(node_value))
        if isinstance(source, Chain) and source.fans_out:
            self._warn_misleading_connection(*_build_after_list_warning(node_value))
        output_index = (
            0
            if output is UNDEFINED or isinstance(output, GraphElement | Port)
            else self._require_port_index(output, "to")
        )
        targets = self._require_targets(value, "to")
        for target in targets:
            self._add_connection(node_value, node_value, output_index, target)
        start = source if isinstance(source, Chain) else node_value
        tail = get_tail(targets[-1]) if targets else node_value
        return Chain(
            get_entry_point(start)[0], tail, len(targets) > 1, dependencies=[start, *map(get_element, targets)]
        )

    def _get_input_port(self, source: NodeValue | Chain, index: Any, *_: Any) -> Port:
        return Port(
            self._require_connectable_node(get_last_node(source)), "input", self._require_port_index(index, "input")
        )

    def _get_output_port(self, source: NodeValue | Chain, index: Any, *_: Any) -> Port:
        return Port(
            self._require_connectable_node(get_last_node(source)), "output", self._require_port_index(index, "output")
        )

    def _connect_error_handler(
        self, source: NodeValue | Chain | Branches | WorkflowValue, handler: Any, *_: Any
    ) -> GraphElement:
        if isinstance(handler, list):
            raise ProgramError(".onError() takes one handler. Call it once for each.")
        if isinstance(source, WorkflowValue):
            if source.cursor is None:
                raise ProgramError(".onError() must follow a node: .add(start).to(request).onError(handler).")
            node_value = source.cursor
        else:
            node_value = self._find_error_source(source) if isinstance(source, Chain) else get_last_node(source)
        if not is_nullish(handler):
            self._require_connectable_node(node_value).config["onError"] = "continueErrorOutput"
            self._add_connection(node_value, node_value, ERROR_OUTPUT, self._require_target(handler, "onError"))
        return source

    def _find_error_source(self, chain: Chain) -> NodeValue:
        """Return the only node of `chain` that has an error output, or else its last node."""
        matches: set[NodeValue] = set()
        pending: list[GraphElement] = [chain]
        visited = set(pending)
        while pending and len(matches) < 2:
            element = pending.pop()
            if isinstance(element, Chain):
                self._state.charge_bytes(len(element.dependencies) * ENTRY_BYTES)
                pending += set(element.dependencies) - visited
                visited.update(element.dependencies)
            elif isinstance(element, NodeValue) and element.config.get("onError") == "continueErrorOutput":
                matches.add(element)
        last_node = get_last_node(chain)
        node_value = matches.pop() if len(matches) == 1 else last_node
        if (
            node_value is not last_node
            and node_value.connections
            and any(connection.output == ERROR_OUTPUT for connection in node_value.connections[-20:])
        ):
            fix = "Call it on the node itself: .to(node.onError(handler))."
            self._warn_misleading_connection(
                node_value.name, f"This .onError() goes to '{node_value.name}' again, not to '{last_node.name}'. {fix}"
            )
        return node_value

    def _connect_branch(self, source: GraphElement, method: str, output: int, value: Any) -> GraphElement:
        node_type = _BRANCH_METHODS[method][0]
        node_value = source.cursor if isinstance(source, WorkflowValue) else get_last_node(source)
        if (
            node_value is None
            or node_value.type != node_type
            or (node_type == LOOP and not isinstance(source, Branches))
        ):
            raise ProgramError(
                f".{method}() must be called directly on what {_FACTORY_NAMES[node_type]} gives, not on "
                f"{describe_value(source if node_type == LOOP else node_value or source)}. "
                f"For any node's output, write .add(node.output({output}).to(next))."
            )
        if isinstance(source, WorkflowValue):
            pending_warning = source.pending_warning
            if not is_nullish(value):
                source.cursor_output, source.pending_warning = output, None
                self._connect_from_cursor(source, value)
            source.cursor, source.cursor_output = node_value, 0
            source.pending_warning = (
                _build_after_branches_warning(node_value) if output == 0 and not is_nullish(value) else pending_warning
            )
            return source
        tail = get_tail(source)
        branches = tail if isinstance(tail, Branches) else self.create_branches(node_value, get_entry_point(source)[0])
        if isinstance(source, Chain):
            branches.dependencies.append(source)
        targets = [] if value is UNDEFINED else self._require_targets(value, method)
        if (replaced := branches.outputs.pop(output, None)) and (lost_targets := set(replaced.targets) - set(targets)):
            first_name = min(get_entry_point(target)[0].name for target in lost_targets)
            message = (
                f"A second .{method}() replaces the first, so the connection to '{first_name}' is lost. "
                "Give a list: [a, b]."
            )
            self._state.add_finding("lost_connection", "error", message, node_value.name)
        if targets:
            branches.outputs[output] = Branch(targets, method, self._state.offset)
        return branches

    # Methods of the workflow

    def _add_elements(self, workflow_value: WorkflowValue, value: Any, *_: Any) -> WorkflowValue:
        targets = self._require_targets(value, "add")
        workflow_value.dependencies += map(get_element, targets)
        if targets and not isinstance(value, list):
            self._move_cursor(workflow_value, targets[0], None)
        elif targets:
            message = "A .to() after .add([...]) does not lead from the listed nodes. Write .add(a).to(next) for each."
            workflow_value.pending_warning = get_last_node(targets[-1]).name, message
        return workflow_value

    def _connect_from_cursor(self, workflow_value: WorkflowValue, value: Any, *_: Any) -> WorkflowValue:
        if workflow_value.pending_warning:
            self._warn_misleading_connection(*workflow_value.pending_warning)
        source, is_list = workflow_value.cursor, isinstance(value, list)
        if source and source.role == "sticky":
            message = "This .to() leads from a sticky note, so its target never runs. Add notes after the last .to()."
            self._state.add_finding("lost_connection", "error", message, source.name)
        for index, item in enumerate(value if is_list else [value]):
            for target in self._require_targets(item, "to"):
                if source:
                    self._add_connection(
                        workflow_value,
                        source,
                        self._require_port_index(index, "to") if is_list else workflow_value.cursor_output,
                        target,
                    )
                else:
                    workflow_value.dependencies.append(get_element(target))
                self._move_cursor(workflow_value, target, None if is_list else get_entry_point(target)[0])
                if isinstance(target, Branches) and target.node_value.type == LOOP and not target.outputs:
                    workflow_value.cursor_output = 1
        if is_list and workflow_value.cursor and sum(item is not None for item in value) > 1:
            workflow_value.pending_warning = _build_after_list_warning(workflow_value.cursor)
        return workflow_value

    def _move_cursor(
        self, workflow_value: WorkflowValue, target: GraphElement | Port, after_branched_chain: NodeValue | None
    ) -> None:
        tail = get_tail(target)
        workflow_value.cursor, workflow_value.cursor_output, workflow_value.pending_warning = (
            get_last_node(target),
            0,
            None,
        )
        if isinstance(tail, Branches) and isinstance(target, Chain):
            workflow_value.cursor = after_branched_chain
            source_description = f"'{after_branched_chain.name}'" if after_branched_chain else "nothing"
            message = (
                f"This .to() leads from {source_description}, not from the branches of '{tail.node_value.name}'. "
                f"{_JOIN_ADVICE}"
            )
            workflow_value.pending_warning = tail.node_value.name, message
        elif isinstance(tail, Branches) and 0 in tail.outputs:
            workflow_value.pending_warning = _build_after_branches_warning(tail.node_value)
        elif isinstance(target, Chain) and target.fans_out:
            workflow_value.pending_warning = _build_after_list_warning(get_last_node(target))

    def _connect_ports(
        self, workflow_value: WorkflowValue, source: Any, output: Any, target: Any, index: Any, *_: Any
    ) -> WorkflowValue:
        start, end = self._require_target(source, "connect"), self._require_target(target, "connect")
        workflow_value.dependencies += [get_element(start), get_element(end)]
        input_port = Port(
            get_entry_point(end)[0], "input", 0 if index is UNDEFINED else self._require_port_index(index, "connect")
        )
        self._add_connection(
            workflow_value, get_last_node(start), self._require_port_index(output, "connect"), input_port
        )
        return workflow_value

    def _add_group(
        self, workflow_value: WorkflowValue, name: Any, members: Any, options: Any, *_: Any
    ) -> WorkflowValue:
        if not isinstance(name, str) or not isinstance(members, list):
            raise ProgramError("Write .group('Name', [a, b], { description: '...' }).")
        node_values = [get_entry_point(member)[0] for member in self._require_targets(members, "group")]
        self._state.charge_copy(options)
        workflow_value.groups.append(
            Group(name, node_values, options if isinstance(options, dict) else {}, self._state.offset)
        )
        return workflow_value


_JOIN_ADVICE = "To continue after the branches, end each with it: a.to(next), b.to(next)."


def _build_after_list_warning(last_node: NodeValue) -> tuple[str, str]:
    return (
        last_node.name,
        f"This .to() leads from '{last_node.name}' alone, the last in the list before it. {_JOIN_ADVICE}",
    )


def _build_after_branches_warning(node_value: NodeValue) -> tuple[str, str]:
    output = {IF: "true output", LOOP: "done output"}.get(node_value.type, "first output")
    return (
        node_value.name,
        f"This .to() leads from the {output} of '{node_value.name}', beside its branch, not after it. {_JOIN_ADVICE}",
    )


_NODE_METHODS: dict[str, Callable[..., Any]] = {
    "to": SdkMethods._connect_from_node,
    "input": SdkMethods._get_input_port,
    "output": SdkMethods._get_output_port,
    "onError": SdkMethods._connect_error_handler,
}
_METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    NodeValue: _NODE_METHODS,
    Chain: _NODE_METHODS,
    Branches: {"to": SdkMethods._connect_from_node, "onError": SdkMethods._connect_error_handler},
    Port: {"to": SdkMethods._connect_from_node},
    WorkflowValue: {
        "add": SdkMethods._add_elements,
        "to": SdkMethods._connect_from_cursor,
        "onError": SdkMethods._connect_error_handler,
        "connect": SdkMethods._connect_ports,
        "group": SdkMethods._add_group,
        "toJSON": lambda _, workflow_value, *__: workflow_value,
        "validate": lambda *_: UNDEFINED,
    },
}
