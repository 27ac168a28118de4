"""Tests of URL normalization, timeouts, retries and redirects in the n8n client."""

import asyncio
import gzip
import json

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig, normalize_base_url
from n8nwright.errors import ApiError, N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n import transport
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path, build_query_string
from tests.support.servers import proxy as faults


@pytest.mark.parametrize("sub_path", ["", "/n8n"])
@pytest.mark.parametrize("suffix", ["", "/", "/api", "/api/v1", "/api/v1/", "/mcp-server/http", "/home/workflows"])
def test_base_url_any_known_suffix_is_removed(sub_path, suffix):
    assert normalize_base_url(f" https://N8N.example.com{sub_path}{suffix}\n") == f"https://n8n.example.com{sub_path}"


@pytest.mark.parametrize(
    "sub_path", ["/projects/n8n", "/home/automation", "/settings/n8n", "/workflow/n8n", "/workflow/automationserver"]
)
@pytest.mark.parametrize(
    "suffix",
    ["", "/api/v1", "/settings/api", "/workflow/Xk3fP0aQ9mZ1bC7d/executions/7", "/projects/Xk3fP0aQ9mZ1bC7d/workflows"],
)
def test_base_url_sub_path_that_starts_like_a_page_is_kept(sub_path, suffix):
    assert (
        InstanceConfig(normalize_base_url(f"https://corp.example{sub_path}{suffix}"), "key").url
        == f"https://corp.example{sub_path}"
    )


def test_base_url_sub_path_that_ends_like_a_route_is_rejected():
    with pytest.raises(N8nwrightError, match="sub-path /api "):
        normalize_base_url("https://corp.example/api/api/v1")


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_transport_inferred_url_without_n8n_receives_no_key(method):
    with (
        faults.start_proxy(prefix="/projects/api") as proxy,
        pytest.raises(TransportError, match="API key was not sent"),
    ):
        request_workflows(proxy.url, method)
    assert [(exchange.method, "x-n8n-api-key" in exchange.headers) for exchange in proxy.exchanges] == [("GET", False)]


def test_transport_pasted_page_under_sub_path_is_verified_then_used(instance):
    async def list_tags_twice(url):
        n8n = N8nClient(InstanceConfig(url, instance.api_key))
        await n8n.request_public_api("GET", "/tags")
        await n8n.request_public_api("GET", "/tags")
        await n8n.close()

    with faults.start_proxy(instance.url, "/projects/n8n") as proxy:
        asyncio.run(list_tags_twice(f"{proxy.url}/home/workflows"))
    assert [("x-n8n-api-key" in exchange.headers, exchange.status) for exchange in proxy.exchanges] == [
        (False, 401),
        (True, 200),
        (True, 200),
    ]


def test_session_cached_login_failure_raises_a_new_error_each_time():
    async def collect_messages(url):
        n8n, messages = N8nClient(InstanceConfig(url, "key", "a@example.com", "wrong")), []
        for _ in range(3):
            with pytest.raises(N8nwrightError, match="editor login failed") as caught:
                await n8n.session.log_in()
            messages.append(str(caught.value))
            caught.value.args = (f"{caught.value} The call was undone.",)
        await n8n.close()
        return messages

    with faults.start_proxy() as proxy:
        proxy.add_rule("POST", "/rest/login", faults.respond_with(401, json={"message": "Wrong username or password"}))
        assert len(set(asyncio.run(collect_messages(proxy.url)))) == 1
    assert len(proxy.exchanges) == 1


def test_request_path_ids_and_filters_are_percent_encoded():
    assert build_path("/workflows/{}/tags", "../a?b#c") == "/workflows/..%2Fa%3Fb%23c/tags"
    assert build_query_string({"filter": {"a": "b &c"}, "none": None}) == "?filter=%7B%22a%22%3A%22b%20%26c%22%7D"
    for invalid_id in ("", ".", ".."):
        with pytest.raises(N8nwrightError, match="is not an id"):
            build_path("/workflows/{}", invalid_id)


def request_workflows(url, method="GET"):
    async def send_request():
        n8n = N8nClient(InstanceConfig(url, "key"))
        try:
            return await n8n.request_public_api(method, "/workflows")
        finally:
            await n8n.close()

    return asyncio.run(send_request())


def test_transport_read_timeout_or_connection_failure_reports_cause(monkeypatch):
    monkeypatch.setattr(transport, "READ_TIMEOUT_SECONDS", 0.5)
    with faults.start_proxy() as mock:
        mock.add_rule("GET", "", faults.hang_request)
        with pytest.raises(TransportError, match="no response arrived"):
            request_workflows(mock.url)
    with pytest.raises(TransportError, match="connection failed"):
        request_workflows(mock.url)


@pytest.mark.parametrize("status", [429, 502])
def test_transport_read_is_retried_until_deadline(monkeypatch, status):
    monkeypatch.setattr(transport, "READ_TIMEOUT_SECONDS", 1.0)
    with faults.start_proxy() as mock:
        mock.add_rule("GET", "", faults.respond_with(status, html="Busy"), times=None)
        with pytest.raises(TransportError, match=f"responded with {status}"):
            request_workflows(mock.url)
    assert 1 < len(mock.exchanges) < 6


def test_transport_write_after_timeout_or_rate_limit_is_not_retried(monkeypatch):
    monkeypatch.setattr(transport, "WRITE_TIMEOUT_SECONDS", 0.5)
    with faults.start_proxy() as mock:
        mock.add_rule("POST", "", faults.hang_request)
        with pytest.raises(UnknownOutcomeError, match=r"unknown.*no response arrived"):
            request_workflows(mock.url, "POST")
        mock.add_rule("POST", "", faults.respond_with(429, headers={"Retry-After": "0"}, json={}))
        with pytest.raises(N8nwrightError, match="Nothing was done"):
            request_workflows(mock.url, "POST")
    assert len(mock.exchanges) == 2


def test_transport_redirect_is_not_followed():
    with faults.start_proxy() as mock, faults.start_proxy() as redirect_target:
        mock.add_rule("GET", "", faults.respond_with(307, headers={"Location": redirect_target.url}))
        with pytest.raises(TransportError, match="redirects"):
            request_workflows(mock.url)
    assert redirect_target.exchanges == []


def test_large_compressed_response_with_characters_across_chunks_is_decoded():
    body = {"data": ["表😀" * 500_000, "end"]}
    content = gzip.compress(json.dumps(body, ensure_ascii=False).encode())
    response = httpx.Response(200, stream=httpx.ByteStream(content), headers={"Content-Encoding": "gzip"})
    client = N8nClient(InstanceConfig("http://n8n.test", "key"), httpx.MockTransport(lambda _: response))
    assert asyncio.run(client.request_public_api("GET", "/workflows")) == body


@pytest.mark.parametrize("message", [["name is required"], {"name": "is required"}])
def test_error_response_with_structured_message_raises_api_error(message):
    with faults.start_proxy() as mock:
        mock.add_rule("POST", "", faults.respond_with(400, json={"message": message}))
        with pytest.raises(ApiError, match=r"400: .*is required"):
            request_workflows(mock.url, "POST")
