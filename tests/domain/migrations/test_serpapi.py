"""Compare the SerpApi tool with its upgrade, with a loopback mock as the model and as SerpApi.

The old node's host is fixed, so no search runs through it. On n8n it only shows its definition to the model, and the
searches go through the library class that it wraps, which accepts a base URL.
"""

import json
import subprocess
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from n8nwright.cli.sandbox.installation import install
from n8nwright.common.nodejs import get_node_executable
from n8nwright.domain.migrations.serpapi import SEARCH_URL
from tests.domain.migrations.comparison import build_workflow, create_credentials, run_workflow, upgrade_completely
from tests.domain.migrations.test_ai_nodes import build_ai_node, build_model_node, send_model_message
from tests.support.rest_client import build_node
from tests.support.servers.proxy import start_proxy

API_KEY = "test-key"
OPTIONS = {"gl": "de", "device": "mobile", "no_cache": False, "google_domain": "google.de", "hl": ""}
ROWS = [{"title": f"Row {index}", "price": index, "thumbnail": f"/{index}.png", "rank": index} for index in range(12)]
GRAPH = {"title": "Rome", "description": "A city", "area": "1,285 km²", "map_link": "/", "a_stick": "b", "rank": 1}
# In the old tool's order of priority.
SECTIONS = {
    "answer_box_list": [{"result": "4", "answer": "four"}],
    "answer_box": {"type": "time", "hour": 9, "url": "https://example.com", "rows": [1], "zone": None},
    **{name: [name] for name in ("events_results", "sports_results", "top_stories", "news_results")},
    "jobs_results": {"jobs": ROWS[:1]},
    "questions_and_answers": [],
    "popular_destinations": {"destinations": ROWS[:2]},
    "top_sights": {"sights": ROWS},
    "shopping_results": ROWS,
    "images_results": ROWS,
    "knowledge_graph": GRAPH,
    "organic_results": [{"snippet": "First", "link": "/1"}, {"snippet": "Second"}],
    "buying_guide": {"title": "Guide"},
    "local_results": {"places": ROWS[:1]},
}
# SerpApi's response to each query. The first ones have one section and all those of lower priority.
RESPONSES = {name: dict(list(SECTIONS.items())[index:]) for index, name in enumerate(SECTIONS)} | {
    '=São "Paulo" & {{ 1 }} + a=b': {"answer_box": {"answer": "Größe", "snippet": "Unused"}},
    "highlighted words": {"answer_box": {"snippet_highlighted_words": ["a", "b"]}},
    "empty sections": {"answer_box_list": [], "shopping_results": [{}], "organic_results": [{"link": "/1"}]},
    "no result": {},
}
FAILING_QUERY = "over quota"
QUERIES_BY_AGENT_VERSION = {2: [*RESPONSES, FAILING_QUERY], 3: ["knowledge_graph", FAILING_QUERY]}
LIBRARY_SCRIPT = """
const paths = [require.resolve('@n8n/n8n-nodes-langchain/package.json')];
const {SerpAPI} = require(require.resolve('@langchain/community/tools/serpapi', {paths}));
const [key, options, url, queries] = JSON.parse(process.argv[1]);
const tool = new SerpAPI(key, options, url);
Promise.all(queries.map((query) => tool.invoke(query))).then((result) => console.log(JSON.stringify(result)));
"""


def respond_as_services(call):
    """Answer as SerpApi, or as a model that searches for each query in its prompt and then returns what it was sent."""
    url = urlsplit(call.exchange.target)
    if url.path.endswith("/search"):
        response = RESPONSES.get(dict(parse_qsl(url.query))["q"], {"error": "No searches are left."})
        return call.reply(httpx.Response(429 if "error" in response else 200, json=response))
    body = json.loads(call.exchange.body)
    queries = json.loads(next(message["content"] for message in body["messages"] if message["role"] == "user"))
    results = {message["tool_call_id"]: message["content"] for message in body["messages"] if message["role"] == "tool"}
    if results or not queries:
        content = {
            "tools": body["tools"],
            "results": {query: results[f"call{index}"] for index, query in enumerate(queries)},
        }
        return send_model_message(call, body, {"content": json.dumps(content)})
    functions = ({"name": "search", "arguments": json.dumps({"input": query})} for query in queries)
    tool_calls = [
        {"index": index, "id": f"call{index}", "type": "function", "function": function}
        for index, function in enumerate(functions)
    ]
    return send_model_message(call, body, {"tool_calls": tool_calls, "content": ""})


