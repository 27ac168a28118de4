"""Tests of what the stdio server imports before it can list its tools."""

import json
import subprocess
import sys

STARTUP_SOURCE = """
import json, sys
from n8nwright.server.process import import_mcp_lazily
import_mcp_lazily()
import n8nwright.server.transports.stdio
"""


def run_after_startup(source):
    return subprocess.run([sys.executable, "-c", STARTUP_SOURCE + source], stdout=subprocess.PIPE, check=True).stdout


def test_startup_imports_no_dispatcher_client_or_http_stack():
    modules = set(json.loads(run_after_startup("print(json.dumps(list(sys.modules)))")))
    assert "mcp.server.lowlevel.server" in modules
    assert not modules & {"n8nwright.server.dispatch", "mcp.client", "httpx", "httpx2", "starlette", "uvicorn"}


def test_deferred_parts_of_mcp_can_be_imported_after_startup():
    source = "from mcp import Client; from mcp.server import MCPServer; print(Client.__name__, sys.get_lazy_imports())"
    assert run_after_startup(source).split() == [b"Client", b"normal"]


def test_mcp_server_client_can_be_imported_after_startup():
    source = "from n8nwright.services.mcp_servers import client; print(client.ClientSession.__name__)"
    assert run_after_startup(source).split() == [b"ClientSession"]
