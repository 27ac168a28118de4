"""Run AI nodes, HTTP Request options, forms and chat on a real n8n, with a loopback mock as model and API."""

import json
from contextlib import ExitStack
from itertools import product
from urllib.parse import urlsplit

import httpx

from n8nwright.domain.workflow.model import LANGCHAIN, Connection, insert_connection
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)
from tests.support.servers.proxy import start_proxy

ANSWER = {"city": "Rome", "tags": [{"id": 1}]}
SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string"}, "tags": {"type": "array", "items": {"type": "object"}}},
    "required": ["city"],
}
IMAGE_BASE64 = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
RESPONSES = {
    "/json": ("application/json", b'{"total": 1}'),
    "/text": ("text/plain", b"plain"),
    "/file": ("image/png", b"\x89PNG"),
}
FORM_FIELDS = [
    {"fieldLabel": "Full name", "fieldName": "name"},
    {"fieldLabel": "Age", "fieldName": "age", "fieldType": "number"},
    {"fieldLabel": "Start", "fieldName": "start", "fieldType": "date"},
    {"fieldLabel": "Note", "fieldName": "note", "fieldType": "textarea"},
    {"fieldName": "source", "fieldType": "hiddenField", "fieldValue": "web"},
    {"fieldLabel": "Your CV", "fieldName": "cv", "fieldType": "file", "multipleFiles": False},
]


