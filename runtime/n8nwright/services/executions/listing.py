"""List and count executions with no access check, including those that ran in a workflow's copies."""

from collections.abc import AsyncIterator

from n8nwright.common.json_values import JsonObject
from n8nwright.n8n.api import execution_listing
from n8nwright.n8n.api.executions import ExecutionFilter
from n8nwright.n8n.client import PAGE_SIZE, N8nClient
from n8nwright.services.workflows import copies


async def iter_execution_pages(
    n8n: N8nClient, execution_filter: ExecutionFilter, page_size: int = PAGE_SIZE
) -> AsyncIterator[list[JsonObject]]:
    """Yield pages of the executions that match `execution_filter`, newest first and without their data."""
    await copies.wait_for_deferred_deletions(n8n)
    copy_ids = await copies.list_copy_ids(n8n, execution_filter.workflow_id)
    async for page in execution_listing.iter_execution_pages(n8n, execution_filter, copy_ids, page_size):
        yield page


async def count_executions(n8n: N8nClient, execution_filter: ExecutionFilter) -> tuple[int, bool]:
    """Return the number of executions that match `execution_filter`, and whether it is an estimate."""
    await copies.wait_for_deferred_deletions(n8n)
    copy_ids = await copies.list_copy_ids(n8n, execution_filter.workflow_id)
    return await execution_listing.count_executions(n8n, execution_filter, copy_ids)
