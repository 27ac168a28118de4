"""Tests of resolving the instance from the environment and the profiles."""

import os
import subprocess
import sys

import keyring
import pytest

from n8nwright.admin.profiles import secret_store
from n8nwright.admin.profiles.resolver import resolve_instance
from n8nwright.cli.options import build_server_options, resolve_instance_config
from n8nwright.common.connection import InstanceConfig
from n8nwright.errors import N8nwrightError
from tests.admin.file_keyring import BrokenKeyring, FileKeyring, LockedKeyring
from tests.support.mcp_client import start_server

PRODUCTION_URL = "https://n8n.example.com/automation"


def test_profiles_format_1_samples_are_loaded(sample_profiles, run_cli):
    headers, ca_file = {"cf-access-client-id": "id-of-prod"}, sample_profiles.parent / "company.pem"
    assert resolve_instance_config(None) == InstanceConfig(
        PRODUCTION_URL, "key-of-prod", "agent@example.com", "password-of-prod", headers, ca_file
    )
    prod, dev = run_cli("profiles").splitlines()
    assert prod.startswith(f"* prod  {PRODUCTION_URL}")
    assert dev == "  dev   http://localhost:5678  (key only, all workflows)"


def test_resolve_complete_environment_ignores_profile(sample_profiles):
    os.environ.update(N8N_URL="https://other.example.com", N8N_API_KEY="other-key")
    for name in (None, "prod", "dev"):
        assert resolve_instance(name).config == InstanceConfig("https://other.example.com", "other-key")
        assert not resolve_instance(name).all_workflows


@pytest.mark.parametrize(
    "url", ["https://other.example.com", "https://n8n.example.com", PRODUCTION_URL.replace("https", "http")]
)
def test_resolve_different_url_gets_no_profile_secrets(sample_profiles, url):
    os.environ["N8N_URL"] = url
    with pytest.raises(N8nwrightError, match=f"goes only to {PRODUCTION_URL}"):
        resolve_instance_config(None)
    del os.environ["N8N_URL"]
    sample_profiles.write_text(
        sample_profiles.read_text(encoding="utf-8").replace(PRODUCTION_URL, url), encoding="utf-8"
    )
    with pytest.raises(N8nwrightError, match="no usable key"):
        resolve_instance_config(None)


def test_resolve_partial_environment_overrides_profile_fields(sample_profiles):
    os.environ.update(N8N_URL=f'"{PRODUCTION_URL}/api/v1/"', N8N_EMAIL="me@example.com", N8N_PASSWORD="mine")
    os.environ.update(N8NWRIGHT_HEADER_CF_ACCESS_CLIENT_ID="my-id", N8NWRIGHT_CA_FILE="my.pem")
    config = resolve_instance_config(None)
    assert (config.api_key, config.email, config.password) == ("key-of-prod", "me@example.com", "mine")
    assert (config.headers, config.ca_file.name) == ({"cf-access-client-id": "my-id"}, "my.pem")


def test_server_options_inherit_all_workflows_from_profile(sample_profiles):
    secret_store.store_secrets("dev", "http://localhost:5678", secret_store.Secrets("key-of-dev"))
    option_values = {"log_level": "warn", "all_workflows": False, "toolsets": (), "read_only": False, "deny": ()}
    assert build_server_options(profile="dev", **option_values).all_workflows
    assert not build_server_options(profile=None, **option_values).all_workflows


def test_resolve_api_key_in_environment_does_not_import_keyring(sample_profiles):
    probe = (
        "import sys; from n8nwright.cli.options import resolve_instance_config;"
        "resolve_instance_config('dev'); sys.exit('keyring' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", probe], env=os.environ | {"N8N_API_KEY": "key"}).returncode == 0


def test_use_and_logout_preserve_rest_of_file(sample_profiles, run_cli):
    before = sample_profiles.read_text(encoding="utf-8")
    assert "Saved: prod, dev" in run_cli("use", "prdo", exit_code=1)
    run_cli("use", "dev")
    assert sample_profiles.read_text(encoding="utf-8") == before.replace('default = "prod"', 'default = "dev"')
    run_cli("logout")
    assert "# The one that customers use." in sample_profiles.read_text(encoding="utf-8")
    with pytest.raises(N8nwrightError, match="No profile is the default"):
        resolve_instance_config(None)
    assert resolve_instance_config("prod").api_key == "key-of-prod"
    run_cli("logout", "--profile", "prod")
    assert FileKeyring().read_entries() == {}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "reads `format = 1`, and it has 2"),
        ("all_workflows = false", 'all_workflows = "false"', "true or false, without quotes"),
        ("all_workflows = false", "api_key = 'x'", "has api_key, and can have url"),
        ("[profiles.dev]", "[profile.dev]", r"\[profiles.NAME\]"),
        ("[profiles.dev]", "[profiles.dev", "line 12"),
    ],
)
def test_profiles_invalid_file_reports_cause_and_is_not_modified(sample_profiles, run_cli, old, new, cause):
    text = sample_profiles.read_text(encoding="utf-8").replace(old, new)
    sample_profiles.write_text(text, encoding="utf-8")
    with pytest.raises(N8nwrightError, match=cause):
        resolve_instance_config(None)
    run_cli("use", "prod", exit_code=1)
    assert sample_profiles.read_text(encoding="utf-8") == text


def test_profiles_file_with_bom_and_crlf_is_parsed(sample_profiles):
    before = resolve_instance_config(None)
    sample_profiles.write_bytes(b"\xef\xbb\xbf" + sample_profiles.read_bytes().replace(b"\n", b"\r\n"))
    assert resolve_instance_config(None) == before


def test_resolve_locked_keyring_times_out(sample_profiles, monkeypatch):
    keyring.set_keyring(LockedKeyring())
    monkeypatch.setattr(secret_store, "_NONINTERACTIVE_TIMEOUT_SECONDS", 0.01)
    with pytest.raises(N8nwrightError, match="Unlock it"):
        resolve_instance_config(None)


def test_logout_keyring_error_preserves_profile(sample_profiles, run_cli):
    keyring.set_keyring(BrokenKeyring())
    assert "could not be erased" in run_cli("logout", exit_code=1)
    assert "prod" in run_cli("profiles")


@pytest.mark.parametrize("cause", ["the daemon is gone", "profiles.toml cannot be used"])
def test_serve_broken_profile_or_keyring_still_starts(sample_profiles, cause):
    if "profiles" in cause:
        sample_profiles.write_text("[[", encoding="utf-8")
    with start_server(os.environ | {"PYTHON_KEYRING_BACKEND": f"{BrokenKeyring.__module__}.BrokenKeyring"}) as agent:
        assert "import" in agent.call("get_sdk_reference", section="import")["reference"]
        assert cause in agent.call_expecting_error("search_workflows")


@pytest.mark.parametrize("headers", [{"X-A": "one\r\nX-B: hunter2"}, {"Bearer hunter2": "x"}, {"X-A": "hunter2é"}])
def test_instance_config_invalid_header_raises_without_its_value(headers):
    with pytest.raises(N8nwrightError) as raised:
        InstanceConfig(PRODUCTION_URL, "key", headers=headers)
    assert "hunter2" not in str(raised.value)
