"""Tests of tool argument coercion and validation."""

import importlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.redaction import REDACTED
from n8nwright.errors import N8nwrightError
from n8nwright.server.arguments import UnknownArgumentError, read_arguments
from n8nwright.server.markers import MARKER_AWARE_PATHS, RedactionMarkerError
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.strategies import json_values

CATALOG = ToolCatalog(ToolFilter())
FULL_CATALOG = ToolCatalog(ToolFilter(["all"]))


def parse_arguments(tool_name, raw_arguments):
    tool = FULL_CATALOG.get_tool(tool_name)
    binding = importlib.import_module(tool.handler_module).BINDINGS[tool_name]
    return read_arguments(tool, binding.arguments, raw_arguments).dump_provided()


def build_set_operations(value):
    return [{"type": "setNodeParameter", "nodeName": "A", "path": "/a", "value": value}]


@pytest.mark.parametrize("value", ["5", "true", '{"a": 1}', "", None, [], 5, {"a": None}])
def test_read_arguments_untyped_value_is_not_coerced(value):
    for operations in (build_set_operations(value), json.dumps(build_set_operations(value))):
        assert parse_arguments("update_workflow", {"workflowId": "w", "operations": operations})[
            "operations"
        ] == build_set_operations(value)


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "expected"),
    [
        ("search_workflows", {"limit": "5", "query": 2024}, {"limit": 5, "query": "2024"}),
        ("search_workflows", {"query": "[1]", "sortBy": "", "toolCallId": "x", "_meta": {}}, {"query": "[1]"}),
        ("search_executions", {"workflowId": "", "status": [], "lastId": None, "limit": ""}, {}),
        ("search_executions", {"status": "error", "lastId": 7}, {"status": ["error"], "lastId": "7"}),
        ("search_executions", {"status": "[]"}, {}),
        ("get_node_types", {"nodeIds": "a.b"}, {"nodeIds": ["a.b"]}),
        (
            "get_node_types",
            {"nodeIds": [{"nodeId": "a", "version": 2.1, "mode": None}]},
            {"nodeIds": [{"nodeId": "a", "version": "2.1"}]},
        ),
        ("validate_workflow", {"code": {"nodes": []}}, {"code": '{"nodes": []}'}),
        (
            "test_workflow",
            {"workflowId": "w", "pinData": {"A": '[{"json": {}}]'}, "dryRun": "true"},
            {"workflowId": "w", "pinData": {"A": [{"json": {}}]}, "dryRun": True},
        ),
    ],
)
def test_read_arguments_host_serialization_is_normalized(tool, raw_arguments, expected):
    assert parse_arguments(tool, raw_arguments) == expected


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "message"),
    [
        ("update_workflow", {"workflowId": "w", "operations": "[{oops"}, "operations should be a JSON array"),
        ("update_workflow", {"workflowId": "w", "operations": [{"type": "addNod"}]}, "Did you mean 'addNode'"),
        (
            "update_workflow",
            {"workflowId": "w", "operations": [{"type": "removeNode", "nodename": "A"}]},
            r"operations\[0\].nodename: is not a field here. Did you mean 'nodeName'",
        ),
        (
            "update_workflow",
            {"workflowId": "w", "operations": [{"type": "removeNode"}]},
            r"operations\[0\].nodeName: is required",
        ),
        ("update_workflow", {"workflowId": "w", "operations": build_set_operations(1) * 101}, "at most 100"),
        ("search_executions", {"workflow_id": "w"}, "Did you mean 'workflowId'"),
        ("search_workflows", {"limit": 201}, "limit: should be less than or equal to 200"),
        ("get_execution", {"workflowId": "w"}, "executionId: is required"),
    ],
)
def test_read_arguments_invalid_argument_error_names_it(tool, raw_arguments, message):
    with pytest.raises(N8nwrightError, match=message):
        parse_arguments(tool, raw_arguments)


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "name"),
    [
        ("search_executions", {"errorContains": "timeout", "toolCallId": "x"}, "errorContains"),
        ("search_executions", {"workflowId": "w", "workflow_id": "v"}, "workflow_id"),
        ("test_workflow", {"workflowId": "w", "pinData": {}, "executionId": "7"}, "executionId"),
        ("execute_workflow", {"workflowId": "w", "chatInput": "hello"}, "chatInput"),
        ("n8n_workflows_delete", {"workflowId": "w", "preview": True}, "preview"),
        ("n8n_workflows_update", {"workflowId": "w", "active": True}, "active"),
        ("n8n_tags_list", {"all": False}, "all"),
    ],
)
def test_read_arguments_unknown_argument_is_rejected_by_name(tool, raw_arguments, name):
    with pytest.raises(UnknownArgumentError, match=f"has no argument '{name}'") as caught:
        parse_arguments(tool, raw_arguments)
    assert caught.value.unknown_names == [name]


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "path"),
    [
        ("execute_workflow", {"workflowId": "w", "inputs": {"webhookData": {"cookies": {}}}}, "webhookData.cookies"),
        ("get_node_types", {"nodeIds": [{"nodeId": "a", "detail": "full"}]}, r"nodeIds\[0\].detail"),
        ("n8n_workflows_set_tags", {"workflowId": "w", "tags": [{"id": "a", "color": "red"}]}, r"tags\[0\].color"),
    ],
)
def test_read_arguments_unknown_nested_field_is_rejected_by_path(tool, raw_arguments, path):
    with pytest.raises(N8nwrightError, match=f"{path}: is not a field here"):
        parse_arguments(tool, raw_arguments)