def build_search_workflow(credentials, mock_url):
    """Return a workflow whose agent "old" has the old tool. The others, named by version, have the new tool."""
    old_tool = build_ai_node("Tool", "toolSerpApi", 1, {"serpApi": credentials["serpApi"]}, options=OPTIONS)
    [new_tool] = upgrade_completely(build_workflow([old_tool], []))["nodes"]
    new_tool = json.loads(json.dumps(new_tool).replace(SEARCH_URL, f"{mock_url}/new/search"))
    agents = [("old", 2, old_tool, [])]
    agents += [(str(version), version, new_tool, queries) for version, queries in QUERIES_BY_AGENT_VERSION.items()]
    nodes, connections = [build_node("Start", "manualTrigger"), build_model_node(credentials)], []
    for name, version, tool, queries in agents:
        tool_name = f"Tool {name}"
        nodes += [
            build_ai_node(name, "agent", version, promptType="define", text=json.dumps(queries)),
            tool | {"name": tool_name, "id": tool_name},
        ]
        connections += [("Start", name), ("Model", name, "ai_languageModel"), (tool_name, name, "ai_tool")]
    # The search must not depend on the caller policy.
    return build_workflow(nodes, connections) | {"settings": {"executionOrder": "v1", "callerPolicy": "none"}}


@pytest.fixture(scope="module")
def mock():
    with start_proxy() as server:
        server.set_default_action(respond_as_services)
        yield server


@pytest.fixture(scope="module")
def model_inputs(rest_client, mock):
    """Return the tools and the search results that each agent sent to the model."""
    data_by_type = {"openAiApi": {"apiKey": "unused", "url": mock.url, "header": False}, "serpApi": {"apiKey": API_KEY}}
    with create_credentials(rest_client, data_by_type) as credentials:
        outputs = run_workflow(rest_client, build_search_workflow(credentials, mock.url))
    return {name: json.loads(outputs[name][0]["json"]["output"]) for name in ("old", "2", "3")}


@pytest.fixture(scope="module")
def old_excerpts(newest_instance, mock):
    installation = install(newest_instance.version, lambda _: None)
    arguments = json.dumps([API_KEY, OPTIONS, f"{mock.url}/old", list(RESPONSES)])
    command = [get_node_executable(installation.node_home), "-e", LIBRARY_SCRIPT, arguments]
    output = subprocess.run(command, cwd=installation.package, capture_output=True, check=True).stdout
    return dict(zip(RESPONSES, json.loads(output), strict=True))


def test_upgraded_serpapi_tool_on_n8n_has_same_definition(model_inputs):
    assert model_inputs["2"]["tools"] == model_inputs["old"]["tools"]


@pytest.mark.parametrize("query", RESPONSES)
def test_upgraded_serpapi_tool_on_n8n_returns_same_excerpt(query, model_inputs, old_excerpts):
    assert json.loads(model_inputs["2"]["results"][query]) == [{"response": old_excerpts[query]}]


def test_upgraded_serpapi_tool_of_agent3_returns_same_excerpt(model_inputs, old_excerpts):
    query = "knowledge_graph"
    assert json.loads(model_inputs["3"]["results"][query]) == [{"response": old_excerpts[query]}]


@pytest.mark.usefixtures("model_inputs", "old_excerpts")
def test_upgraded_serpapi_tool_on_n8n_sends_same_requests(mock):
    old, new = (
        {frozenset(parse_qsl(urlsplit(exchange.target).query, keep_blank_values=True)) for exchange in exchanges}
        for exchanges in (mock.find_requests("GET", "/old/search"), mock.find_requests("GET", "/new/search"))
    )
    assert len(old) == len(RESPONSES)
    assert {request for request in new if ("q", FAILING_QUERY) not in request} == old


@pytest.mark.parametrize("agent_name", ["2", "3"])
def test_upgraded_serpapi_tool_with_failed_search_tells_model(agent_name, model_inputs):
    assert "No searches are left." in model_inputs[agent_name]["results"][FAILING_QUERY]
