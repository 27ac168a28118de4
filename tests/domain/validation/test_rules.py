"""Tests of each validation rule on valid and invalid workflows."""

import copy

import pytest

from n8nwright.domain.validation.validator import check_workflow
from tests.domain.validation.builders import (
    URL,
    add_stale_connection_entry,
    build_agent_workflow,
    build_agent_workflow_with_http_tools,
    build_chain,
    build_code_node,
    build_cron_trigger,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_subworkflow_trigger,
    build_webhook_chain,
    summarize_findings,
)
from tests.domain.validation.invalid_workflows import INVALID_WORKFLOWS

NEXT_NODE = build_node("Next", "noOp")
EMPTY_LOCATOR = {"__rl": True, "mode": "list", "value": ""}
SELECTED_LOCATOR = EMPTY_LOCATOR | {"value": "1"}


def build_tool_workflow(**parameters):
    return build_agent_workflow(build_node("Tool", "httpRequestTool", **parameters))


def build_sticky_note_workflow(unconnected_node):
    sticky_note = build_node(
        "Note", "stickyNote", {"position": [0, 400]}, content="Run this once", width=400, height=300
    )
    return build_chain(extra=[sticky_note, unconnected_node | {"position": [100, 500]}])


def build_sheet_workflow(url):
    return build_chain(
        build_node(
            "Sheet",
            "googleSheets",
            operation="create",
            title="a",
            documentId=SELECTED_LOCATOR | {"mode": "url", "value": url},
        )
    )


VALID_WORKFLOWS = {
    "code": build_chain(build_node("Go", "noOp"), build_code_node("return [{json:{a:{b:$('Go').first().json}}}]")),
    "template": build_chain(build_set_node("={{ `${$json.x}!` }}")),
    "agent": build_chain(
        build_node("Agent", "@agent"),
        extra=[build_node("Model", "@lmChatOpenAi"), build_node("Memory", "@memoryBufferWindow")],
        links=[("Model", "Agent", "ai_languageModel"), ("Memory", "Agent", "ai_memory")],
    ),
    "mcp": build_chain(
        build_node("Server", "@mcpTrigger", path="p", authentication="bearerAuth"),
        extra=[build_node("Sum", "@toolCalculator")],
        links=[("Sum", "Server", "ai_tool")],
        start=False,
    ),
    "object": build_chain(build_set_node("={{ { a: { b: 1 } } }}", "object")),
    "own $ names": build_chain(build_set_node("={{ [1].map($x => $x + '$y') }}")),
    "other templates": build_chain(build_set_node("Dear {{name}}, that is $5")),
    "name in a comment": build_chain(build_code_node("// $('Gone').json\nreturn await Promise.resolve([])")),
    "cheerio": build_chain(
        build_code_node("const $ = this.cheerio.load(items[0].json.html); return [{json: {title: $('h1').text()}}]")
    ),
    "python": build_chain(build_node("Code", "code", language="pythonNative", pythonCode="return [i for i in _items]")),
    "error output": build_chain(
        build_request_node() | {"onError": "continueErrorOutput"}, extra=[NEXT_NODE], links=[("Get", "Next", "main", 1)]
    ),
    "fallback output": build_chain(
        build_node(
            "Route", "switch", rules={"values": [{"conditions": build_filter()}]}, options={"fallbackOutput": "extra"}
        ),
        extra=[NEXT_NODE],
        links=[("Route", "Next", "main", 1)],
    ),
    "loop": build_chain(
        build_node("Loop", "splitInBatches"), extra=[NEXT_NODE], links=[("Loop", "Next", "main", 1), ("Next", "Loop")]
    ),
    "earlier branch": build_chain(
        NEXT_NODE, extra=[build_set_node("={{ $('Next').first().json.x }}")], links=[("Start", "Set")]
    ),
    "cron": build_chain(build_cron_trigger("0 */15 9-17 * JAN,dec mon-fri"), start=False),
    "disabled": build_chain(build_node("Get", "httpRequest", {"disabled": True})),
    "from ai": build_tool_workflow(url="={{ $fromAI('url', `The URL`, 'string') }}"),
    "every declaration form": build_chain(
        build_code_node(
            "const {a, b: [c = 1, ...d]} = $json; function f(e, {g}) { return e + g } class H {}\n"
            "for (const i of items) try { j = i } catch (k) { console.log(k) }\n"
            "if (typeof URL === 'undefined') return [{json: {a, c, d, f, H, j, l: Buffer.from('')}}]; return items"
        )
    ),
    "settings of a later node": build_chain(
        build_set_node("={{ $('Next').params.a }} {{ $node['Next'].parameter.a }}"), NEXT_NODE
    ),
    "cleared number": build_chain(build_request_node(options={"timeout": {}})),
    "unused model": build_chain(
        build_node("Agent", "@agent"),
        extra=[build_node("Model", "@lmChatOpenAi"), build_node("Spare", "@lmChatOpenAi")],
        links=[("Model", "Agent", "ai_languageModel")],
    ),
    "unused input": build_chain(
        NEXT_NODE, build_node("Join", "merge", numberInputs=3), links=[("Start", "Join", "main", 0, 1)]
    ),
    "unconnected node on a sticky note": build_sticky_note_workflow(build_request_node()),
    "request body": build_webhook_chain(build_set_node("={{ $json.body.email }}")),
    "JSON fragment": build_chain(
        build_request_node(
            sendBody=True, specifyBody="json", jsonBody='={"a": "{{ $json.a }}" {{ $json.more }}, "b": {{ 1 }}}'
        )
    ),
}

