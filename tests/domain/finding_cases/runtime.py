"""Cases for the codes of run-time behaviour. `CORRECT_WORKFLOWS` has similar workflows that must get none of them."""

from n8nwright.services.dependencies import Dependencies
from tests.domain.validation.builders import (
    build_agent_workflow,
    build_chain,
    build_code_node,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_subworkflow_trigger,
    build_webhook_chain,
)

SPLIT = build_node("Rows", "splitOut", fieldToSplitOut="rows")
AGGREGATE = build_node("All", "aggregate", aggregate="aggregateAllItemData")
BRANCH = build_node("If", "if", conditions=build_filter())
FILTER = build_node("Filter", "filter", conditions=build_filter())
QUERY_CONDITION = build_node("If", "if", conditions=build_filter("number", left="={{ $json.query.page }}", right=1))
ORDER = build_code_node("return [{user: {name: 'Kim'}, rows: [{a: 1}]}];")
ROWS_CODE = build_code_node("return $json.rows.map(a => ({json: {a}}));")
LOOP = build_node("Loop", "splitInBatches")
RESPOND = build_node("Respond", "respondToWebhook")
ROW_READER = build_set_node("={{ $('Rows').item.json.a }}")
FILE = build_node("File", "convertToFile", operation="csv")
EXTRACT = build_node("Extract", "extractFromFile", operation="csv")
FLATTENING_CODE = "return $input.all().flatMap(item => item.json.tags.map(a => ({json: {a}%s})));"


def build_no_op(name):
    return build_node(name, "noOp")


def build_joined_branches(expression, fork=BRANCH, second_output=1, join=None):
    """Return a workflow in which the nodes A and B follow `fork`, and lead to a node that evaluates `expression`."""
    tail = [*filter(None, [join]), build_set_node(expression)]
    links = [(fork["name"], "B", "main", second_output), ("B", tail[0]["name"], "main", 0, int(bool(join)))]
    return build_chain(fork, build_no_op("A"), *tail, extra=[build_no_op("B")], links=links)


def build_loop(*body, loop=LOOP, links=()):
    """Return a workflow that splits rows, and loops over them with the nodes `body`."""
    names = [node["name"] for node in body]
    body_links = [("Loop", names[0], "main", 1), *zip(names, [*names[1:], "Loop"], strict=True)]
    return build_chain(SPLIT, loop, build_no_op("Done"), extra=body, links=[*body_links, *links])


def build_nested_loops(**options):
    inner = build_node("Inner", "splitInBatches", options=options)
    return build_loop(build_no_op("Entry"), inner, links=[("Inner", "Inner", "main", 1)])


def build_condition(left, value_type="number", validation="strict"):
    conditions = build_filter(value_type, left=left, right=1) | {"options": {"typeValidation": validation}}
    return build_chain(build_node("If", "if", conditions=conditions, looseTypeValidation=validation == "loose"))


def build_call_node(value, input_type="string", workflow_id="callee", **mapping):
    """Return an Execute Sub-workflow node that sends `value` and lists the input `mail`."""
    inputs = {"mappingMode": "defineBelow", "value": value, "schema": [{"id": "mail", "type": input_type}], **mapping}
    locator = {"__rl": True, "mode": "id", "value": workflow_id}
    return build_node("Call", "executeWorkflow", {"typeVersion": 1.2}, workflowId=locator, workflowInputs=inputs)


def build_json_request(body, *earlier_nodes):
    return build_chain(
        *earlier_nodes, build_request_node(method="POST", sendBody=True, specifyBody="json", jsonBody=body)
    )


def build_query(query, version=2.6, **options):
    settings = {"typeVersion": version}
    return build_chain(build_node("SQL", "postgres", settings, operation="executeQuery", query=query, options=options))


def check_renamed_input(catalog):
    callee = build_chain(build_subworkflow_trigger(workflowInputs={"values": [{"name": "email"}]}), start=False)
    return Dependencies(subworkflows={"callee": [callee]}).check_inputs(build_chain(build_call_node({"mail": "a"})))


def build_model_reader(expression):
    workflow = build_agent_workflow()
    workflow["nodes"][1]["parameters"] = {"promptType": "define", "text": expression}
    return workflow


