"""Plan the copy in which a draft is executed, with all its side effects or with its writes mocked."""

from functools import partial

from n8nwright.domain.draft_runs.subnode_stubs import has_stub, insert_stubs
from n8nwright.domain.node_catalog.catalog import Catalog, is_trigger
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.domain.workflow_tests.plan import WorkflowPlan, build_mocked_node
from n8nwright.services.context import Context
from n8nwright.services.draft_runs.read_operations import may_write
from n8nwright.services.executions import editor_runs
from n8nwright.services.workflow_tests.planning import Planner

# n8n suspends an execution for a longer wait, and the copy is deleted before it would resume.
_MAX_WAIT_SECONDS = 64
_SECONDS_BY_UNIT = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}
_ADVICE = "Use mockWrites or the editor login, or publish the workflow."


async def plan_run_with_mocked_writes(context: Context, workflow: Workflow) -> WorkflowPlan:
    """Return the plan that mocks every node that may write, and every node with pin data."""
    catalog = await context.get_catalog()
    is_write = partial(may_write, catalog=catalog)
    planner = Planner(context, workflow, lambda node: is_write(node) and not has_stub(node))
    return insert_stubs(await planner.build_plan(workflow["pinData"].keys()), catalog, is_write)


def require_real_run_support(workflow: Workflow, trigger: Trigger, has_session: bool) -> None:
    """Raise `WorkflowStateError` if a temporary copy of `workflow` would behave differently."""
    for node in editor_runs.iter_executable_nodes(workflow, trigger):
        if dependency := editor_runs.describe_state_dependency(node, trigger, has_session):
            reason = f"depends on {dependency}, and an API key can run a draft only in a copy. {_ADVICE}"
            raise editor_runs.WorkflowStateError(node["name"], reason)
        if _suspends_execution(node):
            reason = f"may suspend the run, which the temporary copy of a draft could not resume. {_ADVICE}"
            raise editor_runs.WorkflowStateError(node["name"], reason)


def plan_real_run(workflow: Workflow, catalog: Catalog) -> WorkflowPlan:
    """Return the plan that replaces only triggers and pinned nodes."""
    enabled_nodes = [node for node in workflow["nodes"] if not node.get("disabled")]
    trigger_names = [node["name"] for node in enabled_nodes if is_trigger(node, catalog)]
    mocked_nodes = {
        node["name"]: build_mocked_node(workflow, node, catalog, has_effect=False)
        for node in enabled_nodes
        if node["name"] in trigger_names or node["name"] in workflow["pinData"]
    }
    return WorkflowPlan(workflow, "", trigger_names, mocked_nodes, skips_waits=False)


def _suspends_execution(node: Node) -> bool:
    parameters = node.get("parameters") or {}
    if node["type"] == f"{BASE}wait":
        default_amount, default_unit = (1, "hours") if node["typeVersion"] == 1 else (5, "seconds")
        amount = parameters.get("amount", default_amount)
        unit_seconds = _SECONDS_BY_UNIT.get(parameters.get("unit", default_unit))
        is_interval = parameters.get("resume", "timeInterval") == "timeInterval"
        return not (
            is_interval
            and unit_seconds
            and isinstance(amount, int | float)
            and amount * unit_seconds <= _MAX_WAIT_SECONDS
        )
    return (
        node["type"] in {f"{BASE}form", f"{LANGCHAIN}chat"}
        or node["type"].endswith("HitlTool")
        or parameters.get("operation") == "sendAndWait"
    )
