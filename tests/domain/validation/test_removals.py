"""Tests that the validator, the node search and the guides know what n8n 3 removes."""

import copy
import re

import pytest

from n8nwright.domain.node_catalog.catalog import EmptyCatalog
from n8nwright.domain.node_catalog.search.results import find_nodes, search_nodes
from n8nwright.domain.node_catalog.typescript.definitions import TypeRequest, render_node_types
from n8nwright.domain.validation.validator import check_node, check_workflow
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from n8nwright.generated.removals import REMOVED_TYPES
from n8nwright.services.catalog_loading.download import set_fallback_note
from tests.domain.validation.builders import build_chain, build_code_node, build_node, build_set_node
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog, load_catalog
from tests.support.checkout import ROOT

REMOVED_NODES = [
    build_node("Old", "function"),
    build_node("Old", "function", {"disabled": True}),
    build_node("Old", "@agent", {"typeVersion": 1.9}),
    build_node("Old", "editImage"),
    build_node("Old", "executeWorkflow", source="url", workflowUrl="https://example.com"),
    build_set_node("={{ $getPairedItem('Start', null, {item: 0}).json.a }}"),
    build_code_node("return [{json: {a: $evaluateExpression('{{ 1 }}')}}]"),
]


def build_fallback_catalog(catalog, version):
    """Return a copy of `catalog` that is the fallback for n8n `version`."""
    return set_fallback_note(copy.copy(catalog), version, "it is not in the registry")


def list_removal_findings(node, catalog):
    return [finding for finding in check_workflow(build_chain(node), catalog) if finding.code == "removed_in_n8n3"]


@pytest.mark.parametrize("node", REMOVED_NODES)
def test_removal_is_warning_on_n8n2_and_error_on_n8n3(node, catalog):
    catalogs = [catalog, build_fallback_catalog(catalog, "3.7.9"), EmptyCatalog("3.7.9", "offline")]
    severities = [[finding.severity for finding in list_removal_findings(node, entry)] for entry in catalogs]
    assert severities == [["warning"], ["error"], ["error"]]


@pytest.mark.parametrize(
    "node",
    [
        build_node("New", "@agent", {"typeVersion": 2}),
        build_node("New", "executeWorkflow", source="database"),
        build_node("New", "stickyNote", content="={{ $getPairedItem() }}"),
        build_set_node("$getPairedItem() as text"),
        build_set_node("={{ '$getPairedItem' }} {{ $evaluateExpression('1') }}"),
        build_code_node("// $evaluateExpression and $getPairedItem\nreturn []"),
    ],
)
def test_removal_check_with_current_node_reports_nothing(node, catalog):
    assert list_removal_findings(node, build_fallback_catalog(catalog, "3.0.0")) == []


def test_removed_type_missing_from_instance_has_one_error_with_replacement(tmp_path):
    [finding] = check_node(build_node("Old", "cron"), build_small_catalog(tmp_path, [WIDGET_NODE_TYPE]))
    assert (finding.severity, finding.code) == ("error", "removed_in_n8n3")
    assert finding.message.endswith(f"Use {BASE}scheduleTrigger.")


def test_function_on_release_that_refuses_changes_has_warning_that_says_so(catalog):
    [finding] = list_removal_findings(build_node("Old", "function"), build_fallback_catalog(catalog, "2.44.0"))
    assert finding.severity == "warning"
    assert "refuses to save" in finding.message


def test_unknown_type_near_removed_type_suggests_replacement(catalog):
    [finding] = check_node(build_node("Old", "nodes-base.cron"), catalog)
    assert finding.message.endswith(f"Use {BASE}scheduleTrigger.")
    assert finding.repair is None


def test_removed_types_and_replacements_exist_in_n8n2(catalog):
    replacements = {name for entry in REMOVED_TYPES.values() for name in entry["replacements"]}
    assert len(REMOVED_TYPES) == 37
    assert replacements | REMOVED_TYPES.keys() <= set(catalog.get_type_names())
    assert replacements.isdisjoint(REMOVED_TYPES)


@pytest.mark.parametrize("version", ["2.27.4", "2.41.1"])
def test_search_for_removed_type_returns_no_removed_type(version):
    catalog = load_catalog(version)
    for node_type in REMOVED_TYPES:
        for query in (node_type, node_type.rpartition(".")[2], catalog.get_description(node_type)["displayName"]):
            documents = [hit.document for hit in find_nodes(catalog, query)]
            assert REMOVED_TYPES.keys().isdisjoint(name for entry in documents for name in (entry.type, *entry.related))
    assert f"\n{BASE}scheduleTrigger v" in search_nodes(catalog, [f"{BASE}cron"])


def test_node_types_of_removed_type_name_replacement(catalog):
    assert f"Use {BASE}scheduleTrigger." in render_node_types(catalog, [TypeRequest("cron")])
    assert "removes typeVersion 1.7" in render_node_types(catalog, [TypeRequest(f"{LANGCHAIN}agent", "1.7")])
    assert "removes" not in render_node_types(catalog, [TypeRequest("openAi", resource="image", operation="analyze")])


def test_guides_name_no_removed_type_or_variable():
    text = "\n".join(path.read_text() for path in (ROOT / "runtime/n8nwright/domain/guides").rglob("*.md"))
    words = set(re.findall(r"[\w@/.$-]*\w", text))
    short_names = {name.rpartition(".")[2] for name in REMOVED_TYPES} - {
        "function",
        "code",
        "cron",
        "interval",
        "openAi",
    }
    assert words.isdisjoint({*REMOVED_TYPES, *short_names, "$getPairedItem"})
