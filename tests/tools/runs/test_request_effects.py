"""Compare what a test reports for an HTTP Request node with what the real node sends, or why it fails."""

import json
from email import message_from_bytes
from urllib.parse import parse_qsl

import httpx
import pytest

from n8nwright.common.placeholders import format_placeholder
from n8nwright.generated.versions import NEWEST
from tests.support.rest_client import build_linear_workflow, build_node, build_webhook_node, wait_until
from tests.support.servers.proxy import respond_with, start_proxy
from tests.support.workflows.workflow_graphs import build_graph_workflow, build_split_node


def build_fields(*fields):
    return {"parameters": [{"name": name, "value": value} for name, value in fields]}


def build_body(**parameters):
    return {"method": "POST", "sendBody": True, **parameters}


REPEATED_FIELDS = build_fields(("a.b", "1"), ("c[1]", "2"), ("tag", "x"), ("tag", "y"), ("absent", "={{ $json.zz }}"))
JSON_QUERY = {"sendQuery": True, "specifyQuery": "json"}
JSON_HEADERS = {"sendHeaders": True, "specifyHeaders": "json"}
# The first letters of a name select the part of the request that is compared.
REQUESTS = {
    "url-literal": {"url": "127.0.0.1/literal"},
    "url-list": {"url": "={{ ['http://127.0.0.1/list'] }}"},
    "query-repeats": {"sendQuery": True, "queryParameters": REPEATED_FIELDS},
    "query-text": JSON_QUERY | {"jsonQuery": "={{ JSON.stringify({a: 'b'}) }}"},
    "query-object": JSON_QUERY | {"jsonQuery": "={{ {a: 'b'} }}"},
    "query-literal": JSON_QUERY | {"jsonQuery": "{a: 1}"},
    "headers-values": {
        "sendHeaders": True,
        "headerParameters": build_fields(("x-a", "={{ {a: 1} }}"), ("x-b", "={{ null }}"), ("x-c", "c")),
    },
    "headers-name": {"sendHeaders": True, "headerParameters": build_fields(("x-a b", "1"))},
    "headers-text": JSON_HEADERS | {"jsonHeaders": '{"x-a": "1"}'},
    "headers-object": JSON_HEADERS | {"jsonHeaders": "={{ {'x-a': '1'} }}"},
    "body-paths": build_body(bodyParameters=REPEATED_FIELDS),
    "body-list": build_body(specifyBody="json", jsonBody="={{ [1, {a: null}] }}"),
    "body-empty": build_body(specifyBody="json"),
    "body-literal": build_body(specifyBody="json", jsonBody='{"a": 1,}'),
    "body-number": build_body(specifyBody="json", jsonBody="={{ 5 }}"),
    "body-form": build_body(contentType="form-urlencoded", bodyParameters=REPEATED_FIELDS),
    "body-parts": build_body(contentType="multipart-form-data", bodyParameters=REPEATED_FIELDS),
    "body-part-object": build_body(
        contentType="multipart-form-data", bodyParameters=build_fields(("a", "={{ {b: 1} }}"))
    ),
    "body-raw": build_body(contentType="raw", rawContentType="text/csv", body="={{ 1 }},2"),
    "body-raw-number": build_body(contentType="raw", rawContentType="text/csv", body="={{ 1 }}"),
    "body-own-parameters": build_body(
        bodyParameters=build_fields(
            ("own", "={{ $parameter.method }} {{ $nodeVersion }} {{ $nodeId }}"),
            ("other", "={{ $('Hook').params.httpMethod }} {{ $node['Hook'].parameter.responseMode }}"),
        )
    ),
}


@pytest.fixture
def service():
    with start_proxy() as proxy:
        proxy.set_default_action(respond_with(200, json={}))
        yield proxy


def group_fields(fields):
    """Return `fields` by name, with a list for a repeated name, which n8n may send as `tag[0]` and `tag[1]`."""
    groups = {}
    for name, value in fields:
        groups.setdefault("tag" if name.startswith("tag[") else name, []).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in groups.items()}


