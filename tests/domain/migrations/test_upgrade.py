"""Test what `upgrade_nodes` keeps and what it refuses, and the migrations that cannot run on a local n8n."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.migrations.upgrade import MIGRATIONS, upgrade_nodes
from n8nwright.domain.validation.validator import check_edit
from n8nwright.domain.workflow.model import BASE
from n8nwright.domain.workflow.removals import find_removals
from n8nwright.domain.workflow.usages import build_credential_key, iter_usages
from tests.domain.migrations.comparison import upgrade_completely
from tests.domain.validation.builders import build_chain, build_code_node, build_node, build_set_node
from tests.support.catalog import load_catalog

DAILY = {"triggerTimes": {"item": [{}]}}
INDEX = {"__rl": True, "mode": "id", "value": "notes"}


def build_function_chain(source, node_type="function"):
    return build_chain(build_node("Old", node_type, functionCode=source))


def build_agent_chain(subnode, connection_type, version=1.7, **parameters):
    agent = build_node("Old", "@agent", {"typeVersion": version}, **parameters)
    return build_chain(agent, extra=[subnode], links=[(subnode["name"], "Old", connection_type)])


def build_tool_chain(**parameters):
    return build_chain(extra=[build_node("Old", "@toolHttpRequest", url="https://example.com", **parameters)])


def build_search_chain(credential, **parameters):
    return build_chain(
        extra=[build_node("Old", "@toolSerpApi", {"credentials": {"serpApi": credential}}, **parameters)]
    )


MODEL = build_node("Model", "@lmChatOpenAi")
MANUAL_UPGRADE_CASES = {
    "getBinaryDataAsync": build_function_chain("await getBinaryDataAsync(items[0]); return items"),
    "helpers.returnJsonArray": build_function_chain("return this.helpers.returnJsonArray([])"),
    "$evaluateExpression": build_function_chain("return [{a: $evaluateExpression('{{ 1 }}')}]"),
    "json is an array": build_function_chain("const rows = []; return [{json: rows}]"),
    "keys beside json": build_function_chain("return [{json: {}, extra: 1}]"),
    "code is an expression": build_function_chain("=return [{a: {{ $json.a }} }]"),
    "syntax error": build_function_chain("return [", "functionItem"),
    "$input.first": build_function_chain("return $input.first().json", "functionItem"),
    "'Child'": build_chain(
        build_node("Old", "cron", **DAILY),
        build_node("Wait", "noOp"),
        build_node("Child", "executeWorkflow"),
        start=False,
    ),
    "'Set'": build_chain(build_node("Old", "readBinaryFile", filePath="/a"), build_set_node("={{ $json.id }}")),
    "'Later'": build_chain(
        build_node("Old", "readBinaryFile", filePath="/a"),
        build_set_node("a"),
        build_set_node("={{ $('Old').item.json.id }}", name="Later"),
    ),
    "other files": build_chain(build_node("Get", "httpRequest"), build_node("Old", "readBinaryFile", filePath="/a")),
    "as an array": build_chain(build_node("Old", "moveBinaryData"), build_code_node("return items[0].json.map(f)")),
    "reads a parameter": build_chain(
        build_node("Old", "readPDF", encrypted=False), build_set_node("={{ $node['Old'].parameter.encrypted }}")
    ),
    "as a pattern": build_chain(build_node("Old", "readBinaryFile", filePath="/a*")),
    "cannot keep this period": build_chain(build_node("Old", "interval", interval=7, unit="minutes"), start=False),
    "returns nothing": build_chain(build_node("Old", "function", {"continueOnFail": True}, functionCode="items.pop()")),
    "one Manual Trigger": build_chain(extra=[build_node("Old", "cron")]),
    "onError": build_chain(build_node("Old", "itemLists", {"onError": "continueErrorOutput"}, fieldToSplitOut="a")),
    "min and max": build_chain(
        build_node("Old", "itemLists", operation="summarize", fieldsToSummarize={"values": [{"aggregation": "min"}]})
    ),
    "Tools mode": build_agent_chain(MODEL, "ai_languageModel", 1.5),
    "Responses API": build_agent_chain(MODEL | {"typeVersion": 1.3}, "ai_languageModel"),
    "for each item": build_agent_chain(
        build_node("Parser", "@outputParserStructured", inputSchema="={{ $json.schema }}"), "ai_outputParser"
    ),
    "optional number": build_tool_chain(
        sendQuery=True,
        parametersQuery={"values": [{"name": "q", "valueProvider": "modelOptional"}]},
        placeholderDefinitions={"values": [{"name": "q", "type": "number"}]},
    ),
    "ID of its SerpApi credential": build_search_chain({"name": "SerpApi"}),
    "`options` has an expression": build_search_chain({"id": "1"}, options={"gl": "={{ $json.country }}"}),
    "whole response": build_chain(build_node("Old", "openAi", operation="moderate", simplifyOutput=False)),
    "cannot request omni": build_chain(build_node("Old", "openAi", operation="moderate", model="omni")),
    "not valid JSON": build_tool_chain(method="POST", sendBody=True, specifyBody="json", jsonBody="{a: 1,}"),
    "no text completions": build_chain(build_node("Old", "openAi", prompt="Hello")),
    "no prompt": build_chain(build_node("Old", "openAi", resource="chat")),
    "no batching": build_chain(build_node("Old", "openAi", resource="chat", requestOptions={"timeout": 1})),
    "no typeVersion 1.8": build_chain(build_node("Old", "openAi", {"typeVersion": 1.8})),
    "one image": build_chain(build_node("Old", "openAi", resource="image", model="dall-e-3", options={"n": 2})),
    "no splitter": build_chain(extra=[build_node("Old", "@documentJsonInputLoader")]),
    "already has a Chat Trigger": build_chain(
        extra=[build_node("Old", "@manualChatTrigger"), build_node("Chat", "@chatTrigger")]
    ),
    "own input": build_chain(build_set_node("={{ $getPairedItem('Start', $json.source, {item: 0}) }}", name="Old")),
    "no replacement": build_chain(build_node("Old", "orbit")),
    "malformed": build_chain(build_node("Old", "cron", triggerTimes={"item": [1]}), start=False),
}


@pytest.mark.parametrize("expected_reason", MANUAL_UPGRADE_CASES)
def test_upgrade_nodes_without_exact_rewrite_leaves_node_and_gives_reason(expected_reason):
    workflow = MANUAL_UPGRADE_CASES[expected_reason]
    result = upgrade_nodes(workflow)
    [(name, reason, has_replacement)] = result.skipped
    assert (name, result.upgraded, result.workflow) == ("Old", [], workflow)
    assert expected_reason in reason
    named_result = upgrade_nodes(workflow, ["Old"], accepts_impacts=True)
    assert has_replacement == (expected_reason in {"'Child'", "'Set'", "'Later'", "returns nothing", "onError"})
    assert [node.note for node in named_result.upgraded] == [reason] * has_replacement
    assert bool(find_removals(named_result.workflow)) != has_replacement


@pytest.mark.parametrize(
    ("node_type", "parameters", "expected"),
    [
        ("function", {"functionCode": "return items"}, "same script"),
        ("function", {"functionCode": "return items.filter((item) => item.index)"}, "same script after a prelude"),
        (
            "function",
            {"functionCode": "return [getWorkflowStaticData('node')]"},
            "same script but for $getWorkflowStaticData",
        ),
        ("functionItem", {"functionCode": "return item"}, "same script in a per-item wrapper"),
        ("itemLists", {"operation": "limit", "maxItems": 2, "options": {}}, "same parameters"),
        ("itemLists", {"fieldToSplitOut": "a", "fieldsToInclude": {"fields": [{"fieldName": "b"}]}}, ""),
        ("interval", {"interval": 120}, "same schedule: every 2 minutes"),
        ("cron", DAILY, "same schedule: every day at 14:00"),
        (
            "cron",
            {"triggerTimes": {"item": [{"mode": "everyWeek", "weekday": "0", "hour": 6}, {"mode": "everyMonth"}]}},
            "same schedule: every Sunday at 06:00 and every month on day 1 at 14:00",
        ),
        (
            "cron",
            {"triggerTimes": {"item": [{"mode": "everyHour", "minute": 5}, {"mode": "everyX"}]}},
            "same schedule: every hour at minute 5 and by the cron rule '0 0 */2 * * *'",
        ),
    ],
)
def test_upgrade_nodes_summary_states_what_is_preserved(node_type, parameters, expected):
    [node] = upgrade_nodes(build_chain(build_node("Old", node_type, **parameters), start=False)).upgraded
    assert node.summary == expected


@pytest.mark.parametrize(
    ("workflow", "expected_code"),
    [
        (build_chain(build_node("Old", "aiTransform", instructions="Add a field")), "missing_required"),
        (build_function_chain("items[0].json.id = $json.id;\nreturn ["), "code_syntax"),
        (build_function_chain("return [{id: crypto.randomUUID()}]"), "unknown_variable"),
        (build_function_chain("items.pop();"), "code_returns_nothing"),
        (build_function_chain("item.key = 'YOUR_API_KEY'; return item;", "functionItem"), "placeholder"),
        (build_agent_chain(build_node("Tool", "@toolHttpRequest"), "ai_tool", 2), "missing_required"),
    ],
)
def test_upgrade_nodes_node_with_finding_inherits_it(workflow, expected_code):
    _, inherited = check_edit(workflow, upgrade_completely(workflow), load_catalog(), {})
    assert expected_code in [finding.code for finding in inherited]


def test_check_edit_replaced_node_with_other_problem_of_same_code_introduces_it():
    before = build_function_chain("return [{key: 'YOUR_API_KEY'}]")
    after = build_chain(build_node("Old", "code", jsCode="return [{key: 'YOUR_TOKEN'}]"))
    [introduced], inherited = check_edit(before, after, load_catalog(), {})
    assert (introduced.message, inherited) == ("Fill in: YOUR_TOKEN", [])


def test_upgrade_nodes_keeps_identity_settings_connections_and_state():
    fields = {"id": "1", "position": [3, 4], "credentials": {"a": {"id": "2"}}, "notes": "Kept", "retryOnFail": True}
    workflow = build_chain(build_node("Old", "function", fields), build_node("Other", "function"), build_set_node("a"))
    workflow |= {"staticData": {"node:Old": {"cursor": 5}}, "pinData": {"Old": [{"json": {}}]}}
    original = copy.deepcopy(workflow)
    result = upgrade_nodes(workflow, ["Old"])
    assert workflow == original
    assert result.upgraded == [("Old", f"{BASE}function", f"{BASE}code", 2, "", "same script")]
    assert result.workflow["nodes"][1].items() >= fields.items()
    assert result.workflow | {"nodes": []} == workflow | {"nodes": []}
    assert [removal.node_name for removal in find_removals(result.workflow)] == ["Other"]


def test_upgrade_nodes_with_reference_to_unchanged_parameter_upgrades_node():
    reader = build_set_node("={{ $('Old').params.fileName }}")
    assert upgrade_nodes(build_chain(build_node("Old", "writeBinaryFile", fileName="/a"), reader)).skipped == []


def test_upgrade_nodes_http_tool_of_react_agent_is_left_with_its_agent():
    tool = build_node("Tool", "@toolHttpRequest", url="https://example.com")
    result = upgrade_nodes(build_agent_chain(tool, "ai_tool", agent="reActAgent"))
    assert [node.name for node in result.skipped] == ["Old", "Tool"]


def test_upgrade_nodes_cron_whose_item_is_replaced_is_upgraded():
    steps = build_set_node("a"), build_node("Child", "executeWorkflow")
    assert upgrade_nodes(build_chain(build_node("Old", "cron", **DAILY), *steps, start=False)).skipped == []


@pytest.mark.parametrize(
    ("interval", "unit", "expected"),
    [
        (15, "seconds", {"field": "seconds", "secondsInterval": 15}),
        (120, "seconds", {"field": "minutes", "minutesInterval": 2}),
        (60, "minutes", {"field": "hours", "hoursInterval": 1}),
        (24, "hours", {"field": "days", "daysInterval": 1}),
    ],
)
def test_upgrade_nodes_interval_keeps_period(interval, unit, expected):
    workflow = build_chain(build_node("Old", "interval", interval=interval, unit=unit), start=False)
    assert upgrade_completely(workflow)["nodes"][0]["parameters"] == {"rule": {"interval": [expected]}}


def test_upgrade_nodes_openai_image_url_is_still_readable():
    image = build_node("Old", "openAi", resource="image", prompt="A cat", responseFormat="imageUrl")
    [_, node, _] = upgrade_completely(build_chain(image, build_set_node("={{ $json.url }}")))["nodes"]
    assert node["parameters"]["options"] == {"returnImageUrls": True}


def test_upgrade_nodes_serpapi_tool_is_still_usage_of_its_credential():
    upgraded = upgrade_completely(build_search_chain({"id": "7", "name": "SerpApi"}))
    usages = iter_usages(upgraded, None)
    assert [usage.node_name for usage in usages if build_credential_key("7") in usage.keys] == ["Old"]


def test_upgrade_nodes_manual_chat_trigger_stays_private():
    workflow = build_chain(build_node("Old", "@manualChatTrigger", {"typeVersion": 1.1}), start=False)
    [node] = upgrade_completely(workflow)["nodes"]
    assert node["parameters"]["public"] is False
    assert node["webhookId"]


@pytest.mark.parametrize(
    ("node_type", "parameters", "expected"),
    [
        (
            "@vectorStorePineconeInsert",
            {"pineconeNamespace": "a", "clearNamespace": True},
            {
                "mode": "insert",
                "embeddingBatchSize": 1_000_000,
                "options": {"pineconeNamespace": "a", "clearNamespace": True},
            },
        ),
        ("@vectorStorePineconeLoad", {"pineconeNamespace": ""}, {"mode": "retrieve", "options": {}}),
    ],
)
def test_upgrade_nodes_pinecone_moves_namespace_to_options(node_type, parameters, expected):
    workflow = build_chain(build_node("Old", node_type, pineconeIndex=INDEX, **parameters))
    assert upgrade_nodes(workflow).workflow["nodes"][1]["parameters"] == {"pineconeIndex": INDEX, **expected}


def test_upgrade_nodes_paired_item_in_code_keeps_comments_and_strings():
    call = "$getPairedItem('Start', {previousNode: 'Start'}, {item: index})"
    workflow = build_chain(build_code_node(f"// é {call}\nreturn items.map((_, index) => {call});"))
    source = upgrade_completely(workflow)["nodes"][1]["parameters"]["jsCode"]
    assert source == f"// é {call}\nreturn items.map((_, index) => $('Start').itemMatching(index));"


PARAMETER_NAMES = "functionCode operation options triggerTimes item values url filePath mode interval events sendBody"
KEYS = st.sampled_from(PARAMETER_NAMES.split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("={}$a ", max_size=6) | st.sampled_from(["summarize", "sort"]),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(KEYS, values, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from(sorted(MIGRATIONS)), st.dictionaries(KEYS, VALUES, max_size=4))
def test_upgrade_nodes_with_any_parameters_upgrades_or_leaves_node(node_type, parameters):
    workflow = build_chain(build_node("Old", "noOp", {"type": node_type}, **parameters))
    result = upgrade_nodes(workflow)
    assert len(result.upgraded + result.skipped) == 1
    assert result.workflow == workflow if result.skipped else not find_removals(result.workflow)
