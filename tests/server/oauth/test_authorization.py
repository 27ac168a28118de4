"""Tests of the OAuth endpoints, the consent page and `n8nwright grants`, with a mock n8n."""

import asyncio
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from n8nwright.cli.main import cli
from n8nwright.common.paths import get_shared_state_dir, write_atomically
from n8nwright.errors import StoredFileError
from n8nwright.server.expiring_store import ExpiringRecord, ExpiringStore
from n8nwright.server.oauth.app import MAX_REQUESTS_PER_MINUTE
from n8nwright.server.oauth.config import OAuthConfig
from n8nwright.server.oauth.consent import MAX_FAILED_SIGN_INS_PER_MINUTE
from n8nwright.server.oauth.grants import GrantStore
from n8nwright.server.oauth.provider import OAuthProvider
from n8nwright.server.token_form.page import TokenRequest
from tests.support.mcp_client import TOKEN, connect_over_http
from tests.support.oauth import PUBLIC_URL, REDIRECT_URI, build_api_key, start_mock_n8n, start_oauth_server
from tests.support.servers.proxy import respond_with

pytestmark = pytest.mark.xdist_group("oauth")
SAMPLES = Path(__file__).with_name("samples")
OPERATOR_PASSWORD = "operator-password"


@pytest.fixture(scope="module")
def n8n():
    with start_mock_n8n() as mock:
        yield mock


@pytest.fixture(scope="module")
def environment(n8n, tmp_path_factory):
    """Return an environment that also has the operator's credentials, which the server must not use."""
    return os.environ | {
        "N8NWRIGHT_HOME": str(tmp_path_factory.mktemp("home")),
        "N8N_URL": n8n.url,
        "N8N_API_KEY": n8n.create_key("operator"),
        "N8N_EMAIL": "operator@example.com",
        "N8N_PASSWORD": OPERATOR_PASSWORD,
    }


@pytest.fixture(scope="module")
def running_host(environment):
    with start_oauth_server(environment) as host:
        yield host


@pytest.fixture
def host(running_host, n8n, environment, monkeypatch):
    monkeypatch.setenv("N8NWRIGHT_HOME", environment["N8NWRIGHT_HOME"])
    running_host.change_address()
    n8n.reset()
    return running_host


def run_cli(*arguments):
    return CliRunner().invoke(cli, arguments)


def move_grant_to_past(token, seconds):
    """Rewrite the grant of `token` as if it had been stored `seconds` earlier."""
    store = GrantStore()
    grant = store.read_record(token.partition(".")[0])
    for record in (grant, *grant.tokens.values()):
        record.expires_at -= seconds
    grant.spent_tokens = {token_hash: used_at - seconds for token_hash, used_at in grant.spent_tokens.items()}
    store.write_record(grant.id, grant)


def test_mcp_request_without_token_points_to_both_metadata_documents(host):
    response = host.http.post("/mcp")
    metadata_url = f"{PUBLIC_URL}/.well-known/oauth-protected-resource/mcp"
    assert response.status_code == 401
    assert response.headers["www-authenticate"] == f'Bearer resource_metadata="{metadata_url}"'
    resource = host.http.get(metadata_url.removeprefix(PUBLIC_URL), headers={"Host": "mcp.example.com"}).json()
    assert (resource["resource"], resource["authorization_servers"]) == (f"{PUBLIC_URL}/mcp", [PUBLIC_URL])
    assert host.http.get("/.well-known/oauth-protected-resource").json() == resource
    server = host.http.get("/.well-known/oauth-authorization-server").json()
    assert (server["issuer"], server["code_challenge_methods_supported"]) == (PUBLIC_URL, ["S256"])
    assert "none" in server["token_endpoint_auth_methods_supported"]
    assert host.http.get("/authorize", headers={"Host": "other.example"}).status_code == 421


def test_mcp_request_with_other_than_access_token_returns_401(host, n8n):
    api_key, client_id = n8n.create_key("ada"), host.register_client()
    tokens = host.sign_in(api_key)
    assert host.send_ping(tokens["access_token"]).status_code == 200
    code = host.request_code(client_id, api_key)
    for token in (TOKEN, api_key, code, tokens["refresh_token"], tokens["access_token"][:-1], "../x.y", "."):
        assert 'error="invalid_token"' in host.send_ping(token).headers["www-authenticate"]
    move_grant_to_past(tokens["access_token"], 3_601)
    assert host.send_ping(tokens["access_token"]).status_code == 401
    assert host.send_ping(host.refresh_tokens(tokens).json()["access_token"]).status_code == 200


