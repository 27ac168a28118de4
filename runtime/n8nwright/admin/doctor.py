"""Diagnostic checks of an instance, each with the remedy for a failure."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.generated.versions import NEWEST, VERSIONS
from n8nwright.n8n import capabilities
from n8nwright.n8n.api.scopes import get_scopes
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.responses import is_licence_error
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider

CheckStatus = Literal["ok", "note", "FAIL"]
CheckOutcome = tuple[CheckStatus, str]
ProgressCallback = Callable[[str], Awaitable[None]]

_CONNECT_TIMEOUT_SECONDS = 10
_EXPIRY_NOTICE_SECONDS = 14 * 24 * 3600
_NEW_KEY_HINT = "Make one in n8n under Settings > n8n API."
_SCOPES_BY_TASK = {
    "read workflows": ["workflow:list", "workflow:read"],
    "build and test workflows": ["workflow:create", "workflow:update", "workflow:delete"],
    "publish": ["workflow:activate", "workflow:deactivate"],
    "read executions": ["execution:list", "execution:read"],
    "assign credentials": ["credential:list"],
    "tag workflows": ["tag:list", "tag:create", "workflowTags:update"],
    "use data tables": ["dataTable:list", "dataTable:create", "dataTableRow:read", "dataTableRow:create"],
}


class CheckResult(NamedTuple):
    """The subject, status and message of one check."""

    subject: str
    status: CheckStatus
    text: str


async def run_checks(n8n: N8nClient, progress: ProgressCallback) -> AsyncIterator[CheckResult]:
    """Yield the result of each read-only check, skipping those that depend on a failed one."""
    yield (url_result := await _run_check("URL", _check_url(n8n)))
    if url_result.status != "FAIL":
        yield CheckResult("TLS", *_check_tls(n8n))
        yield await _run_check("Version", _check_version(n8n))
        yield (key_result := await _run_check("API key", check_api_key(n8n)))
        if key_result.status != "FAIL":
            yield await _run_check("Scopes", _check_scopes(n8n))
            yield await _run_check("Licence", _check_licence(n8n))
        yield (login_result := await _run_check("Login", check_login(n8n)))
        n8n.has_login &= login_result.status != "FAIL"
    yield await _run_check("Nodes", _check_node_catalog(n8n if url_result.status != "FAIL" else None, progress))


async def _run_check(subject: str, check: Awaitable[CheckOutcome]) -> CheckResult:
    try:
        return CheckResult(subject, *await check)
    except N8nwrightError as error:
        return CheckResult(subject, "FAIL", str(error))


async def check_api_key(n8n: N8nClient) -> CheckOutcome:
    """Return the status of the API key. Raise `N8nwrightError` if n8n rejects it."""
    claims = n8n.config.key_claims
    expires_at = claims.get("exp")
    if claims.get("aud") == "mcp-server-api":
        raise N8nwrightError(f"That is the token of n8n's built-in MCP server, not an API key. {_NEW_KEY_HINT}")
    try:
        await _probe_workflow_list(n8n)
    except ApiError as error:
        if error.status == 401:
            reason = (
                f"it expired on {_format_date(expires_at)}"
                if isinstance(expires_at, int) and expires_at < time.time()
                else error.detail
            )
            raise N8nwrightError(f"{n8n.url} refuses the API key ({reason}). {_NEW_KEY_HINT}") from error
        # A 403 may come from a proxy. It comes from n8n if n8n reports the key's scopes.
        if error.status != 403 or not await get_scopes(n8n):
            raise
        return "note", f"The key is accepted, but may not list workflows, which most tools need. {_NEW_KEY_HINT}"
    if not isinstance(expires_at, int):
        return "ok", "accepted"
    if expires_at < time.time() + _EXPIRY_NOTICE_SECONDS:
        return "note", f"The key expires on {_format_date(expires_at)}. {_NEW_KEY_HINT}"
    return "ok", f"accepted, until {_format_date(expires_at)}"


async def check_login(n8n: N8nClient) -> CheckOutcome:
    """Return the status of the editor login. Raise `N8nwrightError` if n8n rejects it."""
    if not n8n.has_login:
        return "note", (
            "none. The key alone builds, tests and publishes; schedule runs and community nodes need the editor login. "
            "Add it with `n8nwright login`, or N8N_EMAIL and N8N_PASSWORD."
        )
    await n8n.session.log_in()
    project = await n8n.request_editor_api("GET", "/projects/personal")
    users = {(project or {}).get("creatorId"), n8n.config.key_claims.get("sub")} - {None}
    if len(users) > 1:
        return "note", (
            f"{n8n.config.email} is not the user whom the API key belongs to, so one may not see what the other "
            "makes. Use one account for both."
        )
    return "ok", f"{n8n.config.email}"


async def _probe_workflow_list(n8n: N8nClient) -> None:
    await anext(n8n.iter_pages("/workflows", {"limit": 1, "excludePinnedData": True}))


async def _check_url(n8n: N8nClient) -> CheckOutcome:
    if not await n8n.get_version(_CONNECT_TIMEOUT_SECONDS):
        # Any web server passes the previous request. Only n8n's API returns a list or rejects the key.
        try:
            await _probe_workflow_list(n8n)
        except ApiError as error:
            if error.status not in (401, 403):
                raise
    headers = ", ".join(n8n.config.headers)
    return "ok", f"{n8n.url} responds" + (f" (extra headers: {headers})" if headers else "")


def _check_tls(n8n: N8nClient) -> CheckOutcome:
    if n8n.url.startswith("https:"):
        ca_file = n8n.config.ca_file
        return "ok", "the certificate is trusted" + (f" (CA file: {ca_file})" if ca_file else "")
    if n8n.config.is_loopback:
        return "ok", "not needed on this machine"
    return "note", "none, so the key crosses the network unencrypted. Use an https:// address."


async def _check_version(n8n: N8nClient) -> CheckOutcome:
    if not (version := await n8n.get_version()):
        return "note", f"not shown at this address, so n8n {NEWEST} is assumed"
    if capabilities.find_spec_version(version) is None:
        return "note", f"n8n {version} is older than {VERSIONS[0]}, the oldest tested. Some tools may fail: upgrade it."
    if capabilities.is_newer_than_spec(version):
        return "note", (
            f"n8n {version} is newer than {NEWEST}, the newest tested. n8nwright has not been run on a real n8n after "
            f"{NEWEST}, 3.x included: only on {NEWEST} behind a relay that imitates the documented API changes. The "
            "editor login and the node list are unconfirmed there. See docs/guides/operations/n8n-3.md."
        )
    return "ok", f"n8n {version}"


async def _check_scopes(n8n: N8nClient) -> CheckOutcome:
    if (granted := await get_scopes(n8n)) is None:
        return "note", "this n8n does not list a key's scopes"
    missing = {task: [scope for scope in scopes if scope not in granted] for task, scopes in _SCOPES_BY_TASK.items()}
    missing_summary = "; ".join(f"{task} ({', '.join(scopes)})" for task, scopes in missing.items() if scopes)
    if missing_summary:
        return "note", f"the key cannot {missing_summary}. If the agent should, make a key with these scopes."
    return "ok", f"the key can {', '.join(_SCOPES_BY_TASK)}"


async def _check_licence(n8n: N8nClient) -> CheckOutcome:
    features: dict[str, list[str]] = {}
    for feature in ("projects", "variables"):
        try:
            await n8n.request_public_api("GET", f"/{feature}", query={"limit": 1})
            state = "licensed"
        except ApiError as error:
            state = "not licensed" if is_licence_error(error) else "hidden from this key"
        features.setdefault(state, []).append(feature)
    return "ok", "; ".join(f"{' and '.join(names)} are {state}" for state, names in features.items())


async def _check_node_catalog(n8n: N8nClient | None, progress: ProgressCallback) -> CheckOutcome:
    catalog = await NodeCatalogProvider(n8n).get_catalog(progress, is_required=True)
    if catalog.fallback_note:
        return "note", f"{catalog.fallback_note} With the editor login, the nodes are read from the instance."
    source = "the instance" if catalog.from_instance else "n8n's npm packages, so without community nodes"
    return "ok", f"{len(catalog.get_type_names())} node types, from {source}"


def _format_date(timestamp: int) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()
