"""Restore the drafts that an earlier process displaced before it exited."""

import logging

from n8nwright.errors import N8nwrightError
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.records import displaced_drafts
from n8nwright.services.workflows.save import restore_displaced_draft

logger = logging.getLogger(__name__)


async def restore_displaced_drafts(access: AccessPolicy) -> None:
    """Save the draft of each journal entry of this instance. A failure is left for the workflow's next save."""
    for workflow_id in displaced_drafts.STORE.list_workflow_ids():
        try:
            if any(entry.instance_url == access.n8n.url for entry in displaced_drafts.STORE.read_records(workflow_id)):
                async with locks.lock_workflow(workflow_id):
                    workflow = await access.get_workflow(workflow_id)
                    entry = displaced_drafts.find_entry(workflow)
                    if entry and not (entry.is_recent() and entry.draft_version_id == workflow["versionId"]):
                        await restore_displaced_draft(access, workflow, entry)
        except N8nwrightError as error:
            logger.warning("The draft of workflow %s was not restored after a hotfix: %s", workflow_id, error)
