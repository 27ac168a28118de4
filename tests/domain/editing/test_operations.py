"""Tests of workflow edit operations."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.redaction import REDACTED, redact_secrets
from n8nwright.domain.workflow.expressions import iter_parameter_references
from n8nwright.domain.workflow.model import LANGCHAIN, Connection, index_nodes_by_name, iter_connections
from n8nwright.errors import LimitExceededError, N8nwrightError
from tests.support.corpus import load_corpus, needs_corpus
from tests.support.workflows.edits import SECRET, build_add_node_operation, build_operation, build_sample_workflow

NODE_NAMES = ["Start", "Switch", "Fetch", "Code", "Agent", "Model", "Loose"]
SEEDED_SETTINGS = settings(derandomize=True, max_examples=60, deadline=None)


def apply_edits(*operations, workflow=None):
    workflow = workflow or build_sample_workflow()
    original_inputs = copy.deepcopy((workflow, operations))
    try:
        return apply_operations(workflow, list(operations))
    finally:
        assert (workflow, operations) == original_inputs


def get_edited_node(name, *operations):
    return index_nodes_by_name(apply_edits(*operations).workflow)[name]


def test_connection_edits_keep_other_output_indexes():
    connections = apply_edits(
        build_operation("removeConnection", source="Switch", target="Code", sourceIndex=1),
        build_operation("addConnection", source="Code", target="Agent", sourceIndex=1),
        build_operation("addConnection", source="Code", target="Agent", sourceIndex=1),
    ).workflow["connections"]
    assert [[target["node"] for target in output] for output in connections["Switch"]["main"]] == [
        ["Fetch"],
        [],
        ["Agent"],
        ["Fetch"],
    ]
    assert connections["Code"] == {"main": [[], [{"node": "Agent", "type": "main", "index": 0}]]}


def test_rename_node_updates_references_connections_and_data():
    result = apply_edits(
        build_operation("renameNode", oldName="Fetch", newName="X"),
        build_operation("renameNode", oldName="X", newName="Bob's"),
    )
    workflow, nodes = result.workflow, index_nodes_by_name(result.workflow)
    assert result.renamed == {"Fetch": "Bob's"}
    assert nodes["Code"]["parameters"]["jsCode"] == f"const token = '{SECRET}';\nreturn $('Bob\\'s').all(); // all"
    assert nodes["Agent"]["parameters"]["text"] == "={{ $node['Bob\\'s'].json.text }}"
    assert {Connection("Switch", "Bob's", source_index=3), Connection("Bob's", "Code")} <= set(
        iter_connections(workflow)
    )
    assert (set(workflow["pinData"]), set(workflow["staticData"])) == ({"Bob's"}, {"node:Bob's", "global"})


def test_remove_node_with_subnodes_reports_disconnected_subnodes():
    connect_operation = build_operation("addConnection", source="Loose", target="Agent", connectionType="ai_tool")
    connection = {"node": "Agent", "type": "ai_tool", "index": 0}
    assert apply_edits(connect_operation).workflow["connections"]["Loose"] == {"ai_tool": [[connection]]}
    findings = apply_edits(connect_operation, build_operation("removeNode", nodeName="Agent")).findings
    assert {(finding.code, finding.node_name) for finding in findings} == {
        ("subnode_left_loose", name) for name in ("Model", "Loose")
    }


def test_remove_node_clears_pin_data_static_data_and_group_membership():
    result = apply_edits(build_operation("removeNode", nodeName="Fetch"))
    assert (result.workflow["pinData"], result.workflow["staticData"]) == ({}, {"global": {}})
    assert result.workflow["nodeGroups"] == [{"name": "Both", "nodeIds": ["id-Code"]}]
    assert [(finding.node_name, finding.parameter_path) for finding in result.findings] == [
        ("Code", "jsCode"),
        ("Agent", "text"),
    ]
    replaced = apply_edits(build_operation("removeNode", nodeName="Fetch"), build_add_node_operation("Fetch"))
    assert (replaced.findings, replaced.added) == ([], ["Fetch"])


def test_update_parameters_redacted_input_keeps_secrets_and_credentials():
    redacted = redact_secrets(index_nodes_by_name(build_sample_workflow())["Fetch"]["parameters"])
    redacted["headerParameters"]["parameters"].insert(0, {"name": "Accept", "value": "*/*"})
    node = get_edited_node(
        "Fetch",
        build_operation("updateNodeParameters", nodeName="Fetch", parameters=redacted, replace=True),
        build_operation(
            "setNodeCredential", nodeName="Fetch", credentialKey="httpHeaderAuth", credentialId="2", credentialName="H"
        ),
    )
    assert [header["value"] for header in node["parameters"]["headerParameters"]["parameters"]] == [
        "*/*",
        f"Bearer {SECRET}",
    ]
    assert node["credentials"] == {
        "httpBasicAuth": {"id": "1", "name": "Basic"},
        "httpHeaderAuth": {"id": "2", "name": "H"},
    }


def test_set_metadata_and_settings_keep_other_fields():
    assert apply_edits(build_operation("setWorkflowMetadata", name="New")).workflow == {
        **build_sample_workflow(),
        "name": "New",
    }
    changed = apply_edits(build_operation("setWorkflowSettings", settings={"timezone": "Europe/Berlin"})).workflow
    assert changed["settings"] == {**build_sample_workflow()["settings"], "timezone": "Europe/Berlin"}


def test_apply_operations_dependent_operations_run_in_order():
    result = apply_edits(
        build_add_node_operation("X", parameters={"sheet": {"mode": "id", "value": "1"}, "token": REDACTED}),
        build_operation("addConnection", source="Code", target="X"),
        build_operation("renameNode", oldName="X", newName="Y"),
    )
    node = result.workflow["nodes"][-1]
    assert (result.added, result.renamed) == (["Y"], {})
    assert Connection("Code", "Y") in iter_connections(result.workflow)
    assert node["id"] and "position" not in node
    assert node["parameters"] == {
        "sheet": {"__rl": True, "mode": "id", "value": "1"},
        "token": "<__PLACEHOLDER_VALUE__secret__>",
    }
    assert [(finding.severity, finding.node_name, finding.parameter_path) for finding in result.findings] == [
        ("setup", "Y", "token")
    ]


@pytest.mark.parametrize(
    "operation",
    [
        build_operation("setNodeParameter", nodeName="Switch", path="/parameters/options/x", value="'$' + n $& \\1"),
        build_operation(
            "updateNodeParameters", nodeName="Switch", parameters={"parameters": {"options": {"x": "'$' + n $& \\1"}}}
        ),
    ],
)
def test_set_parameter_redundant_parameters_level_is_removed(operation):
    result = apply_edits(operation)
    assert result.workflow["nodes"][1]["parameters"] == {"options": {"a": 1, "x": "'$' + n $& \\1"}}
    assert [finding.code for finding in result.findings] == ["extra_parameters_level"]


def test_set_parameter_named_parameters_is_kept():
    operation = build_operation("setNodeParameter", nodeName="M", path="/parameters/value/a", value=1)
    assert get_edited_node("M", build_add_node_operation("M", type=f"{LANGCHAIN}mcpClient"), operation)[
        "parameters"
    ] == {"parameters": {"value": {"a": 1}}}


def test_set_parameter_json_pointer_supports_indexes_and_escapes():
    parameters = get_edited_node(
        "Fetch",
        build_operation(
            "setNodeParameter", nodeName="Fetch", path="/headerParameters/parameters/-", value={"name": "A"}
        ),
        build_operation("setNodeParameter", nodeName="Fetch", path="/headerParameters/parameters/1/value", value="b"),
        build_operation("setNodeParameter", nodeName="Fetch", path="/a~1b/c~0", value=None),
    )["parameters"]
    assert parameters["headerParameters"]["parameters"][1] == {"name": "A", "value": "b"}
    assert parameters["a/b"] == {"c~": None}


def build_replace_operation(find, replacement, **fields):
    return build_operation(
        "replaceInParameter", nodeName="Code", path="/jsCode", find=find, replace=replacement, **fields
    )


def test_replace_in_parameter_is_literal_and_keeps_secret():
    code = get_edited_node("Code", build_replace_operation("all", "$&\\1", all=True))["parameters"]["jsCode"]
    assert code == f"const token = '{SECRET}';\nreturn $('Fetch').$&\\1(); // $&\\1"
    code = get_edited_node("Code", build_replace_operation(f"'{REDACTED}'", "$env.TOKEN"))["parameters"]["jsCode"]
    assert code.startswith("const token = $env.TOKEN;\n")


def test_apply_operations_node_fields_and_tags_are_updated():
    result = apply_edits(
        build_operation("setNodePosition", nodeName="Start", position=[1, 2]),
        build_operation("setNodeDisabled", nodeName="Start", disabled=True),
        build_operation("setNodeSettings", nodeName="Start", settings={"maxTries": 3}),
        build_operation("addTags", names=["a", " b "]),
        build_operation("removeTags", names=["a", "c"]),
    )
    assert result.workflow["nodes"][0] == build_sample_workflow()["nodes"][0] | {
        "position": [1, 2],
        "disabled": True,
        "maxTries": 3,
    }
    assert (result.tags_added, result.tags_removed) == (["b"], ["a", "c"])


def test_set_node_settings_on_error_disables_continue_on_fail():
    operation = build_operation("setNodeSettings", nodeName="X", settings={"onError": "stopWorkflow"})
    assert (
        get_edited_node("X", build_add_node_operation("X", continueOnFail=True), operation)["continueOnFail"] is False
    )


def test_apply_operations_invalid_workflow_can_be_repaired():
    workflow = build_sample_workflow()
    workflow["nodes"].append({**workflow["nodes"][2], "id": "twin"})
    workflow["connections"]["Loose"] = {"main": [None, [{"node": "Gone", "type": "main"}]]}
    result = apply_edits(
        build_operation("removeConnection", source="Loose", target="Gone", sourceIndex=1),
        build_operation("renameNode", oldName="Fetch", newName="Twin"),
        workflow=workflow,
    )
    assert result.workflow["connections"] == build_sample_workflow()["connections"]
    assert ([node["name"] for node in result.workflow["nodes"]], result.added) == ([*NODE_NAMES, "Twin"], [])


def build_set_operation(path, value=1):
    return build_operation("setNodeParameter", nodeName="Fetch", path=path, value=value)


@pytest.mark.parametrize(
    ("operation", "cause"),
    [
        (build_operation("removeNode", nodeName="fetsh"), "Did you mean 'Fetch'"),
        (build_operation("removeNode", nodeName="id-Code"), "id of 'Code'"),
        (build_operation("renameNode", oldName="Code", newName="Fetch"), "such as 'Fetch 1'"),
        (build_add_node_operation("__proto__"), "cannot be named"),
        (build_add_node_operation("X", id="id-Code"), "'Code' has the id"),
        (
            build_operation("addConnection", source="Loose", target="Agent", connectionType="ai_tools"),
            "Did you mean 'ai_tool'",
        ),
        (build_operation("addConnection", source="Code", target="Agent", sourceIndex=10**9), "at most 1000"),
        (build_operation("removeConnection", source="Switch", target="Code"), "Did you mean .* sourceIndex 1"),
        (build_set_operation("options.list[0].x"), "Did you mean '/options/list/0/x'"),
        (build_set_operation("/headerParameters/parameters[0]/name"), "Did you mean '/headerParameters/parameters/0'"),
        (build_set_operation("/headerParameters/parameters/5"), "a list of 1"),
        (build_set_operation("/rules/0"), "no list at '/rules'"),
        (build_set_operation("/url/x"), "single value"),
        (build_set_operation("/parameters", {}), "updateNodeParameters"),
        (build_set_operation("/headerParameters/parameters/0/other", REDACTED), "Cannot tell"),
        (build_replace_operation("all", ""), "2 times"),
        (build_replace_operation("CONST  token", ""), "case or white space"),
        (build_replace_operation(SECRET[:4], ""), "is not in that parameter"),
        (build_replace_operation("REDACTED", ""), "is not in that parameter"),
        (build_replace_operation("token", "greeting"), "uncover"),
        (build_replace_operation("a", "b") | {"path": "/jscode"}, "Did you mean 'jsCode'"),
        (build_operation("setWorkflowSettings", settings={"availableInMCP": False}), "the user's to change"),
        (build_operation("setWorkflowMetadata", description=REDACTED), "Cannot tell"),
        (build_operation("setWorkflowMetadata", name=" "), "cannot be empty"),
    ],
)
def test_apply_operations_invalid_operation_error_names_index_and_cause(operation, cause):
    with pytest.raises(N8nwrightError, match=rf"^Operation 1 \({operation['type']}\): .*{cause}"):
        apply_edits(build_operation("setNodeDisabled", nodeName="Start", disabled=True), operation)


@pytest.mark.parametrize(
    "operation",
    [
        build_set_operation("/a" * 201),
        build_set_operation("/a", json.loads("[" * 201 + "]" * 201)),
        build_replace_operation("l", "x" * 10**6, all=True),
    ],
)
def test_apply_operations_over_limit_is_rejected(operation):
    with pytest.raises(LimitExceededError, match="limit"):
        apply_edits(operation)


NAME_STRATEGY = st.sampled_from(NODE_NAMES)
NEW_NAME_STRATEGY = st.text("ab '\"\\$}表", min_size=1, max_size=6).filter(str.strip)
PATH_SEGMENT_STRATEGY = st.sampled_from(
    ["options", "headerParameters", "parameters", "0", "-", "name", "value", "jsCode"]
)
VALUE_STRATEGY = st.sampled_from([1, None, "x", REDACTED, {}, [], {"name": "x", "value": REDACTED}])
SET_OPERATION_STRATEGY = st.builds(
    lambda name, path, value: build_operation(
        "setNodeParameter", nodeName=name, path="/" + "/".join(path), value=value
    ),
    NAME_STRATEGY,
    st.lists(PATH_SEGMENT_STRATEGY, min_size=1, max_size=4),
    VALUE_STRATEGY,
)
OPERATION_STRATEGY = st.one_of(
    SET_OPERATION_STRATEGY,
    st.builds(build_add_node_operation, NEW_NAME_STRATEGY),
    st.builds(build_operation, st.just("removeNode"), nodeName=NAME_STRATEGY),
    st.builds(build_operation, st.just("renameNode"), oldName=NAME_STRATEGY, newName=NAME_STRATEGY | NEW_NAME_STRATEGY),
    st.builds(
        build_operation,
        st.sampled_from(["addConnection", "removeConnection"]),
        source=NAME_STRATEGY,
        target=NAME_STRATEGY,
    ),
)


@settings(SEEDED_SETTINGS, max_examples=200)
@given(st.lists(OPERATION_STRATEGY, max_size=4))
def test_apply_operations_any_batch_is_consistent_or_changes_nothing(batch):
    try:
        workflow = apply_edits(*batch).workflow
    except N8nwrightError as error:
        failed_index = int(str(error).split()[1])
        apply_edits(*batch[:failed_index])
        return
    nodes = index_nodes_by_name(workflow)
    assert len(nodes) == len(workflow["nodes"])
    assert all(connection.source in nodes and connection.target in nodes for connection in iter_connections(workflow))
    assert REDACTED not in json.dumps(workflow)
    assert SECRET not in json.dumps(redact_secrets(workflow))


@SEEDED_SETTINGS
@given(NAME_STRATEGY, st.text(max_size=8))
def test_set_parameter_any_value_changes_nothing_else(name, value):
    expected = build_sample_workflow()
    index_nodes_by_name(expected)[name]["parameters"]["note"] = value
    assert (
        apply_edits(build_operation("setNodeParameter", nodeName=name, path="/note", value=value)).workflow == expected
    )


@SEEDED_SETTINGS
@given(NAME_STRATEGY.filter(lambda name: name != "Fetch"), NEW_NAME_STRATEGY)
def test_rename_node_round_trip_changes_nothing(name, new_name):
    result = apply_edits(
        build_operation("renameNode", oldName=name, newName=new_name),
        build_operation("renameNode", oldName=new_name, newName=name),
    )
    assert (result.workflow, result.renamed) == (build_sample_workflow(), {})


@SEEDED_SETTINGS
@given(NAME_STRATEGY, NAME_STRATEGY, NEW_NAME_STRATEGY)
def test_add_then_remove_node_changes_nothing(source, target, new_name):
    result = apply_edits(
        build_add_node_operation(new_name),
        build_operation("addConnection", source=source, target=new_name),
        build_operation("addConnection", source=new_name, target=target),
        build_operation("removeNode", nodeName=new_name),
    )
    assert (result.workflow, result.added, result.findings) == (build_sample_workflow(), [], [])


@needs_corpus
def test_rename_node_in_corpus_updates_every_reference():
    def list_referenced_names(workflow):
        return [reference.name for node in workflow["nodes"] for _, reference in iter_parameter_references(node)]

    for record in load_corpus("workflows"):
        workflow = record["workflow"]
        before = list_referenced_names(workflow)
        if old_name := next((name for name in before if name in index_nodes_by_name(workflow)), None):
            renamed = apply_operations(
                workflow, [build_operation("renameNode", oldName=old_name, newName='It\'s "new"')]
            ).workflow
            assert list_referenced_names(renamed) == ['It\'s "new"' if name == old_name else name for name in before]
            assert len(list(iter_connections(renamed))) == len(list(iter_connections(workflow)))
