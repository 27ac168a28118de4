"""Tests of the sandbox, its command and its installation."""

import json
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import httpx
import psutil
import pytest
from click.testing import CliRunner

from n8nwright.cli.main import cli
from n8nwright.cli.sandbox import Sandbox, find_free_port, install, lifecycle
from n8nwright.cli.sandbox.installation import Installation, parse_release_number
from n8nwright.cli.sandbox.state import SandboxRecord, load_record, save_record
from n8nwright.common import nodejs
from n8nwright.errors import N8nwrightError

TEST_DIRECTORY = Path(__file__).parent
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions or tools")


def ignore_progress(message):
    pass


def run_sandbox_command(*arguments):
    return CliRunner().invoke(cli, ["sandbox", *map(str, arguments)])


def is_api_key_valid(details):
    return httpx.get(f"{details.url}/api/v1/workflows", headers={"X-N8N-API-KEY": details.api_key}).is_success


@pytest.fixture
def sandbox(monkeypatch, tmp_path):
    """Yield the default sandbox, with a fake in place of n8n."""
    (tmp_path / "bin").mkdir()
    shutil.copy(TEST_DIRECTORY / "fake_n8n.py", tmp_path / "bin" / "n8n")
    monkeypatch.setattr(lifecycle, "install", lambda version, progress: Installation(tmp_path, tmp_path))
    monkeypatch.setattr(nodejs, "get_node_executable", lambda home: Path(sys.executable))
    yield Sandbox()
    for existing_sandbox in Sandbox.list_existing():
        existing_sandbox.stop(force=True)


@pytest.fixture
def occupied_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_start_real_n8n_binds_loopback_and_persists_data_and_key(newest_instance):
    """Depend on `newest_instance` only to wait until n8n is installed."""
    sandbox = Sandbox(newest_instance.version)
    try:
        first = sandbox.start(0)
        headers = {"X-N8N-API-KEY": first.api_key}
        httpx.post(f"{first.url}/api/v1/tags", json={"name": "kept"}, headers=headers).raise_for_status()
        server = psutil.Process(load_record(sandbox.folder / "sandbox.json").pid)
        process_tree = [server, *server.children(recursive=True)]
        sockets = [connection for process in process_tree for connection in process.net_connections("inet")]
        assert {
            address.ip for connection in sockets for address in (connection.laddr, connection.raddr) if address
        } == {"127.0.0.1"}

        assert sandbox.stop()
        assert not [process for process in process_tree if lifecycle.processes.is_alive(process)]
        assert sandbox.start() == first
        assert [tag["name"] for tag in httpx.get(f"{first.url}/api/v1/tags", headers=headers).json()["data"]] == [
            "kept"
        ]
    finally:
        sandbox.stop(force=True)


def test_sandbox_command_start_status_env_and_stop_succeed(sandbox):
    port = find_free_port()
    started = run_sandbox_command("--port", port)
    details = sandbox.get_running_details()
    assert f"is running at http://127.0.0.1:{port}" in started.stdout
    assert details.password not in started.output
    assert details.api_key not in started.output
    assert f"running at {details.url}" in run_sandbox_command("status").stdout
    assert f"export N8N_API_KEY={details.api_key}\n" in run_sandbox_command("env", "--format", "sh").stdout
    assert f"$env:N8N_URL = '{details.url}'\n" in run_sandbox_command("env", "--format", "powershell").stdout
    assert json.loads(run_sandbox_command("env", "--format", "json").stdout) == details.environment()

    assert "Stopped n8n" in run_sandbox_command("stop").stdout
    assert run_sandbox_command("stop").stdout == "No sandbox is running.\n"
    assert (
        run_sandbox_command("status").exit_code,
        run_sandbox_command("env").exit_code,
        run_sandbox_command("env").stdout,
    ) == (1, 1, "")


def test_env_with_two_sandboxes_requires_version(sandbox):
    sandbox.start(0)
    older = Sandbox("2.27.4").start(0)
    assert "--n8n 2.27.4 or --n8n" in run_sandbox_command("env").stderr
    assert json.loads(run_sandbox_command("env", "--n8n", "2.27.4", "--format", "json").stdout)["N8N_URL"] == older.url


def test_start_concurrent_calls_share_one_instance(sandbox):
    port = find_free_port()
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: Sandbox().start(port), range(2))
    assert first == second
    assert is_api_key_valid(first)
    with pytest.raises(N8nwrightError, match="already runs"):
        sandbox.start(port + 1)


