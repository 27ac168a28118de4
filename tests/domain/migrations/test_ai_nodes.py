"""Compare the AI nodes with their upgrades on a real n8n, with a loopback mock as model, API and Supabase."""

import json
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from tests.domain.migrations.comparison import Case, build_items_node, create_credentials, run_cases
from tests.domain.migrations.test_file_nodes import SOURCES
from tests.support.rest_client import build_node
from tests.support.servers.proxy import start_proxy

ARGUMENTS = {"city": "São Paulo", "days": 3, "filter": {"a": [1]}, "qs": {"q": "a b"}, "output": {"city": "Rome"}}
OMITTED_ARGUMENT = "x-omitted"
DEFINITIONS = {
    "values": [
        {"name": "city", "type": "string", "description": 'A city\'s `name`, as in\n{{ "a": \\1 }}'},
        {"name": "{days}", "type": "number", "description": "Days"},
    ]
}
AGENT_KEYS = ("agent", "agent_parser", "functions_agent")
TOOL_KEYS = ("tool_url", "tool_fields", "tool_json", "tool_model_query", "tool_optional")
STORE_KEYS = ("json_loader", "binary_loader", "memory_load", "supabase_insert", "supabase_load")


def respond_as_services(call):
    """Answer as the service that the request's path names. The model's final answer is everything that it was sent."""
    exchange, status = call.exchange, 200
    url, body = urlsplit(exchange.target), json.loads(exchange.body or "null")
    if url.path.endswith("/embeddings"):
        texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
        content = {"data": [{"index": index, "embedding": [1, len(text)]} for index, text in enumerate(texts)]}
    elif url.path.endswith("/completions"):
        return reply_as_model(call, body)
    elif url.path.endswith("/moderations"):
        content = {"results": [{"flagged": False}]}
    elif url.path.startswith("/rest/v1/"):
        content = [{"id": 1, "content": f"{url.path} {json.dumps(body)}", "metadata": {}, "similarity": 1}]
    else:
        status = 404 if url.path == "/missing" else 200
        headers = {name: value for name, value in exchange.headers.items() if name.startswith("x-")}
        content = {
            "method": exchange.method,
            "path": url.path,
            "query": parse_qs(url.query, keep_blank_values=True),
            "body": body,
            **headers,
        }
    return call.reply(httpx.Response(status, json=content))


def reply_as_model(call, body):
    functions = [tool["function"] for tool in body.get("tools", ())]
    if functions and body["messages"][-1]["role"] != "tool":
        names = [name for name in functions[0]["parameters"]["properties"] if name != OMITTED_ARGUMENT]
        arguments = {name: ARGUMENTS.get(name, "1 + 2") for name in names}
        function = {"name": functions[0]["name"], "arguments": json.dumps(arguments)}
        message = {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}], "content": ""}
    else:
        tools = [{key: function.get(key) for key in ("description", "parameters")} for function in functions]
        message = {
            "content": json.dumps({"messages": [entry["content"] for entry in body["messages"]], "tools": tools})
        }
    send_model_message(call, body, message)


def send_model_message(call, body, message):
    choice = {"index": 0, "finish_reason": "stop", "delta" if body.get("stream") else "message": message}
    message["role"] = "assistant"
    if body.get("stream"):
        events = f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n"
        call.reply(httpx.Response(200, text=events, headers={"Content-Type": "text/event-stream"}))
    else:
        call.reply(httpx.Response(200, json={"choices": [choice]}))


def build_ai_node(name, node_type, version=1, credentials=None, **parameters):
    fields = {"credentials": credentials} if credentials else {}
    return build_node(name, f"@n8n/n8n-nodes-langchain.{node_type}", version, parameters, **fields)


