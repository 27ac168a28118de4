"""Run two `serve --http` processes that share one N8NWRIGHT_HOME, behind nginx."""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from n8nwright.cli.sandbox import find_free_port, processes
from tests.support.mcp_client import connect_over_http, start_http_server
from tests.support.rest_client import wait_until

NGINX_VARIABLE = "N8NWRIGHT_TEST_NGINX"


@contextmanager
def manage_process(child, port):
    """Wait until the process `child` listens on `port`, and terminate it and its children on exit."""
    process = psutil.Process(child.pid)
    try:
        wait_until(lambda: child.poll() is not None or processes.is_listening(process, port), timeout_seconds=300)
        assert child.poll() is None, f"{child.args} exited before it listened on port {port}"
        yield
    finally:
        processes.terminate_process(process, force=False)
        child.wait()


@contextmanager
def start_replicas(environment, *options):
    """Yield an `Agent` for two replicas behind nginx, and assert on exit that both served requests."""
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        replicas = [
            stack.enter_context(start_http_server(environment, "--allow-host=mcp.example.com", *options))
            for _ in range(2)
        ]
        first_port, second_port = (urlsplit(replica.url).port for replica in replicas)
        port = find_free_port()
        config = Path(__file__).with_name("nginx.conf").read_text(encoding="utf-8")
        for name, value in {"FIRST_PORT": first_port, "SECOND_PORT": second_port, "NGINX_PORT": port}.items():
            config = config.replace(name, str(value))
        (directory / "nginx.conf").write_text(config, encoding="utf-8")
        nginx_command = [os.environ[NGINX_VARIABLE], "-p", directory, "-c", directory / "nginx.conf", "-e", "stderr"]
        if os.geteuid() == 0:
            # When run as root, nginx looks up the group `nobody`, which Debian lacks.
            nginx_command += ["-g", "user root;"]
        stack.enter_context(manage_process(subprocess.Popen(nginx_command, stdin=subprocess.DEVNULL), port))
        with connect_over_http(f"http://127.0.0.1:{port}/mcp") as agent:
            yield agent
        served_by = set((directory / "access.log").read_text(encoding="utf-8").split())
        assert served_by >= {f"127.0.0.1:{first_port}", f"127.0.0.1:{second_port}"}
