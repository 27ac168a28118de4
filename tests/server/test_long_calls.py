"""Tests of progress, cancellation and shutdown during `test_workflow`, over both transports, on a real n8n."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from n8nwright.server.audit import get_log_path
from tests.support.jsonrpc import encode_tool_call, perform_handshake, send_line
from tests.support.mcp_client import (
    TOKEN,
    build_environment,
    connect_over_http,
    start_http_server,
    start_server,
    start_server_process,
)
from tests.support.rest_client import RestClient, build_linear_workflow, build_webhook_node, wait_until
from tests.support.workflows.workflow_graphs import build_slow_node

requires_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")


class SlowWorkflow:
    """A workflow with a slow node, with methods that observe its test copies in n8n."""

    def __init__(self, rest_client, wait_seconds=60):
        self.rest_client = rest_client
        self.id = rest_client.create_workflow(
            build_linear_workflow(build_webhook_node(), build_slow_node(wait_seconds))
        )
        self.arguments = {"workflowId": self.id, "pinData": {}}

    def list_copies(self):
        return self.rest_client.request_public_api("GET", "/workflows", name=self.id)["data"]

    def wait_until_running(self):
        [copy] = wait_until(self.list_copies)
        wait_until(
            lambda: self.rest_client.request_public_api("GET", "/executions", workflowId=copy["id"], status="running")[
                "data"
            ]
        )


@pytest.fixture(scope="module")
def rest_client(newest_instance):
    return RestClient(newest_instance)


@pytest.fixture
def environment(newest_instance):
    return build_environment(newest_instance)


def read_audit_outcomes():
    lines = get_log_path().read_bytes().splitlines() if get_log_path().exists() else []
    return [json.loads(line)["outcome"] for line in lines]


@pytest.mark.parametrize(("transport", "mode"), [("stdio", "auto"), ("http", "auto"), ("http", "legacy")])
def test_long_call_reports_progress_and_stops_when_cancelled(environment, rest_client, transport, mode):
    workflow, messages = SlowWorkflow(rest_client), []

    async def record_progress(_progress, _total, message):
        messages.append(message)

    with ExitStack() as stack:
        agent = stack.enter_context(
            start_server(environment, mode=mode)
            if transport == "stdio"
            else connect_over_http(stack.enter_context(start_http_server(environment)).url, mode=mode)
        )
        call = agent.portal.start_task_soon(
            lambda: agent.client.call_tool("test_workflow", workflow.arguments, progress_callback=record_progress)
        )
        wait_until(lambda: any("Running for" in message for message in messages))
        call.cancel()
        assert wait_until(read_audit_outcomes) == ["cancelled"]
        assert workflow.list_copies() == []
        assert not agent.call_for_result("get_sdk_reference", section="import").is_error


@pytest.mark.parametrize("header", ["User-Agent", "Mcp-Session-Id"])
def test_http_cancel_notification_stops_only_senders_call(environment, rest_client, header):
    workflow = SlowWorkflow(rest_client)
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json", header: "first-client"}
    notification = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    with (
        ThreadPoolExecutor() as pool,
        httpx.Client(headers=headers, trust_env=False, timeout=60) as http_client,
        start_http_server(environment) as process,
    ):
        call = pool.submit(
            http_client.post, process.url, content=encode_tool_call(1, "test_workflow", **workflow.arguments)
        )
        wait_until(workflow.list_copies)
        http_client.post(process.url, json=notification, headers={header: "second-client"})
        workflow.wait_until_running()
        assert not call.done()
        http_client.post(process.url, json=notification)
        assert "cancelled by its caller" in call.result().text
        assert workflow.list_copies() == []


@pytest.mark.parametrize(
    "shutdown_cause", [*(pytest.param(name, marks=requires_posix) for name in ("SIGTERM", "SIGHUP")), "closed stdin"]
)
def test_stdio_shutdown_during_call_removes_the_copy(environment, rest_client, shutdown_cause):
    workflow = SlowWorkflow(rest_client)
    with start_server_process(environment) as process:
        perform_handshake(process)
        send_line(process, encode_tool_call(1, "test_workflow", **workflow.arguments))
        workflow.wait_until_running()
        process.stdin.close() if shutdown_cause == "closed stdin" else process.send_signal(
            signal.Signals[shutdown_cause]
        )
        assert (process.wait(30), process.stderr.read()) == (0, b"")
    assert (workflow.list_copies(), read_audit_outcomes()) == ([], ["cancelled"])


@requires_posix
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_call_command_on_stop_signal_removes_the_copy(environment, rest_client, signal_name):
    workflow = SlowWorkflow(rest_client)
    command = [sys.executable, "-m", "n8nwright", "call", "test_workflow", json.dumps(workflow.arguments)]
    with subprocess.Popen(command, env=environment) as process:
        workflow.wait_until_running()
        process.send_signal(signal.Signals[signal_name])
        assert process.wait(30) == 1
    assert (workflow.list_copies(), read_audit_outcomes()) == ([], ["cancelled"])


@requires_posix
def test_http_shutdown_completes_short_call_and_cancels_long_call(environment, rest_client):
    long_workflow, short_workflow = SlowWorkflow(rest_client), SlowWorkflow(rest_client, wait_seconds=1)
    with start_http_server(environment) as process, connect_over_http(process.url, mode="legacy") as agent:
        agent.get_tools()
        long_call = agent.start("test_workflow", **long_workflow.arguments)
        long_workflow.wait_until_running()
        short_call = agent.start("test_workflow", **short_workflow.arguments)
        short_workflow.wait_until_running()
        process.terminate()
        assert short_call.result().structured_content["status"] == "success"
        assert "shutting down" in long_call.result().content[0].text
        assert (process.wait(30), process.stderr.read()) == (0, b"")
    assert long_workflow.list_copies() == short_workflow.list_copies() == []