@posix_only
def test_start_restricts_secret_files_to_owner(sandbox):
    sandbox.start(0)
    assert sandbox.folder.stat().st_mode & 0o777 == 0o700
    assert (sandbox.folder / "sandbox.json").stat().st_mode & 0o777 == 0o600


def test_start_does_not_inherit_n8n_variables(sandbox, monkeypatch):
    for name in ("DB_TYPE", "N8N_API_KEY", "N8N_LISTEN_ADDRESS", "WEBHOOK_URL", "NODE_ENV"):
        monkeypatch.setenv(name, "production")
    sandbox.start(0, {"EXECUTIONS_TIMEOUT": "5"})
    child_environment = json.loads((sandbox.folder / "environment.json").read_bytes())
    assert "production" not in child_environment.values()
    assert (child_environment["EXECUTIONS_TIMEOUT"], child_environment["N8N_DIAGNOSTICS_ENABLED"]) == ("5", "false")


def test_start_deleted_api_key_is_replaced(sandbox):
    first = sandbox.start(0)
    (sandbox.folder / "key").unlink()
    second = sandbox.start()
    assert is_api_key_valid(second)
    assert second.password == first.password

    (sandbox.folder / "key").unlink()
    (sandbox.folder / "password").write_text("changed", encoding="utf-8")
    with pytest.raises(N8nwrightError, match="changed the owner's login"):
        sandbox.start()


def test_start_occupied_port_fails_only_if_requested(sandbox, occupied_port):
    assert f"Port {occupied_port} is taken" in run_sandbox_command("--port", occupied_port).stderr
    save_record(sandbox.folder / "sandbox.json", SandboxRecord(port=occupied_port))
    assert f"Port {occupied_port} is taken, so" in run_sandbox_command().stderr
    assert is_api_key_valid(sandbox.get_running_details())


def test_start_port_occupied_after_selection_receives_no_request(sandbox, monkeypatch):
    monkeypatch.setattr(lifecycle, "choose_port", lambda requested, previous, progress: requested)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.raises(N8nwrightError, match="ended while it was starting"):
            sandbox.start(listener.getsockname()[1])
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("requested_port", [None, 0])
@pytest.mark.parametrize("port_variable", ["N8N_PORT", "N8N_RUNNERS_BROKER_PORT"])
def test_start_port_occupied_after_selection_is_replaced(
    sandbox, monkeypatch, occupied_port, port_variable, requested_port
):
    sandbox.folder.mkdir(parents=True)
    save_record(sandbox.folder / "sandbox.json", SandboxRecord(port=find_free_port()))
    overrides, launch = [{port_variable: str(occupied_port)}], sandbox.launch
    monkeypatch.setattr(
        sandbox,
        "launch",
        lambda arguments, environment: launch(arguments, environment | (overrides.pop() if overrides else {})),
    )
    assert is_api_key_valid(sandbox.start(requested_port))
    assert not overrides


def test_start_requested_port_occupied_during_installation_is_reported(sandbox, monkeypatch):
    port, install_fake = find_free_port(), lifecycle.install
    with ExitStack() as stack:
        occupy_port = cache(lambda: stack.enter_context(socket.create_server(("127.0.0.1", port))))
        monkeypatch.setattr(lifecycle, "install", lambda *arguments: occupy_port() and install_fake(*arguments))
        with pytest.raises(N8nwrightError, match=f"Port {port} is taken"):
            sandbox.start(port)


def test_start_crash_is_reported_with_log(sandbox):
    with pytest.raises(N8nwrightError, match="database is locked"):
        sandbox.start(0, {"CRASH": "database is locked"})
    assert sandbox.get_running_details() is None


def test_start_interrupted_leaves_no_process_and_can_be_retried(sandbox, monkeypatch):
    def set_up_owner_then_interrupt(http, record):
        lifecycle.provisioning.request_editor_api(http, "POST", "/owner/setup", {"password": record.password})
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lifecycle.provisioning, "ensure_api_key", set_up_owner_then_interrupt)
        sandbox.start(0)
    assert not sandbox.stop()
    assert is_api_key_valid(sandbox.start())


