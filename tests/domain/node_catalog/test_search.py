"""Tests of node search."""

import tomllib
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.search.scoring import get_rank, load_query_sets, parse_n8nwright_ids
from n8nwright.domain.node_catalog.search.results import search_nodes
from n8nwright.domain.node_catalog.tool_variants import SEND_AND_WAIT
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from n8nwright.generated.removals import REMOVED_TYPES
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog


def search_node_ids(catalog, query):
    return parse_n8nwright_ids(search_nodes(catalog, [query]))


def test_search_nodes_tuning_queries_meet_accuracy_target(catalog):
    queries = {
        query: expected_ids
        for name, group in load_query_sets().items()
        if "tuning" in name
        for query, expected_ids in group.items()
    }
    ranks = [get_rank(search_node_ids(catalog, query), expected_ids) for query, expected_ids in queries.items()]
    assert sum(result_rank == 1 for result_rank in ranks) >= 0.9 * len(ranks)
    assert sum(result_rank <= 3 for result_rank in ranks) >= 0.98 * len(ranks)


def test_search_glossary_node_names_exist_in_catalog(catalog):
    glossary = tomllib.loads(
        (files("n8nwright.domain.node_catalog.search") / "glossary.toml").read_text(encoding="utf-8")
    )
    name_lists = " ".join([*glossary["popularity"].values(), *glossary["fields"].values()])
    glossary_names = {*name_lists.split(), *glossary["aliases"], *glossary["purposes"]}
    assert glossary_names - {name.rpartition(".")[2] for name in catalog.get_type_names()} == {SEND_AND_WAIT}


def test_search_nodes_id_or_display_name_ranks_node_at_top(catalog):
    for name in catalog.get_type_names() - REMOVED_TYPES.keys():
        assert search_node_ids(catalog, name) == [name]
        description = catalog.get_description(name)
        if not description.get("hidden") and not name.endswith("HitlTool"):
            assert name in search_node_ids(catalog, description["displayName"])[:2], description["displayName"]


def test_search_nodes_best_match_lists_version_operations_and_related_nodes(catalog):
    text = search_nodes(catalog, ["gmail"])
    assert f"{BASE}gmail v{catalog.get_default_version(f'{BASE}gmail')}" in text
    assert "draft(create delete get getAll)" in text
    assert f"related: {BASE}gmailTrigger {BASE}gmailTool {BASE}gmailHitlTool" in text


@pytest.mark.parametrize(
    ("query", "expected_selection"),
    [
        ("send a message to a channel", "resource=message operation=post"),
        ("telegram send message", "resource=message operation=sendMessage"),
        ("append a row in google sheets", "resource=sheet operation=append"),
        ("delete a google calendar event", "resource=event operation=delete"),
        ("ask for approval in slack", "resource=message operation=sendAndWait"),
    ],
)
def test_search_nodes_task_query_selects_operation(catalog, query, expected_selection):
    assert f"[{expected_selection}]" in search_nodes(catalog, [query]).splitlines()[1]


def test_search_nodes_agent_lists_required_subnodes(catalog):
    assert "[needs subnodes: model]" in search_nodes(catalog, [f"{LANGCHAIN}agent"])


def test_search_nodes_retired_node_matches_only_its_id(catalog):
    assert f"{BASE}spreadsheetFile" not in search_node_ids(catalog, "spreadsheet file")
    assert "(retired)" in search_nodes(catalog, [f"{BASE}spreadsheetFile"])


def test_search_nodes_no_match_suggests_http_request(catalog):
    assert "httpRequest can call any API" in search_nodes(catalog, ["qqzzxxjj"])


def test_search_nodes_with_malformed_description_finds_community_nodes(tmp_path):
    malformed = {"name": "acme.gadget", "displayName": "Gadget", "version": 1, "properties": [7], "codex": "none"}
    catalog = build_small_catalog(tmp_path, [malformed, WIDGET_NODE_TYPE])
    assert "n8n-nodes-acme.widget v2: Turns things [operation=spin]" in search_nodes(catalog, ["spin a widgte"])
    assert search_node_ids(catalog, "gadget") == ["acme.gadget"]


@given(st.lists(st.text() | st.text("abcdefghijklmnopqrstuvwxyz .-\"*'"), min_size=1, max_size=3))
def test_search_nodes_any_query_returns_only_known_nodes(catalog, queries):
    text = search_nodes(catalog, queries)
    assert text.startswith("# ")
    assert set(parse_n8nwright_ids(text)) <= set(catalog.get_type_names())