@pytest.mark.parametrize("tool", ["execute_workflow", "publish_workflow", "n8n_workflows_get"])
def test_read_arguments_host_keys_are_dropped(tool):
    keys = ["toolCallId", "tool", "sessionId", "action", "chatInput", "wait_for_previous", "task_progress", "_meta"]
    assert parse_arguments(tool, {"workflowId": "w"} | dict.fromkeys(keys, "x")) == {"workflowId": "w"}


@pytest.mark.parametrize(
    ("raw_arguments", "expected"),
    [
        ({"description": "", "name": None}, {"description": ""}),
        ({"nodeGroups": []}, {"nodeGroups": []}),
        ({"description": None}, {}),
        ({"name": "New", "description": "", "nodes": [], "versionId": ""}, {"name": "New"}),
    ],
)
def test_read_arguments_empty_value_in_management_update_clears_unless_host_filled(raw_arguments, expected):
    assert (
        parse_arguments("n8n_workflows_update", {"workflowId": "w"} | raw_arguments) == {"workflowId": "w"} | expected
    )


def test_read_arguments_reply_passed_back_drops_its_read_only_fields():
    reply = {"id": "w", "createdAt": "2027", "updatedAt": "2027", "active": True, "name": "New"}
    assert parse_arguments("n8n_workflows_update", {"workflowId": "w"} | reply) == {"workflowId": "w", "name": "New"}
    assert parse_arguments("n8n_settings_update_saml", {"entityID": "a", "loginLabel": "b"}) == {"loginLabel": "b"}


def test_read_arguments_unlisted_argument_is_accepted():
    raw_arguments = {"nodeType": "a.b", "methodName": "m", "methodType": "listSearch", "credentialType": "slackApi"}
    assert parse_arguments("explore_node_resources", raw_arguments) == raw_arguments


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "expected"),
    [
        ("search_nodes", {"queries": {"1": "b", "0": "a"}}, {"queries": ["a", "b"]}),
        ("search_nodes", {"queries": '{"0": "a"}'}, {"queries": ["a"]}),
        ("search_executions", {"status": {}}, {}),
        (
            "update_workflow",
            {"operations": {"0": build_set_operations({"0": "a"})[0]}},
            {"operations": build_set_operations({"0": "a"})},
        ),
        ("test_workflow", {"pinData": {"A": {"0": {"a": 1}, "1": {}}}}, {"pinData": {"A": [{"a": 1}, {}]}}),
        ("test_workflow", {"pinData": {"A": {"0": "cell"}}}, {"pinData": {"A": [{"0": "cell"}]}}),
    ],
)
def test_read_arguments_object_with_index_keys_becomes_list_where_schema_has_one(tool, raw_arguments, expected):
    target = {"workflowId": "w"} if "workflow" in tool else {}
    assert parse_arguments(tool, target | raw_arguments) == target | expected


