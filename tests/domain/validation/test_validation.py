"""Tests of validating nodes, workflows, edits and SDK code."""

import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.domain.node_catalog.parameters import is_condition_met, list_credential_keys, resolve_node_parameters
from n8nwright.domain.validation.validator import check_code, check_edit, check_node, check_workflow
from tests.domain.validation.builders import (
    build_chain,
    build_node,
    build_request_node,
    build_set_node,
    summarize_findings,
)
from tests.domain.validation.test_rules import FINDING_CASES, VALID_WORKFLOWS
from tests.support.corpus import load_corpus, needs_corpus

TEXT = st.text(max_size=6) | st.sampled_from(["={{", "main", "Start", "={{ $('", "$fromAI(", "value", "mode"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


def iter_container_keys(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from iter_container_keys(item)


@settings(max_examples=600)
@given(st.sampled_from([*VALID_WORKFLOWS.values(), *(case[2] for case in FINDING_CASES)]), st.integers(0, 999), JSON)
def test_check_workflow_any_json_value_returns_findings_without_mutation(catalog, workflow, location_index, value):
    document = [copy.deepcopy(workflow)]
    locations = list(iter_container_keys(document))
    container, key = locations[location_index % len(locations)]
    container[key] = value
    before = json.dumps(document)
    assert all(finding.message for finding in check_workflow(document[0], catalog))
    assert json.dumps(document) == before


def test_check_node_with_defaults_reports_only_missing_values(catalog):
    for node_type in catalog.get_type_names():
        for version in catalog.list_versions(node_type):
            empty_node = {"type": node_type, "typeVersion": version, "parameters": {}}
            default_node = empty_node | {
                "parameters": resolve_node_parameters(catalog.get_description(node_type, version), empty_node)
            }
            codes = {
                finding.code for candidate in (empty_node, default_node) for finding in check_node(candidate, catalog)
            }
            # An MCP Server Trigger has no authentication by default.
            codes -= {"mcp_no_authentication", "removed_in_n8n3"}
            assert codes <= {"missing_required", "missing_credential", "unpicked_value"}, (node_type, version)


def test_defaults_and_credential_keys_depend_on_parameters(catalog):
    request_node = build_request_node(
        authentication="genericCredentialType", genericAuthType="httpHeaderAuth", jsonBody="{}"
    )
    description = catalog.get_description(request_node["type"], request_node["typeVersion"])
    parameters = resolve_node_parameters(description, request_node)
    assert parameters["method"] == "GET"
    assert "jsonBody" not in parameters
    assert list_credential_keys(description, request_node) == [("httpHeaderAuth", True)]
    assert list_credential_keys(description, build_request_node(genericAuthType="httpHeaderAuth")) == []


def test_display_condition_comparison_matches_javascript():
    assert is_condition_met([{"_cnd": {"gte": 2}}], 2.1)
    assert is_condition_met(["a"], ["b", "a"])
    assert not is_condition_met([True], 1)
    assert not is_condition_met([{"_cnd": {"gte": 2}}], None)


def test_check_node_without_workflow_skips_graph_rules(catalog):
    assert summarize_findings(check_node(build_set_node("={{ $('Elsewhere').item.json.a }}"), catalog)) == []
    assert summarize_findings(check_node(build_node("A", "@agent"), catalog)) == []
    assert summarize_findings(check_node(build_node("A", "@agent"), catalog, subnodes={})) == [
        ("error", "missing_subnode", "A")
    ]
    assert summarize_findings(check_node(build_request_node(), catalog, is_tool=True)) == [
        ("error", "not_a_tool", "Get")
    ]


def test_new_findings_renamed_node_keeps_inherited_findings(catalog):
    before = build_chain(build_request_node(method="FETCH"))
    after = build_chain(build_request_node(method="FETCH") | {"name": "Fetch"}, build_set_node("={{ 1 + }}"))
    introduced, inherited = check_edit(before, after, catalog, {"Get": "Fetch"})
    assert summarize_findings(introduced) == [("error", "expression_syntax", "Set")]
    assert summarize_findings(inherited) == [("error", "invalid_option", "Fetch")]


def test_new_findings_same_code_as_inherited_finding_is_introduced(catalog):
    before = build_chain(build_node("Next", "noOp"), links=[("Next", "Gone")])
    after = build_chain(build_node("Next", "noOp"), links=[("Next", "Also gone"), ("Next", "Gone")])
    [introduced], [inherited] = check_edit(before, after, catalog, {})
    assert "'Also gone'" in introduced.message
    assert "'Gone'" in inherited.message


def test_new_findings_unconnected_incomplete_node_only_warns(catalog):
    introduced, _ = check_edit(
        build_chain(), build_chain(extra=[build_node("Agent", "@agent"), build_node("Get", "httpRequest")]), catalog, {}
    )
    assert {finding.severity for finding in introduced} == {"warning"}


def test_new_findings_node_disconnected_on_sticky_note_is_reported(catalog):
    after = VALID_WORKFLOWS["unconnected node on a sticky note"]
    before = after | {"connections": build_chain(build_request_node())["connections"]}
    assert summarize_findings(check_edit(before, after, catalog, {})[0]) == [("warning", "unreachable_node", "Get")]


def test_check_code_misplaced_key_is_reported_once(catalog):
    source = """const code = node({type: 'n8n-nodes-base.httpRequest', version: 4.2, config: {name: 'Get', url: 'x'}});
    export default workflow('a', 'A').add(trigger({type: 'n8n-nodes-base.manualTrigger', version: 1})).to(code);"""
    [finding] = check_code(source, catalog).findings
    assert (finding.severity, finding.code, finding.node_name) == ("error", "misplaced_key", "Get")


@needs_corpus
def test_check_code_corpus_reports_only_defective_programs(catalog):
    for record in load_corpus("sdk"):
        severities = {finding.severity for finding in check_code(record["code"], catalog).findings} - {"setup"}
        if record["valid"]:
            assert bool(severities) == ("trap" in record), record["id"]
        elif record["id"] != "sdk-raw-json":  # n8nwright accepts plain JSON, unlike n8n.
            assert "error" in severities, record["id"]


@needs_corpus
def test_check_workflow_corpus_mutants_are_all_detected(catalog):
    bases = {record["id"]: record["workflow"] for record in load_corpus("workflows")}
    for mutant in load_corpus("mutants"):
        introduced = set(check_workflow(mutant["workflow"], catalog)) - set(
            check_workflow(bases[mutant["base"]], catalog)
        )
        assert any(finding.node_name == mutant["node"] and finding.severity != "setup" for finding in introduced), (
            mutant["id"]
        )
