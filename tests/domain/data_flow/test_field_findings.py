"""Tests of the findings about fields that a node reads and its items do not have."""

import copy

import pytest

from n8nwright.domain.data_flow.json_shapes import infer_shape_from_items
from n8nwright.domain.validation.validator import check_edit, check_workflow
from tests.domain.validation.builders import (
    build_chain,
    build_code_node,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_webhook_chain,
)

FIELD_CODES = ("unknown_field", "lost_field")
SLACK = build_node("Notify", "slack", text="Done")
AGENT = build_node("Agent", "@agent", promptType="define", text="Hello")
IMAGE_MODEL = build_node("Draw", "@openAi", {"typeVersion": 1.8}, resource="image", prompt="A parcel")
AIRTABLE = build_node("Save", "airtable", {"typeVersion": 2.1}, operation="create")
REDIS = build_node("Get", "redis", operation="get", key="a")
PARSER = build_node(
    "Parser",
    "@outputParserStructured",
    {"typeVersion": 1.3},
    jsonSchemaExample='{"urgency": "high", "tags": [{"id": 1}]}',
)


def build_fields(name="Prepare", keeps_others=False, **values):
    """Return a Set node that assigns `values` as text."""
    assignments = [{"name": key, "type": "string", "value": value} for key, value in values.items()]
    return build_node(name, "set", includeOtherFields=keeps_others, assignments={"assignments": assignments})


PREPARE = build_fields(parcel="a")


def build_reader(code, name="Read"):
    """Return a Set node that evaluates the expression `code`."""
    return build_set_node(f"={{{{ {code} }}}}", name=name)


PARCEL_READER = build_reader("$json.parcel")


def build_query(query):
    """Return a Postgres node that runs `query`."""
    return build_node("Query", "postgres", {"typeVersion": 2.6}, operation="executeQuery", query=query)


def build_parsed_agent_workflow(code):
    """Return a workflow in which `code` reads the output of an agent with a structured parser."""
    agent = build_node("Agent", "@agent", promptType="define", text="Hello", hasOutputParser=True)
    return build_chain(agent, build_reader(code), extra=[PARSER], links=[("Parser", "Agent", "ai_outputParser")])


def build_loop_workflow(code, output_index):
    """Return a loop whose body replaces `parcel` by `label`, with a reader of `code` on one of its outputs."""
    links = [("Loop", "Body", "main", 1), ("Body", "Loop"), ("Loop", "Read", "main", output_index)]
    extra = [build_fields("Body", label="a"), build_reader(code)]
    return build_chain(PREPARE, build_node("Loop", "splitInBatches"), extra=extra, links=links)


def list_field_findings(workflow, catalog, known_shapes=None):
    return [finding for finding in check_workflow(workflow, catalog, known_shapes) if finding.code in FIELD_CODES]


