"""Build branching workflows, and the nodes that workflow tests mock."""

from n8nwright.domain.workflow.model import Connection, insert_connection
from tests.support.rest_client import build_code_node, build_linear_workflow, build_node


def build_graph_workflow(nodes, connections, **fields):
    """Return a workflow of `nodes`. A connection is `(source, target[, output_index[, input_index]])`."""
    workflow = {**build_linear_workflow(*nodes, **fields), "connections": {}}
    for source, target, *indexes in connections:
        insert_connection(workflow["connections"], Connection(source, target, "main", *indexes))
    return workflow


def build_request_node(name, url, body=None, **fields):
    """Return an HTTP Request node that posts the fields `body` as JSON, or a GET request without them."""
    parameters = {"url": url}
    if body:
        entries = [{"name": key, "value": value} for key, value in body.items()]
        parameters |= {"method": "POST", "sendBody": True, "bodyParameters": {"parameters": entries}}
    return build_node(name, "httpRequest", 4.2, parameters, **fields)


def build_if_node(name, expression):
    """Return an If node whose output 0 has the items for which the JavaScript `expression` is true."""
    operator = {"type": "boolean", "operation": "true", "singleValue": True}
    condition = {"leftValue": f"={{{{ {expression} }}}}", "rightValue": "", "operator": operator}
    options = {"caseSensitive": True, "typeValidation": "strict", "version": 2}
    conditions = {"options": options, "combinator": "and", "conditions": [condition]}
    return build_node(name, "if", 2.2, {"conditions": conditions})


def build_split_node(name, field):
    """Return a Split Out node that outputs one item for each entry of `field`."""
    return build_node(name, "splitOut", 1, {"fieldToSplitOut": field})


def build_respond_node(name, body, status_code=200):
    """Return a Respond to Webhook node that sends the JSON `body`."""
    parameters = {"respondWith": "json", "responseBody": body, "options": {"responseCode": status_code}}
    return build_node(name, "respondToWebhook", 1.1, parameters)


def build_subworkflow_trigger():
    """Return the trigger `In` of a sub-workflow that accepts any items."""
    return build_node("In", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"})


def build_call_node(name, workflow_id, parameters=None, **fields):
    """Return an Execute Workflow node that calls `workflow_id`."""
    target = {"workflowId": {"__rl": True, "mode": "id", "value": workflow_id}}
    return build_node(name, "executeWorkflow", 1.3, target | (parameters or {}), **fields)


def build_slow_node(seconds):
    """Return a Code node that takes `seconds`. A Wait node does not wait in a test."""
    return build_code_node("Pause", f"await new Promise((resolve) => setTimeout(resolve, {seconds}e3)); return [{{}}];")