FINDING_CASES = [
    ("warning unreachable_node Set", "No trigger", build_sticky_note_workflow(build_set_node("={{ $json.a }}"))),
    ("error missing_required Called", "passthrough", build_chain(build_subworkflow_trigger(), start=False)),
    ("error unknown_type Begin", "manualTrigger", build_chain(build_node("Begin", "start"), start=False)),
    (
        "setup placeholder Code",
        "<<your id>>",
        build_chain(build_code_node("return $json.id === <<your id>> ? items : []")),
    ),
    ("error code_syntax Code", "Line 1", build_chain(build_code_node("return $json.id === <<your id>> ? items : ["))),
    (
        "setup unpicked_value Tell",
        "User",
        build_chain(
            build_node("Tell", "slack", select="user", text="Hi", user={"__rl": True, "mode": "id", "value": ""})
        ),
    ),
    ("error invalid_cron Clock", "no day 30", build_chain(build_cron_trigger("0 0 30 feb *"), start=False)),
    (
        "error invalid_cron Clock",
        "Give the rule",
        build_chain(
            build_node("Clock", "scheduleTrigger", rule={"interval": [{"field": "cronExpression"}]}), start=False
        ),
    ),
    ("error duplicate_tool 주문", "ASCII", build_agent_workflow_with_http_tools("날씨", "주문")),
    (
        "error missing_reference Set",
        "encoded differently",
        build_chain(build_node("Café order", "noOp"), build_set_node("={{ $('Cafe\u0301 order').item.json.a }}")),
    ),
    ("error missing_reference Set", "Gone", build_chain(build_set_node("={{ $('Gone').item.json.a ?? 'none' }}"))),
    ("error expression_syntax Set", "Unexpected", build_chain(build_set_node("={{ $json.a ?? 1 2 }}"))),
    ("error missing_node Gone", "empty entry", add_stale_connection_entry(build_chain(NEXT_NODE))),
    (
        "error code_returns_nothing Code",
        "escaped twice",
        build_chain(build_code_node("// Keep\\nlet a;\\nreturn items")),
    ),
    ("setup placeholder Get", "YOUR_API_URL", build_chain(build_request_node(url="YOUR_API_URL"))),
    ("setup placeholder Set", "FOLDER_ID", build_chain(build_set_node("={{ FOLDER_ID }}"))),
    ("setup placeholder Sheet", "<sheet url>", build_sheet_workflow("<sheet url>")),
    ("error invalid_value Sheet", "real value", build_sheet_workflow("https://docs.google.com/")),
    ("warning missing_reference Set", "'Gone'", build_chain(build_set_node("={{ $json.a ?? $('Gone').item.json.a }}"))),
    ("warning unknown_variable Set", "$json.name", build_chain(build_set_node("={{ name }}"))),
    ("warning unknown_variable Set", "under .json", build_chain(build_set_node("={{ $('Start').item.name }}"))),
    ("warning unknown_variable Code", "HTTP Request", build_chain(build_code_node("return await fetch('/')"))),
    ("warning unknown_field Set", "$json.body", build_webhook_chain(build_set_node("={{ $json.email }}"))),
    ("error code_return Code", "Line 2", build_chain(build_code_node("let a;\nreturn [{json: [a]}]"))),
    (
        "warning code_return Code",
        "objects",
        build_chain(build_code_node("if (!items.length) return 'none'; return items")),
    ),
    (
        "warning unchecked_node Spin",
        "Could not check",
        build_chain(build_node("Spin", "n8n-nodes-acme.widget", operation="spin")),
    ),
    ("error unknown_type Post", "n8n-nodes-base.slack'", build_chain(build_node("Post", "slackMessage"))),
    ("error unknown_version Get", "4.1, 4.2", build_chain(build_request_node() | {"typeVersion": 99})),
    (
        "error wrong_shape Route",
        "rules.values): Must be [{",
        build_chain(build_node("Route", "switch", rules={"values": {"outputKey": "a"}})),
    ),
    (
        "error missing_output Get",
        "continueErrorOutput",
        build_chain(build_request_node(), extra=[NEXT_NODE], links=[("Get", "Next", "main", 1)]),
    ),
    ("error missing_subnode Agent", "ai_languageModel", build_chain(build_node("Agent", "@agent"))),
    ("warning misplaced_key Get", "out of parameters", build_chain(build_request_node(retryOnFail=True))),
    ("warning misplaced_key Get", "options.timeout", build_chain(build_request_node(timeout=5))),
    ("warning unknown_parameter Get", "'method'", build_chain(build_request_node(httpMethod="POST"))),
    ("warning inactive_parameter Get", "sendBody is true", build_chain(build_request_node(jsonBody="{}"))),
    ("error missing_required Get", "URL", build_chain(build_node("Get", "httpRequest"))),
    ("error invalid_option Get", "GET, HEAD", build_chain(build_request_node(method="FETCH"))),
    (
        "error invalid_option Post",
        "'message'",
        build_chain(build_node("Post", "slack", resource="messages", text="Hi")),
    ),
    ("error wrong_type Get", "a string", build_chain(build_request_node(url={"href": URL}))),
    ("error wrong_type Get", "true or false", build_chain(build_request_node(sendBody="yes"))),
    (
        "warning invalid_json Get",
        "JSON.stringify",
        build_chain(build_request_node(sendQuery=True, specifyQuery="json", jsonQuery="={{ {page: 1} }}")),
    ),
    (
        "warning invalid_json Get",
        "line 1",
        build_chain(build_request_node(sendBody=True, specifyBody="json", jsonBody="{a: 1}")),
    ),
    (
        "error invalid_option If",
        "gt, lt",
        build_chain(build_node("If", "if", conditions=build_filter("number", "larger", "={{ 2 }}", 1))),
    ),
    ("error wrong_type Set", "number", build_chain(build_set_node("many", "number"))),
    (
        "warning invalid_setting Get",
        "continueRegularOutput",
        build_chain(build_request_node() | {"onError": "continue"}),
    ),
    (
        "warning unused_credential Get",
        "authentication",
        build_chain(build_request_node() | {"credentials": {"httpHeaderAuth": {"id": "1"}}}),
    ),
    ("setup placeholder Get", "Your URL", build_chain(build_request_node(url="<__PLACEHOLDER_VALUE__Your URL__>"))),
    (
        "setup unpicked_value Sheet",
        "Document",
        build_chain(build_node("Sheet", "googleSheets", operation="create", title="a", documentId=EMPTY_LOCATOR)),
    ),
    (
        "warning typed_secret Get",
        "credential",
        build_chain(build_request_node(url=f"{URL}?api_key=9f8Kq2LmZx71PwRt5Vb3")),
    ),
    ("error duplicate_name Next", "Rename", build_chain(NEXT_NODE, extra=[NEXT_NODE])),
    ("error missing_node Next", "'Start'", build_chain(NEXT_NODE, links=[("Next", "Strat")])),
    ("warning missing_input Start", "trigger", build_chain(NEXT_NODE, links=[("Next", "Start")])),
    ("warning unfed_input Join", "input 1", build_chain(build_node("Join", "merge"))),
    ("error not_a_tool Get", "httpRequestTool", build_agent_workflow(build_request_node())),
    (
        "warning unreachable_node Next",
        "No trigger",
        build_chain(extra=[NEXT_NODE, build_set_node("a")], links=[("Next", "Set")]),
    ),
    (
        "warning unreachable_node Next",
        "No trigger",
        build_chain(extra=[NEXT_NODE, build_set_node("a")], links=[("Next", "Set"), ("Set", "Next")]),
    ),
    ("warning no_trigger None", "Add a trigger", build_chain(NEXT_NODE, start=False)),
    (
        "warning open_loop Loop",
        "back",
        build_chain(build_node("Loop", "splitInBatches"), extra=[NEXT_NODE], links=[("Loop", "Next", "main", 1)]),
    ),
    (
        "error response_mismatch Hook",
        "responseNode",
        build_chain(build_node("Hook", "webhook", path="a"), build_node("Reply", "respondToWebhook"), start=False),
    ),
    ("error response_mismatch Reply", "Webhook", build_chain(build_node("Reply", "respondToWebhook"))),
    (
        "warning missing_required Sheet",
        "columns.schema",
        build_chain(
            build_node(
                "Sheet",
                "googleSheets",
                operation="append",
                documentId=SELECTED_LOCATOR,
                sheetName=SELECTED_LOCATOR,
                columns={"mappingMode": "defineBelow", "value": {"a": 1}},
            )
        ),
    ),
    ("warning unknown_variable Set", ".item.json", build_chain(build_set_node("={{ $('Start').json.a }}"))),
    (
        "warning unknown_variable Code",
        ".first().json",
        build_chain(build_code_node("// $input.json\nreturn $input.all().json")),
    ),
    ("warning invalid_value Get", "https://", build_chain(build_request_node(url="example.com/a"))),
    ("warning missing_required If", "condition", build_chain(build_node("If", "if"))),
    (
        "warning missing_prompt Agent",
        "'define'",
        build_chain(
            build_node("Hook", "webhook"),
            build_node("Agent", "@agent"),
            extra=[build_node("Model", "@lmChatOpenAi")],
            links=[("Model", "Agent", "ai_languageModel")],
            start=False,
        ),
    ),
    ("error invalid_cron Clock", "0 up to 23", build_chain(build_cron_trigger("0 25 * * *"), start=False)),
    ("warning missing_equals Set", "=", build_chain(build_set_node("Hi {{ $json.name }}"))),
    ("warning missing_braces Set", "{{ }}", build_chain(build_set_node("=$json.name"))),
    ("error unbalanced_braces Set", "never closed", build_chain(build_set_node("={{ $json.name } and"))),
    ("error unbalanced_braces Set", "} }", build_chain(build_set_node("={{ f({a: {b: 1}}) }}"))),
    ("error expression_syntax Set", "$json.a +", build_chain(build_set_node("={{ $json.a + }}"))),
    ("warning unknown_variable Set", "'$json'", build_chain(build_set_node("={{ $jsn.a }}"))),
    ("error missing_reference Set", "'Start'", build_chain(build_set_node("={{ $('start').item.json.a }}"))),
    ("error missing_reference Code", "'Gone'", build_chain(build_code_node("return $node['Gone'].json"))),
    (
        "warning early_reference Set",
        "runs after",
        build_chain(build_set_node("={{ $('Next').item.json.a }}"), NEXT_NODE),
    ),
    (
        "warning early_reference Set",
        ".first()",
        build_chain(NEXT_NODE, extra=[build_set_node("={{ $('Next').item.json }}")], links=[("Start", "Set")]),
    ),
    ("error code_syntax Code", "Line 2", build_chain(build_code_node("let a;\nconst limit: number = 1; return []"))),
    (
        "error code_mode Code",
        "$input.item",
        build_chain(build_code_node("return $input.first()", mode="runOnceForEachItem")),
    ),
    ("error from_ai_key Tool", "'the_url'", build_tool_workflow(url="={{ $fromAI('the url') }}")),
    ("error from_ai_type Tool", "json", build_tool_workflow(url="={{ $fromAI('url', '', 'array') }}")),
    (
        "error from_ai_conflict Tool",
        "'k'",
        build_tool_workflow(url="={{ $fromAI('k', 'first') }}/{{ $fromAI('k', 'second') }}"),
    ),
]


