"""Test every management tool on every described release, against a mock validated by its OpenAPI description."""

import asyncio
import json
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright import limits
from n8nwright.codegen.management import list_operations
from n8nwright.codegen.overlay import strip_parameter_names
from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.redaction import REDACTED
from n8nwright.generated.versions import NEWEST, VERSIONS
from n8nwright.server.dispatch import Dispatcher
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter
from tests.support.management import (
    assert_exchange_matches_spec,
    generate_arguments,
    get_management_tools,
    load_management_spec,
    mock_from_openapi,
)
from tests.support.openapi import load_extract
from tests.support.servers import proxy as faults

CATALOG = ToolCatalog(ToolFilter(["all"]))
# The mock's workflows are not valid graphs, so the live tests cover these tools.
TOOLS_REQUIRING_GRAPH = {f"n8n_workflows_{verb}" for verb in ("create", "update", "publish", "delete")} | {
    "n8n_executions_retry"
}
SECRET = "correct horse"


@contextmanager
def mock_release(
    version, transform_response=lambda exchange, response_body: response_body, all_workflows=True, reported_version=None
):
    """Yield `call(tool, **arguments)` for a mock of n8n `version`. The mock is available as `call.proxy`."""
    with faults.start_proxy() as proxy, asyncio.Runner() as runner:
        respond_as_reported_version, respond_as_actual_version = (
            mock_from_openapi(reported_version or version),
            mock_from_openapi(version, transform_response),
        )
        proxy.add_rule(
            None,
            "",
            lambda call: (respond_as_reported_version if call.path == "/" else respond_as_actual_version)(call),
            times=None,
        )
        dispatcher = Dispatcher(CATALOG, InstanceConfig(proxy.url, "the-api-key"), all_workflows)

        def call(name, /, **arguments):
            proxy.exchanges.clear()
            reply = runner.run(dispatcher.call_tool(name, arguments))
            assert "failed with an unexpected" not in reply.text
            if not reply.is_error:
                jsonschema.Draft202012Validator(CATALOG.get_tool(name).listing["outputSchema"]).validate(
                    reply.structured
                )
            return reply

        call.proxy = proxy
        call.list_write_requests = lambda: [
            exchange for exchange in proxy.exchanges if exchange.method not in {"GET", "OPTIONS"}
        ]
        yield call
        runner.run(dispatcher.close())


@pytest.mark.parametrize("version", VERSIONS)
def test_operations_of_each_release_are_exposed_or_withheld(version):
    exposed_operations = [
        operation for operation in load_management_spec().operations.values() if version in operation.releases
    ]
    keys = [
        key
        for operation in exposed_operations
        for key in (operation.releases[version].key, operation.entry.previous_route)
        if key
    ]
    covered = set(map(strip_parameter_names, [*keys, *load_management_spec().withheld]))
    assert set(map(strip_parameter_names, list_operations(load_extract(version)))) <= covered
    assert (
        len(exposed_operations) == len(get_management_tools(version)) >= {"2.27.4": 78, "2.41.1": 140}.get(version, 0)
    )


def test_annotations_match_http_method_and_risk():
    hints = {name: tool["annotations"] for name, tool in get_management_tools(NEWEST).items()}
    irreversible_pattern = (
        "transfer|packages_(install|update)|_pull|_push|_retry|_stop|update_(ldap|oidc|saml)|role_mappings_[cum]"
    )
    for name, hint in hints.items():
        method = load_management_spec().operations[name].newest.key.split()[0]
        assert hint["readOnlyHint"] == (method == "GET" or name == "n8n_audit_generate"), name
        assert hint["destructiveHint"] or not (method == "DELETE" or re.search(irreversible_pattern, name)), name
    for tool in CATALOG.tools:
        assert ("dryRun" in tool.listing["inputSchema"]["properties"]) == (tool.risk != "read"), tool.name


@pytest.mark.parametrize("version", VERSIONS)
def test_requests_with_all_arguments_match_openapi_description(version):
    with mock_release(version) as call:
        for name, tool in get_management_tools(version).items():
            if name not in TOOLS_REQUIRING_GRAPH:
                reply = call(name, **generate_arguments(tool))
                assert not reply.is_error, f"{name}: {reply.text}"
                api_requests = [exchange for exchange in call.proxy.exchanges if exchange.target.startswith("/api/")]
                assert api_requests, name
                assert_exchange_matches_spec(version, api_requests[-1])
                assert bool(call.list_write_requests()) == (
                    not tool["annotations"]["readOnlyHint"] or name == "n8n_audit_generate"
                )


