"""Start a server with OAuth, and sign in to it over plain HTTP, as a host and a browser would."""

import base64
import hashlib
import json
import secrets
from contextlib import contextmanager

import httpx

from tests.support.jsonrpc import encode_request
from tests.support.mcp_client import start_http_server
from tests.support.servers.proxy import start_proxy

PUBLIC_URL = "https://mcp.example.com"
REDIRECT_URI = "https://host.example/callback"
MCP_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


@contextmanager
def start_oauth_server(environment, *options, public_url=PUBLIC_URL):
    """Yield an `OAuthHost` for a new `serve --http --oauth` process. Requests go to its port, not to `public_url`."""
    with (
        start_http_server(environment, "--oauth", "--public-url", public_url, *options) as process,
        httpx.Client(base_url=process.url.removesuffix("/mcp"), trust_env=False, timeout=60) as http,
    ):
        yield OAuthHost(http, process, public_url)


class OAuthHost:
    """The client side of the authorization code flow."""

    def __init__(self, http, process, public_url):
        self.http, self.process, self.url, self.public_url = http, process, process.url, public_url
        self.code_verifier = secrets.token_urlsafe(32)

    def change_address(self):
        """Send later requests as if a proxy forwarded them from a new address, which has its own rate limits."""
        self.http.headers["X-Forwarded-For"] = f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"

    def request_registration(self, **metadata):
        """Return the response to a registration with `metadata`."""
        defaults = {"client_name": "Test host", "redirect_uris": [REDIRECT_URI], "token_endpoint_auth_method": "none"}
        return self.http.post("/register", json=defaults | metadata)

    def register_client(self, **metadata):
        """Register a client and return its id."""
        return self.request_registration(**metadata).raise_for_status().json()["client_id"]

    def request_authorization(self, client_id, **parameters):
        """Return the response of the authorization endpoint. A parameter that is None is omitted."""
        digest = hashlib.sha256(self.code_verifier.encode()).digest()
        query = {
            "client_id": client_id,
            "response_type": "code",
            "redirect_uri": REDIRECT_URI,
            "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
            "code_challenge_method": "S256",
            "state": "a b&c",
            "resource": f"{self.public_url}/mcp",
        } | parameters
        return self.http.get("/authorize", params={name: value for name, value in query.items() if value is not None})

    def get_consent_path(self, client_id, **parameters):
        """Start an authorization, and return the path of its consent page."""
        location = self.request_authorization(client_id, **parameters).headers["location"]
        assert location.startswith(f"{self.public_url}/consent?"), location
        return location.removeprefix(self.public_url)

    def submit_consent(self, consent_path, api_key, access="full", decision="allow"):
        """Return the response to the consent form."""
        return self.http.post(consent_path, data={"api_key": api_key, "access": access, "decision": decision})

    def request_code(self, client_id, api_key, access="full", **parameters):
        """Consent with `api_key`, and return the authorization code."""
        response = self.submit_consent(self.get_consent_path(client_id, **parameters), api_key, access)
        assert response.status_code == 303, response.text
        return httpx.URL(response.headers["location"]).params["code"]

    def exchange_code(self, client_id, code, **fields):
        """Return the response of the token endpoint to `code`."""
        form = {"grant_type": "authorization_code", "client_id": client_id, "code": code}
        defaults = {"code_verifier": self.code_verifier, "redirect_uri": REDIRECT_URI}
        return self.http.post("/token", data=form | defaults | {"resource": f"{self.public_url}/mcp"} | fields)

    def sign_in(self, api_key, access="full", **parameters):
        """Run the whole flow with a new client, and return the token response with its `client_id`."""
        client_id = self.register_client()
        code = self.request_code(client_id, api_key, access, **parameters)
        return self.exchange_code(client_id, code).raise_for_status().json() | {"client_id": client_id}

    def refresh_tokens(self, tokens, **fields):
        """Return the response of the token endpoint to the refresh token in `tokens`."""
        form = {"grant_type": "refresh_token", **{name: tokens[name] for name in ("client_id", "refresh_token")}}
        return self.http.post("/token", data=form | fields)

    def send_ping(self, token):
        """Return the response to an MCP ping with the bearer token `token`."""
        headers = MCP_HEADERS | {"Authorization": f"Bearer {token}"}
        return self.http.post("/mcp", content=encode_request(1, "ping"), headers=headers)


@contextmanager
def create_temporary_member(owner_client, instance):
    """Yield `instance` with the credentials of a new member, and delete that user with all their data on exit."""
    member = owner_client.create_member(instance)
    user_id = owner_client.request_public_api("GET", f"/users/{member.email}")["id"]
    try:
        yield member
    finally:
        owner_client.request_public_api("DELETE", f"/users/{user_id}")


def build_api_key(user_id):
    """Return a new key in the format of n8n's, for `user_id`."""
    claims = base64.urlsafe_b64encode(json.dumps({"sub": user_id}).encode()).decode().rstrip("=")
    return f"header.{claims}.{secrets.token_urlsafe(16)}"


@contextmanager
def start_mock_n8n():
    """Yield a mock n8n that has no workflows, and accepts the keys from its `create_key(user_id)`, held in `keys`."""

    def create_key(user_id):
        mock.keys.add(api_key := build_api_key(user_id))
        return api_key

    def handle_request(call):
        target = call.exchange.target
        if call.exchange.headers.get("x-n8n-api-key") not in mock.keys:
            return call.reply(httpx.Response(401, json={"message": "unauthorized"}))
        body = {"email": f"{target.rpartition('/')[2]}@example.com"} if "/users/" in target else {"data": []}
        return call.reply(httpx.Response(200, json=body))

    with start_proxy() as mock:
        mock.keys, mock.create_key = set(), create_key
        mock.set_default_action(handle_request)
        yield mock
