"""Tests of the audit checks that read one workflow."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from n8nwright.domain.audit.inspection import inspect_workflow
from tests.support.rest_client import build_code_node, build_linear_workflow, build_node, build_webhook_node

SECRET = "k8Zr2mQx7Lw4Tn9Bv3Hs6Yd1"
MANUAL_TRIGGER = build_node("Start", "manualTrigger")


def inspect_nodes(catalog, *nodes, is_published=True, **fields):
    workflow = build_linear_workflow(*nodes, id="w1", activeVersionId="v1" if is_published else None)
    return inspect_workflow(workflow | fields, catalog)


def list_node_names(record, check):
    return [finding.node_name for finding in record.findings if finding.check == check]


@pytest.mark.parametrize(
    ("query", "operation", "is_reported"),
    [
        ("SELECT * FROM t WHERE a = '{{ $json.body.a }}'", "executeQuery", True),
        ("=SELECT {{ $('Start').item.json.a }}", "executeQuery", True),
        ("{{ $fromAI('sql') }}", "executeQuery", True),
        ("SELECT {{ Number($json.a) + $json.b }}", "executeQuery", True),
        ("SELECT {{ Number($('Start').item.json.a) }}", "executeQuery", False),
        ("SELECT '{{ $now.toISO() }}'", "executeQuery", False),
        ("SELECT * FROM t WHERE a = $1", "executeQuery", False),
        ("SELECT {{ $json.a }}", "select", False),
    ],
)
def test_sql_check_reports_only_input_in_active_query(catalog, query, operation, is_reported):
    node = build_node("Query", "postgres", 2.5, {"operation": operation, "query": query})
    assert list_node_names(inspect_nodes(catalog, MANUAL_TRIGGER, node), "sql_from_input") == ["Query"] * is_reported


@pytest.mark.parametrize(
    ("node", "is_reported"),
    [
        (build_node("N", "httpRequest", 4.2, {"options": {"allowUnauthorizedCerts": True}}), True),
        (build_node("N", "httpRequest", 1, {"allowUnauthorizedCerts": True}), True),
        (build_node("N", "rssFeedRead", 1.1, {"options": {"ignoreSSL": True}}), True),
        (build_code_node("N", "await this.helpers.httpRequest({skipSslCertificateValidation: true});"), True),
        (build_node("N", "httpRequest", 4.2, {"options": {"allowUnauthorizedCerts": False}}), False),
        (build_node("N", "httpRequest", 1, {"allowUnauthorizedCerts": True}, disabled=True), False),
    ],
)
def test_tls_check_reports_enabled_bypass(catalog, node, is_reported):
    assert list_node_names(inspect_nodes(catalog, node), "tls_disabled") == ["N"] * is_reported


@pytest.mark.parametrize(
    ("node", "is_published", "is_reported"),
    [
        (build_webhook_node(), True, True),
        (build_webhook_node(), False, False),
        (build_webhook_node() | {"disabled": True}, True, False),
        (build_webhook_node(authentication="headerAuth"), True, False),
        (build_webhook_node(options={"ipWhitelist": "192.0.2.1"}), True, False),
        (build_node("Hook", "@n8n/n8n-nodes-langchain.chatTrigger", 1.1, {"public": True}), True, True),
        (build_node("Hook", "@n8n/n8n-nodes-langchain.chatTrigger", 1.1), True, False),
    ],
)
def test_webhook_check_reports_served_url_without_protection(catalog, node, is_published, is_reported):
    record = inspect_nodes(catalog, node, is_published=is_published)
    assert list_node_names(record, "open_webhook") == ["Hook"] * is_reported


def test_failure_check_reports_missing_handler_and_unconnected_error_output(catalog):
    hook, step = build_webhook_node(), build_code_node("Step", "return [];") | {"onError": "continueErrorOutput"}
    nodes, handled = (hook, step, build_node("End", "noOp")), {"settings": {"errorWorkflow": "w2"}}
    assert list_node_names(inspect_nodes(catalog, *nodes), "unreported_failure") == [None, "Step"]
    connections = {"Step": {"main": [[], [{"node": "End", "type": "main", "index": 0}]]}}
    assert not list_node_names(inspect_nodes(catalog, *nodes, connections=connections, **handled), "unreported_failure")
    assert not list_node_names(inspect_nodes(catalog, hook, build_node("E", "errorTrigger")), "unreported_failure")


def test_inspect_workflow_with_pending_draft_tells_versions_apart(catalog):
    published = build_linear_workflow(MANUAL_TRIGGER, build_node("Old", "function"), build_node("Bad", "noSuchType"))
    headers = {"parameters": [{"name": "Authorization", "value": f"Bearer {SECRET}"}]}
    call = build_node("Call", "httpRequest", 4.2, {"sendHeaders": True, "headerParameters": headers})
    record = inspect_nodes(catalog, MANUAL_TRIGGER, build_node("Old", "function"), call, activeVersion=published)
    assert {(finding.check, finding.node_name, finding.is_live) for finding in record.findings} == {
        ("validation_error", "Bad", True),
        ("removed_in_n8n3", "Old", True),
        ("typed_secret", "Call", False),
        ("pending_draft", None, True),
    }
    assert SECRET not in repr(record)


@given(
    st.sampled_from(["parameters", "credentials", "type", "typeVersion", "name"]),
    st.recursive(st.none() | st.integers() | st.text(max_size=3), lambda child: st.lists(child, max_size=2)),
)
def test_inspect_workflow_with_malformed_node_returns_record(catalog, field, value):
    record = inspect_nodes(catalog, build_webhook_node(), nodes=[build_webhook_node() | {field: value}])
    assert record.id == "w1"
    assert record.findings