def test_tool_call_after_sign_in_sends_only_that_key(host, n8n):
    api_key = n8n.create_key("ada")
    tokens = host.sign_in(api_key)
    n8n.reset()
    with connect_over_http(host.url, tokens["access_token"]) as agent:
        assert agent.call("list_credentials")["data"] == []
    assert {exchange.headers.get("x-n8n-api-key") for exchange in n8n.exchanges} == {api_key}
    assert not n8n.find_requests("POST", "/rest/login")
    stored = b"".join(file.read_bytes() for file in get_shared_state_dir().rglob("*") if file.is_file())
    for secret in (api_key, tokens["access_token"], tokens["refresh_token"]):
        assert secret.rpartition(".")[2].encode() not in stored
    assert api_key not in json.dumps(tokens)


@pytest.mark.parametrize(("access", "scope"), [("read", None), ("full", "read offline_access")])
def test_read_only_grant_hides_and_refuses_write_tools(host, n8n, access, scope):
    tokens = host.sign_in(n8n.create_key("ada"), access, scope=scope)
    assert tokens["scope"] == "read"
    with connect_over_http(host.url, tokens["access_token"]) as agent:
        assert {"search_workflows", "archive_workflow"} & agent.get_tools().keys() == {"search_workflows"}
        assert "read-only access" in agent.call_expecting_error("archive_workflow", workflowId="1")
    assert host.refresh_tokens(tokens, scope="read write").json()["error"] == "invalid_scope"


def test_consent_page_with_markup_in_client_name_shows_it_as_text(host):
    page = host.http.get(host.get_consent_path(host.register_client(client_name="<script>x</script>\u202e\x1b")))
    assert "<bdi>&lt;script&gt;x&lt;/script&gt;</bdi>" in page.text
    assert f"<b>host.example</b><small>{REDIRECT_URI}</small>" in page.text
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_consent_with_rejected_key_allows_one_successful_retry(host, n8n):
    path, invalid_key = host.get_consent_path(host.register_client()), build_api_key("ada")
    for api_key, message in ((invalid_key, "does not accept"), ("", "not an n8n API key"), ("é x", "not an n8n")):
        response = host.submit_consent(path, api_key)
        assert (response.status_code, message in response.text, invalid_key in response.text) == (400, True, False)
    redirect = httpx.URL(host.submit_consent(path, f" {n8n.create_key('ada')}\n").headers["location"])
    assert (redirect.copy_with(query=None), redirect.params["state"]) == (REDIRECT_URI, "a b&c")
    assert "expired or ended" in host.submit_consent(path, n8n.create_key("ada")).text


def test_consent_denied_redirects_with_error(host):
    response = host.submit_consent(host.get_consent_path(host.register_client()), "", decision="deny")
    assert dict(httpx.URL(response.headers["location"]).params) == {"error": "access_denied", "state": "a b&c"}


def test_consent_when_n8n_accepts_any_key_is_refused(host, n8n):
    n8n.add_rule("GET", "/discover", respond_with(200, json={"data": {}}), times=None)
    assert host.submit_consent(host.get_consent_path(host.register_client()), build_api_key("ada")).status_code == 502


@pytest.mark.parametrize(
    "uri", ["javascript:alert(1)", "data:text/html,x", "http://host.example/", "https://a@host.example", "app://x#y"]
)
def test_registration_with_unsafe_redirect_uri_is_refused(host, uri):
    assert host.request_registration(redirect_uris=[uri]).json()["error"] == "invalid_redirect_uri"


def test_registration_with_oversized_body_is_refused(host):
    assert host.request_registration(client_name="x" * 20_000).status_code == 413
    assert host.exchange_code("x", "x" * 20_000).status_code == 413


def test_authorization_with_loopback_redirect_accepts_only_another_port(host):
    client_id = host.register_client(redirect_uris=["http://localhost/callback", "cursor://app/callback"])
    for uri in ("http://localhost:4321/callback", "cursor://app/callback"):
        assert host.get_consent_path(client_id, redirect_uri=uri)
    for uri in ("http://localhost:4321/other", "http://127.0.0.1/callback", REDIRECT_URI):
        assert host.request_authorization(client_id, redirect_uri=uri).status_code == 400


@pytest.mark.parametrize(
    ("parameters", "error"),
    [
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
    ],
)
def test_authorization_with_invalid_parameter_redirects_with_error(host, parameters, error):
    location = host.request_authorization(host.register_client(), **parameters).headers["location"]
    assert httpx.URL(location).params["error"] == error


