"""Tests of the `login`, `logout` and `doctor` commands."""

import json
import os
import re
import shutil
import ssl
import stat
import sys
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

import keyring
import pytest
import trustme
from keyring.backends import fail, null

from n8nwright.admin.profiles.store import get_profiles_path
from n8nwright.cli.options import resolve_instance_config
from n8nwright.common.connection import InstanceConfig
from n8nwright.n8n.session import get_cookie_path
from tests.admin.file_keyring import FileKeyring
from tests.support.rest_client import RestClient, generate_unique_name
from tests.support.servers.proxy import Proxy, ProxyRequestHandler, respond_with, start_proxy, transform_response

SEARCH_COMMAND = ("call", "search_workflows", "{}")


def join_lines(*values):
    return "".join(f"{value}\n" for value in values)


def test_login_doctor_and_logout_on_real_instance_succeed(instance, run_cli):
    output = run_cli(
        "login",
        stdin=join_lines(instance.url + "/home/workflows", instance.api_key, instance.email, instance.password, "n"),
    )
    assert f"n8n {instance.version} at {instance.url}" in output
    assert resolve_instance_config(None) == InstanceConfig(
        instance.url, instance.api_key, instance.email, instance.password
    )
    report = run_cli("doctor")
    subjects = [line[6:14].strip() for line in report.splitlines() if line.startswith("ok")]
    assert subjects == ["Settings", "URL", "TLS", "Version", "API key", "Scopes", "Licence", "Login", "Nodes"]
    assert "projects and variables are not licensed" in report
    for secret in (instance.api_key, instance.password):
        assert secret not in output + report + get_profiles_path().read_text(encoding="utf-8")

    cookie = get_cookie_path(instance.url, instance.email)
    assert sys.platform == "win32" or stat.S_IMODE(cookie.stat().st_mode) == 0o600
    run_cli("logout")
    assert (cookie.exists(), FileKeyring().read_entries()) == (False, {})
    assert "No n8n is configured" in run_cli(*SEARCH_COMMAND, exit_code=1)


def test_stored_cookie_is_reused_but_wrong_password_is_reported(newest_instance, run_cli):
    n8n = newest_instance
    with start_proxy(n8n.url) as proxy:
        run_cli("login", stdin=join_lines(proxy.url, n8n.api_key, n8n.email, n8n.password))
        run_cli("call", "search_projects", "{}")
        assert proxy.find_requests("GET", "/rest/projects")
        assert len(proxy.find_requests("POST", "/rest/login")) == 1
        saved_config = resolve_instance_config(None)
        assert "Wrong username or password" in run_cli(
            "login", stdin=join_lines("", n8n.api_key, n8n.email, "Wrong1234"), exit_code=1
        )
        assert resolve_instance_config(None) == saved_config
        os.environ.update(N8N_EMAIL=n8n.email, N8N_PASSWORD="Wrong1234")
        assert "FAIL  Login     The editor login failed: Wrong username or password" in run_cli("doctor", exit_code=1)


def test_login_invalid_api_key_is_reported_and_not_saved(newest_instance, run_cli):
    for key, cause in (("wrong", "refuses the API key"), (newest_instance.mcp_token, "built-in MCP server")):
        assert cause in run_cli("login", "--url", newest_instance.url, stdin=key, exit_code=1)
    assert not get_profiles_path().exists()
    assert FileKeyring().read_entries() == {}


def test_doctor_restricted_key_lists_missing_scopes(newest_instance, run_cli):
    rest_client = RestClient(newest_instance)
    key = rest_client.request_editor_api(
        "POST", "/api-keys", {"label": generate_unique_name(), "scopes": ["tag:list"], "expiresAt": None}
    )
    try:
        os.environ.update(N8N_URL=newest_instance.url, N8N_API_KEY=key["rawApiKey"])
        report = run_cli("doctor")
    finally:
        rest_client.request_editor_api("DELETE", f"/api-keys/{key['id']}")
    assert "may not list workflows" in report
    assert "publish (workflow:activate, workflow:deactivate)" in report