def test_dry_run_sends_no_write_and_returns_curl_command():
    with mock_release(NEWEST) as call:
        for name, tool in get_management_tools(NEWEST).items():
            if not tool["annotations"]["readOnlyHint"] and name not in TOOLS_REQUIRING_GRAPH:
                curl = call(name, **generate_arguments(tool), dryRun=True).structured["curl"]
                assert "X-N8N-API-KEY: $N8N_API_KEY" in shlex.split(curl), name
                assert call.list_write_requests() == [], name


def test_tools_with_restricted_workflow_or_execution_are_rejected():
    with mock_release(NEWEST, all_workflows=False) as call:
        for name, tool in get_management_tools(NEWEST).items():
            instance_wide_name_parts = (
                "source_control_pu",
                "promotions_promote",
                "_apply",
                "projects_delete",
                "folders_delete",
            )
            id_arguments = tool["inputSchema"]["properties"].keys() & {"workflowId", "executionId"}
            if id_arguments or (any(part in name for part in instance_wide_name_parts) and "configure" not in name):
                reply = call(name, **generate_arguments(tool))
                assert reply.is_error and "not available in MCP" in reply.text, name
                assert call.list_write_requests() == [], name


def test_instance_wide_operations_require_all_workflows_option():
    with mock_release(NEWEST, all_workflows=False) as call:
        for name in ("n8n_log_streaming_create", "n8n_log_streaming_update", "n8n_settings_update_otel"):
            assert "--all-workflows" in call(name, **generate_arguments(get_management_tools(NEWEST)[name])).text
            assert call.list_write_requests() == []
        for name in ("n8n_community_packages_install", "n8n_community_packages_update"):
            assert "--all-workflows" in call(name, name="n8n-nodes-a", verify=False).text
            assert call.list_write_requests() == []
            call(name, name="n8n-nodes-a")
            assert json.loads(call.list_write_requests()[0].body)["verify"] is True


def test_workflows_update_with_folder_does_not_publish():
    def add_empty_graph(_, response_body):
        return {**response_body, "nodes": [], "connections": {}, "isArchived": False}

    with mock_release(NEWEST, add_empty_graph) as call:
        move = {"workflowId": "a", "parentFolderId": "f"}
        assert '"parentFolderId":"f"' in call("n8n_workflows_update", **move, dryRun=True).structured["curl"]
        assert not call("n8n_workflows_update", **move).is_error
        [request] = call.list_write_requests()
        assert (json.loads(request.body)["parentFolderId"], request.target.split("?")[1]) == (
            "f",
            "publishIfActive=false",
        )
        assert_exchange_matches_spec(NEWEST, request)


def test_unsupported_operation_or_argument_names_supporting_release():
    with mock_release("2.27.4") as call:
        assert "2.41.1 has it, and this instance is 2.27.4" in call("n8n_roles_list").text
        assert "with startedAfter needs a newer n8n" in call("n8n_executions_list", startedAfter="2026-01-01").text
        assert [exchange for exchange in call.proxy.exchanges if exchange.target != "/"] == []
    with mock_release(NEWEST) as call:
        assert "with offset is no longer part" in call("n8n_workflows_history", workflowId="a", offset=1).text


def test_undescribed_release_uses_neighbouring_descriptions():
    with mock_release("2.34.6", reported_version="2.30.0") as call:
        assert not call("n8n_settings_get_otel").is_error
        assert "2.41.1 has it" in call("n8n_roles_list").text
        call("n8n_workflows_unpublish", workflowId="a")
        assert call.list_write_requests()[0].target.endswith("/deactivate")
    with mock_release("2.27.4", reported_version="2.30.0") as call:
        assert "2.34.6 has it, and this instance is 2.30.0" in call("n8n_settings_get_otel").text
    with mock_release(NEWEST, reported_version="99.0.0") as call:
        assert not call("n8n_roles_list").is_error


