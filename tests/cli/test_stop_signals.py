"""`demo`, `backup` and `apply` handle SIGTERM and SIGHUP like Ctrl-C."""

import os
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from n8nwright.admin.backup import storage
from n8nwright.cli.commands.local_n8n import demo
from tests.admin.backup.test_storage import build_backup
from tests.support.rest_client import wait_until
from tests.support.servers.proxy import hang_request, start_proxy

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM and SIGHUP"),
    pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"]),
]


@pytest.fixture(autouse=True)
def reset_sighup_handler():
    """Undo the SIG_IGN that a test run inherits from nohup."""
    previous_handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, previous_handler)


def test_demo_on_repeated_stop_signal_stops_sandbox(signal_name, monkeypatch):
    number, completed_steps = signal.Signals[signal_name], []

    def stop_sandbox():
        signal.raise_signal(number)
        completed_steps.append("stop")

    sandbox = Mock(get_running_details=lambda: None, start=lambda: signal.raise_signal(number), stop=stop_sandbox)
    monkeypatch.setattr(demo, "Sandbox", Mock(return_value=sandbox))
    previous_handler = signal.getsignal(number)
    assert CliRunner().invoke(demo.command).exit_code == 1
    assert (completed_steps, signal.getsignal(number)) == (["stop"], previous_handler)


@pytest.mark.parametrize("command_name", ["backup", "apply"])
def test_transfer_command_on_stop_signal_exits_with_status_1(command_name, signal_name, tmp_path):
    storage.write_backup(tmp_path / "backup", build_backup("a"), ())
    with start_proxy() as mock:
        mock.set_default_action(hang_request)
        environment = os.environ | {"N8N_URL": mock.url, "N8N_API_KEY": "test-key"}
        command = [sys.executable, "-m", "n8nwright", command_name, tmp_path / "backup"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            wait_until(lambda: mock.exchanges)
            process.send_signal(signal.Signals[signal_name])
            assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("Aborted!", 1)
