"""Test `n8nwright test` on real n8n, and its case files offline."""

from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from n8nwright.admin.guard.policy import GuardPolicy
from n8nwright.admin.saved_tests.case_file import (
    CaseFileError,
    format_yaml,
    load_case_file,
    parse_case_file,
    update_case_file,
)
from n8nwright.cli.commands import list_command_names
from n8nwright.cli.main import cli
from tests.support.rest_client import (
    RestClient,
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
    wait_until,
)
from tests.support.servers.proxy import start_proxy
from tests.support.workflows.mcp_servers import echo_request
from tests.support.workflows.workflow_graphs import build_call_node, build_request_node, build_subworkflow_trigger

SAMPLE = (Path(__file__).parent / "samples" / "saved-case-format-1.yaml").read_text(encoding="utf-8")
SECRET = "kq83hfz0PLw92mvA71xt"


@pytest.fixture
def rest_client(instance):
    """Return a REST client for the shared instance."""
    return RestClient(instance)


def run_command(instance, *arguments):
    environment = {"N8N_URL": instance.url, "N8N_API_KEY": instance.api_key, "N8NWRIGHT_DEBUG": "1"}
    return CliRunner().invoke(cli, ["test", *map(str, arguments)], env=environment, catch_exceptions=False)


def test_record_with_file_secret_and_random_value_passes_after_execution_is_deleted(instance, rest_client, tmp_path):
    with start_proxy() as service:
        service.add_rule(None, "", echo_request, times=None)
        body = {
            "text": "={{ $json.data }}",
            "key": "={{ $('Hook').item.json.body.password }}",
            "time": "={{ $now.toISO() }}",
            "nonce": "={{ Math.random() }}",
        }
        hook = build_webhook_node(responseMode="lastNode")
        nodes = [
            hook,
            build_node("Text", "extractFromFile", 1, {"operation": "text"}),
            build_request_node("Save", service.url, body),
            build_set_node("Reply", word="ok"),
        ]
        workflow_id = rest_client.create_workflow(build_linear_workflow(*nodes), publish=True)
        files = {"data": ("a.txt", "Zoë\n".encode()), "logo": ("a.png", b"\x89\xff")}
        url = f"{instance.url}/webhook/{hook['parameters']['path']}"
        assert httpx.post(url, data={"password": SECRET}, files=files, timeout=60).json() == {"word": "ok"}
        [execution] = wait_until(
            lambda: rest_client.request_public_api("GET", "/executions", workflowId=workflow_id, status="success")[
                "data"
            ]
        )
        recorded = run_command(instance, "--record", execution["id"], tmp_path)
        assert recorded.exit_code == 0, recorded.output
        rest_client.request_public_api("DELETE", f"/executions/{execution['id']}")
        [path] = tmp_path.glob("*.yaml")
        case = load_case_file(path).case
        [effect] = case.expect.effects["Save"]
        assert SECRET not in path.read_text(encoding="utf-8")
        assert (effect["body"]["text"], effect["body"]["nonce"]) == ("Zoë\n", "<number>")
        assert case.input.items[0]["binary"]["logo"]["data"] == "if8="
        result = run_command(instance, tmp_path)
        assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "1 case: 1 passed, 0 failed, 0 errors."), (
            result.output
        )
        assert len(service.exchanges) == 1


def test_run_with_changed_and_damaged_cases_reports_them_and_update_accepts_change(instance, rest_client, tmp_path):
    body = {"text": "=Hello {{ $json.body.customer }}", "day": "={{ $today.toISODate() }}"}
    nodes = [build_webhook_node(responseMode="lastNode"), build_request_node("Save", "http://127.0.0.1/unused", body)]
    workflow = build_linear_workflow(*nodes)
    workflow["nodes"].append(build_set_node("Unused", word="x"))
    rest_client.create_workflow(workflow)
    text = SAMPLE.replace("Orders", workflow["name"])
    changed_text = text.replace("text: Hello", "text: Dear")
    for name, content in {"a": text, "b": changed_text, "c": text.replace("  Save:\n    -", "  Svae:\n    -")}.items():
        (tmp_path / f"{name}.yaml").write_text(content, encoding="utf-8")

    result = run_command(instance, tmp_path, "--junit", tmp_path / "tests.xml")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "3 cases: 1 passed, 1 failed, 1 error."), (
        result.output
    )
    for expected in ("-        text: Dear Zoë", "+        text: Hello Zoë", "c.yaml:13: ", "reached: Unused\n"):
        assert expected in result.stdout
    assert ElementTree.parse(tmp_path / "tests.xml").getroot().attrib == {"tests": "3", "failures": "1", "errors": "1"}
    updated = run_command(instance, tmp_path / "b.yaml", "--update")
    assert updated.exit_code == 0, updated.output
    updated_text = (tmp_path / "b.yaml").read_text(encoding="utf-8")
    assert updated_text.partition("mocks:")[2] == text.partition("mocks:")[2]


