"""Name each behaviour that differs between n8n versions. An unknown version counts as the newest."""

from n8nwright.generated.versions import NEWEST, VERSIONS
from n8nwright.n8n.client import N8nClient, parse_version


async def has_drafts(n8n: N8nClient) -> bool:
    """Return whether n8n has drafts.

    Without them, every save of an active workflow reaches production, through the editor API too.
    """
    return await _is_at_least(n8n, "2.0.0")


async def has_extended_workflow_writes(n8n: N8nClient) -> bool:
    """Return whether to attempt the writes that the public API of 2.27.4 rejects.

    These are `nodeGroups`, a folder, and a save of a published workflow as a draft.
    """
    return await _is_at_least(n8n, "2.28.0")


async def is_publishing_asynchronous(n8n: N8nClient) -> bool:
    """Return whether n8n starts triggers after its response, so that the response omits their errors."""
    return await _is_at_least(n8n, "2.28.0")


async def has_crashed_status_filter(n8n: N8nClient) -> bool:
    """Return whether crashed executions are listed apart. On 2.27.4, the `error` filter returns them too."""
    return await _is_at_least(n8n, "2.28.0")


async def has_public_version_history(n8n: N8nClient) -> bool:
    """Return whether the public API lists a workflow's versions."""
    return await _is_at_least(n8n, "2.34.6")


async def has_versions_route(n8n: N8nClient) -> bool:
    """Return whether a version is at /workflows/ID/versions/VERSION, instead of /workflows/ID/VERSION."""
    return await _is_at_least(n8n, "2.41.1")


async def can_filter_by_any_status(n8n: N8nClient) -> bool:
    """Return whether the public API's execution list can be filtered by every status."""
    return await _is_at_least(n8n, "2.41.1")


async def can_filter_by_start_time(n8n: N8nClient) -> bool:
    """Return whether the public API's execution list accepts `startedAfter` and `startedBefore`."""
    return await _is_at_least(n8n, "2.41.1")


async def can_list_waiting_executions(n8n: N8nClient) -> bool:
    """Return whether the public API's execution list includes waiting executions."""
    return await _is_at_least(n8n, "2.41.1")


async def records_executed_version(n8n: N8nClient) -> bool:
    """Return whether an execution's `workflowVersionId` is known to be the version that ran.

    On 2.27.4 it is the draft at that time, also in an execution of the published version.
    """
    return await _is_known_at_least(n8n, "2.41.1")


async def can_ignore_data_size_limit(n8n: N8nClient) -> bool:
    """Return whether the public API accepts `ignoreDataSizeLimit` in a request for execution data."""
    return await _is_at_least(n8n, "2.41.1")


async def stores_requests_in_item_order(n8n: N8nClient) -> bool:
    """Return whether n8n stores a node's HTTP requests by item index, instead of in response order."""
    return await _is_at_least(n8n, "2.41.1")


async def has_current_tool_node_semantics(n8n: N8nClient) -> bool:
    """Return whether n8n evaluates an app tool node's description, and reads its arguments by name.

    Older releases look for the arguments in `query` first.
    """
    return await _is_at_least(n8n, "2.41.1")


async def has_publish_routes(n8n: N8nClient) -> bool:
    """Return whether n8n is known to have /publish and /unpublish, which deprecate /activate and /deactivate."""
    return await _is_known_at_least(n8n, "2.34.6")


async def can_create_with_description(n8n: N8nClient) -> bool:
    """Return whether the public API is known to accept `description` in a new workflow."""
    return await _is_known_at_least(n8n, "2.43.0")


async def has_dependency_routes(n8n: N8nClient) -> bool:
    """Return whether the public API is known to list the dependencies of a workflow, credential or data table."""
    return await _is_known_at_least(n8n, "2.46.0")


def supports_idempotency_keys(n8n: N8nClient) -> bool:
    """Return whether n8n returns its first response to a repeated public API POST, by the version last read."""
    return parse_version(n8n.cache.version or "") >= (2, 45, 0)


async def can_save_drafts(n8n: N8nClient) -> bool:
    """Return whether this client can save a published workflow without publishing it."""
    return await (has_drafts(n8n) if n8n.has_login else has_extended_workflow_writes(n8n))


def runs_on_latest_nodejs(version: str) -> bool:
    """Return whether n8n `version` works on Node.js 26, on which the AI nodes of 2.27.4 cannot connect to a model."""
    return parse_version(version) >= (2, 41, 1)


def is_newer_than_spec(version: str) -> bool:
    """Return whether the minor release of `version` is later than the newest one in the spec."""
    return parse_version(version)[:2] > parse_version(NEWEST)[:2]


def find_spec_version(version: str) -> str | None:
    """Return the newest release in the spec that is not newer than `version`, or None if all are newer."""
    return next((release for release in reversed(VERSIONS) if parse_version(release) <= parse_version(version)), None)


def list_spec_versions_from(version: str) -> list[str]:
    """Return the releases in the spec that are not older than `version`, oldest first."""
    return [release for release in VERSIONS if parse_version(release) >= parse_version(version)]


async def _is_known_at_least(n8n: N8nClient, min_version: str) -> bool:
    """Return False for an unknown version, for a feature whose alternative works on every release."""
    return await n8n.get_version() is not None and await _is_at_least(n8n, min_version)


async def _is_at_least(n8n: N8nClient, min_version: str) -> bool:
    version = await n8n.get_version()
    return version is None or parse_version(version) >= parse_version(min_version)