def respond_as_services(call):
    """Answer as the API that the request's path names, or as a model whose name is the JSON of its reply."""
    path = urlsplit(call.exchange.target).path
    if path in RESPONSES:
        content_type, content = RESPONSES[path]
        return call.reply(httpx.Response(200, content=content, headers={"Content-Type": content_type}))
    if path == "/images/generations":
        return call.reply(httpx.Response(200, json={"data": [{"b64_json": IMAGE_BASE64}]}))
    body = json.loads(call.exchange.body)
    if path == "/responses":
        message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": body["model"]}]}
        return call.reply(httpx.Response(200, json={"id": "1", "status": "completed", "output": [message]}))
    message = {"role": "assistant", "content": body["model"]}
    if tools := body.get("tools"):
        # The only tool is the one with which an agent passes its answer to the parser.
        function = {"name": tools[0]["function"]["name"], "arguments": body["model"]}
        message |= {"content": "", "tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}]}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    choice = {"index": 0, "finish_reason": "stop", "delta" if body.get("stream") else "message": message}
    if body.get("stream"):
        events = f"data: {json.dumps({'choices': [choice], 'usage': usage})}\n\ndata: [DONE]\n\n"
        return call.reply(httpx.Response(200, text=events, headers={"Content-Type": "text/event-stream"}))
    return call.reply(httpx.Response(200, json={"choices": [choice], "usage": usage}))


def _build_model_parameter(reply):
    return {"__rl": True, "mode": "id", "value": json.dumps(reply)}


def _iter_request_cases(url):
    formats = [*product(["autodetect"], RESPONSES), ("json", "/json"), ("text", "/text"), ("file", "/file")]
    for (response_format, path), is_full in product(formats, (False, True)):
        response = {"responseFormat": response_format, "fullResponse": is_full, "outputPropertyName": "payload"}
        yield "httpRequest", 4.2, {"url": url + path, "options": {"response": {"response": response}}}, {}


def _iter_ai_cases():
    """Yield the type, version and parameters of each AI node, with the parameters of its sub-nodes by type.

    The Summarization Chain is left out, because it downloads a tokenizer.
    """

    def build_model(reply, **options):
        return {"lmChatOpenAi": {"model": _build_model_parameter(reply), "options": options}}

    prompt, text = {"promptType": "define", "text": "Ask"}, {"inputText": "Text"}
    schemas = [
        {"schemaType": "fromJson", "jsonSchemaExample": json.dumps(ANSWER)},
        {"schemaType": "manual", "inputSchema": json.dumps(SCHEMA)},
    ]
    for node_type, versions in (("agent", (1.9, 2.2, 3.1)), ("chainLlm", (1.4, 1.7))):
        for version in versions:
            yield node_type, version, prompt, build_model("Hello")
            for schema in schemas:
                subnodes = build_model({"output": ANSWER}) | {"outputParserStructured": schema}
                yield node_type, version, prompt | {"hasOutputParser": True}, subnodes
    yield "agent", 3.1, prompt | {"options": {"returnIntermediateSteps": True}}, build_model("Hello")
    yield "chainLlm", 1.7, prompt, build_model(ANSWER, responseFormat="json_object")
    attributes = {"attributes": {"attributes": [{"name": "city", "description": "City"}]}}
    for schema in (*schemas, attributes):
        yield "informationExtractor", 1.2, {"text": "Text", **schema}, build_model(ANSWER)
    sentiment = {"sentiment": "Positive", "strength": 1, "confidence": 1}
    yield "sentimentAnalysis", 1.1, text | {"options": {"includeDetailedResults": True}}, build_model(sentiment)
    categories = {"categories": {"categories": [{"category": "Sales"}]}}
    yield "textClassifier", 1.1, text | categories, build_model({"Sales": True})
    message = {"modelId": _build_model_parameter(ANSWER), "messages": {"values": [{"content": "Ask"}]}}
    yield "openAi", 1.8, message, {}
    yield "openAi", 1.8, message | {"jsonOutput": True}, {}
    yield "openAi", 2, {"modelId": message["modelId"], "responses": message["messages"]}, {}
    yield "openAi", 1.8, {"resource": "image", "prompt": "Draw"}, {}


def build_service_workflow(url, credential):
    """Return a workflow that sends one item to each AI node and to each form of HTTP Request."""
    workflow = build_linear_workflow(build_webhook_node(), build_set_node("Items", parcel="a"))
    credentials = {"credentials": {"openAiApi": {"id": credential["id"], "name": credential["name"]}}}
    cases = [*_iter_request_cases(url), *((LANGCHAIN + node_type, *rest) for node_type, *rest in _iter_ai_cases())]
    for index, (node_type, version, parameters, subnodes) in enumerate(cases):
        name = f"{index} {node_type.removeprefix(LANGCHAIN)} {version}"
        fields = credentials if node_type.endswith("openAi") else {}
        workflow["nodes"].append(build_node(name, node_type, version, parameters, **fields))
        insert_connection(workflow["connections"], Connection("Items", name))
        for subnode_type, subnode_parameters in subnodes.items():
            is_model = subnode_type == "lmChatOpenAi"
            fields, connection_type = (credentials, "ai_languageModel") if is_model else ({}, "ai_outputParser")
            subnode = build_node(f"{name} {subnode_type}", LANGCHAIN + subnode_type, 1.2, subnode_parameters, **fields)
            workflow["nodes"].append(subnode)
            insert_connection(workflow["connections"], Connection(subnode["name"], name, connection_type))
    return workflow


def _iter_trigger_requests():
    """Yield each form and chat trigger, with the path and the arguments of a request that starts it."""
    values = {f"field-{index}": value for index, value in enumerate(("Kim", "30", "2030-01-02", "", "web"))}
    submission = {"data": values, "files": {"field-5": ("cv.txt", b"CV")}, "params": {"campaign": "a"}}
    for version in (2.2, 2.4, 2.5):
        parameters = {"formTitle": "Apply", "formFields": {"values": FORM_FIELDS}}
        node = build_node(f"Form {version}", "formTrigger", version, parameters, webhookId=generate_unique_name())
        yield node, f"/form/{node['webhookId']}", submission
    message = {"sessionId": "1", "action": "sendMessage", "chatInput": "Hello"}
    for name, arguments in {"Chat": {"json": message}, "Upload": {"data": message, "files": {"files": b"a"}}}.items():
        parameters = {"public": True, "options": {"allowFileUploads": True}}
        node = build_node(name, f"{LANGCHAIN}chatTrigger", 1.1, parameters, webhookId=generate_unique_name())
        yield node, f"/webhook/{node['webhookId']}/chat", arguments


def _send_when_registered(rest_client, path, arguments):
    def send_request():
        # n8n responds with 404, and starts nothing, until it has registered the path.
        response = rest_client.http.post(path, **arguments)
        return response.status_code != 404 and response

    response = wait_until(send_request)
    assert response.is_success, (path, response.text)


def run_service_workflow(rest_client):
    """Run the workflow once from each of its triggers, delete it, and return it with the `runData` of all runs."""
    with ExitStack() as stack:
        mock = stack.enter_context(start_proxy())
        mock.set_default_action(respond_as_services)
        credential = rest_client.create_credential("openAiApi", {"apiKey": "unused", "url": mock.url, "header": False})
        stack.callback(rest_client.request_public_api, "DELETE", f"/credentials/{credential['id']}")
        workflow, triggers = build_service_workflow(mock.url, credential), list(_iter_trigger_requests())
        requests = [(f"/webhook/{workflow['nodes'][0]['parameters']['path']}", {"json": {"sent": 1}})]
        requests += [(path, arguments) for _, path, arguments in triggers]
        workflow["nodes"] += [node for node, _, _ in triggers]
        workflow_id = rest_client.create_workflow(workflow, publish=True)
        stack.callback(rest_client.delete_workflow, workflow_id)
        for path, arguments in requests:
            _send_when_registered(rest_client, path, arguments)

        def list_finished_executions():
            executions = rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
            return executions if sum(bool(entry["stoppedAt"]) for entry in executions) == len(requests) else None

        run_data = {}
        for execution in wait_until(list_finished_executions, 180):
            run_data |= rest_client.wait_for_execution(execution["id"])["data"]["resultData"]["runData"]
        return workflow, run_data
