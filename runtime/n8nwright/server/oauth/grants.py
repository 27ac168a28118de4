"""Store grants: one user's consent for one client, with the tokens that were issued for it.

A token is `GRANT_ID.SECRET`. The grant holds its hash, and the user's API key encrypted under a key that is derived
from the token. The stored files alone therefore disclose no API key, and replicas share no encryption key.
"""

import base64
import hmac
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from cryptography.fernet import Fernet
from mcp.server.auth.provider import AuthorizationParams

from n8nwright.common.current_user import User
from n8nwright.server.expiring_store import ExpiringRecord, ExpiringStore, StoredModel, hash_secret
from n8nwright.services.workflows.locks import lock_workflow

type TokenKind = Literal["code", "access", "refresh"]

LIFETIME_SECONDS: dict[TokenKind, int] = {"code": 300, "access": 3_600, "refresh": 30 * 86_400}
_MAX_ACCESS_TOKEN_COUNT = 3
_MAX_USED_TOKEN_COUNT = 20


class IssuedToken(StoredModel):
    """A valid authorization code, access token or refresh token."""

    kind: TokenKind
    scopes: list[str]
    expires_at: float
    encrypted_api_key: str


class Grant(ExpiringRecord):
    """The consent of `user` for `client_id` to use the n8n at `instance` through the MCP endpoint `resource`."""

    id: str
    user: User
    client_id: str
    client_name: str
    instance: str
    resource: str
    scopes: list[str]
    created_at: float
    authorization: AuthorizationParams
    # Both are keyed by the token's hash. `spent_tokens` has the Unix time at which each was exchanged.
    tokens: dict[str, IssuedToken] = {}  # noqa: RUF012 - pydantic copies defaults
    spent_tokens: dict[str, float] = {}  # noqa: RUF012

    def issue_token(self, kind: TokenKind, scopes: list[str], api_key: str) -> str:
        """Add a token of `kind` that decrypts `api_key`, extend the grant to its expiry, and return it."""
        token, expires_at = f"{self.id}.{secrets.token_urlsafe(32)}", time.time() + LIFETIME_SECONDS[kind]
        encrypted_api_key = _build_cipher(token).encrypt(api_key.encode()).decode()
        self.tokens[hash_secret(token)] = IssuedToken(
            kind=kind, scopes=scopes, expires_at=expires_at, encrypted_api_key=encrypted_api_key
        )
        self.expires_at = max(self.expires_at, expires_at)
        access_hashes = [token_hash for token_hash, issued in self.tokens.items() if issued.kind == "access"]
        for token_hash in access_hashes[:-_MAX_ACCESS_TOKEN_COUNT]:
            del self.tokens[token_hash]
        return token

    def mark_token_used(self, token: str) -> None:
        """Invalidate `token`, and remember it so that its reuse is detected."""
        del self.tokens[hash_secret(token)]
        self.spent_tokens[hash_secret(token)] = time.time()
        self.spent_tokens = dict(list(self.spent_tokens.items())[-_MAX_USED_TOKEN_COUNT:])

    def verify_token(self, token: str, kind: TokenKind) -> VerifiedToken | None:
        """Return `token` with its record, or None unless it is an unexpired token of `kind` in this grant."""
        issued = self.tokens.get(hash_secret(token))
        is_valid = issued and issued.kind == kind and issued.expires_at > time.time()
        return VerifiedToken(token, self, issued) if issued and is_valid else None


@dataclass(frozen=True)
class VerifiedToken:
    """A valid token that a client presented."""

    value: str = field(repr=False)
    grant: Grant
    issued: IssuedToken

    def decrypt_api_key(self) -> str:
        """Return the user's n8n API key."""
        return _build_cipher(self.value).decrypt(self.issued.encrypted_api_key).decode()


def _build_cipher(token: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hmac.digest(token.encode(), b"n8nwright api key", "sha256")))


class GrantStore(ExpiringStore[Grant]):
    """The grants, by id."""

    def __init__(self) -> None:
        """Configure the store in the shared state directory."""
        super().__init__("oauth/grants", Grant)

    @asynccontextmanager
    async def lock_grant(self, grant_id: str) -> AsyncIterator[Grant | None]:
        """Yield the grant under a lock across replicas, so that a refresh cannot write back a revoked grant."""
        async with lock_workflow(f"grant {grant_id}"):
            yield self.read_record(grant_id)

    async def revoke_grant(self, grant_id: str) -> None:
        """Delete the grant, with all its tokens and copies of the API key."""
        async with self.lock_grant(grant_id):
            self.delete_record(grant_id)
