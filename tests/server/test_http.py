"""Tests of `serve --http`: authentication, request validation and stateless operation."""

import http.client
import json
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from n8nwright import limits
from n8nwright.server.transports.http_middleware import HttpAuthConfig, parse_host_name
from tests.support.jsonrpc import INITIALIZE_PARAMS, encode_nested_call, encode_request
from tests.support.mcp_client import SERVE_COMMAND, TOKEN, build_environment, connect_over_http, start_http_server

pytestmark = pytest.mark.xdist_group("http")
HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
AUTHORIZED_HEADERS = {**HEADERS, "Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def url():
    environment = build_environment(
        None,
        N8NWRIGHT_HTTP_TOKEN=f'"{TOKEN}"\r\n',
        N8NWRIGHT_HTTP_ALLOWED_HOSTS="https://MCP.example.com/mcp, *.inside.example",
    )
    with start_http_server(environment, "--allow-host", "other.example:8443") as process:
        yield process.url


@pytest.fixture(scope="module")
def http_client():
    with httpx.Client(headers=HEADERS, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def post(http_client, url):
    def post_message(content=None, **headers):
        return http_client.post(url, content=content or encode_request(1, "ping"), headers=AUTHORIZED_HEADERS | headers)

    return post_message


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("slash", ["", "/"])
def test_http_mcp_client_lists_and_calls_tools(url, mode, slash):
    with connect_over_http(url + slash, mode=mode) as agent:
        assert "create_workflow_from_code" in agent.get_tools()
        assert "workflow" in agent.call_for_result("get_sdk_reference", section="import").content[0].text
        assert "N8N_URL" in agent.call_expecting_error("search_workflows")


def test_http_optional_trailing_slash_needs_no_redirect_or_session(http_client, url):
    for path in (url, f"{url}/"):
        response = http_client.post(path, content=encode_request(2, "tools/list"), headers=AUTHORIZED_HEADERS)
        assert (response.status_code, "search_nodes" in response.text) == (200, True)
    assert http_client.get(url, headers=AUTHORIZED_HEADERS).status_code == 405
    assert "/mcp" in http_client.post(url.replace("/mcp", "/sse")).json()["error"]["message"]


def test_session_id_on_initialize_is_unique_and_never_checked(post):
    session_ids = {
        post(encode_request(1, "initialize", **INITIALIZE_PARAMS)).headers["mcp-session-id"] for _ in range(2)
    }
    assert len(session_ids) == 2
    response = post(**{"Mcp-Session-Id": "issued-by-another-replica"})
    assert (response.status_code, "mcp-session-id" in response.headers) == (200, False)


@pytest.mark.parametrize(
    ("params", "content_type"),
    [
        ({"name": "get_sdk_reference"}, "application/json"),
        ({"name": "get_sdk_reference", "_meta": {"progressToken": 0}}, "text/event-stream"),
        ({"name": "search_workflows"}, "text/event-stream"),
        ({"name": ["get_sdk_reference"], "_meta": 1}, "text/event-stream"),
    ],
)
def test_http_response_is_plain_json_only_for_offline_call_without_progress(post, params, content_type):
    response = post(encode_request(7, "tools/call", **params))
    assert response.headers["Content-Type"].startswith(content_type)
    assert '"id":7' in response.text


def test_http_health_check_needs_no_token_or_allowed_host(http_client, url):
    assert http_client.get(url.replace("/mcp", "/healthz"), headers={"Host": "pod.example"}).json() == {"status": "ok"}


@pytest.mark.parametrize(
    "authorization",
    [None, "", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", b"Bearer \xe9"],
)
def test_http_missing_or_invalid_token_returns_401(http_client, url, authorization):
    response = http_client.post(
        url,
        content=encode_request(1, "ping"),
        headers={} if authorization is None else {"Authorization": authorization},
    )
    assert (response.status_code, response.headers["WWW-Authenticate"].split()[0]) == (401, "Bearer")
    assert "N8NWRIGHT_HTTP_TOKEN" in response.text
    assert TOKEN not in response.text


@pytest.mark.parametrize(
    "hostname", ["localhost:1", "[::1]:1", "mcp.example.com", "other.example", "a.inside.example:443"]
)
def test_http_allowed_host_and_origin_are_accepted(post, hostname):
    assert post(Host=hostname, Origin=f"https://{hostname}", Authorization=f"bearer  {TOKEN}").status_code == 200


@pytest.mark.parametrize("hostname", ["public.example", "localhost.public.example", "notinside.example"])
def test_http_disallowed_host_or_origin_error_names_setting(post, hostname):
    for response, status in [(post(Host=f"{hostname}:80"), 421), (post(Origin=f"http://{hostname}"), 403)]:
        assert response.status_code == status
        assert f"--allow-host {hostname}," in response.text
        assert "N8NWRIGHT_HTTP_ALLOWED_HOSTS" in response.text


@pytest.mark.parametrize("address", ["", "null", "[", "public.example@localhost", "http://"])
def test_host_check_malformed_address_is_rejected(address):
    assert not HttpAuthConfig(TOKEN).is_host_allowed(address)


def test_host_name_ipv6_with_or_without_brackets_is_parsed():
    assert {parse_host_name(address) for address in ("::1", "[::1]", "[::1]:80", "http://[::1]:80/")} == {"::1"}


@pytest.mark.parametrize("chunked", [False, True])
def test_http_oversized_body_is_rejected_before_completion(url, chunked):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    size_headers = (
        {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": str(limits.MAX_REQUEST_BYTES + 1)}
    )
    connection.request("POST", "/mcp", headers=AUTHORIZED_HEADERS | size_headers)
    if chunked:
        connection.send(b"%x\r\n%b\r\n" % (limits.MAX_REQUEST_BYTES + 1, b" " * (limits.MAX_REQUEST_BYTES + 1)))
    response = connection.getresponse()
    assert response.status == 413
    assert "limit of 16 MB" in json.load(response)["error"]["message"]
    connection.close()


def test_http_body_at_limit_is_accepted_and_deep_nesting_is_rejected(post):
    assert post(encode_request(1, "ping").ljust(limits.MAX_REQUEST_BYTES)).status_code == 200
    response_body = post(encode_nested_call(5, 100_000)).json()
    assert (response_body["id"], "limit of 200" in response_body["error"]["message"]) == (5, True)


def test_http_unset_token_is_generated_and_printed_once():
    with start_http_server(build_environment(None, N8NWRIGHT_HTTP_TOKEN=" ")) as process:
        token = process.stderr.readline().decode().split()[-1]
        assert len(token) >= 40
        with connect_over_http(process.url, token) as agent:
            assert agent.get_tools()
        process.terminate()
        assert token.encode() not in b"".join(process.communicate(timeout=30))


def test_http_invalid_settings_exit_without_traceback():
    with socket.create_server(("127.0.0.1", 0)) as bound_socket:
        for options, token, expected_text in [
            (["--http", f"--port={bound_socket.getsockname()[1]}"], TOKEN, "another --host or --port"),
            (["--http", "--port=0"], "two words", "N8NWRIGHT_HTTP_TOKEN has a space"),
            (["--port=0"], TOKEN, "--port needs --http"),
        ]:
            environment = build_environment(None, N8NWRIGHT_HTTP_TOKEN=token)
            result = subprocess.run(
                [*SERVE_COMMAND, *options], env=environment, capture_output=True, text=True, timeout=60
            )
            assert result.returncode
            assert expected_text in result.stderr
            assert "Traceback" not in result.stderr
