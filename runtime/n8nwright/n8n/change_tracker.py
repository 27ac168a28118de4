"""Track the workflows that a write request may have changed, so that the workflow index reflects it immediately.

Other processes are notified by an empty marker file in each index directory of the instance.
"""

import re
from contextlib import suppress
from pathlib import Path

import httpx

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.paths import get_shared_cache_dir
from n8nwright.n8n.json_bodies import parse_body

ANY_WORKFLOW = "@any"
_API_PATH = re.compile(r"/(?:api/v1|rest)/([^/]+)(?:/([^/]+))?")
# A write to any other resource, such as an import or the deletion of a project, may change any workflow.
_UNRELATED_RESOURCES = re.compile(
    r"audit|credentials|data-tables|dynamic-node-parameters|executions|login|tags|variables"
)


class ChangeTracker:
    """The IDs of the workflows that were written since the index was last updated."""

    def __init__(self, config: InstanceConfig) -> None:
        """Start with no recorded changes for the instance in `config`."""
        self._config = config
        self._changed_ids: set[str] = set()

    @property
    def indexes_directory(self) -> Path:
        """Return the directory that has one subdirectory per index of this instance.

        It is shared, so that a write by one signed-in user marks the indexes of all. Each API key has its own index.
        """
        return get_shared_cache_dir() / "workflows" / self._config.directory_name

    async def record_write(self, request: httpx.Request, response: httpx.Response | None) -> None:
        """Record the workflow that `request` may have changed. `response` is None if it was lost."""
        path_match = _API_PATH.match(request.url.path.removeprefix(httpx.URL(self._config.url).path.rstrip("/")))
        if not path_match or _UNRELATED_RESOURCES.fullmatch(path_match[1]):
            return
        workflow_id = ""
        try:
            if path_match[1] == "workflows":
                workflow_id = path_match[2] or await _parse_created_id(response)
        finally:
            # The write has happened even if the call is cancelled while its response is parsed.
            self._mark_changed(workflow_id)

    def _mark_changed(self, workflow_id: str) -> None:
        changed_id = workflow_id if re.fullmatch(r"[\w-]{1,64}", workflow_id, re.ASCII) else ANY_WORKFLOW
        self._changed_ids.add(changed_id)
        with suppress(OSError):
            for index_directory in self.indexes_directory.iterdir():
                with suppress(OSError):
                    (index_directory / f"{changed_id}.changed").touch()

    def pop_changed_ids(self, index_directory: Path) -> set[str]:
        """Return and clear the IDs that any process has recorded for `index_directory`."""
        changed_ids, self._changed_ids = self._changed_ids, set()
        with suppress(OSError):
            for file in index_directory.glob("*.changed"):
                changed_ids.add(file.stem)
                file.unlink(missing_ok=True)
        return changed_ids


async def _parse_created_id(response: httpx.Response | None) -> str:
    with suppress(ValueError, LookupError, AttributeError, TypeError, httpx.StreamError):
        response_body = await parse_body(response.content if response else b"")
        return str(response_body.get("data", response_body)["id"])
    return ""
