"""Confirm that a search has no match with n8n's name filter, instead of listing all workflows."""

import asyncio
import re
from collections.abc import Sequence

from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflow_index.store import IndexStore

_PROBE_CANDIDATE_COUNT = 20


async def is_name_absent(n8n: N8nClient, store: IndexStore, words: Sequence[str]) -> bool:
    """Return True if n8n confirms that no workflow name contains all `words`, in any case.

    The filter is SQL's LIKE, which ignores the case of ASCII letters on SQLite, and of no letter on PostgreSQL. A
    concurrent request for part of an indexed name, with its case inverted, shows which applies.
    """
    fragment = max(re.findall(r"[A-Za-z0-9#:.-]+", " ".join(words)), key=len, default="")
    candidate_ids = store.search_workflow_ids((), None, "updatedAt", True)[:_PROBE_CANDIDATE_COUNT]
    names = [preview["name"] for preview in store.get_previews(candidate_ids)]
    probe_text = max(re.findall(r"[A-Za-z][A-Za-z0-9 #:.,()-]*(?<! )", "\n".join(names)), key=len, default="")
    if not (fragment and probe_text):
        return False
    matching_names, probed_names = await asyncio.gather(
        _fetch_first_name(n8n, fragment), _fetch_first_name(n8n, probe_text.swapcase())
    )
    ignores_case = any(probe_text.swapcase() not in name for name in probed_names)
    return ignores_case and not matching_names


async def _fetch_first_name(n8n: N8nClient, pattern: str) -> list[str]:
    query = {"name": pattern, "limit": 1, "excludePinnedData": True}
    return [workflow["name"] for workflow in (await n8n.request_public_api("GET", "/workflows", query=query))["data"]]