REPORTED = {
    "typo after Set": (build_chain(PREPARE, build_reader("$json.parcle")), "Did you mean 'parcel'?"),
    "typo in an open shape": (
        build_chain(build_fields(keeps_others=True, parcel="a"), build_reader("$json.parcle")),
        "Did you mean 'parcel'?",
    ),
    "typo in a reference": (
        build_chain(PREPARE, SLACK, build_reader("$('Prepare').item.json.Parcel")),
        "Did you mean 'parcel'?",
    ),
    "typo after Code": (
        build_chain(build_code_node("return items.map(item => ({json: {total: 1}}));"), build_reader("$json.totl")),
        "Did you mean 'total'?",
    ),
    "typo after Python": (
        build_chain(
            build_node("Code", "code", language="pythonNative", pythonCode="return [{'json': {'total': 1}}]"),
            build_reader("$json.totl"),
        ),
        "Did you mean 'total'?",
    ),
    "typo through an alias in Code": (
        build_chain(
            PREPARE,
            build_code_node(
                "const rows = $input.all().map(item => item.json);\nreturn rows.map(({parcle}) => ({parcle}));"
            ),
        ),
        "Line 2: ",
    ),
    "typo before a test of elements": (
        build_chain(PREPARE, build_code_node("return $json.parcle.filter(row => row.a && row.b);")),
        "Did you mean 'parcel'?",
    ),
    "typo in a field name": (
        build_chain(PREPARE, build_node("Split", "splitOut", fieldToSplitOut="parcels")),
        "Did you mean 'parcel'?",
    ),
    "inserted app node": (
        build_chain(PREPARE, SLACK, build_reader("$json.parcel")),
        "lost at 'Notify'. Use $('Prepare').item.json.parcel.",
    ),
    "inserted request": (
        build_chain(PREPARE, build_request_node(), build_reader("$json.parcel")),
        "Use $('Prepare').item.json.parcel.",
    ),
    "capitalized common name": (
        build_chain(build_fields(Title="a"), build_request_node(), build_reader("$json.Title")),
        "Use $('Prepare').item.json.Title.",
    ),
    "constant in the URL": (
        build_chain(
            build_fields(TABLE_ID="a"),
            build_request_node(url="=https://example.com/{{ $json.TABLE_ID }}"),
            build_reader("$json.TABLE_ID"),
        ),
        "Use $('Prepare').item.json.TABLE_ID.",
    ),
    "inserted approval": (
        build_chain(
            build_fields(text="a"), build_node("Ask", "slack", operation="sendAndWait"), build_reader("$json.text")
        ),
        "Use $('Prepare').item.json.text.",
    ),
    "inserted model call": (
        build_chain(PREPARE, IMAGE_MODEL, build_reader("$json.parcel")),
        "Use $('Prepare').item.json.parcel.",
    ),
    "inserted query": (build_chain(PREPARE, build_query("UPDATE t SET a = 1"), PARCEL_READER), "of 'Prepare' is lost"),
    "inserted record": (build_chain(PREPARE, AIRTABLE, PARCEL_READER), "of 'Prepare' is lost"),
    "inserted Redis read": (build_chain(PREPARE, REDIS, PARCEL_READER), "lost at 'Get'"),
    "inserted Wait": (build_chain(PREPARE, build_node("Wait", "wait", resume="webhook"), PARCEL_READER), "is lost"),
    "capitalized header": (build_webhook_chain(build_reader("$json.headers['X-Key']")), "Use $json.headers['x-key']."),
    "item without json": (
        build_chain(PREPARE, build_code_node("return $input.all().map(row => ({a: row.parcel}));")),
        "Use item.json.parcel.",
    ),
    "level removed by Split Out": (
        build_chain(
            build_code_node("return [{rows: [{sku: 1}]}];"),
            build_node("Split", "splitOut", fieldToSplitOut="rows"),
            build_reader("$json.rows.sku"),
        ),
        "Use $json.sku.",
    ),
    "name in a request's text": (
        build_chain(
            PREPARE,
            build_request_node(
                method="POST", sendBody=True, specifyBody="json", jsonBody='={"text": "New parcel: {{ $json.parcel }}"}'
            ),
            build_reader("$json.parcel"),
        ),
        "Use $('Prepare').item.json.parcel.",
    ),
    "lost before Aggregate": (
        build_chain(
            PREPARE,
            SLACK,
            build_node("All", "aggregate", aggregate="aggregateAllItemData"),
            build_reader("$json.parcel"),
        ),
        "$('Prepare').first().json.parcel",
    ),
    "quoted name": (
        build_chain(build_fields("Kim's", **{"a b": "x"}), SLACK, build_reader("$json['a b']")),
        r"$('Kim\'s').item.json['a b']",
    ),
    "wrong agent field": (build_chain(AGENT, build_reader("$json.text")), "It has: output."),
    "agent without parser": (build_chain(AGENT, build_reader("$json.output.urgency")), "Structured Output Parser"),
    "missing output level": (build_parsed_agent_workflow("$json.urgency"), "Use $json.output.urgency."),
    "field of a list's elements": (build_parsed_agent_workflow("$json.id"), "or Split Out 'output.tags' to"),
    "field of a list": (build_parsed_agent_workflow("$json.output.tags.id"), "is a list"),
    "missing body level": (build_webhook_chain(build_node("Next", "noOp"), build_reader("$json.email")), "$json.body"),
    "lost binary": (
        build_chain(build_node("File", "convertToFile"), PREPARE, build_reader("$binary.data.fileName")),
        "$('File').item.binary.data.fileName",
    ),
    "body field on the loop output": (build_loop_workflow("$json.label", 1), "no field 'label'"),
    "entry field on the done output": (build_loop_workflow("$json.parcel", 0), "no field 'parcel'"),
}


@pytest.mark.parametrize(("workflow", "expected_text"), REPORTED.values(), ids=REPORTED)
def test_check_workflow_missing_field_is_warning_with_fix(workflow, expected_text, catalog):
    [finding] = list_field_findings(workflow, catalog)
    assert finding.severity == "warning"
    assert expected_text in finding.message


