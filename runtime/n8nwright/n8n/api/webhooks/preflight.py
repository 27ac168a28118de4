"""Probe which HTTP methods n8n serves at a production path, without starting an execution."""

import re
import secrets
from collections.abc import AsyncIterator

import httpx

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.errors import ApiError, TransportError
from n8nwright.n8n.api.workflow_listing import iter_workflows
from n8nwright.n8n.client import N8nClient

# A proxy that blocks OPTIONS may drop the connection or respond with a status that is retried.
_PREFLIGHT_TIMEOUT_SECONDS = 3
# The two messages of n8n's 404. The second lists the methods that are registered at the path.
_NOT_REGISTERED_MESSAGE = re.compile(
    r"is not registered(?:\.| for \w+ requests\. Did you mean to make a ([\w, ]+) req)"
)


class RouteProbe:
    """A probe of the methods at one trigger's path, by CORS preflight or, if a proxy blocks that, from n8n's 404."""

    def __init__(self, n8n: N8nClient, trigger: Trigger, *, is_path_private: bool = False) -> None:
        """Set `is_path_private` only for a random path that no other trigger has, as in a temporary copy."""
        self._n8n = n8n
        self._trigger = trigger
        self._is_path_private = is_path_private
        self._fallback_method: str | None = None
        self._is_preflight_verified = False

    async def fetch_methods(self) -> set[str] | None:
        """Return the methods that n8n serves at the path, or None if they cannot be determined."""
        if (path := self._trigger.build_path()) is None:
            return None
        if self._fallback_method is None:
            methods = await fetch_preflight_methods(self._n8n, path, is_verified=self._is_preflight_verified)
            if methods is not None:
                self._is_preflight_verified = True
                return methods
            self._fallback_method = await self._choose_fallback_method()
        if self._fallback_method is None:
            return None
        # With an Origin header, n8n lists the registered methods in every response, which HEAD needs.
        headers = {"Origin": self._n8n.url} if self._fallback_method == "HEAD" else {}
        response = await self._n8n.transport.send_read(
            self._n8n.transport.build_request(self._fallback_method, path, headers)
        )
        if match := _NOT_REGISTERED_MESSAGE.search(response.text):
            return set(re.findall(r"[A-Z]+", match[1] or ""))
        return await _read_verified_methods(self._n8n, path, response)

    async def _choose_fallback_method(self) -> str | None:
        """Return a safe method that no trigger accepts at the path, so that the request executes nothing."""
        if _accepts_method(self._trigger, "HEAD"):
            return None
        if self._is_path_private and not _accepts_method(self._trigger, "GET"):
            return "GET"
        try:
            async for other_trigger in iter_published_triggers(self._n8n):
                if _accepts_method(other_trigger, "HEAD") and get_route(other_trigger) in {
                    None,
                    get_route(self._trigger),
                }:
                    return None
        except ApiError:
            return None
        return "HEAD"


async def fetch_preflight_methods(n8n: N8nClient, path: str, *, is_verified: bool = False) -> set[str] | None:
    """Return the methods that n8n serves at `path`, or None if the preflight's response is not from n8n.

    `is_verified` says that an earlier preflight of `path` came from n8n, which saves the control request.
    """
    try:
        response = await _send_probe(n8n, "OPTIONS", path)
        return _parse_allowed_methods(response) if is_verified else await _read_verified_methods(n8n, path, response)
    except TransportError:
        return None


async def iter_published_triggers(n8n: N8nClient) -> AsyncIterator[Trigger]:
    """Yield the triggers of every published workflow that the API key can list, including restricted workflows."""
    async for workflow in iter_workflows(n8n, active=True):
        for trigger in list_triggers(model.get_published_version(workflow) or workflow):
            yield trigger


def get_route(trigger: Trigger) -> str | None:
    """Return the trigger's path without its prefix. n8n keeps one routing table for all prefixes."""
    return "/".join(segments[len(trigger.prefix) :]) if (segments := trigger.segments) else None


def _accepts_method(trigger: Trigger, method: str) -> bool:
    return any(str(own_method).startswith("=") or own_method == method for own_method in trigger.methods)


async def _send_probe(n8n: N8nClient, method: str, path: str) -> httpx.Response:
    request = n8n.transport.build_request(method, path, {"Origin": n8n.url})
    return await n8n.transport.send_read(request, _PREFLIGHT_TIMEOUT_SECONDS)


async def _read_verified_methods(n8n: N8nClient, path: str, response: httpx.Response) -> set[str] | None:
    """Return the methods in the response's CORS header, unless a path that cannot exist gets methods too.

    A proxy that handles CORS sends one header for all paths, and so may n8n outside its endpoints.
    """
    if methods := _parse_allowed_methods(response):
        control_response = await _send_probe(n8n, response.request.method, f"{path}-{secrets.token_hex(8)}/none")
        if _parse_allowed_methods(control_response) != set():
            return None
    return methods


def _parse_allowed_methods(response: httpx.Response) -> set[str] | None:
    """Parse n8n's header, which is OPTIONS followed by the registered methods."""
    first_method, *methods = response.headers.get("Access-Control-Allow-Methods", "").split(", ")
    return set(methods) if first_method == "OPTIONS" else None
