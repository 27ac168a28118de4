"""Handle the parts of another instance's export that refer to items of that instance: IDs and tags."""

from collections.abc import Collection, Iterator

from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.domain.workflow.table_references import iter_table_references
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n.api import data_tables
from n8nwright.n8n.api.workflow_listing import fetch_workflows_by_id
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows.tag_changes import change_tags


async def check_references(n8n: N8nClient, workflow: Workflow) -> list[Finding]:
    """Return a set-up finding for each workflow and data table ID in `workflow` that the instance does not have."""
    called_ids = {call.target for call in iter_subworkflow_calls(workflow) if call.is_static}
    table_ids = {reference.table for reference in iter_table_references(workflow) if not reference.is_name}
    try:
        existing_ids = set(await fetch_workflows_by_id(n8n, called_ids, bool)) if called_ids else set()
        existing_ids |= {table["id"] for table in await data_tables.list_tables(n8n)} if table_ids else set()
    except ApiError:  # The API key may not read them. A publish reports what is missing.
        return []
    return list(iter_missing_references(workflow, (called_ids | table_ids) - existing_ids))


def iter_missing_references(workflow: Workflow, missing_ids: Collection[str]) -> Iterator[Finding]:
    """Yield a finding for each use of one of `missing_ids` in `workflow`. A placeholder has its own finding."""
    uses = [
        (call.target, "workflow", call.node_name, "workflowId" if call.node_name else "settings.errorWorkflow")
        for call in iter_subworkflow_calls(workflow)
    ]
    uses += [(use.table, "data table", use.node_name, "dataTableId") for use in iter_table_references(workflow)]
    for item_id, label, node_name, path in uses:
        if item_id in missing_ids and PLACEHOLDER_PREFIX not in item_id:
            message = f"This n8n has no {label} with the id {item_id}. Set the id of one here, or create it first."
            yield Finding("unknown_reference", "setup", message, node_name, path)


async def copy_tags(n8n: N8nClient, source: Workflow, created: Workflow) -> list[str]:
    """Give `created` the tags of `source` by name, and return a note if that fails."""
    entries = source["tags"] if isinstance(source.get("tags"), list) else []
    names = [entry.get("name") if isinstance(entry, dict) else entry for entry in entries]
    if not (names := [name for name in names if name and isinstance(name, str)]):
        return []
    try:
        async with change_tags(n8n, created, names, ()):
            return []
    except N8nwrightError as error:
        return [f"The workflow was created without its tags ({', '.join(names)}): {error.__cause__ or error}"]
