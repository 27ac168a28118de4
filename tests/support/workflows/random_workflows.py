"""Generate workflows with branches, loops, merges, error outputs, sub-workflows and files from a seed.

Each HTTP Request node calls `SERVICE/BEHAVIOR/KEY`, where KEY is its key in `effects`.
"""

from collections import Counter
from itertools import count

from tests.support.rest_client import build_code_node, build_node, build_set_node, build_webhook_node
from tests.support.workflows.workflow_graphs import (
    build_call_node,
    build_graph_workflow,
    build_if_node,
    build_request_node,
    build_respond_node,
    build_split_node,
    build_subworkflow_trigger,
)

SIMPLE_BLOCKS = ("request", "transform")
BLOCKS = (*SIMPLE_BLOCKS, "fan_out", "error_output", "failure", "branch", "loop", "paging", "subworkflow", "file")
_MAX_DEPTH = 2


class WorkflowGenerator:
    """Appends random blocks to a workflow. A block takes and returns a port: `(node_name, output_index)`."""

    def __init__(self, random, service_url, create_subworkflow, prefix="", parent=None):
        self.random, self.service_url, self.create_subworkflow, self.prefix = (
            random,
            service_url,
            create_subworkflow,
            prefix,
        )
        self.nodes, self.connections = [], []
        self.block_counts = parent.block_counts if parent else Counter()
        self.numbers = parent.numbers if parent else count(1)
        # The node to which every item can be traced with `.item`, or None.
        self.origin = None

    def generate_workflow(self, blocks=()):
        """Return a workflow that starts at a webhook. It has `blocks`, or else random ones."""
        mode = self.random.choice(["responseNode", "responseNode", "lastNode", "onReceived"])
        port = self.add_node(build_webhook_node(responseMode=mode))
        port, self.origin = self.add_node(build_split_node("Rows", "body.rows"), port), "Rows"
        for block in blocks or self.random.choices(BLOCKS, k=self.random.randint(2, 4)):
            port = self.add_block(block, port, 1)
        if mode == "responseNode":
            body = "={{ {ids: $input.all().map(item => item.json.id ?? null)} }}"
            self.add_node(build_respond_node("Respond", body, self.random.choice([200, 201, 404, 429])), port)
        return build_graph_workflow(self.nodes, self.connections)

    def add_node(self, node, *ports):
        self.nodes.append(node)
        self.connections += [(name, node["name"], output, index) for index, (name, output) in enumerate(ports)]
        return node["name"], 0

    def add_block(self, block, port, depth):
        self.block_counts[block] += 1
        return getattr(self, f"add_{block}")(port, depth)

    def add_random_block(self, port, depth, blocks=BLOCKS):
        return self.add_block(self.random.choice(blocks if depth < _MAX_DEPTH + 1 else SIMPLE_BLOCKS), port, depth)

    def generate_name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def build_call(self, behavior, **fields):
        name = self.generate_name("Http")
        body = {"id": "={{ $json.id ?? null }}", "text": "=é \"{{ $json.tag }}\" {{ $json.error ? 'failed' : '' }}"}
        body |= {"origin": f"={{{{ $('{self.origin}').item.json.id }}}}"} if self.origin else {}
        node = build_request_node(name, f"{self.service_url}/{behavior}/{self.prefix}{name}", body, **fields)
        node["parameters"] |= {
            "sendQuery": True,
            "queryParameters": {"parameters": [{"name": "run", "value": "={{ $runIndex }}.{{ $itemIndex }}"}]},
            "sendHeaders": True,
            "headerParameters": {"parameters": [{"name": "x-row", "value": "=row {{ $json.id }}."}]},
        }
        return node

    def add_request(self, port, _depth):
        return self.add_node(self.build_call("one"), port)

    def add_transform(self, port, _depth):
        name = self.generate_name("Change")
        source = "return $input.all().map(({json}, pairedItem) => ({json: {id: json.id + 1}, pairedItem})).reverse();"
        nodes = [build_set_node(name, id="={{ $json.id }}", tag="={{ $json.tag }}!"), build_code_node(name, source)]
        return self.add_node(self.random.choice(nodes), port)

    def add_fan_out(self, port, _depth):
        always_outputs = self.random.random() < 0.3
        port = self.add_node(self.build_call("list", alwaysOutputData=always_outputs), port)
        # An empty item is paired with all input items.
        self.origin = None if always_outputs else self.origin
        return port

    def add_error_output(self, port, _depth):
        port = self.add_node(self.build_call("flaky", onError="continueErrorOutput"), port)
        self.add_node(self.build_call("one"), (port[0], 1))
        return port

    def add_failure(self, port, _depth):
        on_error = self.random.choice(["continueRegularOutput", "continueRegularOutput", "stopWorkflow"])
        return self.add_node(self.build_call("flaky", onError=on_error), port)

    def add_branch(self, port, depth):
        name, _ = self.add_node(build_if_node(self.generate_name("If"), "$json.id % 2 == 0"), port)
        ends = [self.add_random_block((name, output), depth + 1) for output in (0, 1)]
        if self.random.random() < 0.6:
            self.block_counts["merge"] += 1
            return self.add_node(build_node(self.generate_name("Merge"), "merge", 3), *ends)
        join = self.add_node(build_node(self.generate_name("Join"), "noOp"), ends[0])
        self.connections.append((ends[1][0], join[0], ends[1][1]))
        return join

    def add_loop(self, port, depth):
        parameters = {"batchSize": self.random.randint(1, 2)}
        name, _ = self.add_node(build_node(self.generate_name("Loop"), "splitInBatches", 3, parameters), port)
        end = self.add_random_block((name, 1), depth + 1, (*SIMPLE_BLOCKS, "fan_out", "subworkflow", "paging"))
        self.connections.append((end[0], name, end[1]))
        return name, 0

    def add_paging(self, port, _depth):
        page = self.add_node(self.build_call("page"), port)
        name, _ = self.add_node(build_if_node(self.generate_name("More"), "$json.more"), page)
        self.connections.append((name, page[0]))
        return name, 1

    def add_subworkflow(self, port, depth):
        name, mode = self.generate_name("Call"), self.random.choice(["once", "once", "each"])
        child = WorkflowGenerator(self.random, self.service_url, self.create_subworkflow, f"{self.prefix}{name}/", self)
        child_port, child.origin = child.add_node(build_subworkflow_trigger()), "In"
        # n8n records the id of a call for one item only on the items that the call returns.
        child.add_random_block(child_port, depth + 1, SIMPLE_BLOCKS if mode == "each" else BLOCKS)
        parameters = {"mode": mode}
        if self.random.random() < 0.5:
            schema = [{"id": "tag", "displayName": "tag", "type": "string"}]
            mapping = {"mappingMode": "defineBelow", "value": {"tag": "={{ $itemIndex }}"}, "schema": schema}
            parameters["workflowInputs"] = mapping | {
                "convertFieldsToString": self.random.random() < 0.5,
                "attemptToConvertTypes": True,
            }
        workflow_id = self.create_subworkflow(build_graph_workflow(child.nodes, child.connections))
        self.origin = self.origin if mode == "each" else None
        return self.add_node(build_call_node(name, workflow_id, parameters), port)

    def add_file(self, port, _depth):
        download, upload = self.build_call("file"), self.build_call("one")
        download["parameters"]["options"] = {"response": {"response": {"responseFormat": "file"}}}
        upload["parameters"] |= {"contentType": "binaryData", "inputDataFieldName": "data"}
        port = self.add_node(download, port)
        self.add_node(upload, port)
        parameters = {"operation": "text", "destinationKey": "tag"}
        port = self.add_node(build_node(self.generate_name("Read"), "extractFromFile", 1, parameters), port)
        return self.add_node(self.build_call("one"), port)