def build_agent_cases(url, credentials):
    model = (build_model_node(credentials), "ai_languageModel", "Node")
    prompt = {"promptType": "define", "text": "=Ask {{ $json.name }}", "options": {"systemMessage": "Be brief."}}

    def build_tool_case(credentials=None, agent_version=1.7, **parameters):
        tool = build_ai_node("Tool", "toolHttpRequest", 1.1, credentials, toolDescription="Forecast", **parameters)
        return Case(
            build_ai_node("Node", "agent", agent_version, **prompt), subnodes=(model, (tool, "ai_tool", "Node"))
        )

    fields = [
        {"name": "days"},
        {"name": "label", "valueProvider": "fieldValue", "value": "=in {city} {{ $json.text }}"},
    ]
    optional_fields = [{"name": name, "valueProvider": "modelOptional"} for name in ("x-sent", OMITTED_ARGUMENT)]
    parser = build_ai_node("Parser", "outputParserStructured", 1.2, jsonSchemaExample='{"city": "x"}')
    calculator = build_ai_node("Tool", "toolCalculator")
    return {
        "agent": Case(build_ai_node("Node", "agent", 1.6, **prompt), subnodes=(model, (calculator, "ai_tool", "Node"))),
        "functions_agent": Case(
            build_ai_node("Node", "agent", 1.3, agent="openAiFunctionsAgent", **prompt),
            subnodes=(model, (calculator, "ai_tool", "Node")),
        ),
        "agent_parser": Case(
            build_ai_node("Node", "agent", 1.9, hasOutputParser=True, **prompt),
            subnodes=(model, (parser, "ai_outputParser", "Node")),
        ),
        "tool_url": build_tool_case(
            {"httpHeaderAuth": credentials["httpHeaderAuth"]},
            url=f"={url}/é/{{city}}?days={{days}}&text={{{{ $json.text }}}}",
            authentication="genericCredentialType",
            genericAuthType="httpHeaderAuth",
            placeholderDefinitions=DEFINITIONS,
        ),
        "tool_fields": build_tool_case(
            url=f"{url}/fields",
            method="POST",
            sendQuery=True,
            parametersQuery={"values": fields},
            sendHeaders=True,
            parametersHeaders={"values": [{"name": "X-Fixed", "valueProvider": "fieldValue", "value": "1"}]},
            sendBody=True,
            parametersBody={"values": fields},
            placeholderDefinitions=DEFINITIONS,
        ),
        "tool_json": build_tool_case(
            url=f"{url}/json",
            method="PUT",
            sendBody=True,
            specifyBody="json",
            jsonBody='={"in": {"city": "{city}", "days": {days} }, "text": "{{ $json.text }}!"}',
            placeholderDefinitions=DEFINITIONS,
            optimizeResponse=True,
            dataField="body",
        ),
        "tool_model_query": build_tool_case(url=f"{url}/model", sendQuery=True, specifyQuery="model"),
        "tool_optional": build_tool_case(
            url=f"{url}/{{city}}",
            method="POST",
            **{f"send{section}": True for section in ("Query", "Headers", "Body")},
            **{f"parameters{section}": {"values": optional_fields} for section in ("Query", "Headers", "Body")},
        ),
        "tool_of_agent3": build_tool_case(agent_version=3, url=f"={url}/{{city}}/{{{{ $json.name }}}}"),
        "tool_failure": build_tool_case(url=f"{url}/missing"),
    }


def build_model_node(credentials):
    model = {"__rl": True, "mode": "id", "value": "tiny"}
    return build_ai_node("Model", "lmChatOpenAi", 1.2, {"openAiApi": credentials["openAiApi"]}, model=model)


def build_store_cases(credentials):
    options = {"encodingFormat": "float"}
    embeddings = build_ai_node(
        "Embeddings", "embeddingsOpenAi", 1.2, {"openAiApi": credentials["openAiApi"]}, options=options
    )
    splitter = build_ai_node("Splitter", "textSplitterRecursiveCharacterTextSplitter", chunkSize=12, chunkOverlap=0)
    metadata = {"metadata": {"metadataValues": [{"name": "origin", "value": "test"}]}}
    json_loader = build_ai_node("Loader", "documentJsonInputLoader", pointers="/text", options=metadata)
    table = {"tableName": {"__rl": True, "mode": "id", "value": "notes"}, "queryName": "match_notes"}
    supabase = {"supabaseApi": credentials["supabaseApi"]}

    def build_insert_case(store, loader, source="Items"):
        subnodes = (embeddings, "ai_embedding", "Node"), (loader, "ai_document", "Node")
        return Case(store, source, (*subnodes, (splitter, "ai_textSplitter", "Loader")))

    def build_load_case(store):
        subnodes = (
            (build_model_node(credentials), "ai_languageModel", "Node"),
            (build_ai_node("Retriever", "retrieverVectorStore"), "ai_retriever", "Node"),
            (store, "ai_vectorStore", "Retriever"),
            (embeddings, "ai_embedding", "Store"),
        )
        return Case(build_ai_node("Node", "chainRetrievalQa", 1.4, promptType="define", text="Size?"), "File", subnodes)

    return {
        "json_loader": build_insert_case(
            build_ai_node("Node", "vectorStoreInMemoryInsert", memoryKey="notes", clearStore=True), json_loader
        ),
        "binary_loader": build_insert_case(
            build_ai_node("Node", "vectorStoreInMemoryInsert"),
            build_ai_node("Loader", "documentBinaryInputLoader", loader="pdfLoader"),
            "Pdf",
        ),
        "memory_load": build_load_case(build_ai_node("Store", "vectorStoreInMemoryLoad", memoryKey="notes")),
        "supabase_insert": build_insert_case(
            build_ai_node("Node", "vectorStoreSupabaseInsert", 1, supabase, **table), json_loader
        ),
        "supabase_load": build_load_case(
            build_ai_node("Store", "vectorStoreSupabaseLoad", 1, supabase, options=metadata, **table)
        ),
    }


