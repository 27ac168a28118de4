"""Issue single-use links to the token form, and handle the form."""

import secrets
import time
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from n8nwright.common.connection import InstanceConfig, strip_quotes
from n8nwright.common.current_user import User, current_user
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.errors import N8nwrightError
from n8nwright.server.expiring_store import ExpiringRecord, ExpiringStore
from n8nwright.server.html_pages import FormError, build_page, read_form
lazy from n8nwright.n8n.client import N8nClient
lazy from n8nwright.server.oauth.consent import KeyVerifier
lazy from n8nwright.services.mcp_servers.token_input import HEADER_LINE, store_entered_token

_PATH = "/server-token"
_LINK_LIFETIME_SECONDS = 900
_TITLE = "Token of an MCP server"


class TokenRequest(ExpiringRecord):
    """A link's permission to store the token of one workflow, for `user` on a server with OAuth."""

    instance: str
    workflow_id: str
    user: User | None


def _open_store() -> ExpiringStore[TokenRequest]:
    return ExpiringStore("token-requests", TokenRequest)


async def wait_for_submission(request_id: str, timeout_seconds: float) -> None:
    """Return when the form `request_id` has stored a token or has expired, or after `timeout_seconds`."""
    store = _open_store()

    async def is_submitted() -> bool:
        return store.read_record(request_id) is None

    with suppress(PollingTimeoutError):
        await wait_until(is_submitted, timeout_seconds, interval_seconds=0.2)


class TokenFormPage:
    """The handler of the form. It shows no stored value, so the holder of a link learns nothing."""

    def __init__(self, access: InstanceConfig | KeyVerifier) -> None:
        """Reach n8n with the operator's configuration, or with an API key that the form asks for and verifies."""
        self._access, self._store = access, _open_store()
        self._instance_url = access.url if isinstance(access, InstanceConfig) else access.config.settings.url
        self.route = Route(_PATH, self._handle_request, methods=["GET", "POST"])

    def create_link(self, base_url: str, workflow_id: str) -> str:
        """Return a link below `base_url` with which the current user can store the token of `workflow_id`."""
        request_id, expires_at = secrets.token_hex(16), time.time() + _LINK_LIFETIME_SECONDS
        record = TokenRequest(
            instance=self._instance_url, workflow_id=workflow_id, user=current_user.get(), expires_at=expires_at
        )
        self._store.write_record(request_id, record)
        return f"{base_url}{_PATH}?request={request_id}"

    async def _handle_request(self, request: Request) -> Response:
        await self._store.prune_records()
        request_id = request.query_params.get("request", "")
        record = self._store.read_record(request_id)
        is_operator = isinstance(self._access, InstanceConfig)
        if not record or record.instance != self._instance_url or (record.user is None) != is_operator:
            return build_page(_TITLE, t"", FormError("This link has expired or was used. Ask the agent to try again."))
        if request.method != "POST":
            return _build_form(record)
        try:
            await self._store_token(request, record)
        except N8nwrightError as error:
            return _build_form(record, error if isinstance(error, FormError) else FormError(str(error)))
        self._store.delete_record(request_id)
        return build_page("The token is stored", t"<p>Close this page, and tell the agent to continue.</p>")

    async def _store_token(self, request: Request, record: TokenRequest) -> None:
        form = await read_form(request)
        if (header := form.get("header", "").strip()) and not HEADER_LINE.fullmatch(f"{header}: value"):
            raise FormError("The header name must look like X-Api-Key.")
        if isinstance(self._access, InstanceConfig):
            config = self._access
        else:
            # Otherwise a user could forward their link to someone else, and so obtain the use of that person's token.
            api_key = strip_quotes(form.get("api_key", ""))
            user = await self._access.verify_key(request, api_key)
            if not record.user or user.id != record.user.id:
                raise FormError("This link was made for another n8n user. Nothing was stored.", 403)
            config = self._access.config.build_instance_config(api_key)
        async with N8nClient(config) as n8n:
            with current_user.set(record.user):
                await store_entered_token(
                    n8n, record.workflow_id, form.get("token", ""), header or None, must_be_accepted=True
                )


def _build_form(record: TokenRequest, error: FormError | None = None) -> Response:
    key_field = t"""<label>Your n8n API key <input type="password" name="api_key" required autocomplete="off"></label>
<small>Any key of yours. It proves that this link is your own, and is not stored.</small>"""
    content = t"""<p>An agent wants to call the MCP server in this workflow. It will not see the token.</p>
<dl><dt>Workflow</dt><dd>{record.workflow_id}</dd><dt>n8n</dt><dd>{record.instance}</dd></dl>
<form method="post">
<label>Token <input type="password" name="token" required autocomplete="off"></label>
<label>Header name <input type="text" name="header" placeholder="X-Api-Key"></label>
<small>Only if the MCP Server Trigger uses Header Auth.</small>
{key_field if record.user else t""}<button>Store</button></form>"""
    return build_page(_TITLE, content, error)