@pytest.mark.parametrize(
    ("tool", "raw_arguments", "path"),
    [
        ("add_data_table_rows", {"rows": [{"a": "b"}, {"a": f"x {REDACTED}"}]}, ("rows", 1, "a")),
        ("add_data_table_rows", {"rows": json.dumps([{"a": REDACTED}]).replace("R", r"\u0052")}, ("rows", 0, "a")),
        ("execute_workflow", {"inputs": {"chatInput": REDACTED}}, ("inputs", "chatInput")),
        ("test_workflow", {"pinData": {"A": [{REDACTED: 1}]}}, ("pinData", "A", 0, REDACTED)),
        ("call_mcp_tool", {"tool": "t", "arguments": {"key": REDACTED}}, ("arguments", "key")),
        ("explore_node_resources", {"currentNodeParameters": {"key": REDACTED}}, ("currentNodeParameters", "key")),
        ("create_workflow_from_code", {"code": REDACTED, "description": REDACTED}, ("description",)),
        ("update_workflow", {"operations": [{"type": "addTags", "names": [REDACTED]}]}, ("operations", 0, "names", 0)),
        ("create_mcp_server", {"name": REDACTED}, ("name",)),
        ("n8n_tags_create", {"name": REDACTED}, ("name",)),
    ],
)
def test_read_arguments_marker_used_as_text_is_rejected_with_its_path(tool, raw_arguments, path):
    with pytest.raises(RedactionMarkerError) as caught:
        parse_arguments(tool, raw_arguments)
    assert caught.value.paths == [path]


@pytest.mark.parametrize(
    ("tool", "raw_arguments"),
    [
        ("update_workflow", {"workflowId": "w", "operations": build_set_operations({"token": REDACTED})}),
        ("create_workflow_from_code", {"code": REDACTED}),
        ("validate_workflow", {"code": REDACTED}),
        ("find_usages", {"text": REDACTED}),
    ],
)
def test_read_arguments_marker_that_is_restored_or_only_read_is_accepted(tool, raw_arguments):
    assert parse_arguments(tool, raw_arguments) == raw_arguments


def test_marker_aware_paths_all_exist_in_the_input_schemas():
    for tool, paths in MARKER_AWARE_PATHS.items():
        for path in paths:
            schema = FULL_CATALOG.get_tool(tool).listing["inputSchema"]
            for name in filter(None, path.split(".")):
                properties = schema.get("items", schema)["properties"]
                assert name in properties, (tool, path)
                schema = properties[name]


@settings(max_examples=300)
@given(st.data())
def test_read_arguments_any_input_is_parsed_or_rejected(data):
    tool = data.draw(st.sampled_from(CATALOG.tools))
    names = list(tool.listing["inputSchema"]["properties"])
    operation = st.fixed_dictionaries(
        {"type": st.sampled_from(["addNode", "setNodeSettings"]) | json_values},
        optional={"node": json_values, "settings": json_values},
    )
    raw_arguments = data.draw(
        st.dictionaries(
            st.sampled_from(names), json_values | json_values.map(json.dumps) | st.lists(operation, max_size=2)
        )
    )
    try:
        assert parse_arguments(tool.name, raw_arguments).keys() <= raw_arguments.keys()
    except N8nwrightError as error:
        assert tool.name in str(error) or any(name in str(error) for name in raw_arguments)