@pytest.fixture(scope="module")
def mock():
    with start_proxy() as server:
        server.set_default_action(respond_as_services)
        yield server


@pytest.fixture(scope="module")
def outputs(rest_client, mock):
    data_by_type = {
        "openAiApi": {"apiKey": "unused", "url": mock.url, "header": False},
        "httpHeaderAuth": {"name": "X-Key", "value": "test"},
        "supabaseApi": {"host": mock.url, "serviceRole": "unused"},
    }
    pdf_code = SOURCES[1]["parameters"]["jsCode"].replace("return items;", "delete binary.data; return items;")
    sources = [
        build_items_node("Items", [{"name": "a", "text": "Größe 1"}, {"name": "b", "text": "A text with two chunks"}]),
        SOURCES[1] | {"position": [0, 1]},
        build_node("Pdf", "code", 2, {"jsCode": pdf_code}, position=[0, 2]),
    ]
    with create_credentials(rest_client, data_by_type) as credentials:
        results = run_cases(
            rest_client, sources, build_agent_cases(mock.url, credentials) | build_store_cases(credentials)
        )
    return {key: [[item["json"] for item in items] for items in pair] for key, pair in results.items()}


@pytest.mark.parametrize("key", AGENT_KEYS + STORE_KEYS)
def test_upgraded_ai_node_on_n8n_outputs_same_items(key, outputs):
    old, new = outputs[key]
    assert old
    assert new == old


def test_upgraded_memory_store_on_n8n_retrieves_inserted_documents(outputs):
    assert "Größe 1" in json.loads(outputs["memory_load"][1][0]["response"]["text"])["messages"][0]


@pytest.mark.usefixtures("outputs")
def test_upgraded_supabase_store_on_n8n_inserts_same_rows(mock):
    old, new = (json.loads(exchange.body) for exchange in mock.find_requests("POST", "/rest/v1/notes"))
    assert old
    assert new == old


@pytest.mark.parametrize("key", TOOL_KEYS)
def test_upgraded_http_tool_on_n8n_sends_same_request_for_same_arguments(key, outputs):
    for old_item, new_item in zip(*outputs[key], strict=True):
        old, new = json.loads(old_item["output"]), json.loads(new_item["output"])
        old_response, [new_response] = json.loads(old["messages"][-1]), json.loads(new["messages"][-1])
        assert old_response in (new_response, [new_response])
        [old_tool], [new_tool] = old["tools"], new["tools"]
        assert new_tool["description"] == old_tool["description"]
        assert set(new_tool["parameters"]["required"]) == set(old_tool["parameters"]["required"])


def test_upgraded_http_tool_on_n8n_keeps_argument_descriptions_and_types(outputs):
    properties = json.loads(outputs["tool_url"][1][0]["output"])["tools"][0]["parameters"]["properties"]
    assert properties == {
        "city": {"type": "string", "description": 'A city\'s `name`, as in\n{ { "a": \\1 } }'},
        "days": {"type": "number", "description": "Days"},
    }


def test_upgraded_http_tool_of_agent3_sends_request(outputs):
    # Agent 3 cannot call the old tool at all, so there is no request to compare with.
    [response] = json.loads(json.loads(outputs["tool_of_agent3"][1][0]["output"])["messages"][-1])
    assert response["path"] == "/S%C3%A3o%20Paulo/a"


def test_upgraded_http_tool_with_failed_request_tells_model(outputs):
    for items in outputs["tool_failure"]:
        assert "404" in json.loads(items[0]["output"])["messages"][-1]
