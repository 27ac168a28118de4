"""Build the copy of a workflow in which tests run. It reads each case from the request, so it serves any number.

A mocked node becomes a chain: a Set node evaluates its expressions, a Code node selects the mock, and a Switch node
with the original name sends the items to their outputs. A sub-workflow is built in the same way, and is embedded as
JSON in the node that calls it.
"""

import json
from itertools import pairwise

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import (
    BASE,
    MAIN,
    STICKY_NOTE,
    Connection,
    Node,
    Workflow,
    index_nodes_by_name,
    insert_connection,
    iter_connections,
)
from n8nwright.domain.workflow.triggers import RESPOND
from n8nwright.domain.workflow_tests import entry, graph, helper_nodes, scripts
from n8nwright.domain.workflow_tests.effects import may_send_files
from n8nwright.domain.workflow_tests.helper_nodes import (
    CASE_NODE_NAME,
    build_node,
    format_helper_name,
    format_literal,
)
from n8nwright.domain.workflow_tests.http_requests import list_request_checks
from n8nwright.domain.workflow_tests.identity import IdentityRewriter
from n8nwright.domain.workflow_tests.plan import MockedNode, WorkflowPlan, get_error_mode
from n8nwright.domain.workflow_tests.written_rows import build_row_template

# How often a loop may repeat, in addition to the length of the longest mock list. A round with a mock is slower.
MAX_MOCKED_ROUNDS = 100
MAX_ROUNDS = 1000
_COPIED_SETTINGS = ("executionOrder", "timezone", "executionTimeout", "binaryMode")
SAVE_ALL_EXECUTIONS = {
    "saveManualExecutions": True,
    "saveDataSuccessExecution": "all",
    "saveDataErrorExecution": "all",
}
_COPIED_FIELDS = {"id", "name", "type", "typeVersion", "position", "credentials", "executeOnce", "alwaysOutputData"}
_COPIED_FIELDS |= {"retryOnFail", "maxTries", "waitBetweenTries", "continueOnFail", "onError"}
_CASE_PLACEHOLDER = "n8nwright case placeholder"
# n8n evaluates these in the time zone of the workflow or the instance, which the public API does not report.
_SCHEDULE_ITEM = {
    "timestamp": "={{ $now.toISO() }}",
    "Readable date": (
        "={{ $now.toFormat('LLLL d') }}{{ ['st', 'nd', 'rd'][($now.day > 20 ? $now.day % 10 : $now.day) - 1] ?? 'th' }}"
        " {{ $now.toFormat('yyyy, h:mm:ss a').toLowerCase() }}"
    ),
    "Readable time": "={{ $now.toFormat('h:mm:ss a').toLowerCase() }}",
    "Day of week": "={{ $now.toFormat('cccc') }}",
    "Year": "={{ $now.toFormat('yyyy') }}",
    "Month": "={{ $now.toFormat('LLLL') }}",
    "Day of month": "={{ $now.toFormat('dd') }}",
    "Hour": "={{ $now.toFormat('HH') }}",
    "Minute": "={{ $now.toFormat('mm') }}",
    "Second": "={{ $now.toFormat('ss') }}",
    "Timezone": "={{ $now.zoneName }} (UTC{{ $now.toFormat('ZZ') }})",
}


def build_test_copy(plan: WorkflowPlan) -> Workflow:
    """Return the copy for `plan`. It has no real trigger and no error workflow, and it saves every execution."""
    return _CopyBuilder(plan).build_workflow()


def format_case_access(plan: WorkflowPlan) -> str:
    """Return JavaScript for the case of `plan`, which is valid in a Code node and in an expression."""
    if plan.prefix:
        return f"JSON.parse($({format_literal(CASE_NODE_NAME)}).params.content)"
    *others, last = (f"$({format_literal(format_helper_name(name, 'entry'))})" for name in plan.trigger_names)
    choices = "".join(f"{other}.isExecuted ? {other}.first(0, 0) : " for other in others)
    return f"({choices}{last}.first(0, 0)).json.body"