@pytest.mark.parametrize("name", VALID_WORKFLOWS)
def test_check_workflow_valid_workflow_has_no_finding(name, catalog):
    assert summarize_findings(check_workflow(VALID_WORKFLOWS[name], catalog)) == []


@pytest.mark.parametrize(
    ("expected", "expected_hint", "workflow"), FINDING_CASES, ids=[case[0] for case in FINDING_CASES]
)
def test_check_workflow_single_error_has_one_finding_with_hint(expected, expected_hint, workflow, catalog):
    findings = check_workflow(workflow, catalog)
    assert [" ".join(map(str, finding)) for finding in summarize_findings(findings)] == [expected]
    assert expected_hint in str(findings[0])


@pytest.mark.parametrize(
    ("invalid_node", "expected_node"),
    [
        (build_request_node(retryOnFail=True), build_request_node() | {"retryOnFail": True}),
        (build_request_node(method="post"), build_request_node(method="POST")),
        (build_request_node(sendquery=True), build_request_node(sendQuery=True)),
        (build_request_node() | {"type": "nodes-base.httprequest"}, build_request_node()),
        (build_set_node("{{ $json.a }}"), build_set_node("={{ $json.a }}")),
    ],
)
def test_finding_repair_produces_expected_node(invalid_node, expected_node, catalog):
    workflow = copy.deepcopy(build_chain(invalid_node))
    [finding] = check_workflow(workflow, catalog)
    finding.repair(workflow)
    assert workflow == build_chain(expected_node)


@pytest.mark.parametrize("name", INVALID_WORKFLOWS)
def test_check_workflow_typical_agent_error_is_reported_on_its_node(name, catalog):
    assert "X" in [name for _, _, name in summarize_findings(check_workflow(INVALID_WORKFLOWS[name], catalog))]
