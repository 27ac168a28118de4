"""Cases that produce each finding code that needs an n8n instance."""

from types import SimpleNamespace

import httpx
import pytest

from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.validation.codes import load_finding_codes
from n8nwright.services.mcp_servers import client, token_store
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node
from tests.support.servers.proxy import hang_request
from tests.support.workflows.mcp_servers import (
    build_date_tool,
    build_server_workflow,
    build_subworkflow,
    build_workflow_tool,
)


def create_date_server(setup, *, publish=True, **options):
    return setup.factory.create_workflow(build_server_workflow(build_date_tool("week"), **options), publish=publish)


def create_calling_server(setup, *nodes, publish=False, edit=None, **fields):
    subworkflow_id = setup.factory.create_workflow(
        build_subworkflow({"a": "string"}, *nodes, **fields), publish=publish
    )
    if edit:
        setup.factory.edit_draft(subworkflow_id, edit)
    return setup.factory.create_workflow(build_server_workflow(build_workflow_tool("call", subworkflow_id, a="x")))


def create_server_with_draft(setup):
    workflow_id = create_date_server(setup)
    setup.factory.edit_draft(workflow_id, lambda nodes: nodes["week"]["parameters"].update(part="year"))
    return workflow_id


def create_server_on_webhook_path(setup):
    webhook = build_webhook_node()
    setup.factory.create_workflow(build_linear_workflow(webhook), publish=True)
    return create_date_server(setup, publish=False, path=webhook["parameters"]["path"])


def create_server_with_deleted_credential(setup):
    credential = setup.factory.create_credential("token")
    workflow_id = create_date_server(setup, publish=False, credential=credential)
    setup.factory.rest_client.request_public_api("DELETE", f"/credentials/{credential['id']}")
    return workflow_id


def create_server_with_stale_token(setup):
    workflow_id = create_date_server(setup, credential=setup.factory.create_credential("current"))
    token_store.store_token(InstanceConfig(setup.proxy.url, "key"), workflow_id, token_store.Token("stale"))
    return workflow_id


def create_server_with_buffered_stream(setup):
    setup.monkeypatch.setattr(client, "CONNECT_TIMEOUT_SECONDS", 0.5)
    setup.proxy.add_rule("GET", "/sse", hang_request)
    return create_date_server(setup, version=1.1)


def create_server_with_html_response(setup):
    setup.proxy.add_rule("POST", "/mcp/", lambda call: call.reply(httpx.Response(405, html="<p>Not allowed</p>")))
    return create_date_server(setup)


# Each function creates a workflow and returns its ID.
INSTANCE_CASES = {
    "mcp_caller_refused": lambda setup: create_calling_server(setup, settings={"callerPolicy": "none"}),
    "mcp_draft_differs": create_server_with_draft,
    "mcp_missing_subworkflow": lambda setup: setup.factory.create_workflow(
        build_server_workflow(build_workflow_tool("call", "nothing", a="x"))
    ),
    "mcp_stream_buffered": create_server_with_buffered_stream,
    "mcp_subworkflow_draft": lambda setup: create_calling_server(
        setup, publish=True, edit=lambda nodes: nodes["Done"].update(disabled=True)
    ),
    "mcp_subworkflow_fault": lambda setup: create_calling_server(setup, build_node("Get", "httpRequest", 4.2)),
    "mcp_taken_path": create_server_on_webhook_path,
    "mcp_token_refused": create_server_with_stale_token,
    "mcp_unpublished_server": lambda setup: create_date_server(setup, publish=False),
    "mcp_unpublished_subworkflow": create_calling_server,
    "mcp_unreachable": create_server_with_html_response,
    "unknown_credential": create_server_with_deleted_credential,
}


@pytest.mark.parametrize("code", INSTANCE_CASES)
def test_check_mcp_server_case_produces_its_code_as_declared(code, scene, behind_proxy, monkeypatch):
    proxy, call = behind_proxy
    workflow_id = INSTANCE_CASES[code](SimpleNamespace(factory=scene, proxy=proxy, monkeypatch=monkeypatch))
    findings = call("check_mcp_server", workflowId=workflow_id).structured["findings"]
    assert code in [finding["code"] for finding in findings]
    for finding in findings:
        assert finding["severity"] in load_finding_codes()[finding["code"]].severities, finding
