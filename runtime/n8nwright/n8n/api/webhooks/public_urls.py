"""The public base URL of production webhooks. It is only displayed: requests always go to the configured origin."""

import asyncio
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from n8nwright.common.connection import strip_quotes
from n8nwright.domain.workflow.triggers import Trigger
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.responses import decode_response

# n8n's own variables, in its order of precedence.
_VARIABLE_NAMES = ("N8N_WEBHOOK_URL", "WEBHOOK_URL")
_BASE_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[\w.~%/-]*)?", re.IGNORECASE | re.ASCII)
_LOCAL_HOST = re.compile(r"localhost|127(?:\.\d+){3}|0\.0\.0\.0|::1?")
_DEFAULT_PORT_SUFFIX = ":5678"
_CACHE_SECONDS = 300
_TIMEOUT_SECONDS = 5


class InvalidWebhookUrlError(N8nwrightError):
    """The environment variable `variable_name` is not a base URL."""

    def __init__(self, variable_name: str) -> None:
        """Build the message from `variable_name`."""
        super().__init__(
            f"{variable_name} in this server's environment must be n8n's public base URL, such as "
            "https://hooks.example.com, with no credentials or query. Correct or unset it."
        )
        self.variable_name = variable_name


async def list_production_urls(n8n: N8nClient, triggers: Iterable[Trigger], warnings: list[str]) -> list[str]:
    """Return the URL at which callers reach each of `triggers` that has a fixed path.

    An invalid WEBHOOK_URL yields no URLs and is appended to `warnings`, because the caller may have written already.
    """
    paths = [path for trigger in triggers if (path := trigger.build_path())]
    try:
        base_url = await get_webhook_base_url(n8n) if paths else ""
    except InvalidWebhookUrlError as error:
        warnings.append(str(error))
        return []
    return [base_url + path for path in paths]


async def get_webhook_base_url(n8n: N8nClient) -> str:
    """Return the base of production URLs, without a trailing slash: from our environment, n8n, or else N8N_URL."""
    for name in _VARIABLE_NAMES:
        if value := strip_quotes(os.environ.get(name, "")):
            if not _BASE_URL.fullmatch(value):
                raise InvalidWebhookUrlError(name)
            return value.rstrip("/")
    if time.monotonic() >= n8n.cache.webhook_base_url_expires_at:
        with suppress(N8nwrightError, TimeoutError):
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                reported_url = await _fetch_reported_url(n8n)
            n8n.cache.webhook_base_url = _choose_base_url(n8n, reported_url)
            n8n.cache.webhook_base_url_expires_at = time.monotonic() + _CACHE_SECONDS
    return n8n.cache.webhook_base_url or n8n.url


def record_webhook_url(n8n: N8nClient, trigger: Trigger, webhook_url: object) -> None:
    """Cache the base of `webhook_url`, the exact URL that the Webhook node `trigger` put into its output."""
    if isinstance(webhook_url, str) and (path := trigger.build_path()) and webhook_url.endswith(path):
        n8n.cache.webhook_base_url = _choose_base_url(n8n, webhook_url.removesuffix(path))
        n8n.cache.webhook_base_url_expires_at = float("inf")


async def _fetch_reported_url(n8n: N8nClient) -> str:
    """Return the base URL in n8n's settings, or an empty string if they have none."""
    if n8n.has_login:
        settings = await n8n.request_editor_api("GET", "/settings")
    else:
        body = await decode_response(
            await n8n.transport.send_read(n8n.transport.build_request("GET", "/rest/settings"))
        )
        settings = body.get("data") if isinstance(body, dict) else None
    match settings:
        case {"urlBaseWebhook": str(base_url)}:
            return base_url
        # The anonymous settings have only this URL. Its base is N8N_EDITOR_BASE_URL if set, and else WEBHOOK_URL.
        case {"sso": {"oidc": {"loginUrl": str(login_url)}}}:
            return login_url.removesuffix("/rest/sso/oidc/login")
    return ""


def _choose_base_url(n8n: N8nClient, reported_url: str) -> str:
    """Return `reported_url`, unless it is the listen address that n8n reports when it has no WEBHOOK_URL."""
    with suppress(ValueError):
        reported, configured = urlsplit(reported_url), urlsplit(n8n.url)
        is_listen_address = _LOCAL_HOST.fullmatch(reported.hostname or "") or (
            reported.netloc.endswith(_DEFAULT_PORT_SUFFIX)
            and (configured.scheme == "https" or configured.hostname == reported.hostname)
        )
        if _BASE_URL.fullmatch(reported_url) and not is_listen_address:
            return reported_url.rstrip("/")
    return n8n.url
