"""Build AI agents whose model is a loopback service."""

import json
from contextlib import contextmanager

import httpx

from n8nwright.domain.workflow.model import LANGCHAIN, Connection, insert_connection
from tests.support.rest_client import build_node, generate_unique_name


def complete_chat(call):
    """Answer a chat completion request with a call of its first tool, and with `Done` once that has a result."""
    request = json.loads(call.exchange.body)
    function = {"name": request["tools"][0]["function"]["name"], "arguments": '{"text": "Hi"}'}
    has_result = request["messages"][-1]["role"] == "tool"
    message = (
        {"content": "Done"} if has_result else {"tool_calls": [{"id": "a", "type": "function", "function": function}]}
    )
    choice = {"index": 0, "message": {"role": "assistant", "content": "", **message}, "finish_reason": "stop"}
    call.reply(httpx.Response(200, json={"id": "a", "choices": [choice]}))


@contextmanager
def create_model_node(rest_client, service):
    """Yield the node `Model`, which `service` answers with `complete_chat`, and delete its credential on exit."""
    service.add_rule(None, "/chat", complete_chat, times=None)
    body = {"name": generate_unique_name(), "type": "openAiApi", "data": {"apiKey": "unused", "url": service.url}}
    credential = rest_client.request_editor_api("POST", "/credentials", body)
    credentials = {"openAiApi": {"id": credential["id"], "name": credential["name"]}}
    try:
        yield build_node("Model", f"{LANGCHAIN}lmChatOpenAi", 1.2, credentials=credentials)
    finally:
        rest_client.request_editor_api("DELETE", f"/credentials/{credential['id']}")


def attach_subnodes(workflow, parent_name, **nodes_by_connection_type):
    """Add the nodes to `workflow` as sub-nodes of `parent_name`, and return `workflow`."""
    for connection_type, node in nodes_by_connection_type.items():
        workflow["nodes"].append(node)
        insert_connection(workflow["connections"], Connection(node["name"], parent_name, connection_type))
    return workflow
