"""Describe the triggers of a workflow, with their production URLs."""

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.triggers import list_triggers
from n8nwright.n8n.api.webhooks.public_urls import InvalidWebhookUrlError, get_webhook_base_url
from n8nwright.n8n.client import N8nClient


async def format_trigger_info(n8n: N8nClient, workflow: Workflow) -> str:
    """Return a line for each trigger of the draft, and of the published version if its triggers differ."""
    published = model.get_published_version(workflow)
    has_urls = any(trigger.build_path() for graph in (workflow, published) if graph for trigger in list_triggers(graph))
    try:
        base_url, url_notes = await get_webhook_base_url(n8n) if has_urls else "", []
    except InvalidWebhookUrlError as error:
        base_url, url_notes = "", [str(error)]

    def describe_triggers(graph: Workflow) -> list[str]:
        return [trigger.format_summary(base_url) for trigger in list_triggers(graph)]

    draft_lines = describe_triggers(workflow)
    if not published:
        publication_lines = ["Not published: production runs and URLs need publish_workflow."]
    else:
        publication_lines = (
            []
            if describe_triggers(published) == draft_lines
            else ["The published version has instead:", *(describe_triggers(published) or ["none"])]
        )
    return "\n".join(
        [
            *(draft_lines or ["No trigger that execute_workflow can fire. test_workflow starts from any."]),
            *publication_lines,
            *url_notes,
        ]
    )
