"""Change a workflow's tags by name, and undo that if the rest of the save fails."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager

from n8nwright.common.error_messages import copy_with_message
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n.api import scopes
from n8nwright.n8n.api.tags import get_or_create_tag, list_tags
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path


@asynccontextmanager
async def change_tags(
    n8n: N8nClient, workflow: Workflow, added: Sequence[str], removed: Sequence[str]
) -> AsyncIterator[Callable[[], Awaitable[None]]]:
    """Change the workflow's tags, and undo that if the block fails or calls the yielded function.

    A tag that does not exist is created. Names match case-insensitively. A dry run changes nothing.
    """
    old_ids = [tag["id"] for tag in workflow.get("tags") or ()]
    new_ids = old_ids if is_dry_run() else await _resolve_tag_ids(n8n, workflow, added, removed)

    async def set_tags(tag_ids: Iterable[str]) -> None:
        if set(new_ids) != set(old_ids):
            await n8n.request_public_api(
                "PUT", build_path("/workflows/{}/tags", workflow["id"]), body=[{"id": tag_id} for tag_id in tag_ids]
            )

    async def undo_tags(cause: str = "The edit was not saved.") -> None:
        try:
            await set_tags(old_ids)
        except N8nwrightError as error:
            raise copy_with_message(
                error, f"{cause} The workflow's tags may have changed, and were not reset: {error}"
            ) from error

    try:
        await set_tags(new_ids)
    except N8nwrightError as error:
        if isinstance(error, TransportError):
            await undo_tags()
        raise copy_with_message(error, f"Nothing was saved, because the tags cannot be changed: {error}") from error
    try:
        yield undo_tags
    except N8nwrightError as error:
        await undo_tags(str(error))
        raise


async def _resolve_tag_ids(
    n8n: N8nClient, workflow: Workflow, added: Sequence[str], removed: Sequence[str]
) -> list[str]:
    old_tags, removed_names = workflow.get("tags") or (), set(map(str.casefold, removed))
    remaining_tags = [tag for tag in old_tags if tag["name"].casefold() not in removed_names]
    remaining_names = {tag["name"].casefold() for tag in remaining_tags}
    missing_names = [name for name in dict.fromkeys(added) if name.casefold() not in remaining_names]
    if set(missing_names) != {tag["name"] for tag in old_tags if tag not in remaining_tags}:
        await scopes.require_scopes(n8n, ["workflowTags:update"], "This edit changes tags")
    existing_tags = await list_tags(n8n) if missing_names else []
    # Two tags can differ by case alone, so an exact match takes precedence.
    tag_ids = {tag["name"].casefold(): tag["id"] for tag in existing_tags}
    exact_ids = {tag["name"]: tag["id"] for tag in existing_tags}
    for name in missing_names:
        if name.casefold() not in tag_ids:
            tag_ids[name.casefold()] = await get_or_create_tag(n8n, name)
    added_ids = dict.fromkeys(exact_ids.get(name, tag_ids[name.casefold()]) for name in missing_names)
    return [*(tag["id"] for tag in remaining_tags), *added_ids]
