"""Install and connect to the servers that n8nwright is compared with: n8n-mcp and n8n's built-in MCP server.

N8NWRIGHT_TEST_INSTANCES lists JSON files, separated as in PATH. Each holds an instance's `url`, `api_key`, `email`,
`password`, `version` and the `mcp_token` of its built-in MCP server.
"""

import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from n8nwright.common import nodejs, paths

N8N_MCP_VERSION = "2.109.0"
# n8n-mcp's dependency better-sqlite3 does not compile for Node 26.
_N8N_MCP_NODE_MAJOR = 24


def print_progress(message):
    """Print `message` to stderr."""
    print(message, file=sys.stderr)


def load_first_instance():
    """Return the first instance listed in N8NWRIGHT_TEST_INSTANCES, or None."""
    first_path = os.environ.get("N8NWRIGHT_TEST_INSTANCES", "").split(os.pathsep)[0]
    return json.loads(Path(first_path).read_text(encoding="utf-8")) if first_path else None


def get_reply_text(result):
    """Return the concatenated text blocks of the tool result `result`."""
    return "".join(block.text for block in result.content)


def connect_built_in_server(n8n):
    """Return a context manager that yields a client for the built-in MCP server of `n8n`."""
    return connect_over_http(f"{n8n['url']}/mcp-server/http", n8n["mcp_token"])


@asynccontextmanager
async def connect_over_http(url, token):
    """Yield an MCP client for `url` that authenticates with the bearer token `token`."""
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=120) as http,
        Client(streamable_http_client(url, http_client=http), mode="legacy") as client,
    ):
        yield client


def connect_n8n_mcp(n8n=None):
    """Return a stdio client for n8n-mcp, which also serves its management tools if `n8n` is set."""
    return Client(build_n8n_mcp_command(n8n), mode="legacy")


def install_n8n_mcp():
    """Install n8n-mcp if needed, and return its package directory."""
    # n8n-mcp falls back to a slower database without better-sqlite3. Passing it as `native` makes a failed build an
    # error.
    return install_npm_package("n8n-mcp", N8N_MCP_VERSION, native="better-sqlite3", node_major=_N8N_MCP_NODE_MAJOR)


def build_n8n_mcp_command(n8n=None):
    """Return the parameters that start n8n-mcp over stdio, connected to `n8n` if that is set."""
    package = install_n8n_mcp()
    environment = {"MCP_MODE": "stdio", "LOG_LEVEL": "error", "N8N_MCP_TELEMETRY_DISABLED": "true"}
    if n8n:
        environment |= {"N8N_API_URL": n8n["url"], "N8N_API_KEY": n8n["api_key"], "WEBHOOK_SECURITY_MODE": "moderate"}
    return StdioServerParameters(
        command=get_node_executable(_N8N_MCP_NODE_MAJOR),
        args=[str(package / "dist" / "mcp" / "index.js")],
        env=environment,
    )


def get_node_executable(major=nodejs.NODE_MAJOR):
    """Return the path of the Node.js executable with the major version `major`."""
    return str(nodejs.get_node_executable(nodejs.ensure_node_installed(print_progress, major)))


def install_npm_package(name, version, native=None, node_major=nodejs.NODE_MAJOR):
    """Return the directory of an npm package, installing it in the cache on first use.

    Only the package named by `native` may run a build script.
    """
    home = nodejs.ensure_node_installed(print_progress, node_major)
    directory = paths.get_cache_dir() / "peers" / f"{name.rpartition('/')[2]}-{version}"
    # Use the headers shipped with Node, so that node-gyp does not download them.
    environment = nodejs.build_node_environment(home) | {"npm_config_nodedir": str(home)}

    def run_install_step(step, command):
        nodejs.run_step(f"{step} {name}", command, directory, environment, print_progress)

    def populate_directory():
        print_progress(f"Installing {name} {version} into {directory}")
        npm = nodejs.build_npm_command(home)
        (directory / "package.json").write_text(json.dumps({"allowScripts": {native: True} if native else {}}), "utf-8")
        run_install_step(
            "Installing", [*npm, "install", "--ignore-scripts", "--no-audit", "--no-fund", f"{name}@{version}"]
        )
        if native:
            run_install_step("Building for", [*npm, "rebuild", native, "--build-from-source"])
            run_install_step(
                "Checking", [get_node_executable(node_major), "-e", f"new (require({json.dumps(native)}))(':memory:')"]
            )

    directory.parent.mkdir(parents=True, exist_ok=True)
    nodejs.install_once(directory, name, populate_directory, print_progress)
    return directory / "node_modules" / name
