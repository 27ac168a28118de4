"""Load the workflows that a workflow calls, at any depth, as a production execution would resolve them."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Node, Workflow, index_nodes_by_name
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.errors import ApiError
from n8nwright.n8n.api import workflow_reads
from n8nwright.services.access.policy import AccessPolicy


@dataclass(frozen=True)
class CallEdge:
    """One node's call of a workflow."""

    # The node of the root workflow at which the call chain starts.
    root_node_name: str
    caller: Workflow
    node: Node
    target_id: str
    # None if the workflow does not exist, or this user cannot read it.
    target: Workflow | None


def get_published_or_draft(workflow: Workflow) -> Workflow:
    """Return the published version of `workflow`, or its draft if it is unpublished."""
    return model.get_published_version(workflow) or workflow


class CallGraphLoader:
    """A loader that reads each workflow once. A restricted workflow is returned, but its calls are not followed."""

    def __init__(self, access: AccessPolicy) -> None:
        """Start with an empty cache."""
        self._access = access
        self._cache: dict[str, Workflow | None] = {}
        self._semaphore = asyncio.Semaphore(8)

    async def load_workflows(self, workflow_ids: Iterable[str]) -> dict[str, Workflow | None]:
        """Return the workflow for each of `workflow_ids`, or None for one that is missing or unreadable."""
        unique_ids = dict.fromkeys(workflow_ids)
        await asyncio.gather(
            *(self._fetch_workflow(workflow_id) for workflow_id in unique_ids if workflow_id not in self._cache)
        )
        return {workflow_id: self._cache[workflow_id] for workflow_id in unique_ids}

    async def _fetch_workflow(self, workflow_id: str) -> None:
        try:
            async with self._semaphore:
                self._cache[workflow_id] = await workflow_reads.fetch_workflow(self._access.n8n, workflow_id)
        except ApiError as error:
            if error.status not in {403, 404}:
                raise
            self._cache[workflow_id] = None

    async def list_call_edges(self, root: Workflow) -> list[CallEdge]:
        """Return the calls that are reachable from `root`, breadth first.

        A call of `root` resolves to `root` as passed.
        """
        edges: list[CallEdge] = []
        visited: set[tuple[str, str]] = set()
        level: list[tuple[str | None, Workflow]] = [(None, root)]
        while level:
            level_calls = [
                (root_node_name or call.node_name, caller, nodes[call.node_name], call.target)
                for root_node_name, caller in level
                for nodes in [index_nodes_by_name(caller)]
                for call in iter_subworkflow_calls(caller)
                if call.node_name and call.is_static
            ]
            targets = await self.load_workflows(
                target_id for *_, target_id in level_calls if target_id != root.get("id")
            )
            level = []
            for root_node_name, caller, node, target_id in level_calls:
                target = targets.get(target_id, root)
                edges.append(CallEdge(root_node_name, caller, node, target_id, target))
                is_new = target is not root and (root_node_name, target_id) not in visited
                if target and is_new and self._access.is_accessible(target):
                    visited.add((root_node_name, target_id))
                    level.append((root_node_name, get_published_or_draft(target)))
        return edges
