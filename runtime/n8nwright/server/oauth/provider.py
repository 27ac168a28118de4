"""Issue, rotate and revoke tokens, for the OAuth routes of the mcp package."""

import logging
import secrets
import time

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from n8nwright.common.current_user import User
from n8nwright.errors import N8nwrightError
from n8nwright.server.expiring_store import ExpiringRecord, ExpiringStore, hash_secret
from n8nwright.server.oauth.clients import ClientStore, OAuthClient
from n8nwright.server.oauth.config import OAuthConfig
from n8nwright.server.oauth.grants import LIFETIME_SECONDS, Grant, GrantStore, TokenKind, VerifiedToken
from n8nwright.server.oauth.identity import KeyRejectedError, identify_user

logger = logging.getLogger(__name__)

CONSENT_PATH = "/consent"
_CONSENT_LIFETIME_SECONDS = 900
_MAX_CONSENT_REQUEST_COUNT = 10_000
# Reuse of a token within this time is a retry or a concurrent refresh. It is refused, and the grant is kept.
_REUSE_GRACE_SECONDS = 30


class ConsentRequest(ExpiringRecord):
    """An authorization request that waits for the user's decision."""

    client_id: str
    client_name: str
    authorization: AuthorizationParams


class OAuthProvider(OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]):
    """The state of the authorization server. All of it is in files, so any replica can handle any request."""

    def __init__(self, config: OAuthConfig) -> None:
        """Open the stores for the server that `config` describes."""
        self.config = config
        self.consent_requests = ExpiringStore("oauth/requests", ConsentRequest, _MAX_CONSENT_REQUEST_COUNT)
        self._clients, self._grants = ClientStore(), GrantStore()

    async def get_client(self, client_id: str) -> OAuthClient | None:
        """Return the registered client `client_id`, or None."""
        return record.client if (record := self._clients.read_record(client_id)) else None

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        """Store a new client."""
        await self._clients.register_client(client_info)

    async def authorize(self, client: OAuthClientInformationFull, params: AuthorizationParams) -> str:
        """Store the authorization request, and return the URL of its consent page."""
        assert isinstance(client, OAuthClient)
        if not self.config.is_own_resource(params.resource):
            raise AuthorizeError("invalid_target", f"resource must be {self.config.resource_url}")
        request_id = secrets.token_urlsafe(32)
        request = ConsentRequest(
            client_id=client.client_id,
            client_name=client.display_name,
            authorization=params,
            expires_at=time.time() + _CONSENT_LIFETIME_SECONDS,
        )
        await self.consent_requests.prune_records()
        self.consent_requests.write_record(request_id, request)
        return f"{self.config.public_url}{CONSENT_PATH}?request={request_id}"

    async def create_grant(self, request: ConsentRequest, user: User, api_key: str, scopes: list[str]) -> str:
        """Store the consent of `user` to `request`, and return the authorization code."""
        grant = Grant(
            id=secrets.token_hex(8),
            user=user,
            client_id=request.client_id,
            client_name=request.client_name,
            instance=self.config.settings.url,
            resource=self.config.resource_url,
            scopes=scopes,
            created_at=time.time(),
            expires_at=0,
            authorization=request.authorization.model_copy(update={"state": None}),
        )
        code = grant.issue_token("code", scopes, api_key)
        await self._grants.prune_records()
        self._grants.write_record(grant.id, grant)
        return code

    def verify_access_token(self, token: str) -> VerifiedToken | None:
        """Return `token` with its grant, or None if it is not valid. The file is read each time, to see revocations."""
        return grant.verify_token(token, "access") if (grant := self._find_grant(token)) else None

    async def load_access_token(self, token: str) -> AccessToken | None:
        """Return the access token `token`, or None if it is not valid."""
        if not (verified := self.verify_access_token(token)):
            return None
        return AccessToken(token=token, client_id=verified.grant.client_id, scopes=verified.issued.scopes)

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> AuthorizationCode | None:
        """Return `authorization_code` with the parameters of its request, or None if it is not valid."""
        if not (verified := await self._verify_single_use_token(client, authorization_code, "code")):
            return None
        return AuthorizationCode(
            code=authorization_code,
            client_id=client.client_id,
            scopes=verified.issued.scopes,
            expires_at=verified.issued.expires_at,
            **verified.grant.authorization.model_dump(exclude={"state", "scopes"}),
        )

    async def load_refresh_token(self, client: OAuthClientInformationFull, refresh_token: str) -> RefreshToken | None:
        """Return `refresh_token` with its scopes, or None if it is not valid."""
        if not (verified := await self._verify_single_use_token(client, refresh_token, "refresh")):
            return None
        return RefreshToken(token=refresh_token, client_id=client.client_id, scopes=verified.issued.scopes)

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: AuthorizationCode
    ) -> OAuthToken:
        """Return the first tokens of a grant."""
        return await self._exchange_token(client, authorization_code.code, "code", authorization_code.scopes)

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        """Return new tokens. If n8n now rejects the API key, revoke the grant, so that the host asks for a sign-in."""
        user = None
        if verified := await self._verify_single_use_token(client, refresh_token.token, "refresh"):
            try:
                user = await identify_user(self.config, verified.decrypt_api_key())
            except KeyRejectedError:
                await self._grants.revoke_grant(verified.grant.id)
                raise TokenError("invalid_grant", "n8n no longer accepts the API key. Sign in again.") from None
            except N8nwrightError as error:
                logger.warning("The API key of grant %s was not checked: %s", verified.grant.id, error)
        return await self._exchange_token(client, refresh_token.token, "refresh", scopes, user)

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        """Revoke the whole grant of `token`."""
        await self._grants.revoke_grant(_get_grant_id(token.token))

    def _find_grant(self, token: str) -> Grant | None:
        """Return the grant that `token` names, unless it was given for another public URL or another n8n."""
        grant = self._grants.read_record(_get_grant_id(token))
        is_own = grant and (grant.resource, grant.instance) == (self.config.resource_url, self.config.settings.url)
        return grant if is_own else None

    async def _verify_single_use_token(
        self, client: OAuthClientInformationFull, token: str, kind: TokenKind
    ) -> VerifiedToken | None:
        """Verify a code or refresh token. One that was already exchanged may be stolen, which revokes its grant."""
        grant = self._find_grant(token)
        if not grant or grant.client_id != client.client_id:
            return None
        if (used_at := grant.spent_tokens.get(hash_secret(token))) and time.time() > used_at + _REUSE_GRACE_SECONDS:
            logger.warning("Grant %s is revoked, because one of its tokens was used twice.", grant.id)
            await self._grants.revoke_grant(grant.id)
        return grant.verify_token(token, kind)

    async def _exchange_token(
        self,
        client: OAuthClientInformationFull,
        token: str,
        kind: TokenKind,
        scopes: list[str],
        user: User | None = None,
    ) -> OAuthToken:
        """Spend `token`, and return a refresh token and an access token with `scopes`. `user` updates the email."""
        async with self._grants.lock_grant(_get_grant_id(token)) as grant:
            if grant and (verified := grant.verify_token(token, kind)):
                api_key = verified.decrypt_api_key()
                grant.mark_token_used(token)
                if user and user.email:
                    grant.user = user
                tokens = OAuthToken(
                    access_token=grant.issue_token("access", scopes, api_key),
                    refresh_token=grant.issue_token("refresh", grant.scopes, api_key),
                    expires_in=LIFETIME_SECONDS["access"],
                    scope=" ".join(scopes),
                )
                self._clients.renew_client(client)
                self._grants.write_record(grant.id, grant)
                return tokens
        # `TokenError` is a frozen dataclass, so it cannot pass through a context manager, which sets its traceback.
        raise TokenError("invalid_grant", "The token was already used, or its grant is revoked.")


def _get_grant_id(token: str) -> str:
    return token.partition(".")[0]
