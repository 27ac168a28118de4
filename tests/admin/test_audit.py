"""Tests of `n8nwright audit` and its HTML report."""

import os
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from n8nwright.admin.audit_report.diagram import render_diagrams
from n8nwright.admin.audit_report.markup import render_markup
from n8nwright.domain.audit.model import Dependency, WorkflowRecord
from n8nwright.domain.audit.references import Inventory, WorkflowState
from n8nwright.services.audit.run import AuditResult
from tests.support.rest_client import (
    RestClient,
    build_linear_workflow,
    build_node,
    build_webhook_node,
    generate_unique_name,
)

MARKUP = '<img src=x onerror="a()"></title>&amp;'


class ParsedPage(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_audit_command_reports_restricted_workflow_and_keeps_names_as_text(instance, run_cli, home):
    rest_client, prefix, secret = RestClient(instance), generate_unique_name(), "k8Zr2mQx7Lw4Tn9Bv3Hs6Yd1"
    fetch = build_node("Fetch", "httpRequest", 4.2, {"url": f"https://example.com/?api_key={secret}"}, disabled=True)
    workflow = build_linear_workflow(
        build_webhook_node(f"\x1b[2J{MARKUP}"), fetch, name=f"{prefix} {MARKUP}", settings={"errorWorkflow": "gone"}
    )
    workflow_id = rest_client.create_workflow(workflow, available=False, publish=True)
    try:
        rest_client.request_editor_api("PATCH", f"/workflows/{workflow_id}", {"nodes": [fetch], "connections": {}})
        os.environ.update(N8N_URL=instance.url, N8N_API_KEY=instance.api_key)
        output = run_cli("audit", "--only", f"{prefix}*", "--html", "report.html")
    finally:
        rest_client.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")
    for expected in ("error workflow gone was not found", "'Fetch': in url", f"'\\x1b[2J{MARKUP}': webhook URL"):
        assert expected in output
    assert "(pending_draft): 1 workflow" in output
    text = (home / "report.html").read_text(encoding="utf-8")
    assert secret not in text + output
    page = ParsedPage(text)
    assert workflow["name"] in page.texts
    assert not {tag for tag, _ in page.elements} & {"img", "script", "link"}
    assert all(attributes["href"].startswith("#") for tag, attributes in page.elements if tag == "a")


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(lambda call: call[0] != call[1])))
def test_render_diagrams_for_any_call_graph_draws_each_box_and_edge_once(calls):
    records = [
        WorkflowRecord(
            str(number),
            "",
            None,
            True,
            "",
            dependencies=tuple(
                Dependency("sub-workflow", str(target), "", "Call", True)
                for source, target in calls
                if source == number
            ),
        )
        for number in range(6)
    ]
    inventory = Inventory({record.id: WorkflowState(record.id, True, False) for record in records})
    figures = [ParsedPage(render_markup(figure)) for figure in render_diagrams(AuditResult(records, {}, inventory))]
    positions = {
        (index, attributes["x"], attributes["y"])
        for index, figure in enumerate(figures)
        for _, attributes in figure.elements
        if attributes.get("class", "").startswith("box")
    }
    assert len(positions) == len({number for call in calls for number in call})
    assert sum(tag == "path" for figure in figures for tag, _ in figure.elements) == len(calls)
