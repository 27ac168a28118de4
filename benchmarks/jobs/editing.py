"""The jobs that edit a workflow and undo an edit."""

import re
from copy import deepcopy
from random import Random

from benchmarks.jobs.job import Job
from benchmarks.speed import inputs
from n8nwright.domain.workflow.model import BASE, index_nodes_by_name, iter_connections

ADDED_NODE = {"name": "Done", "type": f"{BASE}noOp", "typeVersion": 1}
NODE_NAME_TEMPLATES = ("Check {}|Fetch {} details|Prepare {} fields|Update {}|Score {}|Format {} report").split("|")  # noqa: SIM905


def build_large_workflow():
    """Return a linear 30-node workflow with realistic names, one Limit node and one Slack node."""
    random = Random(0)
    steps = [
        random.choice(
            (inputs.generate_set_step, inputs.generate_if_step, inputs.generate_http_step, inputs.generate_code_step)
        )(random)
        for _ in range(26)
    ]
    steps.insert(9, inputs.generate_limit_step(random))
    steps.insert(21, inputs.generate_slack_step(random))
    workflow = inputs.build_linear_workflow([*steps, inputs.generate_set_step(random)])
    names = random.sample([name.format(word) for name in NODE_NAME_TEMPLATES for word in inputs.WORDS], 30)
    names = dict(zip(index_nodes_by_name(workflow), names, strict=True))
    for node in workflow["nodes"]:
        node["name"] = names[node["name"]]
    workflow["connections"] = {
        names[connection.source]: {"main": [[{"node": names[connection.target], "type": "main", "index": 0}]]}
        for connection in iter_connections(workflow)
    }
    return workflow


def normalize_graph(workflow):
    """Return the nodes and connections of `workflow` in a comparable form."""
    nodes = {node["name"]: (node["type"], node["parameters"], bool(node.get("disabled"))) for node in workflow["nodes"]}
    return nodes, sorted(iter_connections(workflow))


def find_edit_targets(types, sources):
    """Return the names of the Limit node, the Slack node and the last node."""
    by_type = {node_type.removeprefix(BASE): name for name, node_type in types.items()}
    [last] = types.keys() - set(sources)
    return by_type["limit"], by_type["slack"], last


def find_edit_targets_in_workflow(workflow):
    """Return the names of the Limit node, the Slack node and the last node of `workflow`."""
    return find_edit_targets({node["name"]: node["type"] for node in workflow["nodes"]}, workflow["connections"])


class EditingJob(Job):
    """The base class of jobs that edit the 30-node workflow."""

    def prepare(self):
        self.original = self.instance.create_workflow(build_large_workflow())
        self.id = self.original["id"]

    def fetch_workflow(self):
        return self.instance.request_public_api("GET", f"/workflows/{self.id}")

    async def apply_edits(self, meter, limit, slack, last):
        operations = [
            {"type": "setNodeParameter", "nodeName": limit, "path": "/maxItems", "value": 50},
            {"type": "setNodeDisabled", "nodeName": slack, "disabled": True},
            {"type": "addNode", "node": ADDED_NODE},
            {"type": "addConnection", "source": last, "target": "Done"},
        ]
        return await meter("update_workflow", workflowId=self.id, operations=operations)

    async def apply_edits_on_n8n_mcp(self, meter, limit, slack, last):
        operations = [
            {"type": "updateNode", "nodeName": limit, "updates": {"parameters.maxItems": 50}},
            {"type": "disableNode", "nodeName": slack},
            {"type": "addNode", "node": {**ADDED_NODE, "position": [6600, 0]}},
            {"type": "addConnection", "source": last, "target": "Done"},
        ]
        await meter("n8n_update_partial_workflow", id=self.id, operations=operations)


class ThreeEdits(EditingJob):
    """Given a workflow ID, set the Limit node to 50, disable the Slack node, and append a node."""

    title = "Three edits to a 30-node workflow"

    async def run_on_n8nwright(self, meter):
        outline = (await meter("get_workflow_details", workflowId=self.id, view="outline"))["outline"]
        lines = re.findall(r"^(.+?) \((\w+).*?\)( -)?", outline, re.MULTILINE)
        types, sources = {name: node_type for name, node_type, _ in lines}, [name for name, _, arrow in lines if arrow]
        await self.apply_edits(meter, *find_edit_targets(types, sources))

    async def run_on_built_in(self, meter):
        await self.apply_edits(
            meter, *find_edit_targets_in_workflow((await meter("get_workflow_details", workflowId=self.id))["workflow"])
        )

    async def run_on_n8n_mcp(self, meter):
        structure = (await meter("n8n_get_workflow", id=self.id, mode="structure"))["data"]
        await self.apply_edits_on_n8n_mcp(meter, *find_edit_targets_in_workflow(structure))

    def is_correct(self, _):
        expected = deepcopy(self.original)
        limit, slack, last = map(index_nodes_by_name(expected).get, find_edit_targets_in_workflow(expected))
        limit["parameters"]["maxItems"], slack["disabled"] = 50, True
        expected["nodes"].append({**ADDED_NODE, "parameters": {}})
        expected["connections"][last["name"]] = {"main": [[{"node": "Done", "type": "main", "index": 0}]]}
        return normalize_graph(self.fetch_workflow()) == normalize_graph(expected)


class ThreeNamedEdits(ThreeEdits):
    """Make the edits of `ThreeEdits`, given the three node names, so that no read is needed."""

    title = "The same, told the nodes' names"

    async def run_on_n8nwright(self, meter):
        await self.apply_edits(meter, *find_edit_targets_in_workflow(self.original))

    run_on_built_in = run_on_n8nwright

    async def run_on_n8n_mcp(self, meter):
        await self.apply_edits_on_n8n_mcp(meter, *find_edit_targets_in_workflow(self.original))


class Undo(EditingJob):
    """Undo the previous edit. That edit is not counted, and its reply is available."""

    title = "Undo an edit"

    async def _make_uncounted_edit(self, meter, update):
        reply = await update(meter, *find_edit_targets_in_workflow(self.original))
        if normalize_graph(self.fetch_workflow()) == normalize_graph(self.original):
            raise RuntimeError("The edit that is to be undone was not saved.")
        meter.clear_log()
        return reply

    async def run_on_n8nwright(self, meter):
        edit = await self._make_uncounted_edit(meter, self.apply_edits)
        await meter("restore_workflow_version", workflowId=self.id, versionId=edit["previousVersionId"])

    async def run_on_built_in(self, meter):
        await self._make_uncounted_edit(meter, self.apply_edits)
        [previous_version] = (await meter("get_workflow_history", workflowId=self.id, limit=1, offset=1))["versions"]
        await meter("restore_workflow_version", workflowId=self.id, versionId=previous_version["versionId"])

    async def run_on_n8n_mcp(self, meter):
        await self._make_uncounted_edit(meter, self.apply_edits_on_n8n_mcp)
        await meter("n8n_workflow_versions", mode="rollback", workflowId=self.id)

    def is_correct(self, _):
        return normalize_graph(self.fetch_workflow()) == normalize_graph(self.original)
