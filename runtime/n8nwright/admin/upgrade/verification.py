"""Decide, by replaying recent executions, whether an upgraded draft behaves like the version that ran."""

from collections.abc import Collection
from contextlib import aclosing

from n8nwright.admin.backup.model import format_count
from n8nwright.admin.upgrade.evidence import RewriteEvidence
from n8nwright.admin.upgrade.report import Verdict
from n8nwright.common.truncation import serialize_json
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.replay import list_replayable_ids, replay_executions
from n8nwright.services.workflow_tests.replay_summary import ReplaySummary


async def verify_draft(
    context: Context, draft: Workflow, old_nodes: Collection[Node], run_count: int
) -> tuple[Verdict, list[str]]:
    """Return the verdict on `draft` with its evidence, from up to `run_count` executions of the published version.

    It is "identical" only if a replay compared each of `old_nodes` with its rewrite.
    """
    summary, evidence, gaps = ReplaySummary(), RewriteEvidence(old_nodes), []
    node_names = [node["name"] for node in old_nodes]
    try:
        if not (execution_ids := await _list_execution_ids(context, draft, run_count)):
            return "not covered", ["No production execution of the published version is saved."]
        async with aclosing(replay_executions(context, draft, execution_ids, observed_names=node_names)) as comparisons:
            async for comparison in comparisons:
                summary.add_comparison(evidence.add_comparison(comparison))
    except N8nwrightError as error:
        gaps.append(f"The replay stopped: {error}")
    else:
        if missing_count := len(execution_ids) - summary.execution_count:
            gaps.append(f"{format_count(missing_count, 'replay')} did not finish.")
        if missing_names := [f"'{name}'" for name in node_names if name not in evidence.methods_by_name]:
            gaps.append(
                f"No replay compared {', '.join(missing_names)}. Either no execution reached it, or it is a sub-node, "
                "an event trigger or code with side effects, which a replay never runs."
            )
    report = summary.build_report({})
    gaps += [f"Execution {group['exampleId']}: {group['reason']}." for group in report.get("notCovered", ())]
    differences = [
        f"Execution {change['exampleId']}, {' '.join(filter(None, (change.get('nodeName'), change['path'])))}: "
        f"{serialize_json(change['before'])} became {serialize_json(change['after'])}"
        for change in report["changes"]
    ]
    verdict: Verdict = "different" if summary.changed_count else "not covered" if gaps else "identical"
    totals = f"Replayed {format_count(summary.execution_count, 'execution')}, {summary.changed_count} changed."
    return verdict, [totals, *evidence.describe_methods(), *differences, *gaps]


async def _list_execution_ids(context: Context, workflow: Workflow, limit: int) -> list[str]:
    """Return the latest executions, without those of earlier versions, which differ for other reasons."""
    execution_ids = []
    for execution_id in await list_replayable_ids(context, workflow["id"], limit):
        version_id = (await context.access.get_execution(execution_id)).get("workflowVersionId")
        if workflow.get("activeVersionId") and version_id in {None, workflow["activeVersionId"]}:
            execution_ids.append(execution_id)
    return execution_ids
