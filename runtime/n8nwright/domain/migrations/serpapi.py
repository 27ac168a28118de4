"""Migrate the SerpApi tool to a workflow tool whose inline sub-workflow sends the search and selects the excerpt.

An HTTP Request tool cannot compute the excerpt, and a Code tool cannot use a credential.
"""

import json

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.migration import ManualUpgradeError, OldNode, Replacement
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, insert_connection

SEARCH_URL = "https://serpapi.com/search"
_CREDENTIAL_TYPE = "serpApi"
_OPTION_NAMES = ("gl", "device", "no_cache", "google_domain", "hl")
# The model must get the old tool's name and description.
_TOOL_DEFINITION = {
    "name": "search",
    "description": "a search engine. useful for when you need to answer questions about current events. "
    "input should be a search query.",
}
# The sub-workflow runs under its parent's ID. With the parent's settings, each search would be listed as one of the
# parent's executions, and would be subject to its caller policy and its error workflow.
_SETTINGS = {
    "executionOrder": "v1",
    "callerPolicy": "workflowsFromSameOwner",
    "saveDataSuccessExecution": "none",
    "saveDataErrorExecution": "none",
    "saveManualExecutions": False,
}
_NOTE = (
    'The model gets the same excerpt, before Agent 3 inside [{"response": ...}], and errors in other words. '
    "The request and the credential are now in workflowJson: change them there. "
    "It is not confirmed that n8n 3 keeps the SerpApi credential type, so try a search after the upgrade."
)
_EXCERPT_SOURCE = """\
// Outputs the first section of the SerpApi response that has content.
const page = $input.first().json;
if (page.error) throw new Error(`SerpApi reported ${page.error}`);
const listEntries = (object) => Object.entries(object ?? {});
const isPlainValue = ([, value]) => typeof value !== 'object' && !/^http/.test(value);
const isFact = ([key, value]) => typeof value === 'string' && !/^(title$|description$|http)|_(stick|link)$/.test(key);
const formatAnswer = (box) => box.result || box.answer || box.snippet || (box.snippet_highlighted_words
  ? String(box.snippet_highlighted_words)
  : JSON.stringify(Object.fromEntries(listEntries(box).filter(isPlainValue))));
const formatSights = (sights) =>
  JSON.stringify(sights.slice(0, 8).map(({ title, description, price }) => ({ title, description, price })));
const formatImages = (images) => images.slice(0, 10).map((image) => image.thumbnail).join();
const graph = page.knowledge_graph;
const snippets = [
  graph?.description,
  ...listEntries(graph).filter(isFact).map(([key, value]) => `${graph.title || ''} ${key}: ${value}`),
  ['snippet', 'snippet_highlighted_words', 'rich_snippet', 'rich_snippet_table', 'link']
    .map((key) => page.organic_results?.[0]?.[key]).find(Boolean),
  page.buying_guide,
  page.local_results?.places,
].filter(Boolean);
// Each is a section and the function that formats it, in order of priority.
const sections = [
  [page.answer_box_list ? page.answer_box_list[0] : page.answer_box, formatAnswer],
  [page.events_results || page.sports_results || page.top_stories || page.news_results, JSON.stringify],
  [page.jobs_results?.jobs || page.questions_and_answers || page.popular_destinations?.destinations, JSON.stringify],
  [page.top_sights?.sights, formatSights],
  [page.shopping_results?.[0]?.title && page.shopping_results.slice(0, 3), JSON.stringify],
  [page.images_results?.[0]?.thumbnail && page.images_results, formatImages],
  [snippets.length && snippets, JSON.stringify],
  ['No good search result found', String],
];
const [section, format] = sections.find(([content]) => content);
return [{ json: { response: format(section) } }];"""


def migrate_serpapi_tool(old: OldNode) -> Replacement:
    """Send the same search from a workflow tool, which has the same name, description and input for the model."""
    options = old.get_literal("options", old.options)
    credential = (old.node.get("credentials") or {}).get(_CREDENTIAL_TYPE) or {}
    if not credential.get("id"):
        raise ManualUpgradeError("The rewrite needs the ID of its SerpApi credential. Set one, and upgrade again.")
    query = {name: value for name, value in options.items() if name in _OPTION_NAMES} | {"q": "={{ $json.query }}"}
    workflow_json = json.dumps(_build_search_workflow(query, credential), indent=2, ensure_ascii=False)
    parameters = {**_TOOL_DEFINITION, "source": "parameter", "workflowJson": workflow_json}
    # Version 2.1 is the last that has the tool's name as a parameter.
    return Replacement(f"{LANGCHAIN}toolWorkflow", 2.1, parameters, _NOTE, {"credentials": {}})


def _build_search_workflow(query: JsonObject, credential: JsonObject) -> JsonObject:
    request = {
        "url": SEARCH_URL,
        "authentication": "predefinedCredentialType",
        "nodeCredentialType": _CREDENTIAL_TYPE,
        "sendQuery": True,
        "queryParameters": {"parameters": [{"name": name, "value": value} for name, value in query.items()]},
        "sendHeaders": True,
        "headerParameters": {"parameters": [{"name": "Accept", "value": "*/*"}]},
        # SerpApi explains a failure in the body's `error`.
        "options": {"response": {"response": {"neverError": True, "responseFormat": "json"}}},
    }
    nodes = [
        _build_node(0, "Query", "executeWorkflowTrigger", 1.1, {"inputSource": "passthrough"}),
        _build_node(1, "Search", "httpRequest", 4.2, request) | {"credentials": {_CREDENTIAL_TYPE: credential}},
        _build_node(2, "Excerpt", "code", 2, {"jsCode": _EXCERPT_SOURCE}),
    ]
    workflow: JsonObject = {"name": "SerpApi search", "nodes": nodes, "connections": {}, "settings": _SETTINGS}
    insert_connection(workflow["connections"], Connection("Query", "Search"))
    insert_connection(workflow["connections"], Connection("Search", "Excerpt"))
    return workflow


def _build_node(index: int, name: str, short_type: str, version: float, parameters: JsonObject) -> JsonObject:
    node_type, position = BASE + short_type, [220 * index, 0]
    return {"name": name, "type": node_type, "typeVersion": version, "position": position, "parameters": parameters}
