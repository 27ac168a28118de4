"""Run old nodes and their upgrades side by side in one execution of a real n8n."""

import json
from contextlib import contextmanager
from typing import NamedTuple

from n8nwright.domain.migrations.upgrade import upgrade_nodes
from n8nwright.domain.validation.validator import check_edit
from n8nwright.domain.workflow.model import MAIN, Connection, insert_connection
from tests.support.catalog import load_catalog
from tests.support.rest_client import build_code_node, build_node, generate_unique_name

# n8n stores a file under a new ID each time, so this replaces the ID with the content.
INLINE_FILES_CODE = """
return Promise.all($input.all().map(async ({json, binary}, index) => {
  const files = {};
  for (const [key, {id, data, ...metadata}] of Object.entries(binary ?? {})) {
    files[key] = {...metadata, content: (await this.helpers.getBinaryDataBuffer(index, key)).toString('hex')};
  }
  return {json: {fields: json, files}};
}));"""


class Case(NamedTuple):
    """A node that reads the output of the node named `source`."""

    node: dict
    source: str = "Items"
    # Each is (node, connection type, name of its parent).
    subnodes: tuple = ()


def build_workflow(nodes, connections):
    """Return a workflow with `nodes` and the `Connection` tuples `connections`."""
    workflow = {"name": generate_unique_name("Migration "), "nodes": list(nodes), "connections": {}}
    for connection in connections:
        insert_connection(workflow["connections"], Connection(*connection))
    return workflow


def build_items_node(name, items):
    """Return a Code node that outputs the JSON objects `items`."""
    return build_code_node(name, f"return {json.dumps([{'json': item} for item in items])};")


@contextmanager
def create_credentials(rest_client, data_by_type):
    """Create a credential for each entry of `data_by_type`, yield the references by type, and delete them."""
    credentials = {}
    try:
        for credential_type, data in data_by_type.items():
            created = rest_client.create_credential(credential_type, data)
            credentials[credential_type] = {"id": created["id"], "name": created["name"]}
        yield credentials
    finally:
        for credential in credentials.values():
            rest_client.request_public_api("DELETE", f"/credentials/{credential['id']}")


def upgrade_completely(workflow):
    """Return the upgraded `workflow`, after checking that no node is skipped and that it has no new finding."""
    result = upgrade_nodes(workflow)
    assert result.upgraded
    assert result.skipped == []
    for version in ("2.27.4", "2.41.1"):
        assert check_edit(workflow, result.workflow, load_catalog(version), {})[0] == []
    return result.workflow


def run_workflow(rest_client, workflow, trigger_names=("Start",)):
    """Run `workflow` manually from each of `trigger_names`, delete it, and return the output items by node name."""
    workflow_id, outputs = rest_client.create_workflow(workflow), {}
    try:
        for trigger_name in trigger_names:
            body = {"triggerToStartFrom": {"name": trigger_name}}
            started = rest_client.request_editor_api("POST", f"/workflows/{workflow_id}/run", body)
            result = rest_client.wait_for_execution(started["executionId"])["data"]["resultData"]
            assert not result.get("error"), (result["lastNodeExecuted"], result["error"]["message"])
            outputs |= {
                name: (runs[-1].get("data") or {}).get(MAIN, [[]])[0] for name, runs in result["runData"].items()
            }
    finally:
        rest_client.request_public_api("DELETE", f"/workflows/{workflow_id}")
    return outputs


def run_cases(rest_client, sources, cases, inline_files=False):
    """Return the (old, new) output items of each of `cases`, by key. `sources` are the nodes that they read."""
    start = build_node("Start", "manualTrigger")
    nodes, connections = [start, *sources], [("Start", source["name"]) for source in sources]
    for key, case in cases.items():
        root_name = case.node["name"]
        links = [(node["name"], parent, connection_type) for node, connection_type, parent in case.subnodes]
        members = [case.node, *(node for node, _, _ in case.subnodes)]
        old = build_workflow([*members, start, *sources], [("Start", case.source), (case.source, root_name), *links])
        for side, workflow in (("old", old), ("new", upgrade_completely(old))):
            prefix = f"{key} {side} "
            nodes += [
                node | {"name": prefix + node["name"], "id": generate_unique_name(), "position": [0, len(nodes)]}
                for node in workflow["nodes"][: len(members)]
            ]
            connections += [(prefix + source, prefix + target, kind) for source, target, kind in links]
            output = build_code_node(prefix, INLINE_FILES_CODE) if inline_files else None
            nodes += [output] if output else []
            connections += [(case.source, prefix + root_name), *([(prefix + root_name, prefix)] if output else [])]
    outputs = run_workflow(rest_client, build_workflow(nodes, connections))
    return {
        key: tuple(outputs[f"{key} {side} {'' if inline_files else case.node['name']}"] for side in ("old", "new"))
        for key, case in cases.items()
    }
