"""Code that looks for redaction markers also finds those with an id."""

import pytest

from n8nwright.domain.redaction.markers import reject_redaction_markers
from n8nwright.domain.validation.validator import check_node
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.dry_run import DryRunInterceptError

MARKER = "[REDACTED:secret:3f9a61c2]"


def test_check_node_marker_with_id_reports_placeholder(catalog):
    parameters = {"url": f"https://example.com/{MARKER}"}
    node = {"type": "n8n-nodes-base.httpRequest", "typeVersion": 4.2, "parameters": parameters}
    assert "Fill in: secret" in [finding.message for finding in check_node(node, catalog)]


def test_require_unmarked_marker_with_id_names_path():
    with pytest.raises(N8nwrightError, match=r"^data\.token holds"):
        reject_redaction_markers({"data": {"token": MARKER}})


def test_dry_run_command_markers_with_ids_become_variables():
    source = "a = {apiKey: 'q7Zk29fLm4Xw81Rt0001'}; b = {apiKey: 'q7Zk29fLm4Xw81Rt0002'}"
    body = {"id": "1", "nodes": [{"name": "Code", "parameters": {"jsCode": source}}]}
    command = DryRunInterceptError("PUT", "http://127.0.0.1/api/v1/workflows/1", {}, body).build_curl_command(
        ["configured-api-key"]
    )
    assert "REDACTED" not in command
    assert "SECRET_2" in command
