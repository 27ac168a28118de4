"""Model-written workflows with errors that are typical of agents. Each error is in the node named X."""

from tests.domain.validation.builders import (
    URL,
    build_code_node,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_webhook_chain,
)

MODEL_NODE = build_node("Model", "@lmChatOpenAi")
NEXT_NODE = build_node("Next", "noOp")
SELECTED_LOCATOR = {"__rl": True, "mode": "list", "value": "1"}
CREDENTIAL = {"id": "1", "name": "Mine"}
PER_ITEM_MODE = {"mode": "runOnceForEachItem"}
POST_PARAMETERS = {"method": "POST", "sendBody": True, "specifyBody": "json"}
SLACK_PARAMETERS = {"select": "channel", "channelId": SELECTED_LOCATOR, "text": "Hi"}
SHEET_PARAMETERS = {"documentId": SELECTED_LOCATOR, "sheetName": SELECTED_LOCATOR}
[CONDITION] = build_filter()["conditions"]


def rename_to_x(invalid_node):
    """Return a copy of `invalid_node` named X."""
    return invalid_node | {"name": "X"}


def wrap_in_workflow(invalid_node, **options):
    """Return a workflow of a webhook and `invalid_node`, renamed to X."""
    return build_webhook_chain(rename_to_x(invalid_node), **options)


def build_node_case(node_type, settings=None, /, **parameters):
    """Return a workflow in which X is a node of `node_type`."""
    return wrap_in_workflow(build_node("X", node_type, settings, **parameters))


def build_value_case(text):
    """Return a workflow in which X is a Set node that assigns `text`."""
    return wrap_in_workflow(build_set_node(text))


def build_code_case(source, **parameters):
    """Return a workflow in which X is a Code node that runs `source`."""
    return wrap_in_workflow(build_code_node(source, **parameters))


def build_condition_case(**overrides):
    """Return a workflow in which X is an If node whose condition has `overrides`."""
    return build_node_case("if", conditions=build_filter() | {"conditions": [CONDITION | overrides]})


def build_agent_case(*subnodes, name="Agent", **parameters):
    """Return an agent workflow. `subnodes` are pairs of a node and its connection type; a model is added if missing."""
    subnodes = (
        subnodes
        if any(connection_type == "ai_languageModel" for _, connection_type in subnodes)
        else ((MODEL_NODE, "ai_languageModel"), *subnodes)
    )
    return build_webhook_chain(
        build_node(name, "@agent", **{"promptType": "define", "text": "Hi"} | parameters),
        extra=[subnode for subnode, _ in subnodes],
        links=[(subnode["name"], name, connection_type) for subnode, connection_type in subnodes],
    )


def build_tool_case(node_type, settings=None, /, **parameters):
    """Return an agent workflow in which X is a node of `node_type`, connected as a tool."""
    return build_agent_case((build_node("X", node_type, settings, **parameters), "ai_tool"))


def build_parser_case(**parameters):
    """Return an agent workflow in which X is a structured output parser."""
    invalid_node = build_node("X", "@outputParserStructured", {"typeVersion": 1.3}, **parameters)
    return build_agent_case((invalid_node, "ai_outputParser"), hasOutputParser=True)


AGENT_NODE = build_node("Agent", "@agent", promptType="define", text="Hi")