def test_login_as_user_other_than_key_owner_warns(newest_instance, run_cli):
    with start_proxy(newest_instance.url) as proxy:
        proxy.add_rule(
            "GET",
            "/projects/personal",
            transform_response(lambda body: {"data": body["data"] | {"creatorId": "other"}}),
        )
        stdin = join_lines(proxy.url, newest_instance.api_key, newest_instance.email, newest_instance.password)
        assert "is not the user whom the API key belongs to" in run_cli("login", stdin=stdin)


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("POST", "/rest/login", {"code": 998, "message": "MFA Error"}, "this account has two-factor sign-in"),
        ("POST", "/rest/login", {"message": "SSO is enabled, please log in with SSO"}, "signs in through SSO"),
        ("GET", "/rest/projects", {"message": "Unauthorized", "mfaRequired": True}, "requires two-factor sign-in"),
    ],
)
def test_login_two_factor_or_sso_reports_cause(mock_n8n, add_login_routes, run_cli, method, path, body, cause):
    mock_n8n.add_rule(method, path, respond_with(401, json=body), None)
    assert cause in run_cli(
        "login", stdin=join_lines(add_login_routes(mock_n8n).url, "key", "a@example.com", "secret"), exit_code=1
    )


def test_cookie_format_1_sample_is_sent(mock_n8n, add_login_routes, run_cli):
    os.environ.update(N8N_URL=mock_n8n.url, N8N_API_KEY="key", N8N_EMAIL="a@example.com", N8N_PASSWORD="secret")
    os.environ["N8NWRIGHT_HEADER_COOKIE"] = "proxy=pass"
    (file := get_cookie_path(mock_n8n.url, "A@example.com")).parent.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "samples" / "login-format-1.json", file)
    run_cli("call", "search_projects", "{}", exit_code=1)
    assert mock_n8n.find_requests("GET", "/rest/")[0].headers["cookie"] == "n8n-auth=stored-cookie; proxy=pass"
    run_cli("logout")
    assert not file.exists()


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_login_without_keyring_fails_before_prompting(run_cli, backend):
    keyring.set_keyring(backend())
    assert "N8N_URL and N8N_API_KEY" in run_cli("login", exit_code=1)


def test_login_piped_input_with_crlf_and_quotes_is_parsed(mock_n8n, add_login_routes, run_cli):
    stdin = f' "{add_login_routes(mock_n8n).url}/" \r\n key \r\na@example.com\r\n pass wörd \r\nYes\r\n'
    run_cli("login", "--profile", "prod.eu", stdin=stdin)
    assert resolve_instance_config(None) == InstanceConfig(mock_n8n.url, "key", "a@example.com", " pass wörd ")
    assert "all workflows" in run_cli("profiles")


def test_login_new_key_preserves_editor_login_unless_cleared(mock_n8n, add_login_routes, run_cli):
    run_cli("login", stdin=join_lines(add_login_routes(mock_n8n).url, "key", "a@example.com", "secret"))
    run_cli("login", "--url", mock_n8n.url, stdin="new-key")
    assert resolve_instance_config(None) == InstanceConfig(mock_n8n.url, "new-key", "a@example.com", "secret")
    run_cli("login", "--url", mock_n8n.url, "--email", "", stdin="new-key")
    assert resolve_instance_config(None) == InstanceConfig(mock_n8n.url, "new-key")
    assert not get_cookie_path(mock_n8n.url, "a@example.com").exists()


def test_login_misordered_input_fails_without_echoing_it(mock_n8n, add_login_routes, run_cli):
    assert "hunter2" not in run_cli(
        "login", stdin=join_lines(add_login_routes(mock_n8n).url, "key", "", "hunter2"), exit_code=1
    )
    assert "no value for 'API key" in run_cli("login", stdin=mock_n8n.url, exit_code=1)


