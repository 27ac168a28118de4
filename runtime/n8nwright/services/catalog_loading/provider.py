"""Select the node catalog for the connected n8n. It is loaded on first use and revalidated periodically."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from pathlib import Path

from n8nwright.domain.node_catalog.catalog import Catalog, EmptyCatalog
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST
from n8nwright.n8n.client import N8nClient
from n8nwright.services.catalog_loading.download import (
    CatalogUnavailableError,
    InstanceKey,
    build_instance_catalog,
    is_release,
    load_npm_catalog,
    open_cached_instance_catalog,
    open_nearest_cached_catalog,
    set_fallback_note,
)

logger = logging.getLogger(__name__)

type AsyncProgressCallback = Callable[[str], Awaitable[None]]

_NODE_TYPES_PATH = "/types/nodes.json"
_CATALOG_TTL_SECONDS = 60
# The tools that use only the catalog do not need n8n, so they do not wait long for it.
_VERSION_TIMEOUT_SECONDS = 3
# Both count from the start of a download, so later calls do not wait again. A host cancels a call after 60 s.
_WAIT_SECONDS = 20
_REQUIRED_WAIT_SECONDS = 45
_FALLBACK_RETRY_SECONDS = 600
_IN_PROGRESS_REASON = "the download is still running in the background"


class _CatalogTask:
    """A catalog that loads in the background, and keeps loading when a call that waits for it is cancelled."""

    def __init__(self, load: Coroutine[None, None, Catalog]) -> None:
        """Start the coroutine `load` in a background task."""
        self.started_at = time.monotonic()
        self._finished_at = self.started_at
        self.task = asyncio.create_task(load)
        self.task.add_done_callback(self._record_completion)

    def _record_completion(self, task: asyncio.Task[Catalog]) -> None:
        self._finished_at = time.monotonic()
        if not task.cancelled() and (error := task.exception()):
            logger.warning("Loading the node catalog failed: %s", error)

    def is_older_than(self, seconds: float) -> bool:
        """Return whether the task finished at least `seconds` ago."""
        return self.task.done() and time.monotonic() - self._finished_at >= seconds


class NodeCatalogProvider:
    """The node catalog of one server: the instance's own, else the nearest available release's, else an empty one."""

    def __init__(self, n8n: N8nClient | None) -> None:
        """Assume the newest n8n version until `n8n` reports its own."""
        self._n8n = n8n
        self._version = NEWEST
        self._is_version_assumed = n8n is not None
        self._catalog: Catalog | None = None
        self._load_task: _CatalogTask | None = None
        self._wait_started_at = 0.0
        self._downloads_by_version: dict[str, _CatalogTask] = {}
        self._progress_message = "Loading the node catalog"

    async def get_catalog(self, progress: AsyncProgressCallback, *, is_required: bool = False) -> Catalog:
        """Return the best catalog that is ready before the wait times out.

        If there is none, return an `EmptyCatalog`, or with `is_required` raise `CatalogUnavailableError`.
        """
        if self._load_task is None:
            self._wait_started_at = time.monotonic()
        if self._load_task is None or self._load_task.is_older_than(_CATALOG_TTL_SECONDS):
            self._load_task = _CatalogTask(self._load_catalog())
        load_task = self._load_task
        if not self._catalog:
            await self._wait_for_task(load_task, self._wait_started_at + _WAIT_SECONDS, progress)
        if not self._catalog and not load_task.task.done():
            cached = await asyncio.to_thread(open_nearest_cached_catalog, self._version)
            if cached and not self._catalog:
                self._catalog = set_fallback_note(cached, self._version, _IN_PROGRESS_REASON)
        if not self._catalog and is_required:
            await self._wait_for_task(load_task, load_task.started_at + _REQUIRED_WAIT_SECONDS, progress)
        if self._catalog:
            return self._catalog
        try:
            if load_task.task.done():
                return load_task.task.result()
            raise CatalogUnavailableError(self._version, _IN_PROGRESS_REASON)
        except CatalogUnavailableError as error:
            if is_required:
                raise CatalogUnavailableError(error.n8n_version, error.reason) from error
            return EmptyCatalog(error.n8n_version, error.reason)

    async def get_schema_catalog(self, catalog: Catalog, progress: AsyncProgressCallback) -> Catalog | None:
        """Return the catalog from npm that has the output schemas for `catalog`, if it is ready in time."""
        if not catalog.from_instance:
            return catalog
        download = self._start_download(catalog.n8n_version)
        await self._wait_for_task(download, download.started_at + _WAIT_SECONDS, progress)
        with suppress(N8nwrightError, asyncio.InvalidStateError):
            return download.task.result()
        return None

    async def _wait_for_task(self, load_task: _CatalogTask, deadline: float, progress: AsyncProgressCallback) -> None:
        while not load_task.task.done() and (remaining_seconds := deadline - time.monotonic()) > 0:
            if not (await asyncio.wait([load_task.task], timeout=min(remaining_seconds, 1)))[0]:
                await progress(self._progress_message)

    def _start_download(self, version: str) -> _CatalogTask:
        download = self._downloads_by_version.get(version)
        if download is None or _is_retry_due(download):
            download = _CatalogTask(asyncio.to_thread(load_npm_catalog, version, self._report_progress))
            self._downloads_by_version[version] = download
        return download

    async def _load_catalog(self) -> Catalog:
        try:
            self._catalog = await self._select_catalog()
        except N8nwrightError:
            if not self._catalog:
                raise
        return self._catalog

    async def _select_catalog(self) -> Catalog:
        if n8n := self._n8n:
            try:
                self._set_version(await n8n.get_version(_VERSION_TIMEOUT_SECONDS))
                if n8n.has_login:
                    return await self._load_instance_catalog(n8n, self._version)
            except N8nwrightError as error:
                if self._catalog and not self._catalog.fallback_note:
                    raise
                logger.warning("Using the nodes of n8n %s, not the instance's own: %s", self._version, error)
        catalog = await self._start_download(self._version).task
        if self._is_version_assumed:
            catalog.fallback_note = (
                f"Using the node catalog of n8n {catalog.n8n_version}, because the instance's version is unknown. "
                "Nodes that it lacks are not checked."
            )
        return catalog

    def _set_version(self, reported_version: str | None) -> None:
        version = reported_version if reported_version and is_release(reported_version) else None
        if (version or NEWEST, version is None) == (self._version, self._is_version_assumed):
            return
        self._version, self._is_version_assumed = version or NEWEST, version is None
        # Their `fallback_note` describes the previous version.
        self._downloads_by_version.clear()
        if self._catalog and version:
            set_fallback_note(self._catalog, version, _IN_PROGRESS_REASON)

    async def _load_instance_catalog(self, n8n: N8nClient, version: str) -> Catalog:
        head_response = await n8n.send_with_session("HEAD", _NODE_TYPES_PATH)
        if not head_response.is_success:
            raise N8nwrightError(f"{_NODE_TYPES_PATH} responded with {head_response.status_code}")
        key = InstanceKey(
            n8n.url, f"{version} {head_response.headers.get('ETag') or head_response.headers.get('Content-Length')}"
        )
        if self._catalog and self._catalog.fingerprint == key.fingerprint:
            return self._catalog
        if catalog := await asyncio.to_thread(open_cached_instance_catalog, key):
            return catalog
        self._report_progress("Downloading the instance's node descriptions")
        with tempfile.TemporaryDirectory() as directory:
            file = Path(directory, "nodes.json")
            request = n8n.transport.build_request("GET", _NODE_TYPES_PATH, {"Cookie": await n8n.session.get_cookie()})
            await n8n.transport.download_to_file(request, file)
            return await asyncio.to_thread(build_instance_catalog, key, version, file, self._report_progress)

    def _report_progress(self, message: str) -> None:
        logger.info(message)
        self._progress_message = message


def _is_retry_due(download: _CatalogTask) -> bool:
    if not download.task.done():
        return False
    if download.task.cancelled() or download.task.exception():
        return download.is_older_than(_CATALOG_TTL_SECONDS)
    return bool(download.task.result().fallback_note) and download.is_older_than(_FALLBACK_RETRY_SECONDS)