OPTIONAL_READS = (
    *("$json.note?.text", "$json?.note", "$json.note ?? 'a'", "$json.parcel || $json.note", "!$json.note"),
    *("$json.note ? $json.note.text : ''", "$json.note === undefined", "typeof $json.note", "$json.note.isEmpty()"),
    *("'note' in $json ? $json.note : 1", "$ifEmpty($json.note, 'a')", "$json.parcel.length", "$json.keys()"),
    *("$json[$json.parcel]", "'$json.note'", "[1].map($json => $json.note)"),
)
CASES_WITHOUT_FINDINGS = {
    **{code: build_chain(PREPARE, build_reader(code)) for code in OPTIONAL_READS},
    "existence condition": build_chain(
        PREPARE, build_node("If", "if", conditions=build_filter(operation="exists", left="={{ $json.note }}"))
    ),
    "tested alias": build_chain(PREPARE, build_code_node("const note = $json.note; return note ? [{note}] : [];")),
    "caught error": build_chain(
        PREPARE, build_code_node("try { return [{a: $json.note.text}]; } catch { return []; }")
    ),
    "assigned before read": build_chain(
        PREPARE, build_code_node("for (const item of items) item.json.n = 1; return [{n: items[0].json.n}];")
    ),
    "assigned by a helper": build_chain(
        build_code_node("function mark(o) { o.seen = 1; } const row = {}; mark(row); return [row];"),
        build_reader("$json.seen"),
    ),
    "one of two branches": build_chain(
        PREPARE,
        build_reader("$json.note"),
        extra=[build_fields("Other", note="a")],
        links=[("Start", "Other"), ("Other", "Read")],
    ),
    "unknown response": build_chain(PREPARE, build_request_node(), build_reader("$json.tracking")),
    "common response field": build_chain(build_fields(status="a"), build_request_node(), build_reader("$json.status")),
    "path that the earlier field cannot have": build_chain(
        build_fields(video="a"), build_request_node(), build_reader("$json.video.url")
    ),
    "name of a generated file": build_chain(build_fields(fileName="a"), IMAGE_MODEL, build_reader("$json.fileName")),
    "selected column": build_chain(PREPARE, build_query("SELECT id, parcel FROM t"), PARCEL_READER),
    "all columns": build_chain(PREPARE, build_query("SELECT * FROM t"), PARCEL_READER),
    "item with or without json": build_chain(PREPARE, build_code_node("return items.map(row => ({a: row.a ?? 1}));")),
    "data of $node": build_chain(PREPARE, build_code_node("const a = $node['Prepare'].data.parcel; return [{a}];")),
    "downloaded file": build_chain(
        PREPARE,
        build_request_node(),
        build_node("Save", "readWriteFile", operation="write", fileName="={{ $json.parcel + $binary.data.fileName }}"),
    ),
    "key with a dot": build_webhook_chain(
        build_node(
            "Split", "splitOut", fieldToSplitOut="body.rows", include="selectedOtherFields", fieldsToInclude="query"
        ),
        build_node("Sort", "sort", sortFieldsUi={"sortField": [{"fieldName": "body.rows"}]}),
    ),
    "ID in the URL": build_chain(
        build_fields(jobId="a"),
        build_request_node(url="=https://example.com/{{ $json.jobId }}"),
        build_reader("$json.jobId"),
    ),
    "both spellings exist": build_chain(
        build_fields(keeps_others=True, userId="={{ $json.user_id }}"), build_reader("$json.user_id")
    ),
    "disabled node": build_chain(PREPARE, SLACK | {"disabled": True}, build_reader("$json.parcel")),
    "error output": build_chain(
        PREPARE,
        SLACK | {"onError": "continueErrorOutput"},
        extra=[build_reader("$json.parcel + $json.error")],
        links=[("Notify", "Read", "main", 1)],
    ),
    "parsed field": build_parsed_agent_workflow("$json.output.tags[0].id"),
    "body field on the done output": build_loop_workflow("$json.label", 0),
}


@pytest.mark.parametrize("workflow", CASES_WITHOUT_FINDINGS.values(), ids=CASES_WITHOUT_FINDINGS)
def test_check_workflow_optional_or_possible_field_has_no_finding(workflow, catalog):
    assert list_field_findings(workflow, catalog) == []


def test_check_workflow_known_shape_fills_only_unknown_outputs(catalog):
    workflow = build_chain(
        build_request_node(), build_fields(keeps_others=True, parcel="a"), build_reader("$json.parcel + $json.weigth")
    )
    known_shapes = {
        "Get": infer_shape_from_items([{"json": {"weight": 1}}]),
        "Prepare": infer_shape_from_items([{"json": {"weigth": 1}}]),
    }
    assert list_field_findings(workflow, catalog) == []
    [finding] = list_field_findings(workflow, catalog, known_shapes)
    assert "Did you mean 'weight'?" in finding.message


@pytest.mark.parametrize("keeps_others", [False, True])
@pytest.mark.parametrize("new_fields", [{"shipment": "a"}, {}], ids=["renamed", "removed"])
def test_check_edit_field_change_names_every_reader(keeps_others, new_fields, catalog):
    readers = [
        build_node("If", "if", conditions=build_filter(left="={{ $json.parcel }}")),
        build_reader("$json.parcel"),
        build_code_node("return [{p: $('Prepare').first().json.parcel}];"),
        build_reader("$('Prepare').item.json.other", "Unaffected"),
    ]
    before = build_chain(build_fields(keeps_others=keeps_others, other="a", parcel="a"), *readers)
    after = copy.deepcopy(before)
    after["nodes"][1] = build_fields(keeps_others=keeps_others, other="a", **new_fields)
    introduced, _ = check_edit(before, after, catalog, {})
    assert sorted(finding.node_name for finding in introduced) == ["Code", "If", "Read"]


def test_check_edit_code_that_becomes_unknown_breaks_no_reader(catalog):
    before, after = (
        build_chain(build_code_node(source), build_reader("$json.total"))
        for source in ("return [{total: 1}];", "return JSON.parse($json.text);")
    )
    assert check_edit(before, after, catalog, {}) == ([], [])
