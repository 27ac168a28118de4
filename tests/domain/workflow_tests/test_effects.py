"""Test which part of its input item the effect of a mocked node shows."""

import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from n8nwright.domain.workflow_tests.effects import describe_effect
from n8nwright.domain.workflow_tests.plan import build_mocked_node, select_active_parameters
from tests.support.rest_client import build_linear_workflow, build_node

FIELDS = {"id": 1, "user": {"name": "Ada"}, "total": 5}


def describe_node_effect(catalog, node_type, version, parameters, values=None):
    node = build_node("Write", node_type, version, parameters)
    mocked = build_mocked_node(build_linear_workflow(node), node, catalog, has_effect=True)
    return describe_effect(mocked, values or {}, {"json": FIELDS})


@pytest.mark.parametrize(
    ("node_type", "version", "parameters", "expected_names"),
    [
        ("rabbitmq", 1.1, {"queue": "orders"}, FIELDS),
        ("rabbitmq", 1.1, {"queue": "orders", "sendInputData": False, "message": "Hi"}, ()),
        ("amqp", 1, {"sink": "orders"}, FIELDS),
        ("airtable", 1, {"operation": "append"}, FIELDS),
        ("airtable", 1, {"operation": "append", "addAllFields": False, "fields": ["total"]}, ["total"]),
        ("googleSheets", 2, {"operation": "append"}, FIELDS),
        ("googleSheets", 2, {"operation": "read"}, ()),
        ("grist", 1, {"operation": "create", "dataToSend": "autoMapInputs"}, FIELDS),
        ("postgres", 1, {"operation": "update", "columns": "total:int, absent"}, ["id", "total"]),
        ("mongoDb", 1.2, {"operation": "insert", "fields": "user.name"}, ["user"]),
        ("slack", 2.3, {"select": "channel", "text": "total"}, ()),
    ],
)
def test_effect_has_item_fields_that_node_sends_as_row(catalog, node_type, version, parameters, expected_names):
    expected = {name: FIELDS[name] for name in expected_names} or None
    assert describe_node_effect(catalog, node_type, version, parameters).get("row") == expected


def test_effect_of_upsert_has_matching_columns(catalog):
    columns = {"mappingMode": "defineBelow", "value": {"id": 1, "total": 5}, "matchingColumns": ["id"], "schema": []}
    table = {"__rl": True, "mode": "name", "value": "orders"}
    effect = describe_node_effect(catalog, "postgres", 2.6, {"operation": "upsert", "table": table, "columns": columns})
    assert (effect["columns"], effect["matchingColumns"]) == ({"id": 1, "total": 5}, ["id"])


@pytest.mark.parametrize(("mode", "expected"), [("insert", FIELDS), ("load", None)])
def test_effect_of_vector_store_has_input_only_if_it_loads_documents(catalog, mode, expected):
    effect = describe_node_effect(catalog, f"{LANGCHAIN}vectorStorePinecone", 1.3, {"mode": mode})
    assert effect.get("input") == expected


@pytest.mark.parametrize("name", ["a[999999999]", "a" + ".a" * 5000, "a[0].b[1]", ".", "[]"])
def test_effect_of_request_with_field_name_from_item_is_small(catalog, name):
    fields = {"parameters": [{"name": "={{ $json.name }}", "value": "1"}]}
    parameters = {"url": "https://example.com", "sendBody": True, "bodyParameters": fields}
    assert 0 < len(str(describe_node_effect(catalog, "httpRequest", 4.2, parameters, {"0": name})["body"])) < 1000


def test_active_parameters_are_equal_with_and_without_empty_collection_that_n8n_fills_in(catalog):
    stored = build_node("Post", "discord", 2, {"resource": "message", "operation": "send"})
    recorded = {**stored, "parameters": {**stored["parameters"], "embeds": {}, "files": {}}}
    assert select_active_parameters(stored, catalog) == select_active_parameters(recorded, catalog)
