"""Decide which nodes a test mocks, and load the sub-workflows that it runs."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large, yield_to_other_calls
from n8nwright.common.truncation import get_json_size
from n8nwright.domain.diagnosis.node_runs import SUB_WORKFLOW
from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.workflow.model import STICKY_NOTE, Node, Workflow, index_nodes_by_name
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.domain.workflow_tests import graph
from n8nwright.domain.workflow_tests.plan import SUBWORKFLOW_TRIGGER, WorkflowPlan, build_mocked_node
from n8nwright.errors import ApiError
from n8nwright.services.access.policy import AccessDeniedError
from n8nwright.services.context import Context

type NodePredicate = Callable[[Node], bool]
type PlanRewriter = Callable[[WorkflowPlan], WorkflowPlan]

# Each level of nesting embeds, and so escapes, the next one. A call beyond these limits is mocked.
_MAX_CALL_DEPTH = 5
_MAX_CALL_COUNT = 50
# A loop over nodes yields to other calls after this many.
NODES_PER_STEP = 100


@dataclass
class Planner:
    """Builds the plans of one workflow, and reads each sub-workflow once."""

    context: Context
    workflow: Workflow
    is_mocked: NodePredicate
    # The sub-workflows to run, by the prefix of their node keys. Any other call runs the draft of its target.
    subworkflows: Mapping[str, Workflow] = field(default_factory=dict)
    rewrite_plan: PlanRewriter | None = None
    _drafts: dict[str, Workflow | None] = field(default_factory=dict)

    async def build_plan(self, forced_keys: Collection[str] = ()) -> WorkflowPlan:
        """Return the plan that mocks the nodes selected by `is_mocked`, and also those in `forced_keys`."""
        plan = await self._build_plan(self.workflow, "", [], forced_keys, await self.context.get_catalog(), [])
        return await asyncio.to_thread(self.rewrite_plan, plan) if self.rewrite_plan else plan

    async def _build_plan(
        self,
        workflow: Workflow,
        prefix: str,
        caller_ids: list[str],
        forced_keys: Collection[str],
        catalog: Catalog,
        planned_prefixes: list[str],
    ) -> WorkflowPlan:
        plan, nodes = WorkflowPlan(workflow, prefix, []), index_nodes_by_name(workflow)
        subnode_names, caller_ids = graph.find_subnode_names(workflow), [*caller_ids, workflow["id"]]
        planned_prefixes.append(prefix)
        for node_count, (name, node) in enumerate(nodes.items(), 1):
            if node_count % NODES_PER_STEP == 0:
                await yield_to_other_calls()
            if node.get("disabled") or node["type"] == STICKY_NOTE or name in subnode_names:
                continue
            is_forced = prefix + name in forced_keys
            if is_trigger(node, catalog):
                # A sub-workflow starts at its real trigger, which receives the caller's items.
                if not prefix or node["type"] == SUBWORKFLOW_TRIGGER:
                    plan.trigger_names.append(name)
                if not prefix or node["type"] != SUBWORKFLOW_TRIGGER:
                    plan.mocked_nodes[name] = build_mocked_node(workflow, node, catalog, has_effect=False)
                continue
            is_within_limits = len(caller_ids) <= _MAX_CALL_DEPTH and len(planned_prefixes) <= _MAX_CALL_COUNT
            if node["type"] == SUB_WORKFLOW and is_within_limits and not is_forced:
                sub_prefix = f"{prefix}{name}/"
                if (target := await self._load_target(node, sub_prefix)) and target["id"] not in caller_ids:
                    plan.calls[name] = await self._build_plan(
                        target, sub_prefix, caller_ids, forced_keys, catalog, planned_prefixes
                    )
                    continue
            has_effect = node["type"] == SUB_WORKFLOW or await run_in_thread_if_large(
                get_json_size(node), partial(self.is_mocked, node)
            )
            if subnode_names and not has_effect:
                subnodes = (nodes.get(subnode_name) for subnode_name in graph.find_attached_subnodes(workflow, [name]))
                has_effect = any(self.is_mocked(subnode) for subnode in subnodes if subnode)
            if has_effect or is_forced:
                plan.mocked_nodes[name] = build_mocked_node(workflow, node, catalog, has_effect=has_effect)
        return plan

    async def _load_target(self, node: Node, prefix: str) -> Workflow | None:
        """Return the stored, accessible workflow that `node` always calls, if it can be called."""
        if (node.get("parameters") or {}).get("source", "database") != "database":
            return None
        call = next(iter_subworkflow_calls({"nodes": [node]}), None)
        if not (call and call.is_static):
            return None
        if prefix not in self.subworkflows and call.target not in self._drafts:
            try:
                self._drafts[call.target] = await self.context.access.get_workflow(call.target)
            except (AccessDeniedError, ApiError) as error:
                if isinstance(error, ApiError) and error.status not in {403, 404}:
                    raise
                self._drafts[call.target] = None
        target = self.subworkflows.get(prefix) or self._drafts[call.target]
        has_trigger = target and any(
            candidate["type"] == SUBWORKFLOW_TRIGGER and not candidate.get("disabled") for candidate in target["nodes"]
        )
        return target if has_trigger else None
