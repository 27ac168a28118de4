"""Store dynamically registered OAuth clients, and validate their redirect URIs."""

import time

from mcp.server.auth.provider import RegistrationError
from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

from n8nwright.server.expiring_store import ExpiringRecord, ExpiringStore
from n8nwright.server.oauth.config import LOOPBACK_HOSTS, READ_SCOPE, WRITE_SCOPE

# A client that a user has approved outlives the others, so pruning after a flood of registrations spares it.
_NEW_CLIENT_LIFETIME_SECONDS = 7 * 86_400
_APPROVED_CLIENT_LIFETIME_SECONDS = 365 * 86_400
_MAX_CLIENT_COUNT = 10_000
_MAX_NAME_LENGTH = 80
# A browser handles these itself. Any other scheme belongs to an application, such as cursor: or vscode:.
_BROWSER_SCHEMES = {"about", "blob", "data", "file", "filesystem", "ftp", "http", "javascript", "vbscript", "ws", "wss"}


class OAuthClient(OAuthClientInformationFull):
    """A registered client."""

    @property
    def display_name(self) -> str:
        """Return the name that the client chose, shortened and without control or bidirectional characters."""
        name = "".join(filter(str.isprintable, self.client_name or "")).strip()
        return name[:_MAX_NAME_LENGTH] or "Unnamed client"

    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """Return the known scopes in `requested_scope`, or None for no restriction. Hosts add scopes of their own."""
        return [scope for scope in (READ_SCOPE, WRITE_SCOPE) if scope in (requested_scope or "").split()] or None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """Return `redirect_uri` if it is registered. A loopback URI may have any port (RFC 8252, section 7.3)."""
        if redirect_uri and _is_loopback(redirect_uri):
            for registered_uri in self.redirect_uris or ():
                if _get_parts_without_port(registered_uri) == _get_parts_without_port(redirect_uri):
                    return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def _is_loopback(uri: AnyUrl) -> bool:
    return uri.scheme == "http" and uri.host in LOOPBACK_HOSTS


def _get_parts_without_port(uri: AnyUrl) -> tuple[str | None, ...]:
    return uri.scheme, uri.username, uri.password, uri.host, uri.path or "/", uri.query, uri.fragment


class ClientRecord(ExpiringRecord):
    """The registration of a client, with the field names of RFC 7591."""

    client: OAuthClient


class ClientStore(ExpiringStore[ClientRecord]):
    """The registered clients, by id."""

    def __init__(self) -> None:
        """Configure the store in the shared state directory."""
        super().__init__("oauth/clients", ClientRecord, _MAX_CLIENT_COUNT)

    async def register_client(self, client: OAuthClientInformationFull) -> None:
        """Store `client`, or raise `RegistrationError` if one of its redirect URIs is unsafe."""
        for uri in client.redirect_uris or ():
            is_scheme_allowed = _is_loopback(uri) or uri.scheme not in _BROWSER_SCHEMES
            if not is_scheme_allowed or uri.fragment is not None or uri.username or uri.password:
                raise RegistrationError(
                    "invalid_redirect_uri",
                    "A redirect URI must use https, http on a loopback host, or an application's own scheme, and have "
                    "no fragment or user name.",
                )
        await self.prune_records()
        self._write_client(client, _NEW_CLIENT_LIFETIME_SECONDS)

    def renew_client(self, client: OAuthClientInformationFull) -> None:
        """Extend the registration of `client`, to which tokens were issued."""
        self._write_client(client, _APPROVED_CLIENT_LIFETIME_SECONDS)

    def _write_client(self, client: OAuthClientInformationFull, lifetime_seconds: int) -> None:
        stored_client = OAuthClient.model_validate(client.model_dump())
        self.write_record(
            client.client_id, ClientRecord(client=stored_client, expires_at=time.time() + lifetime_seconds)
        )