INVALID_WORKFLOWS = {
    # Nesting
    "parameters twice": build_node_case("set", parameters=build_set_node("a")["parameters"]),
    "assignments as a list": build_node_case("set", assignments=[{"name": "a", "type": "string", "value": "b"}]),
    "assignments as a map": build_node_case("set", assignments={"a": "b"}),
    "Set's old values": build_node_case("set", values={"string": [{"name": "a", "value": "b"}]}),
    "headers as a map": wrap_in_workflow(
        build_request_node(sendHeaders=True, headerParameters={"Accept": "text/plain"})
    ),
    "headers as a list": wrap_in_workflow(
        build_request_node(sendHeaders=True, headerParameters=[{"name": "a", "value": "b"}])
    ),
    "body without sendBody": wrap_in_workflow(build_request_node(method="POST", specifyBody="json", jsonBody="{}x")),
    "timeout beside options": wrap_in_workflow(build_request_node(timeout=5)),
    "systemMessage beside options": build_agent_case(name="X", systemMessage="Be brief"),
    "text without promptType": build_agent_case(name="X", promptType="auto", text="={{ $json.body.q }}"),
    "schedule as one object": build_webhook_chain(
        extra=[build_node("X", "scheduleTrigger", rule={"interval": {"field": "hours"}})]
    ),
    "cron under the old key": build_webhook_chain(
        extra=[
            build_node(
                "X", "scheduleTrigger", rule={"interval": [{"field": "cronExpression", "cronExpression": "0 9 * * *"}]}
            )
        ]
    ),
    "Switch rules under the old key": build_node_case("switch", rules={"rules": [{"conditions": build_filter()}]}),
    "Switch rule without its wrapper": build_node_case("switch", rules={"values": [CONDITION]}),
    "Switch rule without a condition": build_node_case(
        "switch", rules={"values": [{"outputKey": "a", "renameOutput": True}]}
    ),
    "columns as a map": build_node_case("googleSheets", operation="append", columns={"Name": "a"}, **SHEET_PARAMETERS),
    "Merge by fields without fields": build_webhook_chain(
        build_node("X", "merge", mode="combine"), links=[("Hook", "X", "main", 0, 1)]
    ),
    "Sort without fields": build_node_case("sort"),
    "Summarize without fields": build_node_case("summarize"),
    # Operators
    "operator as text": build_condition_case(operator="equals"),
    "operator's old name": build_condition_case(operator={"type": "number", "operation": "larger"}, rightValue=1),
    "operator of another type": build_condition_case(operator={"type": "string", "operation": "gt"}),
    "operator without a type": build_condition_case(operator={"operation": "equals"}),
    "old operands": build_node_case(
        "if", conditions=build_filter() | {"conditions": [{"value1": "a", "operator": CONDITION["operator"]}]}
    ),
    "old conditions": build_node_case("if", conditions={"string": [{"value1": "a", "value2": "b"}]}),
    "no right side": build_node_case(
        "if",
        conditions=build_filter()
        | {"conditions": [{"leftValue": "={{ 1 }}", "operator": {"type": "number", "operation": "gt"}}]},
    ),
    "field name as left side": build_condition_case(leftValue="status", rightValue="open"),
    "text around a strict number": build_condition_case(
        leftValue="= {{ 1 }}", operator={"type": "number", "operation": "gt"}, rightValue=0
    ),
    "bad pattern": build_condition_case(operator={"type": "string", "operation": "regex"}, rightValue="*.pdf"),
    # Credentials
    "invented credential key": build_node_case("slack", {"credentials": {"slack": CREDENTIAL}}, **SLACK_PARAMETERS),
    "credential of another method": build_node_case(
        "slack", {"credentials": {"slackOAuth2Api": CREDENTIAL}}, **SLACK_PARAMETERS
    ),
    "credential without authentication": wrap_in_workflow(
        build_request_node() | {"credentials": {"httpHeaderAuth": CREDENTIAL}}
    ),
    "credential in parameters": build_node_case("slack", credentials={"slackApi": CREDENTIAL}, **SLACK_PARAMETERS),
    "invented generic type": wrap_in_workflow(
        build_request_node(authentication="genericCredentialType", genericAuthType="bearerAuth")
    ),
    "credential in an expression": wrap_in_workflow(
        build_request_node(url="=https://example.com/{{ $credentials.key }}")
    ),
    # Sub-nodes
    "connection from parent to model": build_webhook_chain(
        rename_to_x(AGENT_NODE), extra=[MODEL_NODE], links=[("X", "Model", "ai_languageModel")]
    ),
    "model by main": build_webhook_chain(AGENT_NODE, extra=[rename_to_x(MODEL_NODE)], links=[("X", "Agent")]),
    "model in the flow": build_webhook_chain(rename_to_x(MODEL_NODE)),
    "memory as a tool": build_tool_case("@memoryBufferWindow"),
    "vendor node as a model": build_agent_case((build_node("X", "@openAi", {"typeVersion": 1.8}), "ai_languageModel")),
    "unknown connection type": build_agent_case((build_node("X", "@toolCalculator"), "ai_tools")),
    "parser not switched on": build_agent_case(
        (build_node("Shape", "@outputParserStructured"), "ai_outputParser"), name="X"
    ),
    "memory without a session": build_agent_case(
        (build_node("X", "@memoryBufferWindow", {"typeVersion": 1.3}), "ai_memory")
    ),
    "broken example for a parser": build_parser_case(jsonSchemaExample="{name: string}"),
    "classifier without categories": build_webhook_chain(
        build_node("X", "@textClassifier", inputText="a"),
        extra=[MODEL_NODE],
        links=[("Model", "X", "ai_languageModel")],
    ),
    # Loops
    "loop without an exit": build_webhook_chain(build_node("X", "noOp"), NEXT_NODE, links=[("Next", "X")]),
    # Tools
    "plain node as a tool": build_tool_case("slack", **SLACK_PARAMETERS),
    "tool in the flow": build_node_case("httpRequestTool", url=URL),
    "store as a tool": build_tool_case("@vectorStoreInMemory", {"typeVersion": 1.3}, mode="retrieve"),
    "$fromAI as text": build_tool_case("httpRequestTool", url="{{ $fromAI('url') }}"),
    "$fromAI with an object": build_tool_case("httpRequestTool", url="={{ $fromAI({key: 'url'}) }}"),
    # Expressions
    "closed twice": build_value_case("={{ $json.body.a }} }}"),
    "its own output": build_value_case("={{ $('X').item.json.a }}"),
    "no equals": build_value_case("{{ $json.a }}"),
    "no braces": build_value_case("=$json.a"),
    "template literal": build_value_case("=Hello ${$json.name}"),
    "template literal without equals": build_value_case("Hello ${$json.name}"),
    "equals inside the text": build_value_case("=Hello ={{ $json.name }}"),
    "two equals": build_value_case("=={{ $json.name }}"),
    "bare field": build_value_case("={{ name }}"),
    "item without $": build_value_case("={{ item.json.name }}"),
    "node without item": build_value_case("={{ $('Hook').json.a }}"),
    "item without json": build_value_case("={{ $('Hook').item.query }}"),
    "first without json": build_value_case("={{ $input.first().query }}"),
    "item as a call": build_value_case("={{ $('Hook').item().json.a }}"),
    "$node as a call": build_value_case("={{ $node('Hook').json.a }}"),
    "$now as a call": build_value_case("={{ $now().toISO() }}"),
    "moment": build_value_case("={{ moment().format('YYYY') }}"),
    "Jinja filter": build_value_case("={{ $json.name | upper }}"),
    "webhook field without body": build_value_case("={{ $json.email }}"),
    "return in an expression": build_value_case("={{ return $json.query }}"),
    "broken fixed JSON": wrap_in_workflow(build_request_node(**POST_PARAMETERS, jsonBody="{name: 'a'}")),
    "broken JSON around an expression": wrap_in_workflow(
        build_request_node(**POST_PARAMETERS, jsonBody='={"a": "{{ $json.query }}",}')
    ),
    "URL without a scheme": wrap_in_workflow(build_request_node(url="example.com/items")),
    # Code
    "returns text": build_code_case("return 'done'"),
    "returns numbers": build_code_case("return [1, 2]"),
    "returns json that is a list": build_code_case("return [{json: [1]}]"),
    "returns a key beside json": build_code_case("return [{json: {}, count: 1}]"),
    "returns a list for each item": build_code_case("return [{json: {}}]", **PER_ITEM_MODE),
    "returns only in a callback": build_code_case("$input.all().map(item => { return item })"),
    "all items for each item": build_code_case("return $input.all()[0]", **PER_ITEM_MODE),
    "items for each item": build_code_case("return items[0]", **PER_ITEM_MODE),
    "item for all items": build_code_case("return [{json: item.json}]"),
    "expression in code": build_code_case("return [{json: {a: '{{ $json.query }}'}}]"),
    "fetch in code": build_code_case("const reply = await fetch(url()); return []; function url() {}"),
    "undeclared name": build_code_case("const rows = []; return row"),
    "Python in jsCode": build_code_case("for item in items:\n  print(item)\nreturn items"),
    "Python without its language": build_node_case("code", pythonCode="return _items"),
    "code under the old key": build_node_case("code", functionCode="return items"),
    "old Python helpers": build_node_case("code", language="pythonNative", pythonCode="return _input.all()"),
}
