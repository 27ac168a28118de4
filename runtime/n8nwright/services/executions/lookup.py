"""Read an execution whose workflow has already passed the access policy."""

from n8nwright.common.json_values import JsonObject
from n8nwright.n8n.api import execution_reads
from n8nwright.services.access.policy import AccessPolicy


async def fetch_redacted_execution(
    access: AccessPolicy, execution_id: str, *, include_data: bool = False
) -> JsonObject:
    """Fetch the execution `execution_id` without the errors of restricted sub-workflows, and with no access check."""
    execution = await execution_reads.fetch_execution(access.n8n, execution_id, include_data=include_data)
    await access.redact_restricted_errors([execution])
    return execution
