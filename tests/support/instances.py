"""Manage the real n8n instances of a test run.

A supervisor process, which runs this module, installs, starts and stops each instance. Installations therefore overlap
with each other and with the offline tests, and no instance outlives a killed pytest.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path

import pytest

from n8nwright.common import paths
from n8nwright.generated.versions import NEWEST

VERSIONS = (NEWEST, "2.27.4")
STARTUP_TIMEOUT_SECONDS = 30 * 60


@dataclass(frozen=True)
class Instance:
    """The URL, version and credentials of a running n8n."""

    url: str
    api_key: str = field(repr=False)
    email: str
    password: str = field(repr=False)
    version: str
    mcp_token: str = field(repr=False)

    @classmethod
    def read(cls, path):
        """Load an instance from the JSON file `path`."""
        values = json.loads(Path(path).read_bytes())
        return cls(**{instance_field.name: values[instance_field.name] for instance_field in fields(cls)})


class InstancePool:
    """The instances of the process `owner_pid`, which store their data in `directory` and stop when it exits."""

    def __init__(self, directory, owner_pid):
        self.directory = directory
        self.owner_pid = owner_pid
        self.supervisors = {}
        instance_paths = os.environ.get("N8NWRIGHT_TEST_INSTANCES", "").split(os.pathsep)
        self.external_instances = {
            instance.version: instance for instance in map(Instance.read, filter(None, instance_paths))
        }

    def prepare(self, version):
        """Start the supervisor for `version` without waiting, unless it was started before."""
        if self.external_instances or version in self.supervisors:
            return
        (self.directory / version).mkdir()
        with (self.directory / version / "supervisor.log").open("wb") as log:
            self.supervisors[version] = subprocess.Popen(
                [sys.executable, "-m", __name__, version, self.directory / version, str(self.owner_pid)],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def get(self, version):
        """Return the instance of `version`, waiting until it is ready."""
        if self.external_instances:
            return self.external_instances.get(version) or pytest.skip(f"N8NWRIGHT_TEST_INSTANCES has no n8n {version}")
        self.prepare(version)
        instance_directory, deadline = self.directory / version, time.monotonic() + STARTUP_TIMEOUT_SECONDS
        while not (instance_directory / "instance.json").exists():
            if self.supervisors[version].poll() is not None or time.monotonic() > deadline:
                log = (instance_directory / "supervisor.log").read_text(encoding="utf-8", errors="replace")
                pytest.fail(f"n8n {version} did not start:\n{log}", pytrace=False)
            time.sleep(0.2)
        return Instance.read(instance_directory / "instance.json")

    def stop_all(self):
        """Signal all supervisors to stop, and wait for them."""
        (self.directory / "finished").touch()
        for supervisor in self.supervisors.values():
            supervisor.wait()


def supervise_instance(version, instance_directory, owner_pid):
    """Run n8n `version` in `instance_directory` until the test run ends."""
    from n8nwright.cli.sandbox import Sandbox

    sandbox = Sandbox(version, instance_directory / "data", progress=lambda message: print(message, flush=True))
    try:
        # Python leaves SIGINT ignored if it inherits that, as it does under a shell's `&`.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(
            target=interrupt_when_run_ends, args=(instance_directory.parent, owner_pid), daemon=True
        ).start()
        # The login limit is off too: n8n applies it only under NODE_ENV=production, which a sandbox never inherits.
        details = sandbox.start(0, {"N8N_MCP_SERVER_RATE_LIMIT": "1000000"})
        instance = Instance(**asdict(details), mcp_token=enable_built_in_server(details))
        paths.write_atomically(instance_directory / "instance.json", json.dumps(asdict(instance)).encode())
        while True:
            time.sleep(0.2)
    except BaseException:
        traceback.print_exc()
    finally:
        sandbox.stop(force=True)


def interrupt_when_run_ends(directory, owner_pid):
    """Raise SIGINT in this process once the process `owner_pid` exits or the run is finished."""
    import psutil

    from n8nwright.cli.sandbox.processes import is_alive

    try:
        pytest_process = psutil.Process(owner_pid)
        while is_alive(pytest_process) and not (directory / "finished").exists():
            time.sleep(0.2)
    finally:
        signal.raise_signal(signal.SIGINT)


def enable_built_in_server(details):
    """Enable n8n's built-in MCP server, which tests use as a reference implementation, and return its token."""
    from n8nwright.cli.sandbox import provisioning

    with provisioning.open_http_client(details.url) as http:
        provisioning.log_in(http, details.email, details.password)
        provisioning.request_editor_api(http, "PATCH", "/mcp/settings", {"mcpAccessEnabled": True})
        return provisioning.request_editor_api(http, "POST", "/mcp/api-key/rotate")["apiKey"]


if __name__ == "__main__":
    supervise_instance(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