class _CopyBuilder:
    def __init__(self, plan: WorkflowPlan) -> None:
        self.plan = plan
        self.nodes: list[Node] = []
        self.connections: JsonObject = {}
        self.identity = IdentityRewriter(plan.workflow)
        # By original name, the first node of the chain that replaces a node.
        self.head_names: dict[str, str] = {}
        self.input_counts: dict[str, int] = {}
        for connection in iter_connections(plan.workflow):
            if connection.type == MAIN and connection.target_index >= self.input_counts.get(connection.target, 0):
                self.input_counts[connection.target] = connection.target_index + 1

    def build_workflow(self) -> Workflow:
        workflow = self.plan.workflow
        subnode_names = graph.find_subnode_names(workflow)
        running_names = [
            node["name"]
            for node in workflow["nodes"]
            if not (node.get("disabled") or node["name"] in subnode_names or node["name"] in self.plan.mocked_nodes)
        ]
        copied_names = {*running_names, *graph.find_attached_subnodes(workflow, running_names)}
        for node in workflow["nodes"]:
            if node["type"] != STICKY_NOTE:
                self._add_node(node, is_copied=node["name"] in copied_names)
        self._copy_connections(copied_names)
        self.nodes += self.identity.build_parameter_nodes()
        if self.plan.prefix:
            self.nodes.append(build_node({}, CASE_NODE_NAME, "stickyNote", 1, {"content": _CASE_PLACEHOLDER}))
        settings = workflow.get("settings") or {}
        return {
            "nodes": self.nodes,
            "connections": self.connections,
            "settings": {**{key: settings[key] for key in _COPIED_SETTINGS if key in settings}, **SAVE_ALL_EXECUTIONS},
            "staticData": workflow.get("staticData"),
        }

    def _add_node(self, node: Node, *, is_copied: bool) -> None:
        name, plan = node["name"], self.plan
        if name in plan.mocked_nodes and name not in plan.trigger_names:
            self._add_mocked_node(plan.mocked_nodes[name])
        elif name in plan.mocked_nodes:
            self._add_trigger(plan.mocked_nodes[name])
        elif name in plan.calls:
            self._add_call(node)
        elif node.get("disabled") or not is_copied:  # Expressions may reference it.
            self.nodes.append({**build_node(node, name, "noOp", 1, {}), "disabled": True})
        elif node["type"] == f"{BASE}wait" and plan.skips_waits:
            self.nodes.append({**build_node(node, name, "noOp", 1, {}), "executeOnce": bool(node.get("executeOnce"))})
        else:
            self.nodes.append(self._copy_node(node))

    def _copy_node(self, node: Node) -> Node:
        parameters = self.identity.rewrite_parameters(node)
        return {
            "position": [0, 0],
            **{key: value for key, value in node.items() if key in _COPIED_FIELDS},
            "parameters": entry.add_response_header(parameters) if node["type"] == RESPOND else parameters,
        }

    def _add_chain(self, owner: Node, chain: list[Node]) -> None:
        self.nodes += chain
        self.head_names[owner["name"]] = chain[0]["name"]
        if owner.get("executeOnce"):
            chain[0]["executeOnce"] = True
        for source, target in pairwise(chain):
            insert_connection(self.connections, Connection(source["name"], target["name"]))

    def _add_trigger(self, mocked: MockedNode) -> None:
        node, workflow = mocked.node, self.plan.workflow
        uses_static_data = "getWorkflowStaticData" in json.dumps(workflow["nodes"])
        static_data = ((workflow.get("staticData") or {}).get("global") or {}) if uses_static_data else None
        script = f"const testCase = $input.first().json.body;{scripts.TRIGGER_SCRIPT}"
        script_node = helper_nodes.build_script_node(node, {"staticData": static_data}, script)
        chain = [entry.build_entry_node(self.plan, node)]
        if node["type"] == f"{BASE}scheduleTrigger":
            chain.append(helper_nodes.build_values_node(node, _SCHEDULE_ITEM))
        if mocked.output_count > 1:
            chain += [script_node, helper_nodes.build_router_node(node, mocked.output_count)]
        else:
            chain.append({**script_node, "name": node["name"]})
        self._add_chain({"name": node["name"]}, chain)

    def _add_mocked_node(self, mocked: MockedNode) -> None:
        node, error_mode = mocked.node, get_error_mode(mocked.node)
        values = {str(index): text for index, text in enumerate(mocked.expressions.values())}
        values_node = helper_nodes.build_values_node(node, self.identity.rewrite_values(node, values))
        if error_mode != "stopWorkflow":
            values_node["onError"] = "continueRegularOutput"
        chain, originals = [values_node], "undefined"
        input_name, input_count = format_helper_name(node["name"], "input"), self.input_counts.get(node["name"], 1)
        if input_count > 1:
            chain.insert(0, build_node(node, input_name, "merge", 3, {"numberInputs": input_count}))
        elif error_mode == "continueErrorOutput" and values:
            # The Set node drops the fields of an item whose expression fails, and the error output needs them.
            chain.insert(0, build_node(node, input_name, "noOp", 1, {}))
            originals = f"$({format_literal(input_name)}).all(0, $runIndex)"
        error_indexes = {"continueRegularOutput": 0, "continueErrorOutput": mocked.output_count - 1}
        config = {
            "key": list(self.plan.mocked_nodes).index(node["name"]),
            "outputCount": mocked.output_count,
            "errorIndex": error_indexes.get(error_mode),
            "row": build_row_template(mocked),
            "checks": list_request_checks(mocked, self.plan.workflow.get("settings") or {}),
            "sendsFiles": may_send_files(mocked),
        }
        script = f"const testCase = {format_case_access(self.plan)}, originals = {originals};"
        script += scripts.CHECK_REQUEST_SCRIPT if config["checks"] else ""
        script += scripts.CHECKSUM_SCRIPT if config["sendsFiles"] else ""
        script += scripts.MOCK_SCRIPT
        router = helper_nodes.build_router_node(node, mocked.output_count + 1)
        router["alwaysOutputData"] = bool(node.get("alwaysOutputData"))
        self._add_chain(node, [*chain, helper_nodes.build_script_node(node, config, script), router])
        stop_node = helper_nodes.build_stop_node(node, "={{ $json.message }}")
        # n8n runs the topmost successor first, and "Always Output Data" must not start another one before the stop.
        stop_node["position"] = [0, -1_000_000]
        self.nodes.append(stop_node)
        insert_connection(self.connections, Connection(node["name"], stop_node["name"], MAIN, mocked.output_count))

    def _add_call(self, node: Node) -> None:
        call = self._copy_node(node)
        parameters, chain = call["parameters"], [call]
        mapping = (parameters.pop("workflowInputs", None) if node["typeVersion"] >= 1.2 else None) or {}
        if mapping.get("value") or mapping.get("schema"):
            config = {
                "schema": mapping.get("schema") or [],
                "convertsTypes": bool(mapping.get("attemptToConvertTypes")),
                "convertsToString": node["typeVersion"] >= 1.4 or bool(mapping.get("convertFieldsToString")),
            }
            chain[:0] = [
                helper_nodes.build_values_node(node, mapping.get("value") or {}),
                helper_nodes.build_script_node(node, config, scripts.INPUT_MAPPING_SCRIPT),
            ]
        # The escape sequences keep the text from being read as part of the expression that contains it.
        template = json.dumps({"name": "n8nwright sub-workflow", **build_test_copy(self.plan.calls[node["name"]])})
        template = template.replace("\\\\", "\\u005c").replace("{{", "\\u007b\\u007b")
        calls = f"{format_case_access(self.plan)}.calls[{list(self.plan.calls).index(node['name'])}]"
        selection = f"(calls => calls[$runIndex + ':' + $itemIndex] ?? calls[String($runIndex)] ?? calls.any)({calls})"
        before, _, after = template.rpartition(json.dumps(_CASE_PLACEHOLDER))
        parameters.pop("workflowId", None)
        parameters |= {"source": "parameter", "workflowJson": f"={before}{{{{ JSON.stringify({selection}) }}}}{after}"}
        self._add_chain(node, chain)

    def _copy_connections(self, copied_names: set[str]) -> None:
        workflow = self.plan.workflow
        nodes = {name: node for name, node in index_nodes_by_name(workflow).items() if node["type"] != STICKY_NOTE}
        back_connections = graph.find_back_connections(workflow, self.plan.trigger_names)
        for connection in iter_connections(workflow):
            if not {connection.source, connection.target} <= nodes.keys() or (
                connection.type != MAIN and connection.target not in copied_names
            ):
                continue
            target = nodes[connection.target]
            redirected = connection._replace(target=self.head_names.get(connection.target, connection.target))
            # Loop Over Items ends by itself, unless it is reset.
            is_bounded = target["type"] == f"{BASE}splitInBatches" and not (
                (target.get("parameters") or {}).get("options") or {}
            ).get("reset")
            if connection in back_connections and not is_bounded:
                self._add_loop_guard(target, redirected, back_connections.index(connection))
            else:
                insert_connection(self.connections, redirected)

    def _add_loop_guard(self, target: Node, connection: Connection, index: int) -> None:
        """Insert a Switch node into `connection` that stops the execution after too many rounds."""
        workflow = self.plan.workflow
        has_mock = any(
            connection.source in graph.find_reachable_nodes(workflow, name)
            for name in graph.find_reachable_nodes(workflow, target["name"])
            if name in self.plan.mocked_nodes or name in self.plan.calls
        )
        limit = MAX_MOCKED_ROUNDS if has_mock else MAX_ROUNDS
        condition = f"$runIndex < {limit} || $runIndex < {limit} + {format_case_access(self.plan)}.maxRunCount"
        parameters = {"mode": "expression", "numberOutputs": 2, "output": f"={{{{ {condition} ? 0 : 1 }}}}"}
        guard = build_node(target, format_helper_name(target["name"], "guard", index), "switch", 3.2, parameters)
        message = f"The test stopped a loop after {limit} rounds. Check its exit condition, or end it with `mocks`."
        stop_node = helper_nodes.build_stop_node(target, message, index)
        self.nodes += [guard, stop_node]
        for added in (
            connection._replace(target=guard["name"], target_index=0),
            connection._replace(source=guard["name"], source_index=0),
            Connection(guard["name"], stop_node["name"], MAIN, 1),
        ):
            insert_connection(self.connections, added)
