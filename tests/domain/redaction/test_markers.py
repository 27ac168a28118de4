"""Tests of redaction marker IDs and exact secret restoration."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.redaction import (
    MARKER_PATTERN,
    REDACTED,
    has_redaction_marker,
    redact_secrets,
    replace_markers_with_placeholders,
    restore_secrets,
)
from n8nwright.errors import N8nwrightError

KNOWN_SECRETS = ["configured-api-key"]
SECRETS = [f"q7Zk29fLm4Xw81Rt{index:04}" for index in range(60)]
LINE_TEMPLATES = [
    "const client{0} = {{ apiKey: '{1}' }};",
    "const client{0} = {{\n  apiKey: '{1}',\n}};",
    "connect({{\n  token: '{1}',\n  name: 'client{0}',\n}});",
    "apiKey: '{1}',",
]


def build_workflow(*parameters, workflow_id="w1"):
    nodes = [
        {"id": f"n{index}", "name": f"Node {index}", "type": "n8n-nodes-base.code", "parameters": node_parameters}
        for index, node_parameters in enumerate(parameters)
    ]
    return {"id": workflow_id, "nodes": nodes, "connections": {}}


def read_parameters(workflow, known_secrets=KNOWN_SECRETS):
    return redact_secrets({"workflow": workflow}, known_secrets)["workflow"]["nodes"][0]["parameters"]


def edit_parameters(workflow, *operations):
    operations = [{"nodeName": "Node 0", **operation} for operation in operations]
    return apply_operations(workflow, operations, KNOWN_SECRETS).workflow["nodes"][0]["parameters"]


def build_set_operation(path, value):
    return {"type": "setNodeParameter", "path": path, "value": value}


def build_replace_operation(find, replace, **options):
    return {"type": "replaceInParameter", "path": "/jsCode", "find": find, "replace": replace, **options}


def build_blocks(count, template=LINE_TEMPLATES[0]):
    return [template.format(index, SECRETS[index]) for index in range(count)]


def build_code_workflow(blocks, **options):
    return build_workflow({"jsCode": "\n\n".join(blocks)}, **options)


def test_redact_unambiguous_secrets_uses_plain_marker():
    headers = [{"name": "Authorization", "value": SECRETS[0]}, {"name": "X-Api-Key", "value": SECRETS[1]}]
    workflow = build_workflow({"headers": headers, "jsCode": build_blocks(1)[0]}, {"password": SECRETS[2]})
    assert MARKER_PATTERN.findall(json.dumps(redact_secrets(workflow, KNOWN_SECRETS))) == [REDACTED] * 4


def test_marker_id_depends_only_on_api_key_workflow_and_secret():
    blocks = build_blocks(3)

    def read_markers(workflow, known_secrets=KNOWN_SECRETS):
        return MARKER_PATTERN.findall(read_parameters(workflow, known_secrets)["jsCode"])

    markers = read_markers(build_code_workflow(blocks))
    assert len(set(markers)) == 3
    assert read_markers(build_code_workflow(blocks[:0:-1]), [*KNOWN_SECRETS, "session-token"]) == markers[:0:-1]
    assert set(markers).isdisjoint(read_markers(build_code_workflow(blocks), ["another-api-key"]))
    assert set(markers).isdisjoint(read_markers(build_code_workflow(blocks, workflow_id="w2")))


def test_redact_applied_twice_keeps_marker_ids():
    redacted = redact_secrets(build_code_workflow(build_blocks(3)), KNOWN_SECRETS)
    assert redact_secrets(redacted, KNOWN_SECRETS) == redact_secrets(redacted) == redacted


@given(st.sampled_from(LINE_TEMPLATES), st.lists(st.integers(0, 4), min_size=1, max_size=7))
def test_set_parameter_with_any_selection_of_blocks_restores_each_secret(template, indexes):
    blocks = build_blocks(5, template)
    workflow = build_code_workflow(blocks)
    redacted = read_parameters(workflow)["jsCode"].split("\n\n")
    operation = build_set_operation("/jsCode", "\n\n".join(redacted[index] for index in indexes))
    assert edit_parameters(workflow, operation)["jsCode"] == "\n\n".join(blocks[index] for index in indexes)


@given(st.sampled_from(LINE_TEMPLATES[:3]), st.lists(st.integers(0, 2), min_size=1, max_size=4))
def test_set_parameter_with_plain_markers_is_exact_or_rejected(template, indexes):
    blocks = build_blocks(3, template)
    expected = "\n\n".join(blocks[index] for index in indexes)
    try:
        saved = edit_parameters(build_code_workflow(blocks), build_set_operation("/jsCode", redact_secrets(expected)))
    except N8nwrightError:
        assert indexes != [0, 1, 2]
    else:
        assert saved["jsCode"] == expected


@given(st.sampled_from(LINE_TEMPLATES[:3]), st.lists(st.integers(0, 4), min_size=1, unique=True), st.booleans())
def test_replace_in_parameter_removing_blocks_keeps_other_secrets(template, indexes, has_ids):
    blocks = build_blocks(5, template)
    workflow = build_code_workflow(blocks)
    redacted = read_parameters(workflow)["jsCode"].split("\n\n") if has_ids else redact_secrets(blocks)
    saved = edit_parameters(workflow, *(build_replace_operation(redacted[index], "") for index in indexes))
    assert saved["jsCode"] == "\n\n".join("" if index in indexes else block for index, block in enumerate(blocks))


@given(
    st.lists(st.sampled_from(["X-Token", "X-Api-Key"]), min_size=4, max_size=4),
    st.lists(st.integers(0, 3), unique=True),
)
def test_set_parameter_with_any_selection_of_list_items_restores_each_secret(names, indexes):
    headers = [{"name": name, "value": secret} for name, secret in zip(names, SECRETS, strict=False)]
    workflow = build_workflow({"headers": headers})
    redacted = read_parameters(workflow)["headers"]
    saved = edit_parameters(workflow, build_set_operation("/headers", [redacted[index] for index in indexes]))
    assert saved["headers"] == [headers[index] for index in indexes]


def test_replace_in_parameter_with_many_secrets_applies_unrelated_edit():
    workflow = build_code_workflow(build_blocks(60))
    saved = edit_parameters(workflow, build_replace_operation("const", "let", all=True))
    assert saved["jsCode"] == "\n\n".join(build_blocks(60)).replace("const", "let")


def test_replace_in_parameter_removing_scheme_keeps_only_the_secret():
    operation = build_replace_operation("Bearer ", "", path="/authorization")
    saved = edit_parameters(build_workflow({"authorization": f"Bearer {SECRETS[0]}"}), operation)
    assert saved == {"authorization": SECRETS[0]}


def test_replace_in_parameter_swapping_blocks_with_plain_markers_is_rejected():
    blocks = build_blocks(2)
    with pytest.raises(N8nwrightError, match="Cannot tell"):
        edit_parameters(build_code_workflow(blocks), build_replace_operation(*redact_secrets(blocks)))


def test_set_parameter_with_plain_marker_of_another_list_item_is_rejected():
    workflow = build_workflow({"headers": [{"name": f"X-{name}", "value": name + "1"} for name in ("Token", "Secret")]})
    with pytest.raises(N8nwrightError, match="Cannot tell"):
        edit_parameters(workflow, build_set_operation("/headers/0", read_parameters(workflow)["headers"][1]))


@pytest.mark.parametrize(
    ("path", "template", "cause"),
    [
        ("/url", "https://example.com/?token={0}", "Cannot tell"),
        ("/password", "{0}", "Cannot tell"),
        ("/jsCode", "const greeting = '{0}';", "uncover"),
        ("/jsCode", "apiKey: '{0}', url: 'https://example.com/?token={0}'", "Cannot tell"),
        ("/jsCode", "apiKey: '[REDACTED:secret:00000000]'", "Cannot tell"),
        ("/jsCode", "apiKey: '[REDACTED:secret:0]'", "Cannot tell"),
        ("/jsCode", "apiKey: '{0}', apiKey: '[REDACTED]'", "Cannot tell"),
    ],
)
def test_set_parameter_with_moved_or_unknown_marker_is_rejected(path, template, cause):
    workflow = build_workflow({"jsCode": "\n".join(build_blocks(2)), "password": SECRETS[5]})
    marker = MARKER_PATTERN.findall(read_parameters(workflow)["jsCode"])[0]
    with pytest.raises(N8nwrightError, match=cause):
        edit_parameters(workflow, build_set_operation(path, template.format(marker)))


def test_restore_marker_in_another_node_is_rejected():
    blocks = build_blocks(4)
    workflow = build_workflow({"jsCode": "\n".join(blocks[:2])}, {"jsCode": "\n".join(blocks[2:])})
    first, second = redact_secrets(workflow, KNOWN_SECRETS)["nodes"]
    assert restore_secrets({"nodes": [second, first]}, workflow, KNOWN_SECRETS) == {"nodes": workflow["nodes"][::-1]}
    with pytest.raises(N8nwrightError, match="Cannot tell"):
        restore_secrets({"nodes": [{**second, "parameters": first["parameters"]}]}, workflow, KNOWN_SECRETS)


def test_marker_with_id_in_new_node_or_name_is_never_saved():
    workflow = build_code_workflow(build_blocks(2))
    node = {"name": "Copy", "parameters": read_parameters(workflow)}
    marker = MARKER_PATTERN.findall(node["parameters"]["jsCode"])[0]
    assert has_redaction_marker({marker: 1})
    assert replace_markers_with_placeholders(node) == [("jsCode",)]
    assert "REDACTED" not in json.dumps(node)
    with pytest.raises(N8nwrightError, match="redaction marker"):
        edit_parameters(workflow, {"type": "renameNode", "oldName": "Node 0", "newName": marker})


def test_redact_execution_replaces_echoed_secrets_but_not_short_words():
    workflow = build_workflow({"X-Api-Key": SECRETS[0], "Cookie": f"a=1; sid={SECRETS[1]}", "password": "postgres"})
    execution = {"workflowData": workflow, "data": {"seen": SECRETS[:2], "engine": "postgres"}}
    assert redact_secrets(execution)["data"] == {"seen": [REDACTED] * 2, "engine": "postgres"}
