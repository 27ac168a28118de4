"""The workflow index and its refresh policy. It sends requests only on behalf of a tool call."""

import asyncio
import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import suppress

from n8nwright import __version__
from n8nwright.common.concurrency import yield_to_other_calls
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.usages import Usage, iter_usages
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n.api.workflow_listing import READ_COST_IN_LIST_ENTRIES, PageCache, iter_workflow_pages
from n8nwright.n8n.change_tracker import ANY_WORKFLOW
from n8nwright.n8n.client import PAGE_SIZE
from n8nwright.n8n.requests import build_path
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflow_index.store import INDEX_FORMAT, IndexEntry, IndexStore, remove_outdated_indexes
from n8nwright.services.workflows import copies

logger = logging.getLogger(__name__)


INDEX_TTL_SECONDS = 30
_MAX_CONCURRENT_READS = 6
_RECENT_UPDATE_COUNT = 10
_MAX_INDIVIDUAL_CHECKS = 3
# How long the call that finds many descriptions missing waits for them.
_DESCRIPTION_TIMEOUT_SECONDS = 2
# A transaction blocks the event loop.
_ROWS_PER_TRANSACTION = 300
_STORE_ERRORS = (sqlite3.Error, OSError, ValueError)


def get_workflow_index(access: AccessPolicy) -> WorkflowIndex:
    """Return the workflow index for the client of `access`, creating it on first use."""
    return access.n8n.cache.get_state(WorkflowIndex, lambda: WorkflowIndex(access))