CASES = [
    ("ambiguous_item", build_chain(ROWS_CODE, AGGREGATE, build_set_node("={{ $('Code').item.json.a }}"))),
    ("ambiguous_item", build_chain(SPLIT, AGGREGATE, ROW_READER)),
    ("ambiguous_item", build_chain(SPLIT, build_code_node(FLATTENING_CODE % ""), ROW_READER)),
    ("blocked_by_default", build_chain(build_set_node("={{ $env.REGION }}"))),
    ("blocked_by_default", build_chain(build_code_node("require('fs'); return [];"))),
    ("conditional_reference", build_joined_branches("={{ $('A').first().json.a }}")),
    ("conditional_reference", build_joined_branches("={{ $('A').item.json.a }}", build_no_op("Fork"), 0)),
    ("item_as_list", build_chain(build_code_node("return $input.first().json.map(json => ({json}));"))),
    ("loop_reset", build_nested_loops()),
    ("loop_reset", build_loop(build_no_op("A"), loop=build_node("Loop", "splitInBatches", options={"reset": True}))),
    ("missing_binary", build_chain(FILE, build_set_node("a"), EXTRACT)),
    ("missing_response", build_webhook_chain(BRANCH, RESPOND, mode="responseNode")),
    ("missing_response", build_webhook_chain(FILTER, RESPOND, mode="responseNode")),
    ("null_input_mapping", build_chain(build_call_node(None))),
    ("split_query_parameter", build_query("SELECT $1", queryReplacement="={{ $json.comment }}")),
    ("stalled_loop", build_loop(BRANCH)),
    ("subnode_reference", build_model_reader("={{ $('Model').item.json.a }}")),
    ("subworkflow_input", check_renamed_input),
    ("type_mismatch", build_condition("={{ $json.a }} ")),
    ("type_mismatch", build_chain(build_call_node({"mail": "={{ $execution.id }}"}, "number"))),
    ("type_mismatch", build_chain(build_set_node("={{ $json.a }} EUR", "number"))),
    ("type_mismatch", build_chain(ORDER, build_set_node("=Order of {{ $json.user }}"))),
    ("type_mismatch", build_chain(ORDER, build_node("Rows", "splitOut", fieldToSplitOut="={{ $json.rows }}"))),
    ("type_mismatch", build_webhook_chain(QUERY_CONDITION)),
    ("unescaped_json", build_json_request('={"a": "Re: {{ $json.subject }}"}')),
    ("unescaped_json", build_json_request('={"a": "{{ JSON.stringify($json.a) }}"}')),
    ("unescaped_sql", build_query("SELECT * FROM t WHERE a = '{{ $json.lastName }}'")),
    ("unescaped_sql", build_query("SELECT * FROM t WHERE a = {{ $json.body.id }}")),
]

CORRECT_WORKFLOWS = [
    build_chain(ORDER, build_node("Set", "set", mode="raw", jsonOutput='={"user": {{ $json.user }} }')),
    build_chain(ORDER, AGGREGATE, build_set_node("=Order of {{ $('Code').item.json.user.name }}")),
    build_webhook_chain(FILTER | {"alwaysOutputData": True}, RESPOND, mode="responseNode"),
    build_json_request(
        '={"a": "{{ $json.text }}"}', build_code_node("return [{json: {text: $json.a.replace(/[\"\\n]/g, ' ')}}];")
    ),
    build_chain(SPLIT, AGGREGATE, build_set_node("={{ $('Start').item.json.a }} {{ $('Rows').first().json.a }}")),
    build_chain(SPLIT, build_code_node(FLATTENING_CODE % ", pairedItem: item.pairedItem"), ROW_READER),
    build_loop(AGGREGATE, ROW_READER),
    build_chain(build_code_node("// require('fs')\nreturn [{json: {a: '$env.A'}}];")),
    build_joined_branches("={{ $('A').isExecuted ? $('A').item.json.a : $('If').item.json.a }}"),
    build_joined_branches("={{ $('A').first().json.a }}", build_no_op("Fork"), 0),
    build_joined_branches(
        "={{ $('A').item.json.a }}",
        build_no_op("Fork"),
        0,
        build_node("Merge", "merge", mode="combine", combineBy="combineByPosition"),
    ),
    build_chain(build_code_node("return $input.first().json.rows.map(json => ({json}));")),
    build_nested_loops(reset="={{ $prevNode.name === 'Entry' }}"),
    build_chain(FILE, EXTRACT),
    build_chain(build_set_node("a"), FILE),
    build_webhook_chain(BRANCH, RESPOND, mode="responseNode", links=[("If", "Respond", "main", 1)]),
    build_webhook_chain(RESPOND, BRANCH, build_no_op("A"), mode="responseNode"),
    build_query("SELECT $1", queryReplacement="={{ [$json.comment] }}"),
    build_query("SELECT $1", 2.4, queryReplacement="={{ $json.comment }}"),
    build_loop(BRANCH, links=[("If", "Loop", "main", 1)]),
    build_model_reader("={{ $('Model').params.model }}"),
    build_condition("={{ $json.a }}"),
    build_condition("={{ $json.a }} ", validation="loose"),
    build_chain(build_call_node({"mail": "={{ $execution.id }}"}, "number", attemptToConvertTypes=True)),
    build_json_request('={"a": {{ JSON.stringify($json.subject) }}, "b": "{{ $json.id }}"}'),
    build_query("SELECT * FROM t WHERE a = {{ Number($json.body.id) }}"),
]