def test_login_different_url_does_not_replace_profile(sample_profiles, mock_n8n, add_login_routes, run_cli):
    assert "--profile NAME" in run_cli("login", "--url", add_login_routes(mock_n8n).url, stdin="key", exit_code=1)
    os.environ.update(N8N_URL=mock_n8n.url, N8N_API_KEY="key")
    run_cli("login", "--from-env", "--profile", "third")
    del os.environ["N8N_URL"], os.environ["N8N_API_KEY"]
    assert (resolve_instance_config(None).api_key, resolve_instance_config("third")) == (
        "key-of-prod",
        InstanceConfig(mock_n8n.url, "key"),
    )


def test_login_non_n8n_page_is_rejected(mock_n8n, run_cli):
    mock_n8n.add_rule("GET", "/", respond_with(200, html="<h1>Sign in</h1>"), None)
    assert "not n8n's API" in run_cli("login", "--url", mock_n8n.url, stdin="key", exit_code=1)


@pytest.mark.parametrize("status", [200, 404])
def test_doctor_non_n8n_page_fails_url_check(mock_n8n, run_cli, catalog, status):
    mock_n8n.add_rule("GET", "/", respond_with(status, html="<h1>Sign in</h1>"), None)
    os.environ.update(N8N_URL=mock_n8n.url, N8N_API_KEY="key")
    assert re.search("FAIL  URL .*not n8n's API", run_cli("doctor", exit_code=1))


def test_extra_headers_are_sent_on_every_request_to_same_origin_only(mock_n8n, add_login_routes, run_cli):
    names = ("CF-Access-Client-Id", "CF-Access-Client-Secret")
    stdin = join_lines(
        add_login_routes(mock_n8n).url, "key", "the-client-id", "the-client-secret", "a@example.com", "secret"
    )
    run_cli("login", "--header", names[0], "--header", names[1], stdin=stdin)
    run_cli("login", "--email", "", stdin=join_lines("", "a-new-key"))
    assert json.loads(run_cli(*SEARCH_COMMAND))["data"] == []
    with start_proxy() as other_origin:
        mock_n8n._rules.clear()
        mock_n8n.add_rule("GET", "/", respond_with(302, headers={"Location": other_origin.url}), None)
        assert "needs its own headers" in run_cli(*SEARCH_COMMAND, exit_code=1)
        assert other_origin.exchanges == []
    assert {tuple(exchange.headers.get(name.lower()) for name in names) for exchange in mock_n8n.exchanges} == {
        ("the-client-id", "the-client-secret")
    }
    assert "the-client" not in get_profiles_path().read_text(encoding="utf-8") + run_cli("profiles")


def test_extra_header_value_in_error_response_is_redacted(mock_n8n, run_cli):
    os.environ.update(N8N_URL=mock_n8n.url, N8N_API_KEY="key", N8NWRIGHT_HEADER_X_PROXY="Token plainwordsonly")
    mock_n8n.add_rule("GET", "/api/", respond_with(403, json={"message": "plainwordsonly has no access"}), None)
    output = run_cli(*SEARCH_COMMAND, exit_code=1)
    assert "has no access" in output
    assert "plainwordsonly" not in output


def test_login_private_ca_on_ipv4_only_localhost_connects(add_login_routes, run_cli, home):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(home / "ca.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), ProxyRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.proxy = add_login_routes(Proxy(None, ""))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://localhost:{server.server_port}"
        try:
            assert "TLS failed" in run_cli("login", "--url", url, stdin="key", exit_code=1)
            run_cli("login", "--url", url, "--ca-file", "ca.pem", stdin="key")
            os.chdir(home.parent)
            assert json.loads(run_cli(*SEARCH_COMMAND))["data"] == []
            run_cli("logout")
            os.environ.update(N8N_URL=url, N8N_API_KEY="key", N8NWRIGHT_CA_FILE="~/ca.pem")
            assert json.loads(run_cli(*SEARCH_COMMAND))["data"] == []
        finally:
            server.shutdown()
