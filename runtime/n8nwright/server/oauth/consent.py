"""The consent page, on which a user gives their n8n API key and chooses the client's access."""

import logging

from mcp.server.auth.provider import construct_redirect_uri
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from n8nwright.common.connection import strip_quotes
from n8nwright.common.current_user import User
from n8nwright.errors import N8nwrightError
from n8nwright.server.html_pages import FormError, build_page, read_form
from n8nwright.server.oauth.config import LOOPBACK_HOSTS, READ_SCOPE, WRITE_SCOPE, OAuthConfig
from n8nwright.server.oauth.identity import KeyRejectedError, identify_user
from n8nwright.server.oauth.provider import ConsentRequest, OAuthProvider
from n8nwright.server.oauth.rate_limit import RateLimiter

logger = logging.getLogger(__name__)

MAX_FAILED_SIGN_INS_PER_MINUTE = 10


class KeyVerifier:
    """Verifies the API keys that users enter in forms, with a rate limit on failures."""

    def __init__(self, config: OAuthConfig) -> None:
        """Verify keys against the n8n of `config`."""
        self.config = config
        self._limiter = RateLimiter(MAX_FAILED_SIGN_INS_PER_MINUTE)

    async def verify_key(self, request: Request, api_key: str) -> User:
        """Return the user of `api_key`, which `request` submitted, or raise `FormError`."""
        # An attempt is counted before it is made, so that concurrent attempts cannot exceed the limit.
        if retry_seconds := self._limiter.count_request(request):
            raise FormError(f"Too many failed attempts. Try again in {retry_seconds} s.", 429)
        try:
            user = await identify_user(self.config, api_key)
        except KeyRejectedError as error:
            raise FormError(str(error)) from None
        except N8nwrightError as error:
            logger.warning("An API key cannot be verified: %s", str(error).replace(api_key, "[REDACTED]"))
            raise FormError(
                "n8n could not verify the key. Try again, or ask the operator to read the log.", 502
            ) from None
        self._limiter.discount_request(request)
        return user


class ConsentPage:
    """The handler of the consent page. It uses no cookie, so a cross-site request carries no authority."""

    def __init__(self, provider: OAuthProvider, key_verifier: KeyVerifier, is_read_only: bool) -> None:
        """Store grants in `provider`. With `is_read_only`, full access is not offered."""
        self._provider, self._key_verifier, self._is_read_only = provider, key_verifier, is_read_only

    async def handle_request(self, request: Request) -> Response:
        """Show the form, or apply the submitted decision and redirect to the client."""
        request_id = request.query_params.get("request", "")
        if not (consent := self._provider.consent_requests.read_record(request_id)):
            return _build_expired_page()
        if request.method != "POST":
            return self._build_form(consent)
        form = await read_form(request)
        if form.get("decision") != "allow":
            self._provider.consent_requests.delete_record(request_id)
            return _redirect_to_client(consent, error="access_denied")
        api_key = strip_quotes(form.get("api_key", ""))
        is_full_access = form.get("access") == "full" and self._can_grant_full_access(consent)
        try:
            user = await self._key_verifier.verify_key(request, api_key)
        except FormError as error:
            return self._build_form(consent, error, is_full_access)
        if not self._provider.consent_requests.delete_record(request_id):
            return _build_expired_page()
        scopes = [READ_SCOPE, WRITE_SCOPE] if is_full_access else [READ_SCOPE]
        return _redirect_to_client(consent, code=await self._provider.create_grant(consent, user, api_key, scopes))

    def _can_grant_full_access(self, consent: ConsentRequest) -> bool:
        return not self._is_read_only and consent.authorization.scopes != [READ_SCOPE]

    def _build_form(
        self, consent: ConsentRequest, error: FormError | None = None, is_full_access: bool = False
    ) -> Response:
        redirect_uri, n8n_url = consent.authorization.redirect_uri, self._provider.config.settings.url
        is_website = redirect_uri.scheme == "https" and redirect_uri.host not in LOOPBACK_HOSTS
        destination = redirect_uri.host if is_website else "An application on this computer"
        full_access_option = t"""<label><input type="radio" name="access" value="full" {"checked" * is_full_access}>
Full access <small>Also create, change, run and publish, as far as your key allows.</small></label>"""
        content = t"""<dl>
<dt>Client (it chose this name, which is not verified)</dt><dd><b><bdi>{consent.client_name}</bdi></b></dd>
<dt>Access goes to</dt><dd><b>{destination}</b><small>{redirect_uri}</small></dd>
<dt>n8n</dt><dd>{n8n_url}</dd></dl>
<p>Continue only if you started this sign-in yourself and recognize where access goes.</p>
<form method="post">
<label>Your n8n API key <input type="password" name="api_key" required autocomplete="off"></label>
<small>Create one in n8n under <a href="{n8n_url}/settings/api" target="_blank" rel="noreferrer">Settings &gt; n8n
API</a>. This server stores it encrypted, and the client never receives it.</small>
<fieldset><legend>Access</legend>
<label><input type="radio" name="access" value="read" {"checked" * (not is_full_access)}>
Read-only <small>Read workflows, executions and data tables.</small></label>
{full_access_option if self._can_grant_full_access(consent) else t""}</fieldset>
<button name="decision" value="allow">Allow</button><button name="decision" value="deny" formnovalidate>Deny</button>
</form>"""
        return build_page("Allow access to n8n?", content, error)


def _build_expired_page() -> Response:
    return build_page("Sign in again", t"", FormError("This sign-in has expired or ended. Restart it in your client."))


def _redirect_to_client(consent: ConsentRequest, **parameters: str) -> Response:
    authorization = consent.authorization
    url = construct_redirect_uri(str(authorization.redirect_uri), state=authorization.state, **parameters)
    return RedirectResponse(url, 303, {"Cache-Control": "no-store"})
