"""Run test cases in temporary copies of a workflow."""

import math
import time
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import batched, groupby

from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow_tests.cases import CaseResult, WorkflowCase, remove_call_indexes
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.planning import NodePredicate, Planner, PlanRewriter
from n8nwright.services.workflow_tests.running_copy import RunningCopy, open_running_copy
from n8nwright.services.workflow_tests.side_effects import needs_pin

# n8n's task runner executes 10 Code nodes at a time. This also bounds the executions that are in memory.
BATCH_SIZE = 10
# How long after a deadline a reply waits for executions to be stopped and read, and for copies to be deleted.
GRACE_SECONDS = 6


@asynccontextmanager
async def open_case_runner(
    context: Context,
    workflow: Workflow,
    is_mocked: NodePredicate = needs_pin,
    subworkflows: Mapping[str, Workflow] | None = None,
    rewrite_plan: PlanRewriter | None = None,
) -> AsyncIterator[CaseRunner]:
    """Yield a runner for `workflow`, and delete its copies on exit.

    `is_mocked` selects the nodes that must not run. `subworkflows` replaces the drafts of sub-workflows, by the prefix
    of their node keys, as in `Call/`. `rewrite_plan` is applied to each plan.
    """
    model.require_unarchived(workflow)
    planner = Planner(context, workflow, is_mocked, subworkflows or {}, rewrite_plan)
    async with AsyncExitStack() as stack:
        yield CaseRunner(planner, await planner.build_plan(), stack)


class CaseRunner:
    """Runs cases in one copy, created at the first case. Cases that mock additional nodes share another copy."""

    def __init__(self, planner: Planner, plan: WorkflowPlan, stack: AsyncExitStack) -> None:
        """Use `plan` for the cases that mock no additional nodes. `stack` deletes the copies."""
        self.plan = plan
        self._planner = planner
        self._stack = stack
        self._copies: dict[frozenset[str], RunningCopy] = {}
        # For every node key, whether the plan mocks the node.
        self._is_mocked_by_key = {
            sub_plan.prefix + node["name"]: node["name"] in sub_plan.mocked_nodes
            for sub_plan in plan.iter_plans()
            for node in sub_plan.workflow["nodes"]
        }

    def select_trigger(self, name: str | None) -> str:
        """Return `name` if it is an enabled trigger, or the first one if it is None."""
        names = self.plan.trigger_names
        if not names:
            raise N8nwrightError(
                "The workflow has no enabled trigger to start from. Add one, such as n8n-nodes-base.manualTrigger."
            )
        if name and name not in names:
            raise N8nwrightError(
                f"'{name}' is not an enabled trigger.{format_suggestion(name, names)} There is: {', '.join(names)}."
            )
        return name or names[0]

    def resolve_node_key(self, key: str, argument_name: str = "mocks") -> str:
        """Return `key` without call indexes. Raise if it names no node, citing `argument_name`."""
        if (resolved := key if key in self._is_mocked_by_key else remove_call_indexes(key)) in self._is_mocked_by_key:
            return resolved
        raise N8nwrightError(
            f"{argument_name} names '{key}', which is no node of this workflow."
            f"{format_suggestion(resolved, self._is_mocked_by_key)}"
        )

    async def run_cases(self, cases: Iterable[WorkflowCase], deadline: float = math.inf) -> AsyncIterator[CaseResult]:
        """Yield the results of `cases` in order, until `deadline`, a `time.monotonic` value.

        A case that is still running then has the status `canceled` or no result, and later cases have none. Raise
        `CaseRejectedError` if n8n refuses a case; no further batch is sent.
        """
        context = self._planner.context
        # n8n's test URL accepts one request for each registration.
        batch_size = 1 if context.n8n.has_login else BATCH_SIZE
        for forced_keys, group in groupby(cases, self._find_forced_keys):
            for batch in batched(group, batch_size, strict=False):
                if time.monotonic() >= deadline:
                    return
                if forced_keys not in self._copies:
                    plan = await self._planner.build_plan(forced_keys) if forced_keys else self.plan
                    self._copies[forced_keys] = await self._stack.enter_async_context(open_running_copy(context, plan))
                async for result in self._copies[forced_keys].run_batch(list(batch), deadline):
                    yield result

    def _find_forced_keys(self, case: WorkflowCase) -> frozenset[str]:
        self.select_trigger(case.trigger_name)
        return frozenset(key for key in map(self.resolve_node_key, case.mocks) if not self._is_mocked_by_key[key])
