"""Apply the `view` argument of test_workflow and execute_workflow."""

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.common.truncation import estimate_json_size
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow_tests.report_outline import render_report_outline
from n8nwright.services.context import Context


async def apply_report_view(context: Context, report: JsonObject, view: str) -> JsonObject:
    """Return `report`, or for the view `outline` its IDs, status and error, and the rest as text."""
    if view != "outline":
        return report
    # Redact before rendering: in text, a secret is no longer adjacent to the name that identifies it.
    outline = await run_in_thread_if_large(
        estimate_json_size(report), lambda: render_report_outline(redact_secrets(report, context.n8n.secrets))
    )
    fields: JsonObject = {
        name: report[name] for name in ("executionId", "workflowId", "status", "error") if name in report
    }
    return fields | {"outline": outline} if outline else fields
