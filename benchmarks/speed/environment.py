"""The benchmark's own n8n instance, with direct REST calls through `http.client` on a persistent connection."""

import http.client
import json
import sqlite3
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from benchmarks import other_servers
from benchmarks.speed import inputs
from n8nwright.cli.sandbox import Sandbox
from tests.support.instances import enable_built_in_server
from tests.support.rest_client import RestClient

_SETTINGS = {"N8N_MCP_SERVER_RATE_LIMIT": "1000000", "EXECUTIONS_DATA_PRUNE": "false"}
# n8n closes an idle connection after 5 s.
_IDLE_SECONDS = 3


class PersistentConnection(threading.local):
    """A keep-alive HTTP connection, separate for each thread."""

    def __init__(self, url):
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=300)
        self._last_used_at = 0.0

    def send(self, method, target, body, headers):
        """Send a request, and return the response's status and text."""
        if time.monotonic() > self._last_used_at + _IDLE_SECONDS:
            self._connection.close()
        self._connection.request(method, target, body, headers)
        response = self._connection.getresponse()
        text = response.read().decode()
        self._last_used_at = time.monotonic()
        return response.status, text


class BenchmarkInstance:
    """A running n8n sandbox, with helpers that create benchmark data."""

    def __init__(self, sandbox, details):
        self.sandbox = sandbox
        self.variables = details.environment()
        self.n8n = {**asdict(details), "mcp_token": enable_built_in_server(details)}
        self._connection = PersistentConnection(details.url)
        self._cache = {}

    def send(self, method, target, body=None):
        """Send a request and return the response text. `target` is relative to /api/v1 unless it is a webhook path."""
        headers = {"Content-Type": "application/json"}
        if not target.startswith("/webhook/"):
            target, headers["X-N8N-API-KEY"] = f"/api/v1{target}", self.n8n["api_key"]
        content = None if body is None else json.dumps(body).encode()
        status, text = self._connection.send(method, target, content, headers)
        if status >= 300:
            raise RuntimeError(f"{method} {target} returned HTTP {status}: {text[:300]}")
        return text

    def request_public_api(self, method, target, body=None):
        """Send a public API request, and return the parsed response body."""
        return json.loads(self.send(method, target, body) or "null")

    def request_editor_api(self, method, target, body=None):
        """Send an editor API request, for setup that an API key cannot perform."""
        return self.get_or_create("editor", lambda: RestClient(SimpleNamespace(**self.n8n))).request_editor_api(
            method, target, body
        )

    def copy_with_url(self, url):
        """Return a copy of this object that sends its requests to `url` instead of n8n."""
        clone = copy(self)
        clone.variables, clone._connection = self.variables | {"N8N_URL": url}, PersistentConnection(url)
        return clone

    def get_or_create(self, key, factory):
        """Return the value cached under `key`, calling `factory` on first use."""
        if key not in self._cache:
            self._cache[key] = factory()
        return self._cache[key]

    @cached_property
    def project_id(self):
        """Return the ID of the owner's personal project."""
        return self.create_workflow(inputs.build_linear_workflow([]))["shared"][0]["projectId"]

    def create_workflow(self, workflow):
        """Create `workflow` and return the stored workflow."""
        return self.request_public_api("POST", "/workflows", workflow)

    def save_workflow(self, workflow):
        """Update `workflow` and return the stored workflow."""
        body = {key: workflow[key] for key in ("name", "nodes", "connections", "settings")}
        return self.request_public_api("PUT", f"/workflows/{workflow['id']}", body)

    def create_table(self):
        """Create and return an empty data table."""
        return self.request_public_api(
            "POST", "/data-tables", {"name": inputs.generate_unique_name(), "columns": inputs.COLUMNS}
        )

    def publish_and_trigger(self, workflow):
        """Publish `workflow`, and return it once a request to its webhook has started an execution."""
        self.request_public_api("POST", f"/workflows/{workflow['id']}/activate")
        wait_until(lambda: self.send("POST", get_webhook_path(workflow), {}))
        return workflow

    def create_and_execute(self, workflow):
        """Create, publish and execute `workflow`. Return it with the finished execution's ID as `executionId`."""
        published = self.publish_and_trigger(self.create_workflow(workflow))

        def find_finished_execution_id():
            executions = self.request_public_api("GET", f"/executions?workflowId={published['id']}")["data"]
            return next((execution["id"] for execution in executions if execution["stoppedAt"]), None)

        return {**published, "executionId": str(wait_until(find_finished_execution_id))}

    def wait_until_copies_deleted(self, workflow_id):
        """Wait until `workflow_id` has no temporary copy. A server deletes its copy after it replies."""
        wait_until(lambda: not self.request_public_api("GET", f"/workflows?name={workflow_id}")["data"])

    def create_directory(self):
        """Create and return an empty directory inside the data directory."""
        return Path(tempfile.mkdtemp(prefix="files-", dir=self.sandbox.folder))

    def copy_execution(self, execution_id, copy_count, status):
        """Insert `copy_count` copies of an execution, without its data, into n8n's database.

        Real executions would take many minutes.
        """
        with (
            closing(sqlite3.connect(self.sandbox.folder / ".n8n" / "database.sqlite", timeout=30)) as database,
            database,
        ):
            names = [column[1] for column in database.execute("PRAGMA table_info(execution_entity)")]
            columns = ", ".join(f'"{name}"' for name in names if name not in {"id", "status"})
            database.executemany(
                f"INSERT INTO execution_entity (status, {columns})"
                f" SELECT ?, {columns} FROM execution_entity WHERE id = ?",
                [(status, execution_id)] * copy_count,
            )

    def restart(self):
        """Kill n8n and start it again on the same port."""
        self.sandbox.stop(force=True)
        # n8n resumes an interrupted unpublish when its lease ends, by default after 120 s. Until then, it refuses to
        # delete that workflow.
        lease_settings = {
            "N8N_WORKFLOW_PUBLICATION_OUTBOX_LEASE_SECONDS": "5",
            "N8N_WORKFLOW_PUBLICATION_OUTBOX_POLL_INTERVAL_MS": "1000",
        }
        self.sandbox.start(urlsplit(self.n8n["url"]).port, _SETTINGS | lease_settings)


def get_webhook_path(workflow):
    """Return the production webhook path of the first node of `workflow`."""
    return f"/webhook/{workflow['nodes'][0]['parameters']['path']}"


def wait_until(predicate, timeout_seconds=120):
    """Return the first truthy result of `predicate`, retrying on HTTP 404.

    Raise TimeoutError after `timeout_seconds`.
    """
    deadline = time.monotonic() + timeout_seconds
    while time.monotonic() < deadline:
        try:
            if value := predicate():
                return value
        except RuntimeError as error:
            if "returned HTTP 404" not in str(error):
                raise
        time.sleep(0.03)
    raise TimeoutError(f"The predicate was still false after timeout_seconds={timeout_seconds}")


@contextmanager
def start_instance(directory, port):
    """Yield a `BenchmarkInstance` in `directory`.

    A sandbox that is already running there is reused and left running.
    """
    sandbox = Sandbox(folder=directory, progress=other_servers.print_progress)
    was_running = sandbox.get_running_details()
    try:
        yield BenchmarkInstance(sandbox, was_running or sandbox.start(port or 0, _SETTINGS))
    finally:
        if not was_running:
            sandbox.stop(force=True)
