"""Test the reply of the `upgradeNodes` operation, and accepting a difference."""

import pytest

from tests.support.rest_client import build_node
from tests.tools.offline.workflows import WEBHOOK_NODE, build_workflow

UPGRADE_ALL = {"type": "upgradeNodes"}
UPGRADE_TOTAL = {"type": "upgradeNodes", "nodeNames": ["Total"], "acceptDifferences": True}


@pytest.fixture
def workflow(n8n):
    summary = {"fieldsToSummarize": {"values": [{"field": "id"}]}, "fieldsToSplitBy": "plate"}
    nodes = [
        WEBHOOK_NODE,
        *(build_node(name, "itemLists", 2, {"fieldToSplitOut": "body"}) for name in "AB"),
        build_node("Total", "itemLists", 3, {"operation": "summarize", **summary}),
        build_node("Shuffle", "itemLists", 3, {"operation": "sort", "type": "random"}),
    ]
    return n8n.add_workflow(build_workflow(nodes=nodes))


def list_warnings(reply):
    return [(warning["code"], warning["nodeName"]) for warning in reply["validationWarnings"]]


def test_upgrade_nodes_with_identical_outcomes_reports_each_once(call_tool, workflow):
    reply = call_tool("update_workflow", workflowId=workflow["id"], operations=[UPGRADE_ALL])
    assert reply["note"] == "Upgraded: 'A' and 'B' (splitOut, same parameters), 'Shuffle' (sort, same parameters)."
    assert list_warnings(reply) == [("upgrade_difference", "A"), ("manual_upgrade", "Total")]
    difference, manual_upgrade = (warning["message"] for warning in reply["validationWarnings"])
    assert difference.endswith("Also for 'B'.")
    assert manual_upgrade.endswith(
        "affect 'Shuffle'. To accept that, repeat upgradeNodes with acceptDifferences: true."
    )


def test_upgrade_nodes_with_accepted_differences_rewrites_skipped_node(call_tool, workflow):
    reply = call_tool("update_workflow", workflowId=workflow["id"], operations=[UPGRADE_ALL, UPGRADE_TOTAL])
    assert list_warnings(reply) == [("upgrade_difference", "A"), ("upgrade_difference", "Total")]
    assert workflow["nodes"][3]["type"] == "n8n-nodes-base.summarize"
