"""Search the indexed workflows by name and description."""

from dataclasses import dataclass
from functools import partial

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import projects
from n8nwright.services.context import Context
from n8nwright.services.workflow_index.index import get_workflow_index
from n8nwright.services.workflow_index.name_filter import is_name_absent

_MAX_QUERY_WORDS = 100


@dataclass(frozen=True)
class WorkflowSearchResult:
    """The previews of the matching workflows up to the limit, and the count of all matches."""

    previews: list[JsonObject]
    count: int
    index_age_seconds: int
    # The number of workflows whose description is not indexed yet, and was therefore not searched.
    missing_description_count: int


async def find_workflows(
    context: Context, query: str | None, project_id: str | None, sort_by: str, limit: int, *, is_outline: bool = False
) -> WorkflowSearchResult:
    """Return up to `limit` workflows that match `query`, in the order `sort_by`, such as "name:asc".

    With `is_outline`, descriptions are loaded only to match `query`, and an empty result is confirmed by name only.
    """
    index = get_workflow_index(context.access)
    project_id = await projects.resolve_project_id(context.n8n, project_id)
    field, direction = sort_by.split(":")
    if len(words := (query or "").split()) > _MAX_QUERY_WORDS:
        raise N8nwrightError(
            f"`query` has {len(words)} words, more than {_MAX_QUERY_WORDS}. Give a part of a name or description."
        )

    async def search_index() -> list[str]:
        return index.store.search_workflow_ids(words, project_id, field, direction == "desc")

    async def build_result() -> WorkflowSearchResult:
        needs_descriptions = bool(words) or not is_outline
        ids, age_seconds = await index.find_matches(
            search_index,
            needs_descriptions=needs_descriptions,
            confirm_no_match=partial(is_name_absent, context.n8n, index.store, words) if is_outline else None,
        )
        previews = index.store.get_previews(ids[:limit])
        missing_count = len(index.store.list_ids_without_description()) if needs_descriptions else 0
        return WorkflowSearchResult(previews, len(ids), age_seconds, missing_count)

    return await index.run_with_recovery(build_result)