def describe_exchange(exchange, part):
    """Return the `part` of the request in `exchange`, in the form of an effect."""
    if part == "query":
        return {"query": group_fields(httpx.URL(exchange.target).params.multi_items())}
    if part == "headers":
        return {"headers": {name: value for name, value in exchange.headers.items() if name.startswith("x-")}}
    content_type = exchange.headers["content-type"]
    body, media_type = exchange.body.decode(), content_type.partition(";")[0]
    if media_type == "application/json":
        return {"body": json.loads(body)}
    if media_type == "multipart/form-data":
        parts = message_from_bytes(f"Content-Type: {content_type}\n\n".encode() + exchange.body).get_payload()
        body = group_fields(
            (part.get_param("name", header="content-disposition"), part.get_payload()) for part in parts
        )
    elif media_type == "application/x-www-form-urlencoded":
        body = group_fields(parse_qsl(body))
    return {"contentType": media_type, "body": body}


def run_in_production(rest_client, workflow, body):
    """Publish `workflow`, send it `body`, and return its id once the execution has ended."""
    workflow_id = rest_client.create_workflow(workflow, publish=True)
    rest_client.http.post(f"/webhook/{workflow['nodes'][0]['parameters']['path']}", json=body)
    wait_until(
        lambda: any(
            execution["stoppedAt"]
            for execution in rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"]
        )
    )
    return workflow_id


def test_effects_of_each_parameter_form_equal_real_requests(key_agent, rest_client, service):
    nodes = [
        build_node(
            name := f"{case}-{version}",
            "httpRequest",
            version,
            {"url": f"{service.url}/{name}", **parameters},
            onError="continueRegularOutput",
        )
        for version in (3, 4.1, 4.4)
        for case, parameters in REQUESTS.items()
        if version == 4.4 or REPEATED_FIELDS in parameters.values()
    ]
    hook = build_webhook_node(responseMode="lastNode")
    workflow = build_graph_workflow([hook, *nodes], [("Hook", node["name"]) for node in nodes])
    workflow_id = run_in_production(rest_client, workflow, {})
    expected = {
        (name := httpx.URL(exchange.target).path[1:]): {
            "method": exchange.method,
            "url": f"{service.url}/{name}",
            **describe_exchange(exchange, name.partition("-")[0]),
        }
        for exchange in service.exchanges
    }
    reply = key_agent.call("test_workflow", workflowId=workflow_id, pinData={"Hook": [{"json": {}}]})
    assert {effect["nodeName"]: effect["sent"] for effect in reply["effects"]} == expected
    assert len(service.exchanges) == len(expected) == len(nodes) - 11


def test_invalid_item_stops_node_after_earlier_items_are_sent(key_agent, rest_client, service):
    body = {"urls": [f"{service.url}/first", "second", f"{service.url}/third"]}
    request = build_node("Get", "httpRequest", 4.2, {"url": "={{ $json['body.urls'] }}"})
    workflow = build_linear_workflow(
        build_webhook_node(responseMode="lastNode"), build_split_node("Urls", "body.urls"), request
    )
    workflow_id = run_in_production(rest_client, workflow, body)
    assert [exchange.target for exchange in wait_until(lambda: service.exchanges)] == ["/first"]
    reply = key_agent.call_for_result(
        "test_workflow", workflowId=workflow_id, pinData={"Hook": [{"json": {"body": body}}]}
    ).structured_content
    assert (reply["status"], reply["error"]) == ("error", "Get: Invalid URL 'second'")
    assert [effect["sent"]["url"] for effect in reply["effects"]] == body["urls"][:1]


@pytest.mark.parametrize("instance", [NEWEST], indirect=True)
def test_missing_file_fails_only_if_item_has_other_files(key_agent, rest_client):
    url = format_placeholder("upload URL")
    upload = build_body(url=url, contentType="binaryData", inputDataFieldName="invoice")
    workflow_id = rest_client.create_workflow(
        build_linear_workflow(build_webhook_node(), build_node("Upload", "httpRequest", 4.2, upload))
    )

    def run_test(item):
        return key_agent.call_for_result("test_workflow", workflowId=workflow_id, pinData={"Hook": [item]})

    without_files = run_test({"json": {}}).structured_content
    assert without_files["effects"][0]["sent"] == {"method": "POST", "url": url, "body": {"missingFile": "invoice"}}
    other_file = run_test({"json": {}, "binary": {"data": {"data": "YQ==", "mimeType": "text/plain"}}})
    assert other_file.structured_content["error"] == "Upload: The item has no file in the field 'invoice'"