def test_run_with_now_ignores_real_clock_and_static_data(instance, rest_client, tmp_path):
    source = """return [{text: '$now' + $json.year,
      dates: [new Date().toISOString(), Date.now(), $now.year, DateTime.utc().day]}];"""
    body = {"code": "={{ $json }}", "age": "={{ DateTime.fromISO('2024-02-20T12:00Z').diffNow('days').days }}"}
    body["recent"] = "={{ [10, 8].map(days => '2024-02-20T12:00Z'.toDateTime().isInLast(days, 'days')) }}"
    body["current"] = "={{ $now.minus(1, 'hour').isInLast(2, 'hours') && !$now.plus(1, 'day').isInLast() }}"
    # This program declares `$`, and ends only if the clock advances.
    legacy_source = (
        "const $ = Date.now(); while (Date.now() < $ + 50); return [{json: {year: new Date().getFullYear()}}];"
    )
    nodes = [
        build_subworkflow_trigger(),
        build_node("Legacy", "function", 1, {"functionCode": legacy_source}),
        build_code_node("Read", source),
        build_request_node("Save", "http://a/", body),
    ]
    state = build_code_node("State", "return $getWorkflowStaticData('global').isDone ? [] : [{}];")
    call = build_call_node("Call", rest_client.create_workflow(build_linear_workflow(*nodes)))
    workflow = build_linear_workflow(
        build_node("Start", "manualTrigger"), state, call, staticData={"global": {"isDone": True}}
    )
    rest_client.create_workflow(workflow)
    path = tmp_path / "case.yaml"
    path.write_text(f"format: 1\nworkflow: {workflow['name']}\nnow: 2024-02-29T12:00:00Z\n")
    updated = run_command(instance, path, "--update")
    assert updated.exit_code == 0, updated.output
    [effect] = load_case_file(path).case.expect.effects["Call/Save"]
    dates = ["2024-02-29T12:00:00.000Z", 1709208000000, 2024, 29]
    assert effect["body"] == {
        "code": {"text": "$now2024", "dates": dates},
        "age": -9,
        "recent": [True, False],
        "current": True,
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("trigger:", "triger:", 4, "unknown"),
        ("format: 1", "format: 2", 2, "Upgrade"),
        ("        - id: 7", "        - 7", 15, "mocks.Save"),
        ('"a,b"', "[]", 8, "string"),
        ("Hello Zoë", "'Hello", 29, "Invalid YAML"),
        ("Hello Zoë", ".nan", 29, "no JSON value"),
        ("Hello Zoë", "\x00", 29, "Invalid YAML"),
        ("trigger: Hook", "workflow: Other", 4, "duplicate"),
        ("now: 2024-02-29", "now: 2024-02-30", 5, "now"),
    ],
)
def test_parse_case_file_with_damage_names_line(old, new, line, reason):
    with pytest.raises(CaseFileError, match=f"^case.yaml:{line}: .*{reason}"):
        parse_case_file(Path("case.yaml"), SAMPLE.replace(old, new))


def test_parse_case_file_with_dates_and_words_keeps_strings():
    [item] = parse_case_file(Path("case.yaml"), SAMPLE).case.input.items
    assert item["json"]["body"] == {"customer": "Zoë", "total": 120.5, "due": "2024-03-01", "country": "no"}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.dictionaries(
        st.text() | st.sampled_from(["<<", "=", "1"]),
        st.text() | st.floats(-1e30, 1e30) | st.sampled_from(["2024-01-01", "null", "0o7", "="]),
    )
)
def test_format_yaml_with_any_json_is_read_back_unchanged(body):
    text = format_yaml({"format": 1, "workflow": "A", "expect": {"response": {"body": body}}})
    assert parse_case_file(Path("case.yaml"), text).case.expect.response == {"body": body}


def test_update_case_file_with_removed_values_keeps_comment_lines_and_line_endings(tmp_path):
    path = tmp_path / "case.yaml"
    path.write_text(SAMPLE, encoding="utf-8", newline="\r\n")
    update_case_file(load_case_file(path), {"expect": {"outcome": {"error": "Failed"}}})
    assert load_case_file(path).case.expect.outcome == {"error": "Failed"}
    assert b"# The caller gets the new id.\r\n" in path.read_bytes()


def test_update_case_file_with_unquoted_dates_keeps_their_spelling(tmp_path):
    text = (
        "format: 1\nworkflow: Orders\nnow: 2027-01-09T12:00:00Z\n"
        "input:\n  items:\n    - {day: 2027-01-09, at: 2027-01-09T12:00:00Z}\n"
    )
    (path := tmp_path / "case.yaml").write_text(text, encoding="utf-8")
    update_case_file(load_case_file(path), {"expect": {"outcome": {"status": "success"}}})
    assert path.read_text(encoding="utf-8") == f"{text}expect:\n  outcome:\n    status: success\n"


def test_guard_denies_test_command_because_it_reads_restricted_workflows():
    assert GuardPolicy([], list_command_names()).command_decisions["test"] == "deny"
