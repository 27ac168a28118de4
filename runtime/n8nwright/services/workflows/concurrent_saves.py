"""Detect a save by someone else that an edit has overwritten."""

from contextlib import suppress

from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api.workflow_versions import list_versions
from n8nwright.n8n.client import N8nClient


async def detect_concurrent_save(n8n: N8nClient, before: Workflow, saved: Workflow) -> str | None:
    """Return a warning if someone else saved between the read of `before` and the write of `saved`, or None.

    n8n's free edition cannot prevent such a save.
    """
    if saved.get("versionCounter", 0) <= before.get("versionCounter", 0) + 1:
        return None
    message_prefix = "Someone else saved this workflow in the moment between this edit's read and write"
    with suppress(N8nwrightError):
        version_ids = [version["versionId"] for version in await list_versions(n8n, saved["id"], 20)]
        if saved["versionId"] in version_ids and before["versionId"] in version_ids:
            overwritten_ids = version_ids[
                version_ids.index(saved["versionId"]) + 1 : version_ids.index(before["versionId"])
            ]
            return (
                f"{message_prefix}, and this edit replaced theirs. It is kept as version {overwritten_ids[0]}: tell "
                "the user."
                if overwritten_ids
                else None
            )
    return f"{message_prefix}, so their change may be lost. Tell the user to look at the workflow's history in n8n."