@pytest.mark.parametrize(
    ("settings_type", "secret_field", "other_field"),
    [
        ("ldap", "bindingAdminPassword", "loginLabel"),
        ("oidc", "clientSecret", "clientId"),
        ("saml", "signingPrivateKey", "loginLabel"),
        ("otel", "exporterHeaders", "exporterServiceName"),
    ],
)
def test_settings_update_with_redacted_values_preserves_secret(settings_type, secret_field, other_field):
    with mock_release(NEWEST, lambda _, response_body: {**response_body, secret_field: SECRET}) as call:
        redacted_settings = call(f"n8n_settings_get_{settings_type}").structured
        assert redacted_settings[secret_field] == REDACTED
        assert SECRET not in call(f"n8n_settings_update_{settings_type}", **{other_field: "new"}, dryRun=True).text
        for arguments in ({other_field: "new"}, {other_field: "new", secret_field: redacted_settings[secret_field]}):
            assert SECRET not in call(f"n8n_settings_update_{settings_type}", **arguments).text
            request_body = json.loads(call.list_write_requests()[0].body)
            assert (request_body[secret_field], request_body[other_field]) == (SECRET, "new")


def test_variables_update_with_redaction_marker_is_rejected():
    with mock_release(NEWEST) as call:
        assert (
            "value holds a redaction mark" in call("n8n_variables_update", variableId="a", key="K", value=REDACTED).text
        )
        assert call.list_write_requests() == []


def capture_curl_arguments(command, **variables):
    """Run `command` in a shell with the environment `variables`, and return the arguments passed to curl."""
    script = f"curl() {{ printf '%s\\0' \"$@\"; }}; {command}"
    process = subprocess.run([shutil.which("sh")], input=script.encode(), env=variables, capture_output=True)
    return process.stdout.decode().split("\0")[:-1]


@pytest.mark.skipif(not shutil.which("sh"), reason="It needs a POSIX shell.")
def test_dry_run_command_matches_actual_request():
    fragments = [
        "'",
        '"',
        "\\",
        "$(echo no)",
        "`echo no`",
        "$HOME",
        "\n",
        " ",
        ";",
        "#",
        "../",
        "?",
        "&",
        "%",
        "é表",
        "a",
        "@",
    ]
    text = st.lists(st.sampled_from(fragments), max_size=8).map(lambda parts: "x" + "".join(parts))

    @settings(max_examples=25)
    @given(text, text)
    def assert_command_matches_request(variable, value):
        arguments = {"variableId": variable, "key": "K", "value": value}
        curl_arguments = capture_curl_arguments(
            call("n8n_variables_update", **arguments, dryRun=True).structured["curl"], N8N_API_KEY="k y"
        )
        call("n8n_variables_update", **arguments)
        [request] = call.list_write_requests()
        assert curl_arguments[:5] == ["-X", "PUT", call.proxy.url + request.target, "-H", "X-N8N-API-KEY: k y"]
        assert json.loads(curl_arguments[-1]) == json.loads(request.body) == {"key": "K", "value": value}
        assert request.target.count("/") == "/api/v1/variables/".count("/")

    with mock_release(NEWEST) as call:
        assert_command_matches_request()
        data = {"user": "the-api-key", "password": SECRET}
        curl = call("n8n_credentials_create", name="it's the-api-key", type="a", data=data, dryRun=True).structured[
            "curl"
        ]
    assert SECRET not in curl and "the-api-key" not in curl
    assert capture_curl_arguments(curl, N8N_API_KEY="k") == [], "without its secrets it must not run"
    body = json.loads(capture_curl_arguments(curl, SECRET_1="1", SECRET_2="2", SECRET_3="3")[-1])
    assert body == {"name": "it's 1", "type": "a", "data": {"user": "2", "password": "3"}}


def test_unpaginated_list_with_oversized_entry_is_fully_paginated():
    packages = [
        {"packageName": f"p{n}", "authorName": "x " * (limits.MAX_REPLY_BYTES if n == 3 else 900)} for n in range(90)
    ]
    with mock_release(NEWEST, lambda *_: packages) as call:
        pages = [call("n8n_community_packages_list").structured]
        while pages[-1]["nextCursor"]:
            pages.append(call("n8n_community_packages_list", cursor=pages[-1]["nextCursor"]).structured)
        assert [package["packageName"] for page in pages for package in page["data"]] == [f"p{n}" for n in range(90)]
        assert ["without authorName" in page["truncated"] for page in pages if "truncated" in page] == [True]
        assert "cursor" in call("n8n_community_packages_list", cursor="made up").text
