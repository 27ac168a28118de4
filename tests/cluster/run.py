"""Run tool tests on n8n in queue mode, through nginx and two replicas. Arguments for pytest replace `TEST_PATHS`.

Postgres, Redis and nginx come from conda-forge. All services listen on loopback and are removed afterwards.
"""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

from benchmarks.other_servers import print_progress
from n8nwright.cli.sandbox import Sandbox
from n8nwright.cli.sandbox.ports import LOOPBACK, choose_port
from n8nwright.common import nodejs, paths
from n8nwright.generated.versions import NEWEST
from tests.cluster.replicas import NGINX_VARIABLE, manage_process
from tests.support.instances import enable_built_in_server

PORTS = range(5790, 5798)
N8N_PORT, BROKER_PORT, POSTGRES_PORT, REDIS_PORT = PORTS[:4]
# For each worker: the ports of its health check and of its task runner broker.
WORKER_PORTS = (PORTS[4:6], PORTS[6:8])
# The tests whose executions run on a worker, or whose calls share locks and records across replicas.
TEST_PATHS = (
    "tests/tools/runs",
    "tests/tools/building/test_draft_ownership.py",
    "tests/tools/building/test_production_changes.py",
    "tests/tools/building/test_save.py",
    "tests/tools/debugging/test_retry_executions.py",
    "tests/tools/debugging/test_retry_from_trigger.py",
    "tests/tools/workflows/test_publish.py",
)
# A manual execution on a worker has no static data, also if n8n's editor starts it.
UNSUPPORTED_TEST = (
    "tests/tools/runs/test_execution_start.py"
    "::test_execute_workflow_with_pinned_trigger_runs_inputs_with_current_static_data"
)


def start_process(command, directory, **popen_options):
    """Start `command` in `directory` with its output in a log file, and return the process."""
    with (directory / f"{command[0].name}.log").open("ab") as log:
        return subprocess.Popen(
            command, cwd=directory, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **popen_options
        )


def start_postgres(bin_directory, directory, password):
    """Start Postgres on a new database in `directory`, and return a context manager that stops it."""
    directory.mkdir(mode=0o700)
    (directory / "password").write_text(password, encoding="utf-8")
    # Postgres refuses to run as root.
    owner = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    if owner:
        for path in (directory, directory / "password"):
            os.chown(path, owner["user"], owner["group"])
    initdb_command = [
        bin_directory / "initdb",
        "-D",
        "data",
        "-U",
        "postgres",
        "-A",
        "scram-sha-256",
        "--pwfile",
        "password",
    ]
    subprocess.run(
        [*initdb_command, "-E", "UTF8", "--no-sync"], cwd=directory, stdout=subprocess.DEVNULL, check=True, **owner
    )
    server_command = [
        bin_directory / "postgres",
        "-D",
        "data",
        "-h",
        LOOPBACK,
        "-p",
        str(POSTGRES_PORT),
        "-k",
        "",
        "-F",
    ]
    return manage_process(start_process(server_command, directory, **owner), POSTGRES_PORT)


def start_redis(bin_directory, directory, password):
    """Start Redis, and return a context manager that stops it."""
    server_command = [bin_directory / "redis-server", "--bind", LOOPBACK, "--port", str(REDIS_PORT), "--save", ""]
    return manage_process(start_process([*server_command, "--requirepass", password], directory), REDIS_PORT)


@contextmanager
def start_queue_mode_n8n(bin_directory, directory):
    """Start n8n in queue mode with two workers, and yield the path of the JSON file that describes the instance."""
    password = secrets.token_hex(16)
    shared_variables = {
        "EXECUTIONS_MODE": "queue",
        "OFFLOAD_MANUAL_EXECUTIONS_TO_WORKERS": "true",
        "DB_TYPE": "postgresdb",
        "DB_POSTGRESDB_HOST": LOOPBACK,
        "DB_POSTGRESDB_PORT": str(POSTGRES_PORT),
        "DB_POSTGRESDB_DATABASE": "postgres",
        "DB_POSTGRESDB_PASSWORD": password,
        "QUEUE_BULL_REDIS_HOST": LOOPBACK,
        "QUEUE_BULL_REDIS_PORT": str(REDIS_PORT),
        "QUEUE_BULL_REDIS_PASSWORD": password,
        "N8N_PORT": str(N8N_PORT),
        "N8N_GRACEFUL_SHUTDOWN_TIMEOUT": "3",
    }
    sandbox = Sandbox(NEWEST, directory / "n8n", print_progress)
    with ExitStack() as stack:
        stack.enter_context(start_postgres(bin_directory, directory / "postgres", password))
        stack.enter_context(start_redis(bin_directory, directory, password))
        stack.callback(sandbox.stop, force=True)
        details = sandbox.start(N8N_PORT, shared_variables | {"N8N_RUNNERS_BROKER_PORT": str(BROKER_PORT)})
        for health_port, broker_port in WORKER_PORTS:
            print_progress("Starting a worker")
            worker_variables = {
                "QUEUE_HEALTH_CHECK_ACTIVE": "true",
                "QUEUE_HEALTH_CHECK_PORT": str(health_port),
                "N8N_WORKER_SERVER_ADDRESS": LOOPBACK,
                "N8N_RUNNERS_BROKER_PORT": str(broker_port),
            }
            stack.enter_context(
                manage_process(sandbox.launch(["worker"], shared_variables | worker_variables), health_port)
            )
        instance = asdict(details) | {"mcp_token": enable_built_in_server(details)}
        paths.write_atomically(directory / "instance.json", json.dumps(instance).encode())
        yield directory / "instance.json"


def main():
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for port in PORTS:
        choose_port(port, port, print_progress)
    with tempfile.TemporaryDirectory(prefix="n8nwright-cluster-") as name:
        # Install outside the cache directory, which the Postgres user may be unable to read. The downloads are still
        # cached.
        directory = Path(name)
        directory.chmod(0o711)
        specs = ["postgresql=17", "redis-server=8", "nginx=1"]
        nodejs.install_from_conda("Postgres, Redis and nginx", specs, directory / "programs", print_progress)
        bin_directory = directory / "programs" / "bin"
        with start_queue_mode_n8n(bin_directory, directory) as instance_file:
            variables = {
                "N8NWRIGHT_TEST_INSTANCES": str(instance_file),
                NGINX_VARIABLE: str(bin_directory.with_name("sbin") / "nginx"),
            }
            arguments = sys.argv[1:] or ["-m", "live", *TEST_PATHS]
            return subprocess.run(
                [sys.executable, "-m", "pytest", "--deselect", UNSUPPORTED_TEST, *arguments], env=os.environ | variables
            ).returncode


if __name__ == "__main__":
    sys.exit(main())
