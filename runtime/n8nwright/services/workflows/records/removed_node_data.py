"""The pin data and static data of removed nodes. n8n's versions include neither, so a restore takes them from here."""

from typing import Any

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Node, Workflow, index_nodes_by_name
from n8nwright.services.workflows.records.record_store import Record, RecordStore

MAX_RECORD_COUNT = 2_000
# n8n accepts 12 MB of pin data for a workflow, so the newest save's records always fit.
MAX_TOTAL_LENGTH = 32_000_000


class RemovedNode(Record):
    """The pin data and static data of a removed node. `node_id` is its name if it had no id."""

    node_id: str
    pin_data: Any = None
    static_data: Any = None


STORE = RecordStore("removed-nodes", 1, RemovedNode)


def store_removed_nodes(before: Workflow, after: Workflow) -> None:
    """Store the data of the nodes of `before` that `after` lacks, replacing any from an earlier removal."""
    remaining_ids = set(map(_get_node_id, after["nodes"]))
    removed_nodes = {_get_node_id(node): node for node in before["nodes"] if _get_node_id(node) not in remaining_ids}
    if not removed_nodes:
        return
    old_records = STORE.read_records(before["id"])
    records = [record for record in old_records if record.node_id not in removed_nodes]
    for node_id, node in removed_nodes.items():
        pin_data = (before.get("pinData") or {}).get(node["name"])
        static_data = (before.get("staticData") or {}).get(f"node:{node['name']}")
        if pin_data is not None or static_data is not None:
            records.append(RemovedNode(node_id=node_id, pin_data=pin_data, static_data=static_data))
    if records != old_records:
        STORE.write_records(before["id"], _select_newest_records(records))


def restore_node_data(draft: Workflow, restored: Workflow) -> Workflow:
    """Return `restored` with the stored data of each node that it brings back into `draft`."""
    draft_ids = set(map(_get_node_id, draft["nodes"]))
    added_names = {
        _get_node_id(node): node["name"] for node in restored["nodes"] if _get_node_id(node) not in draft_ids
    }
    if not added_names:
        return restored
    draft_nodes = index_nodes_by_name(draft)
    published_nodes = index_nodes_by_name(model.get_published_version(draft) or {"nodes": []})
    pin_data, static_data = (dict(restored.get(field) or {}) for field in ("pinData", "staticData"))
    for record in STORE.read_records(draft["id"]):
        if name := added_names.get(record.node_id):
            # An entry that n8n still has is newer than the record, unless it belongs to a node that took the name.
            if record.pin_data is not None and (name in draft_nodes or name not in pin_data):
                pin_data[name] = record.pin_data
            is_outdated = name in published_nodes or (name not in draft_nodes and f"node:{name}" in static_data)
            if record.static_data is not None and not is_outdated:
                static_data[f"node:{name}"] = record.static_data
    return restored | {field: data for field, data in (("pinData", pin_data), ("staticData", static_data)) if data}


def _get_node_id(node: Node) -> str:
    return str(node.get("id") or node["name"])


def _select_newest_records(records: list[RemovedNode]) -> list[RemovedNode]:
    selected: list[RemovedNode] = []
    total_length = 0
    for record in reversed(records[-MAX_RECORD_COUNT:]):
        total_length += len(repr(record))
        if selected and total_length > MAX_TOTAL_LENGTH:
            break
        selected.append(record)
    return selected[::-1]
