"""Determine the n8n user to whom an API key belongs."""

import asyncio
import re
from contextlib import suppress

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.current_user import User
from n8nwright.errors import ApiError, N8nwrightError, TransportError
from n8nwright.n8n.api import projects
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.server.expiring_store import hash_secret
from n8nwright.server.oauth.config import OAuthConfig

# Both apply in a token request, for which claude.ai waits 10 s.
_KEY_TIMEOUT_SECONDS = 5
_EMAIL_TIMEOUT_SECONDS = 3


class KeyRejectedError(N8nwrightError):
    """n8n does not accept the API key."""


async def identify_user(config: OAuthConfig, api_key: str) -> User:
    """Return the user of `api_key`. Raise `KeyRejectedError` if n8n rejects it, and `N8nwrightError` on a failure."""
    if not re.fullmatch(r"[!-~]{1,4000}", api_key):
        raise KeyRejectedError("That is not an n8n API key. Copy it again from n8n.")
    instance_config = config.build_instance_config(api_key)
    try:
        async with asyncio.timeout(_KEY_TIMEOUT_SECONDS):
            if not await _is_key_accepted(instance_config):
                raise KeyRejectedError("n8n does not accept this API key. It may be incomplete, expired or deleted.")
            # A proxy that adds credentials of its own would make any key pass, with any user id in its claims.
            if await _is_key_accepted(config.build_anonymous_config()):
                raise N8nwrightError("N8N_URL accepts an invalid API key, so users cannot be identified.")
    except TimeoutError:
        raise TransportError(f"n8n did not respond within {_KEY_TIMEOUT_SECONDS} s.") from None
    # n8n has verified the key, so its claims are authentic. A key from before n8n used JWTs has none.
    if not (user_id := instance_config.key_claims.get("sub")):
        return User(f"key-{hash_secret(api_key)[:16]}")
    return User(str(user_id), await _find_email(instance_config, str(user_id)))


async def _is_key_accepted(instance_config: InstanceConfig) -> bool:
    try:
        async with N8nClient(instance_config) as n8n:
            # This route needs no scope.
            await n8n.request_public_api("GET", "/discover")
    except ApiError as error:
        if error.status != 401:
            raise
        return False
    return True


async def _find_email(instance_config: InstanceConfig, user_id: str) -> str | None:
    """Return the user's email address. A member's key finds it only in the project name of one of their workflows."""
    async with N8nClient(instance_config) as n8n:
        with suppress(N8nwrightError, TimeoutError):
            async with asyncio.timeout(_EMAIL_TIMEOUT_SECONDS):
                with suppress(ApiError):
                    return str((await n8n.request_public_api("GET", build_path("/users/{}", user_id)))["email"])
                project = await projects.get_personal_project(n8n)
                if project and (match := re.search(r"<([^<>]+)>$", project["name"])):
                    return match[1]
    return None
