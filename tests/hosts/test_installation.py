"""Test each way to install the committed project in a clean directory: `nox -s hosts`."""

import json
import os
import shutil
import subprocess

import pytest
from mcp import StdioServerParameters

from benchmarks.other_servers import get_node_executable, install_npm_package
from n8nwright.codegen.bundle import build_bundle
from n8nwright.domain.guides.procedures import PROCEDURES
from n8nwright.server.canvas import PAGE_URI
from tests.hosts.scripted_model import serve_scripted_model
from tests.support.checkout import ROOT
from tests.support.mcp_client import connect_agent

pytestmark = [pytest.mark.hosts, pytest.mark.skipif(not shutil.which("uv"), reason="uv is not on PATH")]

DIRECTORY_VARIABLES = ("UV_CACHE_DIR", "UV_TOOL_DIR", "PIPX_HOME", "PIPX_MAN_DIR", "CLAUDE_CONFIG_DIR")


@pytest.fixture(autouse=True)
def isolate_installation(tmp_path, monkeypatch):
    """Install into `tmp_path`, and make any use of a compiler fail."""
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "CLAUDE"))]:
        monkeypatch.delenv(name)
    for name in DIRECTORY_VARIABLES:
        monkeypatch.setenv(name, str(tmp_path / name.lower()))
    for name in ("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "bin"))
    for name in ("CC", "CXX", "CARGO"):
        monkeypatch.setenv(name, "false")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    # The first start of the plugin includes its installation.
    monkeypatch.setenv("MCP_TIMEOUT", "240000")
    (working_directory := tmp_path / "project").mkdir()
    monkeypatch.chdir(working_directory)


@pytest.fixture
def checkout(tmp_path):
    """Return a clone of the project's last commit."""
    run_command("git", "clone", "--quiet", ROOT, tmp_path / "checkout")
    return tmp_path / "checkout"


def run_command(*command):
    """Run `command`, assert that it succeeds, and return its output."""
    process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=300)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def assert_server_works(command, arguments, variables):
    parameters = StdioServerParameters(command=str(command), args=arguments, env={**os.environ, **variables})
    with connect_agent(parameters) as agent:
        assert "data" in agent.call("search_workflows", limit=1)
        assert "ui/initialize" in agent.portal.call(agent.client.read_resource, PAGE_URI).contents[0].text


@pytest.mark.parametrize("installer", [("uv", "tool"), ("pipx",)], ids=["uv", "pipx"])
def test_install_from_git_url_without_compiler_starts(installer, checkout, newest_instance, tmp_path):
    run_command(*installer, "install", f"git+{checkout.as_uri()}")
    variables = {"N8N_URL": newest_instance.url, "N8N_API_KEY": newest_instance.api_key}
    assert_server_works(tmp_path / "bin" / "n8nwright", ["serve"], variables)


def test_bundle_passes_validator_and_starts(checkout, newest_instance, tmp_path):
    package = install_npm_package("@anthropic-ai/mcpb", "2.1.2")
    mcpb, directory = (get_node_executable(), package / "dist" / "cli" / "cli.js"), tmp_path / "bundle"
    run_command(*mcpb, "unpack", build_bundle(checkout, tmp_path), directory)
    shutil.rmtree(checkout)
    assert "passes" in run_command(*mcpb, "validate", directory / "manifest.json")
    config = json.dumps(json.loads((directory / "manifest.json").read_bytes())["server"]["mcp_config"])
    values = {
        "__dirname": directory,
        "user_config.url": newest_instance.url,
        "user_config.api_key": newest_instance.api_key,
    }
    for name, value in values.items():
        config = config.replace(f"${{{name}}}", str(value))
    assert_server_works(*map(json.loads(config).get, ("command", "args", "env")))


def test_plugin_passes_validator_and_calls_tool(checkout, newest_instance, monkeypatch):
    package = install_npm_package("@anthropic-ai/claude-code", "2.1.361")
    [claude] = package.parent.glob("claude-code-*/claude")
    for name in ("plugin.json", "marketplace.json"):
        run_command(claude, "plugin", "validate", "--strict", checkout / ".claude-plugin" / name)
    options = (f"--config=url={newest_instance.url}", f"--config=api_key={newest_instance.api_key}")
    run_command(claude, "plugin", "install", "n8nwright", "--marketplace", checkout, *options)
    details = run_command(claude, "plugin", "details", "n8nwright")
    assert all(skill in details for skill in PROCEDURES)
    tool_name = "mcp__plugin_n8nwright_n8n__search_workflows"
    with serve_scripted_model(tool_name, {"limit": 1}) as url:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "key-for-tests")
        assert '"data":' in run_command(claude, "--print", "List a workflow.", "--allowedTools", tool_name)
    assert tool_name in run_command("n8nwright", "guard", "claude-code")
    assert run_command("git", "-C", checkout, "status", "--porcelain") == ""