def test_code_exchange_needs_its_verifier_client_and_resource_and_works_once(host, n8n):
    client_id = host.register_client()
    code = host.request_code(client_id, n8n.create_key("ada"))
    assert host.exchange_code(client_id, code, code_verifier="x" * 43).json()["error"] == "invalid_grant"
    assert host.exchange_code(host.register_client(), code).json()["error"] == "invalid_grant"
    assert host.exchange_code(client_id, code, resource="https://other.example").json()["error"] == "invalid_target"
    assert [host.exchange_code(client_id, code).status_code for _ in range(2)] == [200, 400]


def test_code_exchange_by_confidential_client_needs_its_secret(host, n8n):
    client = host.request_registration(token_endpoint_auth_method="client_secret_post").json()
    code = host.request_code(client["client_id"], n8n.create_key("ada"))
    assert host.exchange_code(client["client_id"], code).status_code == 401
    assert host.exchange_code(client["client_id"], code, client_secret=client["client_secret"]).status_code == 200


def test_refresh_token_reused_later_revokes_grant(host, n8n):
    old_tokens = host.sign_in(n8n.create_key("ada"))
    new_tokens = old_tokens | host.refresh_tokens(old_tokens).json()
    assert new_tokens["refresh_token"] != old_tokens["refresh_token"]
    assert host.send_ping(new_tokens["access_token"]).status_code == 200
    move_grant_to_past(new_tokens["access_token"], 60)
    assert host.refresh_tokens(old_tokens).json()["error"] == "invalid_grant"
    assert host.send_ping(new_tokens["access_token"]).status_code == 401
    assert host.refresh_tokens(new_tokens).json()["error"] == "invalid_grant"


def test_refresh_after_key_deletion_revokes_grant_but_survives_outage(host, n8n):
    tokens = host.sign_in(api_key := n8n.create_key("ada"))
    n8n.add_rule("GET", "/discover", respond_with(500))
    tokens |= host.refresh_tokens(tokens).raise_for_status().json()
    n8n.keys.remove(api_key)
    assert host.refresh_tokens(tokens).json()["error"] == "invalid_grant"
    assert host.send_ping(tokens["access_token"]).status_code == 401


@pytest.mark.parametrize("name", ["access_token", "refresh_token"])
def test_revocation_of_either_token_ends_grant(host, n8n, name):
    tokens = host.sign_in(n8n.create_key("ada"))
    for client_id, expected_status in ((host.register_client(), 200), (tokens["client_id"], 401)):
        host.http.post("/revoke", data={"client_id": client_id, "token": tokens[name]}).raise_for_status()
        assert host.send_ping(tokens["access_token"]).status_code == expected_status
    assert host.refresh_tokens(tokens).status_code == 400


def test_grant_on_replica_started_later_works_and_rotates_once(host, n8n, environment):
    tokens, client_id = host.sign_in(n8n.create_key("ada")), host.register_client()
    with start_oauth_server(environment, "--read-only") as replica, ThreadPoolExecutor() as pool:
        with connect_over_http(replica.url, tokens["access_token"]) as agent:
            assert "--read-only" in agent.call_expecting_error("archive_workflow", workflowId="1")
        responses = list(pool.map(lambda server: server.refresh_tokens(tokens), [host, replica] * 3))
        assert sorted(response.status_code for response in responses) == [200] + [400] * 5
        [new_tokens] = [response.json() for response in responses if response.is_success]
        assert [server.send_ping(new_tokens["access_token"]).status_code for server in (host, replica)] == [200, 200]
        redirect = replica.submit_consent(host.get_consent_path(client_id), n8n.create_key("ada")).headers["location"]
        assert host.exchange_code(client_id, httpx.URL(redirect).params["code"]).json()["scope"] == "read"
        assert run_cli("grants", "--revoke", tokens["access_token"].partition(".")[0]).exit_code == 0
        assert [server.send_ping(new_tokens["access_token"]).status_code for server in (host, replica)] == [401, 401]


def test_access_token_for_other_n8n_or_public_url_is_invalid(host, n8n, monkeypatch):
    token = host.sign_in(n8n.create_key("ada"))["access_token"]
    for n8n_url, public_url, is_valid in (
        (n8n.url, PUBLIC_URL, True),
        (f"{n8n.url}/other", PUBLIC_URL, False),
        (n8n.url, "https://other.example", False),
    ):
        monkeypatch.setenv("N8N_URL", n8n_url)
        assert bool(OAuthProvider(OAuthConfig.from_environment(public_url)).verify_access_token(token)) == is_valid


