"""Check the scopes of the API key."""

from collections.abc import Iterable
from contextlib import suppress

from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient


async def get_scopes(n8n: N8nClient) -> set[str] | None:
    """Return the scopes of the API key, or None if n8n does not report them."""
    with suppress(N8nwrightError, LookupError, TypeError):
        return set((await n8n.request_public_api("GET", "/discover"))["data"]["scopes"])
    return None


async def require_scopes(n8n: N8nClient, required_scopes: Iterable[str], message_prefix: str) -> None:
    """Raise `N8nwrightError` if the API key lacks one of `required_scopes`, before an operation can fail halfway.

    Cached scopes are fetched again only if one is missing, since keys can be edited.
    """
    if (
        set(required_scopes := list(required_scopes)) <= n8n.cache.api_key_scopes
        or (scopes := await get_scopes(n8n)) is None
    ):
        return
    n8n.cache.api_key_scopes = scopes
    if missing_scopes := [scope for scope in required_scopes if scope not in scopes]:
        raise N8nwrightError(
            f"{message_prefix}, and the API key lacks {', '.join(missing_scopes)}. Nothing was done. The user can add "
            "scopes."
        )