def test_stop_reused_pid_is_not_terminated(sandbox):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as unrelated_process:
        save_record(
            sandbox.folder / "sandbox.json",
            SandboxRecord(find_free_port(), api_key="old", pid=unrelated_process.pid, run_id="old"),
        )
        assert sandbox.get_running_details() is None
        assert not sandbox.stop()
        assert is_api_key_valid(sandbox.start())
        unrelated_process.communicate(b"\n")
    assert unrelated_process.returncode == 0


@pytest.mark.parametrize("byte_order_mark", [b"", b"\xef\xbb\xbf"])
def test_load_state_format_1_is_parsed(tmp_path, byte_order_mark):
    (tmp_path / "sandbox.json").write_bytes(
        byte_order_mark + (TEST_DIRECTORY / "samples" / "sandbox-format-1.json").read_bytes()
    )
    expected = SandboxRecord(5690, "owner@example.com", "N8sample", "sample-key", 4242, "0123456789abcdef")
    assert load_record(tmp_path / "sandbox.json") == expected


@pytest.mark.parametrize(
    ("content", "cause"), [("", "damaged"), ("[]", "damaged"), ('{"format": 1}', "port"), ('{"format": 2}', "newer")]
)
def test_start_invalid_state_file_raises_and_preserves_it(content, cause):
    path = Sandbox().folder / "sandbox.json"
    path.parent.mkdir(parents=True)
    path.write_text(content, encoding="utf-8")
    with pytest.raises(N8nwrightError, match=cause):
        Sandbox().start(0)
    assert path.read_text(encoding="utf-8") == content


@pytest.mark.parametrize("typed", ["2.27.4", " v2.27.4\n", "n8n@2.27.4"])
def test_parse_version_prefix_and_whitespace_are_ignored(typed):
    assert parse_release_number(typed) == "2.27.4"


@pytest.mark.parametrize("typed", ["2.27", "latest", "../2.27.4", "2.27.4 --global"])
def test_sandbox_command_invalid_version_is_rejected(typed):
    assert "is not an n8n release" in run_sandbox_command("--n8n", typed).stderr


@posix_only
def test_install_missing_compiler_raises_before_download(monkeypatch, tmp_path):
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(nodejs, "ensure_node_installed", lambda *_: tmp_path)
    with pytest.raises(N8nwrightError, match=r"PATH has no make.*build-essential"):
        install("2.27.4", ignore_progress)


def test_install_once_interrupted_restarts_in_empty_directory(tmp_path):
    directory = tmp_path / "cache" / "thing"

    def interrupt_install():
        (directory / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nodejs.install_once(directory, "thing", interrupt_install, ignore_progress)
    nodejs.install_once(directory, "thing", (directory / "whole").touch, ignore_progress)
    nodejs.install_once(directory, "thing", interrupt_install, ignore_progress)
    assert sorted(path.name for path in directory.iterdir()) == [".installed", "whole"]


def test_install_once_concurrent_call_waits_and_skips_install(tmp_path):
    installs, waiting_event = [], threading.Event()

    def record_install():
        installs.append(waiting_event.wait(10))

    def install_package(_):
        nodejs.install_once(tmp_path / "thing", "thing", record_install, lambda message: waiting_event.set())

    with ThreadPoolExecutor() as pool:
        list(pool.map(install_package, range(2)))
    assert installs == [True]


def test_run_step_does_not_inherit_stdin_or_stdout(tmp_path, capfd):
    echo = [sys.executable, "-c", "import sys; print(repr(sys.stdin.read()))"]
    assert nodejs.run_step("echo", echo, tmp_path, nodejs.build_node_environment(tmp_path), ignore_progress) == "''\n"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("stderr", "expected"),
    [
        ("npm warn old\nno compiler", "step failed with exit code 1:\nno compiler"),
        (
            "npm warn old\nnpm error code ETARGET\nnpm error No matching version",
            "step failed (ETARGET): the npm registry does not serve that package or version.",
        ),
        (
            "npm ERR! code ECONNREFUSED\nnpm ERR! at x",
            "step failed (ECONNREFUSED): the npm registry cannot be reached.",
        ),
        ("npm error Invalid URL", "step failed (exit code 1): run `npm doctor` to check npm's configuration."),
    ],
)
def test_run_step_failure_names_cause_without_npm_output(tmp_path, stderr, expected):
    command = [sys.executable, "-c", f"raise SystemExit({stderr!r})"]
    with pytest.raises(N8nwrightError) as raised:
        nodejs.run_step("step", command, tmp_path, nodejs.build_node_environment(tmp_path), ignore_progress)
    assert str(raised.value) == expected