def test_repeated_requests_from_one_address_are_rate_limited(host, n8n):
    client_id = host.register_client()
    path = host.get_consent_path(client_id)
    for send_request, limit in (
        (host.request_registration, MAX_REQUESTS_PER_MINUTE["/register"]),
        (lambda: host.request_authorization(client_id), MAX_REQUESTS_PER_MINUTE["/authorize"]),
        (lambda: host.submit_consent(path, "invalid"), MAX_FAILED_SIGN_INS_PER_MINUTE),
    ):
        host.change_address()
        # The window can reset once during the loop.
        index = next(index for index in range(2 * limit + 1) if send_request().status_code == 429)
        assert index >= limit
    host.change_address()
    assert host.submit_consent(path, n8n.create_key("ada")).status_code == 303


def test_grants_command_lists_and_revokes_by_email(host, n8n):
    tokens = [host.sign_in(n8n.create_key(user), "read")["access_token"] for user in ("grace", "grace", "alan")]
    rows = [row for row in json.loads(run_cli("grants", "--json").stdout) if row["user"] == "grace"]
    assert [(row["email"], row["access"], row["client"]) for row in rows] == [
        ("grace@example.com", "read-only", "Test host")
    ] * 2
    assert rows[0]["grant"] in run_cli("grants").stdout
    for value in ("nobody", ""):
        assert "No grant or user matches" in run_cli("grants", "--revoke", value).output
    assert run_cli("grants", "--revoke", "Grace@example.com").exit_code == 0
    assert [host.send_ping(token).status_code for token in tokens] == [401, 401, 200]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--oauth"], "needs --http"),
        (["--http", "--oauth"], "needs --public-url"),
        (["--http", "--oauth", "--public-url=http://mcp.example.com"], "must use https"),
        (["--http", "--oauth", "--public-url=https://example.com/n8n"], "no sub-path"),
        (["--http", "--oauth", "--public-url=mcp.example.com"], "must be a URL"),
        (["--http", "--oauth", f"--public-url={PUBLIC_URL}", "--profile=production"], "uses no profile"),
        (["--http", "--oauth", f"--public-url={PUBLIC_URL}/mcp"], "needs N8N_URL"),
    ],
)
def test_serve_with_invalid_oauth_options_names_cause(options, message):
    result = run_cli("serve", *options)
    assert (result.exit_code > 0, message in result.output) == (True, True), result.output


def test_format_1_samples_open(monkeypatch):
    shutil.copytree(SAMPLES / "oauth-format-1", get_shared_state_dir() / "oauth")
    values = json.loads((SAMPLES / "oauth-format-1-values.json").read_bytes())
    monkeypatch.setenv("N8N_URL", "https://n8n.example.com")
    monkeypatch.setattr(time, "time", lambda: values["time"])
    provider = OAuthProvider(OAuthConfig.from_environment(PUBLIC_URL))
    verified = provider.verify_access_token(values["accessToken"])
    assert (verified.decrypt_api_key(), verified.grant.user.email) == ("sample-api-key", "ada@example.com")
    assert asyncio.run(provider.get_client(verified.grant.client_id)).display_name == "Sample host"
    assert provider.consent_requests.read_record(values["requestId"]).authorization.state == "sample-state"


def test_store_pruning_deletes_expired_and_surplus_records_but_no_newer_format():
    store = ExpiringStore("records", ExpiringRecord, max_record_count=2)
    for key, lifetime in (("expired", -1), ("surplus", 100), ("second", 200), ("first", 300)):
        store.write_record(key, ExpiringRecord(expires_at=time.time() + lifetime))
    store.write_record("newer", ExpiringRecord(format=2, expires_at=0))
    asyncio.run(store.prune_records())
    assert set(store.get_path("").parent.iterdir()) == set(map(store.get_path, ("first", "second", "newer")))
    with pytest.raises(StoredFileError, match="newer n8nwright"):
        store.read_record("newer")


def test_token_request_format_1_sample_opens():
    store = ExpiringStore("token-requests", TokenRequest)
    write_atomically(store.get_path("sample"), (SAMPLES / "token-request-format-1.json").read_bytes())
    record = store.read_record("sample")
    assert (record.workflow_id, record.user.id) == ("Xk3fP0aQ9mZ1bC7d", "ada")