class WorkflowIndex:
    """A local, searchable index of an instance's workflows."""

    def __init__(self, access: AccessPolicy) -> None:
        """Select the index directory for the credentials and the scope of `access`."""
        n8n = access.n8n
        self._access, self._n8n = access, n8n
        # Another API key may see other workflows, and another n8nwright version may redact more.
        identity = [
            __version__,
            n8n.config.api_key,
            n8n.has_login and n8n.config.email,
            access.all_workflows,
        ]
        digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:24]
        self._directory = n8n.transport.change_tracker.indexes_directory / f"v{INDEX_FORMAT}-{digest}"
        remove_outdated_indexes(self._directory.parent)
        self._store: IndexStore | None = None
        self._failure_count = 0
        self._page_cache: PageCache = {}
        self._refresh_lock, self._sync_lock = asyncio.Lock(), asyncio.Lock()
        self._description_task: asyncio.Task[None] | None = None
        n8n.exit_stack.callback(self._close)

    @property
    def store(self) -> IndexStore:
        """Return the store, opening it on first use. After two failures it is an in-memory database."""
        if self._store is None:
            self._store = IndexStore(self._directory / "index.sqlite" if self._failure_count < 2 else None)
        return self._store

    async def run_with_recovery[Match](self, operation: Callable[[], Awaitable[Match]]) -> Match:
        """Run `operation`, which uses the store. On a store error, recreate the file, then fall back to memory."""
        while True:
            failure_count = self._failure_count
            try:
                return await operation()
            except _STORE_ERRORS as error:
                if failure_count >= 2:
                    raise
                if failure_count == self._failure_count:
                    logger.info("The workflow index in %s is unusable: %s", self._directory, error)
                    self._close()
                    self._failure_count += 1
                    for suffix in ("", "-wal", "-shm"):
                        with suppress(OSError):
                            (self._directory / f"index.sqlite{suffix}").unlink()

    async def find_matches[Match](
        self,
        search: Callable[[], Awaitable[list[Match]]],
        *,
        needs_descriptions: bool = False,
        get_disclosed_ids: Callable[[list[Match]], set[str]] | None = None,
        confirm_no_match: Callable[[], Awaitable[bool]] | None = None,
    ) -> tuple[list[Match], int]:
        """Return the matches of `search`, and the age of the index in seconds.

        `get_disclosed_ids` returns the IDs of the workflows whose contents the matches disclose. An empty result
        refreshes the index, unless `confirm_no_match` returns True.
        """
        started_at = time.time()
        await self._sync_local_changes()
        metadata = self.store.get_metadata()
        listed_at = metadata.get("listed_at", 0)
        is_fresh = metadata.get("invalidated_at", 0) < listed_at <= started_at < listed_at + INDEX_TTL_SECONDS
        if is_fresh and metadata["total"] > PAGE_SIZE:
            if needs_descriptions:
                await self._await_descriptions()
            matches = await search()
            if matches and get_disclosed_ids and not self._access.all_workflows:
                matches = await self._verify_matches(matches, search, get_disclosed_ids)
            if matches or (confirm_no_match and await confirm_no_match()):
                return matches, int(time.time() - listed_at)
        async with self._refresh_lock:
            if not started_at < self.store.get_metadata().get("listed_at", 0) <= time.time():
                await self._refresh_index()
        if needs_descriptions:
            await self._await_descriptions()
        return await search(), 0

    async def _verify_matches[Match](
        self,
        matches: list[Match],
        search: Callable[[], Awaitable[list[Match]]],
        get_disclosed_ids: Callable[[list[Match]], set[str]],
    ) -> list[Match]:
        """Return `matches` without those in workflows restricted since the listing.

        Return [] if that requires a refresh.
        """
        unverified_ids = get_disclosed_ids(matches)
        if uses_latest_saves := self._n8n.has_login and len(unverified_ids) > _MAX_INDIVIDUAL_CHECKS:
            # Restricting a workflow updates it, so the most recent updates include all that may have been restricted.
            response_body = await self._n8n.request_editor_api(
                "GET", "/workflows", query={"take": _RECENT_UPDATE_COUNT, "sortBy": "updatedAt:desc"}
            )
            if (
                not response_body["data"]
                or response_body["data"][-1]["updatedAt"] > self.store.get_metadata()["max_updated_at"]
            ):
                return []
            unverified_ids = self._find_stale_ids(response_body["data"])
        fingerprints = self.store.get_fingerprints(unverified_ids)
        if unverified_ids and not (
            self._should_fetch_individually(unverified_ids) and await self._index_by_id(unverified_ids)
        ):
            return []
        if self.store.get_fingerprints(unverified_ids) == fingerprints:
            return matches
        matches = await search()
        return matches if uses_latest_saves or get_disclosed_ids(matches) <= unverified_ids else []

    async def _sync_local_changes(self) -> None:
        """Update the index with the workflows that n8nwright itself has written."""
        async with self._sync_lock:
            store, is_done = self.store, False
            if changed_ids := self._n8n.transport.change_tracker.pop_changed_ids(self._directory):
                try:
                    is_done = (
                        ANY_WORKFLOW not in changed_ids
                        and self._should_fetch_individually(changed_ids)
                        and await self._index_by_id(changed_ids)
                    )
                finally:
                    if not is_done:
                        store.set_metadata(invalidated_at=time.time())

    def _should_fetch_individually(self, workflow_ids: Collection[str]) -> bool:
        """Return whether fetching `workflow_ids` individually is faster than listing all workflows."""
        return bool(len(workflow_ids) * READ_COST_IN_LIST_ENTRIES <= self.store.get_metadata().get("total", 0))

    async def _refresh_index(self) -> None:
        store, requested_at = self.store, time.time()
        if self._n8n.has_login:
            # This list has no nodes, but has descriptions and scopes, and shows all changes in one response.
            listed_workflows = (await self._n8n.request_editor_api("GET", "/workflows", query={"includeScopes": True}))[
                "data"
            ]
            changed_ids = self._find_stale_ids(listed_workflows)
            if changed_ids and not (
                self._should_fetch_individually(changed_ids) and await self._index_by_id(changed_ids)
            ):
                await self._index_all_pages()
                await self._index_by_id(self._find_stale_ids(listed_workflows))
            await self._store_workflows(listed_workflows, requested_at)
            update_times = {workflow["id"]: workflow["updatedAt"] for workflow in listed_workflows}
        else:
            update_times = await self._index_all_pages()
        store.delete_unlisted(update_times, requested_at)
        store.set_metadata(
            listed_at=requested_at, total=len(update_times), max_updated_at=max(update_times.values(), default="")
        )

    async def _index_all_pages(self) -> dict[str, str]:
        """Index every page of the workflow list, and return each workflow's `updatedAt` by ID."""
        update_times: dict[str, str] = {}
        requested_at = time.time()
        async for page in iter_workflow_pages(self._n8n, self._page_cache):
            if all("nodes" in workflow for workflow in page):
                await self._store_workflows(page, requested_at)
            elif stale_ids := self._find_stale_ids(page):  # This happens after an interrupted listing.
                await self._index_by_id(stale_ids)
            update_times |= {workflow["id"]: workflow["updatedAt"] for workflow in page}
            requested_at = time.time()
            page.clear()  # Release this page before the next one is fetched.
        return update_times

    async def _index_by_id(self, workflow_ids: Iterable[str]) -> bool:
        """Fetch and index each of `workflow_ids`, including its description. Return False if n8n rejects a request."""
        n8n, pending_ids, failed_ids = self._n8n, iter(workflow_ids), []

        async def fetch_pending() -> None:
            for workflow_id in pending_ids:
                requested_at, target = time.time(), build_path("/workflows/{}", workflow_id)
                try:
                    if n8n.has_login:
                        workflow = await n8n.request_editor_api("GET", target)
                    else:
                        workflow = await n8n.request_public_api("GET", target, query={"excludePinnedData": True})
                except ApiError as error:
                    if error.status == 404:
                        self.store.put_entries([IndexEntry(workflow_id, "deleted")], requested_at)
                    else:
                        failed_ids.append(workflow_id)
                        if len(failed_ids) > _MAX_CONCURRENT_READS:
                            return
                else:
                    await self._store_workflows([{"description": None, **workflow}], requested_at)

        readers = [asyncio.create_task(fetch_pending()) for _ in range(_MAX_CONCURRENT_READS)]
        try:
            await asyncio.gather(*readers)
        finally:
            for reader in readers:
                reader.cancel()
        return not failed_ids

    async def _await_descriptions(self) -> None:
        """Wait for up to one page of missing descriptions. A larger number continues to load in the background."""
        while missing_ids := self.store.list_ids_without_description():
            is_running = self._description_task is not None and not self._description_task.done()
            if not self._description_task or not is_running:
                self._description_task = asyncio.create_task(self._fetch_descriptions(missing_ids))
            if len(missing_ids) > PAGE_SIZE:
                await asyncio.wait([self._description_task], timeout=0 if is_running else _DESCRIPTION_TIMEOUT_SECONDS)
                return
            await asyncio.wait([self._description_task])
            if not is_running:
                return

    async def _fetch_descriptions(self, workflow_ids: list[str]) -> None:
        try:
            await self._index_by_id(workflow_ids)
        except (N8nwrightError, *_STORE_ERRORS) as error:
            logger.info("Some workflow descriptions are left for the next search: %s", error)

    def _find_stale_ids(self, listed_workflows: list[Workflow]) -> set[str]:
        fingerprints = self.store.get_fingerprints(workflow["id"] for workflow in listed_workflows)
        return {
            workflow["id"]
            for workflow in listed_workflows
            if fingerprints.get(workflow["id"]) != _compute_fingerprint(workflow)
        }

    async def _store_workflows(self, listed_workflows: list[Workflow], requested_at: float) -> None:
        changed_ids = self._find_stale_ids(listed_workflows)

        def build_entries() -> list[IndexEntry]:
            return [
                _build_entry(self._access, workflow, workflow["id"] in changed_ids) for workflow in listed_workflows
            ]

        entries = await asyncio.to_thread(build_entries) if changed_ids else build_entries()
        for batch in _split_into_batches(entries):
            self.store.put_entries(batch, requested_at)
            await yield_to_other_calls()

    def _close(self) -> None:
        if self._description_task:
            self._description_task.cancel()
        if self._store:
            self._store.close()
        self._store = None
        self._page_cache = {}


