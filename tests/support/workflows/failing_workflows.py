"""Build workflows that fail in different ways. Each receives three orders, of which the second is invalid."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
)

ORDERS = [
    {"id": "a", "amount": 1, "customer": {"email": "a@example.com"}},
    {"id": "b", "amount": "many", "customer": None},
    {"id": "c", "amount": 3, "customer": {"email": "c@example.com"}},
]


class _MockServiceHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        configured = self.server.responses.get(self.path.split("?")[0], (404, {"message": "No such order"}))
        status, response_body = configured.pop(0) if isinstance(configured, list) else configured
        body = json.dumps(response_body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def start_mock_service(responses):
    """Yield a mock of an external HTTP service.

    `responses` maps a path to a (status, body) pair, or to a list of pairs that are returned in order. Any other path
    returns 404.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _MockServiceHandler) as server:
        server.responses, server.requests, server.url = responses, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def build_orders_workflow(*nodes, **fields):
    """Return a workflow that splits the webhook's `orders` into items and passes them through `nodes`."""
    return build_linear_workflow(
        build_webhook_node(), build_node("Orders", "splitOut", 1, {"fieldToSplitOut": "body.orders"}), *nodes, **fields
    )


def connect_nodes(workflow, source, target, output=0, connection_type="main", index=0):
    """Connect output `output` of `source` to input `index` of `target`, and return `workflow`."""
    outputs = workflow["connections"].setdefault(source, {}).setdefault(connection_type, [])
    outputs.extend([] for _ in range(output + 1 - len(outputs)))
    outputs[output].append({"node": target, "type": connection_type, "index": index})
    return workflow


def build_threshold_node(name, type, amount, **fields):
    """Return an If or Filter node that tests whether an item's amount is greater than `amount`."""
    condition = {
        "leftValue": "={{ $json.amount }}",
        "rightValue": amount,
        "operator": {"type": "number", "operation": "gt"},
    }
    options = {"caseSensitive": True, "typeValidation": "strict", "version": 2}
    return build_node(
        name, type, 2.2, {"conditions": {"options": options, "combinator": "and", "conditions": [condition]}}, **fields
    )


def build_per_item_code_node(name, source, **fields):
    """Return a Code node that runs `source` once for each item."""
    return build_node(name, "code", 2, {"mode": "runOnceForEachItem", "jsCode": source}, **fields)


def build_number_field_node(name="Bad", **fields):
    """Return a Set node that fails on an order whose amount is not a number."""
    assignments = [
        {"id": "1", "name": "order", "value": "={{ $json.id }}", "type": "string"},
        {"id": "2", "name": "total", "value": "={{ $json.amount }}", "type": "number"},
    ]
    return build_node(name, "set", 3.4, {"assignments": {"assignments": assignments}}, **fields)


def build_execute_workflow_node(name, workflow_id, **parameters):
    """Return an Execute Workflow node that calls `workflow_id`."""
    target = {"__rl": True, "mode": "id", "value": workflow_id}
    return build_node(name, "executeWorkflow", 1.2, {"workflowId": target, **parameters})


def build_subworkflow(*nodes):
    """Return a sub-workflow that passes its input through `nodes`."""
    return build_linear_workflow(
        build_node("Called", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}), *nodes
    )


def build_loop_workflow(*body):
    """Return a workflow that runs the nodes `body` in a loop, one order per batch."""
    workflow = build_orders_workflow(build_node("Loop", "splitInBatches", 3, {"batchSize": 1}), *body)
    workflow["connections"]["Loop"]["main"].insert(0, [])
    return connect_nodes(workflow, body[-1]["name"], "Loop")


def attach_node(workflow, new_node, source, **connection_options):
    """Add `new_node` to `workflow`, connect `source` to it, and return `workflow`."""
    workflow["nodes"].append(new_node)
    return connect_nodes(workflow, source, new_node["name"], **connection_options)


def build_chat_completion(text=None, tool=None):
    """Return the (status, body) of a chat completion that has the content `text` or calls `tool`."""
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": '{"input": "b"}'}}
    message = {"role": "assistant", "content": text, **({"tool_calls": [call]} if tool else {})}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if tool else "stop"}]}


def build_llm_workflow(credential, root="chainLlm", version=1.5, **settings):
    """Return a workflow whose AI root node of type `root` uses an OpenAI chat model with `credential`."""
    prompt = {"promptType": "define", "text": "={{ $json.id }}", **settings}
    workflow = build_orders_workflow(build_node("Ask", f"@n8n/n8n-nodes-langchain.{root}", version, prompt))
    parameters = {"model": {"__rl": True, "mode": "id", "value": "tiny"}, "options": {"maxRetries": 0}}
    credentials = {"openAiApi": {"id": credential["id"], "name": credential["name"]}}
    workflow["nodes"].append(
        build_node("Model", "@n8n/n8n-nodes-langchain.lmChatOpenAi", 1.2, parameters, credentials=credentials)
    )
    return connect_nodes(workflow, "Model", "Ask", connection_type="ai_languageModel")


READ_EMAIL_CODE = "const order = $json;\nreturn {json: {email: order.customer.email}};"
READ_ALL_EMAILS_CODE = (
    "const orders = $input.all();\nreturn orders.map((order) => ({json: {email: order.json.customer.email}}));"
)
CHECK_AMOUNT_CODE = """for (const {json: order} of $input.all()) {
  if (isNaN(order.amount)) throw new Error(`Order ${order.id} has no amount`);
}
return [];"""


def build_done_node():
    """Return a Set node called "Done"."""
    return build_set_node("Done", ok="yes")


def build_throwing_node(message):
    """Return a Code node that throws an error with the JavaScript expression `message`."""
    return build_code_node("Bad", f"throw new Error({message});")
