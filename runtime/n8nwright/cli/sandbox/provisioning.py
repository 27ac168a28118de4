"""Create the owner account and an API key in a newly started n8n."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from n8nwright.cli.sandbox.state import SandboxRecord
from n8nwright.errors import N8nwrightError


@contextmanager
def open_http_client(url: str) -> Iterator[httpx.Client]:
    """Yield an HTTP client for the sandbox at `url`, translating transport errors to `N8nwrightError`."""
    # Ignore proxy variables: a proxy must not see the password, and cannot reach this machine's loopback anyway.
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
        try:
            yield http
        except httpx.TransportError as error:
            raise N8nwrightError(
                f"The sandbox at {url} stopped responding: {error!r}. Stop it and start it again."
            ) from error


def is_ready(http: httpx.Client) -> bool:
    """Return whether n8n can serve requests.

    It listens long before it has migrated its database, and registers its routes later still.
    """
    try:
        return http.get("/healthz/readiness").is_success and "data" in http.get("/rest/settings").json()
    except httpx.TransportError, ValueError:
        return False


def ensure_api_key(http: httpx.Client, record: SandboxRecord) -> str:
    """Return the API key of `record`, or create one if there is none or it was deleted in the editor.

    On the first start, create the owner account first.
    """
    if request_editor_api(http, "GET", "/settings")["userManagement"]["showSetupOnFirstLoad"]:
        owner = {"email": record.email, "password": record.password, "firstName": "Sandbox", "lastName": "Owner"}
        request_editor_api(http, "POST", "/owner/setup", owner)
    elif http.get("/api/v1/workflows", params={"limit": 1}, headers={"X-N8N-API-KEY": record.api_key}).is_success:
        return record.api_key
    else:
        log_in(http, record.email, record.password)
    scopes = request_editor_api(http, "GET", "/api-keys/scopes")
    key_request = {"label": f"n8nwright {secrets.token_hex(3)}", "expiresAt": None, "scopes": scopes}
    return str(request_editor_api(http, "POST", "/api-keys", key_request)["rawApiKey"])


def log_in(http: httpx.Client, email: str, password: str) -> None:
    """Log the client `http` in with `email` and `password`. Raise `N8nwrightError` if n8n rejects them."""
    try:
        request_editor_api(http, "POST", "/login", {"emailOrLdapLoginId": email, "password": password})
    except N8nwrightError as error:
        raise N8nwrightError(
            f"{error} If you changed the owner's login, write the new one into sandbox.json."
        ) from error


def request_editor_api(http: httpx.Client, method: str, path: str, body: object = None) -> Any:
    """Send `body` to `path` below `/rest` and return the response's `data`.

    Raise `N8nwrightError` on an error status.
    """
    response = http.request(method, f"/rest{path}", json=body)
    if not response.is_success:
        raise N8nwrightError(
            f"The sandbox responded to {method} /rest{path} with {response.status_code}: {response.text[:300]}."
        )
    return response.json()["data"]