def _split_into_batches(entries: Iterable[IndexEntry]) -> Iterator[list[IndexEntry]]:
    """Yield `entries` in batches of about `_ROWS_PER_TRANSACTION` rows. A workflow is never split."""
    batch, row_count = [], 0
    for entry in entries:
        batch.append(entry)
        if (row_count := row_count + 1 + len(entry.usages or ())) >= _ROWS_PER_TRANSACTION:
            yield batch
            batch, row_count = [], 0
    if batch:
        yield batch


def _compute_fingerprint(workflow: Workflow) -> str:
    """Return a string that changes when `workflow` does.

    Publishing or moving a workflow does not change `updatedAt`.
    """
    parts = [workflow.get(key) for key in ("updatedAt", "versionId", "activeVersionId", "isArchived")]
    return " ".join(map(str, [*parts, model.is_available_in_mcp(workflow), model.get_project_id(workflow)]))


def _build_entry(access: AccessPolicy, workflow: Workflow, has_changed: bool) -> IndexEntry:
    if workflow.get("isArchived") or copies.get_original_id(workflow):
        return IndexEntry(workflow["id"], _compute_fingerprint(workflow))
    text_fields: JsonObject = {key: workflow[key] for key in ("name", "description") if key in workflow}
    preview: JsonObject = {
        "id": workflow["id"],
        **redact_secrets(text_fields, access.n8n.secrets),
        "active": bool(workflow.get("activeVersionId")),
        **{key: workflow[key] for key in ("createdAt", "updatedAt", "triggerCount", "scopes") if key in workflow},
        "availableInMCP": model.is_available_in_mcp(workflow),
    }
    shares = [workflow.get("homeProject"), *(workflow.get("sharedWithProjects") or ())]
    project_ids = [share["projectId"] for share in workflow.get("shared") or ()] + [
        project["id"] for project in shares if project
    ]
    is_accessible = access.is_accessible(workflow)
    node_usages: list[Usage] | None = None if is_accessible else []
    if is_accessible and has_changed and "nodes" in workflow:
        node_usages = list(iter_usages(workflow, model.get_project_id(workflow), access.n8n.secrets))
    return IndexEntry(
        workflow["id"], _compute_fingerprint(workflow), True, is_accessible, project_ids, preview, node_usages
    )
