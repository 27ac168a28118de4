"""Find the workflows that use a node type, credential, sub-workflow, data table or text."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.workflow import usages
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.context import Context
from n8nwright.services.workflow_index.index import get_workflow_index
from n8nwright.services.workflow_index.store import IndexStore, UsageMatch
from n8nwright.services.workflow_index.unindexed_usages import describe_unindexed_usages

_CATALOG_TIMEOUT_SECONDS = 2


@dataclass(frozen=True)
class UsageQuery:
    """The criteria that a usage must all meet. At least one is required."""

    node_type: str | None = None
    credential_id: str | None = None
    workflow_id: str | None = None
    data_table_id: str | None = None
    text: str | None = None
    # Part of the workflow's name. It only narrows the other criteria.
    name: str | None = None


@dataclass(frozen=True)
class UsageSearchResult:
    """The preview and the usages of each matching workflow up to the limit, and the counts of all workflows."""

    matches: list[tuple[JsonObject, list[UsageMatch]]]
    workflow_count: int
    restricted_count: int
    index_age_seconds: int
    notes: list[str]
    # For a search by text, the distinct occurrences in each of `matches`, by workflow ID.
    excerpts: dict[str, list[str]]


async def search_usages(context: Context, query: UsageQuery, limit: int) -> UsageSearchResult:
    """Return up to `limit` accessible workflows with a usage that matches `query`."""
    index = get_workflow_index(context.access)
    node_type, credential, workflow, table = (
        (value or "").strip()
        for value in (query.node_type, query.credential_id, query.workflow_id, query.data_table_id)
    )
    criteria = {
        usages.build_type_key: node_type,
        usages.build_credential_key: credential,
        usages.build_call_key: workflow,
    }
    keys = [[key(value)] for key, value in criteria.items() if value]
    if not (keys or table or query.text):
        raise N8nwrightError("Give at least one of nodeType, credentialId, workflowId, dataTableId and text.")
    dynamic_keys = [
        key(usages.DYNAMIC_ID)
        for key, value in {usages.build_call_key: workflow, usages.build_table_key: table}.items()
        if value
    ]

    async def search_index() -> list[UsageMatch]:
        table_keys = [await _list_table_keys(context.n8n, index.store, table)] if table else []
        return index.store.find_usages([*keys, *table_keys], query.text, query.name)

    def get_workflow_ids(usage_rows: list[UsageMatch]) -> set[str]:
        return {usage.workflow_id for usage in usage_rows}

    async def build_result() -> UsageSearchResult:
        usage_rows, age_seconds = await index.find_matches(search_index, get_disclosed_ids=get_workflow_ids)
        by_workflow = defaultdict(list)
        for usage in usage_rows:
            by_workflow[usage.workflow_id].append(usage)
        previews = index.store.get_previews(list(by_workflow)[:limit])
        matches = [(preview, by_workflow[preview["id"]]) for preview in previews]
        result = UsageSearchResult(matches, len(by_workflow), index.store.count_restricted(), age_seconds, [], {})
        for preview, rows in matches if query.text else ():
            excerpts = (index.store.get_excerpt(usage, query.text or "") for usage in rows)
            result.excerpts[preview["id"]] = list(dict.fromkeys(filter(None, excerpts)))
        if dynamic_keys and (count := len(get_workflow_ids(index.store.find_usages([dynamic_keys], name=query.name)))):
            result.notes.append(f"{count} workflows choose an id at run time, and may use it too.")
        return result

    result = await index.run_with_recovery(build_result)
    if node_type and not result.workflow_count and (type_warning := await describe_unknown_type(context, node_type)):
        result.notes.insert(0, type_warning)
    ids_by_collection = {"credentials": credential, "workflows": workflow, "data-tables": table}
    result.notes.extend(await describe_unindexed_usages(context.n8n, ids_by_collection))
    return result


async def describe_unknown_type(context: Context, node_type: str) -> str | None:
    """Return a warning if the catalog lacks `node_type`, so that a misspelled type is not mistaken for an unused one.

    Return None rather than wait for the catalog's first download.
    """
    with suppress(N8nwrightError, TimeoutError):
        async with asyncio.timeout(_CATALOG_TIMEOUT_SECONDS):
            names = (await context.get_catalog()).get_type_names()
        candidates = names if "." in node_type else [name.rpartition(".")[2] for name in names]
        if names and usages.build_type_key(node_type) not in map(usages.build_type_key, candidates):
            return f"The node catalog has no type '{node_type}'.{format_suggestion(node_type, candidates)}"
    return None


async def _list_table_keys(n8n: N8nClient, store: IndexStore, table_id: str) -> list[str]:
    """Return the index keys of `table_id`.

    They include the key of its name, by which a node in its project can also select it.
    """
    keys = [usages.build_table_key(table_id)]
    if store.has_key_with_prefix(usages.TABLE_NAME_PREFIX):
        try:
            table = await n8n.request_public_api("GET", build_path("/data-tables/{}", table_id))
            keys.append(usages.build_table_name_key(table["projectId"], table["name"]))
        except ApiError as error:
            if error.status not in {400, 404}:
                raise
    return keys
