"""Start and stop one sandbox."""

import re
import secrets
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from n8nwright.cli.sandbox import processes, provisioning
from n8nwright.cli.sandbox.environment import build_n8n_environment
from n8nwright.cli.sandbox.installation import RELEASE_PATTERN, install, parse_release_number
from n8nwright.cli.sandbox.ports import ANY_FREE_PORT, choose_port, find_free_port
from n8nwright.cli.sandbox.state import SandboxDetails, SandboxRecord, load_record, save_record
from n8nwright.common import nodejs, paths
from n8nwright.common.nodejs import ProgressCallback
from n8nwright.common.polling import PollingTimeoutError, wait_until_blocking
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import NEWEST

_RECORD_FILE_NAME = "sandbox.json"
_START_TIMEOUT_SECONDS = 300
_MAX_START_ATTEMPTS = 3
# What n8n logs before it exits because the port of its server or of its task broker is taken.
_PORT_CONFLICT_PATTERN = re.compile(r"port \d+ is already in use")
_LOCK_WAIT_MESSAGE = "Waiting for another command that is starting or stopping this sandbox"
# Detach the process, so that pressing Ctrl-C or closing the terminal does not stop n8n.
if sys.platform == "win32":
    _DETACHED_CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    _DETACHED_CREATION_FLAGS = 0


class _PortConflictError(N8nwrightError):
    """Another program bound a port between its selection and n8n's start."""


class Sandbox:
    """An n8n release with a data directory. Once started, it outlives this process until it is stopped.

    By default each release has its own directory, because an older n8n cannot open the database of a newer one.
    """

    def __init__(
        self, version: str = NEWEST, folder: Path | None = None, progress: ProgressCallback = lambda _: None
    ) -> None:
        """Configure a sandbox of n8n `version` with its data in the directory `folder`.

        `progress` receives status messages.
        """
        self.version = parse_release_number(version)
        self.folder = (folder or paths.get_data_dir() / "sandbox" / self.version).resolve()
        self.log_path = self.folder / "n8n.log"
        self._record_path = self.folder / _RECORD_FILE_NAME
        self._progress = progress
        self._child: subprocess.Popen[bytes] | None = None

    @classmethod
    def list_existing(cls) -> list[Sandbox]:
        """Return the sandboxes that have ever been started in their default directories."""
        records = (paths.get_data_dir() / "sandbox").glob(f"*/{_RECORD_FILE_NAME}")
        return [cls(name) for name in sorted(path.parent.name for path in records) if RELEASE_PATTERN.fullmatch(name)]

    def get_running_details(self) -> SandboxDetails | None:
        """Return the connection details if the sandbox is running and has an API key, otherwise `None`."""
        record = load_record(self._record_path)
        is_running = record.api_key and processes.find_process(record.pid, record.run_id)
        return record.get_details(self.version) if is_running else None

    def start(self, port: int | None = None, environment: Mapping[str, str] | None = None) -> SandboxDetails:
        """Install n8n if needed, start it on `port`, and return its connection details once the API key works.

        `port=None` prefers the previous port, and `port=0` takes any free one. `environment` adds to or overrides n8n's
        settings. A running sandbox is not restarted; passing it `environment` or a different `port` raises
        `N8nwrightError`.
        """
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with nodejs.lock_directory(self.folder, _LOCK_WAIT_MESSAGE, self._progress):
            record = load_record(self._record_path)
            if process := processes.find_process(record.pid, record.run_id):
                if environment or port not in (None, ANY_FREE_PORT, record.port):
                    raise N8nwrightError(
                        f"The sandbox of n8n {self.version} already runs at {record.url}. "
                        "To change its port or settings, first run `n8nwright sandbox stop`."
                    )
                return self._provision_instance(process, record)
            for _ in range(_MAX_START_ATTEMPTS - 1):
                with suppress(_PortConflictError):
                    return self._start_server(record, port, environment or {})
            return self._start_server(record, port, environment or {})

    def stop(self, *, force: bool = False) -> bool:
        """Stop the sandbox, keeping its data, and return whether it was running.

        `force` kills it immediately, like a crash.
        """
        if not self._record_path.exists():
            return False
        with nodejs.lock_directory(self.folder, _LOCK_WAIT_MESSAGE, self._progress):
            record = load_record(self._record_path)
            if process := processes.find_process(record.pid, record.run_id):
                processes.terminate_process(process, force=force)
            if self._child:
                self._child.poll()
            return process is not None

    def launch(self, arguments: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        """Start the n8n command `arguments`, such as `worker`, with this sandbox's data and log.

        The caller must terminate it.
        """
        installation = install(self.version, self._progress)
        sandbox_environment = {"N8N_USER_FOLDER": str(self.folder), "N8N_RUNNERS_BROKER_PORT": str(find_free_port())}
        with self.log_path.open("ab") as log_file:
            return subprocess.Popen(
                [nodejs.get_node_executable(installation.node_home), installation.package / "bin" / "n8n", *arguments],
                cwd=self.folder,  # n8n reads a .env file in its working directory.
                env={**build_n8n_environment(installation), **sandbox_environment, **environment},
                stdin=subprocess.DEVNULL,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
                creationflags=_DETACHED_CREATION_FLAGS,
            )

    def _start_server(self, record: SandboxRecord, port: int | None, environment: Mapping[str, str]) -> SandboxDetails:
        record.port = choose_port(port, record.port, self._progress)
        process = self._launch_server(record, environment)
        try:
            return self._provision_instance(process, record)
        except BaseException:
            processes.terminate_process(process, force=True)
            raise

    def _launch_server(self, record: SandboxRecord, environment: Mapping[str, str]) -> psutil.Process:
        record.run_id = secrets.token_hex(8)
        server_environment = {"N8N_PORT": str(record.port), processes.RUN_ID_VARIABLE: record.run_id}
        install(self.version, self._progress)
        self._progress(f"Starting n8n {self.version} at {record.url}")
        self.log_path.write_bytes(b"")
        self._child = self.launch(["start"], {**environment, **server_environment})
        return psutil.Process(self._child.pid)

    def _provision_instance(self, process: psutil.Process, record: SandboxRecord) -> SandboxDetails:
        record.pid = process.pid
        # Save the password before sending it to n8n, so that an interruption cannot lock the owner out.
        save_record(self._record_path, record)
        with provisioning.open_http_client(record.url) as http:
            self._wait_until_ready(process, record.port, http)
            record.api_key = provisioning.ensure_api_key(http, record)
        save_record(self._record_path, record)
        return record.get_details(self.version)

    def _wait_until_ready(self, process: psutil.Process, port: int, http: httpx.Client) -> None:
        def is_ready() -> bool:
            if not processes.is_alive(process):
                raise self._build_startup_error("ended while it was starting")
            # Send no request until this process owns the port: another program may have bound it since it was checked.
            return processes.is_listening(process, port) and provisioning.is_ready(http)

        try:
            wait_until_blocking(is_ready, _START_TIMEOUT_SECONDS, interval_seconds=0.25)
        except PollingTimeoutError:
            raise self._build_startup_error(f"was not ready after {_START_TIMEOUT_SECONDS} s") from None

    def _build_startup_error(self, reason: str) -> N8nwrightError:
        last_lines = self.log_path.read_text(encoding="utf-8", errors="replace").splitlines()[-12:]
        message = "\n".join([f"n8n {self.version} {reason}. The end of {self.log_path}:", *last_lines])
        return _PortConflictError(message) if _PORT_CONFLICT_PATTERN.search(message) else N8nwrightError(message)
