"""The editor login session. Its cookie is persisted across restarts, because n8n allows five logins per minute."""

import asyncio
import json
import re
import time
from contextlib import suppress
from pathlib import Path

import httpx

from n8nwright.common.connection import hash_instance_url
from n8nwright.common.paths import get_state_dir, hash_file_name, write_atomically
from n8nwright.errors import ApiError, N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n.responses import decode_response
from n8nwright.n8n.transport import Transport

_COOKIE_NAME = "n8n-auth"
_FORMAT = 1
_LOGIN_BACKOFF_SECONDS = 60
_LOGIN_HINT = "Use an account without it, or leave the login out and work with the API key alone."


def get_cookie_path(url: str, email: str | None) -> Path:
    """Return the path of the stored cookie for the user `email` on the instance at `url`."""
    email_hash = hash_file_name(f"{email}".casefold())
    return get_state_dir() / hash_instance_url(url) / f"login-{email_hash}.json"


class EditorSession:
    """The cookie that authenticates requests to the editor API."""

    def __init__(self, transport: Transport) -> None:
        """Prepare a session on `transport`, without logging in."""
        self._transport = transport
        self._file = get_cookie_path(transport.config.url, transport.config.email)
        self._lock = asyncio.Lock()
        self._cached_failure: tuple[float, str] | None = None
        self.token: str | None = None

    async def get_cookie(self, rejected_cookie: str | None = None) -> str:
        """Return the Cookie header value, logging in if needed. Pass a `rejected_cookie` to get a different one."""
        async with self._lock:
            if self._format_cookie() in {None, rejected_cookie}:
                self.token = self._load_token()
            if self._format_cookie() in {None, rejected_cookie}:
                await self.log_in()
            return self._format_cookie() or ""

    def update_cookie(self, response: httpx.Response) -> None:
        """Store the cookie in `response`, if any. n8n sends a new cookie when the old one is about to expire."""
        # If two-factor sign-in is enforced, an account without it gets a cookie that authorizes nothing.
        if response.status_code == 401 and b'"mfaRequired"' in response.content:
            raise self._record_login_failure(
                "this n8n requires two-factor sign-in, which a server cannot complete. Leave the login out."
            )
        if "set-cookie" in response.headers and (token := response.cookies.get(_COOKIE_NAME)):
            self.token = token
            # If the cookie cannot be stored, the next start logs in again.
            with suppress(OSError):
                write_atomically(self._file, json.dumps({"format": _FORMAT, "token": token}).encode())

    def _format_cookie(self) -> str | None:
        return f"{_COOKIE_NAME}={self.token}" if self.token else None

    def _load_token(self) -> str | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(self._file.read_bytes())
            return str(stored["token"]) if stored["format"] == _FORMAT else None
        return None

    def _record_login_failure(self, reason: str) -> N8nwrightError:
        """Return the login error and cache it briefly.

        The cache prevents a wrong password from exhausting the login rate limit.
        """
        # Only the message is cached, because callers append to the `args` of an exception that they catch.
        self._cached_failure = (time.monotonic() + _LOGIN_BACKOFF_SECONDS, f"The editor login failed: {reason}")
        return N8nwrightError(self._cached_failure[1])

    async def log_in(self) -> None:
        """Log in with the password, even if a cookie is stored."""
        if self._cached_failure and time.monotonic() < self._cached_failure[0]:
            raise N8nwrightError(self._cached_failure[1])
        config = self._transport.config
        body = json.dumps({"emailOrLdapLoginId": config.email, "password": config.password}).encode()
        request = self._transport.build_request("POST", "/rest/login", {"Content-Type": "application/json"}, body)
        try:
            response = await self._transport.send_read(request)
            await decode_response(response)
        except UnknownOutcomeError as error:
            raise TransportError(
                "The editor login got a response that is not n8n's, such as a proxy's HTML page.",
                response_status=error.response_status,
            ) from error
        except ApiError as error:
            raise self._record_login_failure(_describe_login_error(error)) from error
        self.token = None
        self.update_cookie(response)
        if not self.token:
            raise TransportError(
                "The editor login gave no cookie. A proxy in front of n8n may be dropping it.",
                response_status=response.status_code,
            )


def _describe_login_error(error: ApiError) -> str:
    if re.search(r"\bmfa\b", error.detail, re.IGNORECASE):
        return f"this account has two-factor sign-in, which a server cannot complete. {_LOGIN_HINT}"
    if re.search(r"\bsso\b", error.detail, re.IGNORECASE):
        return f"this account signs in through SSO, which a server cannot do. {_LOGIN_HINT}"
    detail = error.detail or f"the response status was {error.status}"
    return f"{detail.partition('. ')[0]}. Correct N8N_EMAIL and N8N_PASSWORD, or run `n8nwright login` again."
