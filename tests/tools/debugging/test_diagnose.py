"""Test diagnose_execution, and the same diagnosis from the tools that wait for an execution."""

import json

import pytest

from n8nwright.domain.workflow.model import LANGCHAIN
from tests.support.rest_client import build_code_node, build_node, build_set_node, generate_unique_name
from tests.support.workflows import failing_workflows
from tests.support.workflows.failing_workflows import (
    ORDERS,
    attach_node,
    build_done_node,
    build_execute_workflow_node,
    build_number_field_node,
    build_orders_workflow,
    build_per_item_code_node,
    build_subworkflow,
    build_threshold_node,
    connect_nodes,
)
from tests.support.workflows.workflow_graphs import build_if_node, build_request_node

pytestmark = pytest.mark.live

AMOUNT_EXPRESSION = "={{ $json.amount }}"
INNER_PREFIX = "Inner"
VALID_ORDERS = [{**order, "amount": index} for index, order in enumerate(ORDERS)]


@pytest.fixture
def run_workflow(rest_client, login_agent):
    """Return a function that executes a workflow on `orders` and returns execute_workflow's reply with `workflowId`."""

    def execute_with_orders(workflow, orders=ORDERS):
        workflow_id = rest_client.create_workflow(workflow)
        inputs = {"webhookData": {"body": {"orders": orders}}}
        reply = login_agent.call_for_result(
            "execute_workflow", workflowId=workflow_id, executionMode="manual", inputs=inputs, wait=True
        ).structured_content
        return {**reply, "workflowId": workflow_id}

    return execute_with_orders


@pytest.fixture
def diagnose_workflow(run_workflow, key_agent):
    def execute_and_diagnose(workflow, orders=ORDERS):
        reply = run_workflow(workflow, orders)
        diagnosis_result = key_agent.call("diagnose_execution", executionId=reply["executionId"])
        assert len(json.dumps(diagnosis_result, ensure_ascii=False).encode()) <= 4_000
        if reply["status"] == "error" or "error" in diagnosis_result:
            assert reply["diagnosis"] == diagnosis_result
        return diagnosis_result

    return execute_and_diagnose


@pytest.fixture
def management_agent(server_factory, instance):
    return server_factory(instance, False, "--toolsets", "default,executions")


def read_execution_views(agent, reply):
    workflow_arguments = {"workflowId": reply["workflowId"]}
    yield agent.call("diagnose_execution", **workflow_arguments)
    yield agent.call("summarize_executions", **workflow_arguments)
    yield agent.call("get_execution", **workflow_arguments, executionId=reply["executionId"], includeData=True)
    yield agent.call("n8n_executions_get", executionId=reply["executionId"], includeData=True)
    yield agent.call("n8n_executions_list", **workflow_arguments, includeData=True)


def assert_fields(diagnosis, **expected):
    assert {key: diagnosis.get(key) for key in expected} == expected, diagnosis


@pytest.mark.parametrize(
    ("invalid_item", "parameter", "expression"),
    [
        (build_number_field_node(), "assignments.assignments[1].value", AMOUNT_EXPRESSION),
        (build_threshold_node("Bad", "if", 0), "conditions.conditions[0].leftValue", AMOUNT_EXPRESSION),
        (
            build_per_item_code_node("Bad", failing_workflows.READ_EMAIL_CODE),
            "jsCode",
            "return {json: {email: order.customer.email}};",
        ),
        (
            build_code_node("Bad", failing_workflows.READ_ALL_EMAILS_CODE),
            "jsCode",
            failing_workflows.READ_ALL_EMAILS_CODE.split("\n")[1],
        ),
        (
            build_code_node("Bad", failing_workflows.CHECK_AMOUNT_CODE),
            "jsCode",
            failing_workflows.CHECK_AMOUNT_CODE.split("\n")[1].strip(),
        ),
        (
            build_code_node("Bad", "return $input.all().map(({json}) => ({json: {\n  to: json.customer.email,\n}}));"),
            "jsCode",
            "to: json.customer.email,",
        ),
    ],
    ids=["set", "if", "code for each item", "code for all items", "code that throws", "code in a callback"],
)
def test_diagnosis_names_failing_item_and_parameter(diagnose_workflow, invalid_item, parameter, expression):
    assert_fields(
        diagnose_workflow(build_orders_workflow(invalid_item, build_done_node())),
        status="error",
        nodeName="Bad",
        itemIndex=1,
        item=ORDERS[1],
        parameter=parameter,
        expression=expression,
        itemCounts={"Hook": 1, "Orders": 3},
    )


def test_diagnosis_with_undeterminable_item_reports_no_item(diagnose_workflow):
    diagnosis = diagnose_workflow(build_orders_workflow(failing_workflows.build_throwing_node("'Out of stock'")))
    assert "Out of stock" in diagnosis["error"]
    assert_fields(diagnosis, itemIndex=None, item=None, firstItem=ORDERS[0])


@pytest.mark.parametrize(
    ("invalid_item", "values"),
    [
        (
            build_code_node("Bad", "return $input.all().map((each) => ({json: JSON.parse(each.json.raw)}))"),
            ["{}", "{no", "{}"],
        ),
        (
            build_node("Bad", "dateTime", 2, {"operation": "formatDate", "date": "={{ $json.raw }}"}),
            ["2020-01-01", "soon", "2020-01-02"],
        ),
    ],
    ids=["json", "date"],
)
def test_diagnosis_with_unparsable_value_infers_item(diagnose_workflow, invalid_item, values):
    diagnosis = diagnose_workflow(build_orders_workflow(invalid_item), [{"raw": value} for value in values])
    assert (diagnosis["itemIndex"], "`raw`" in diagnosis["inferred"]) == (1, True)


def test_diagnosis_with_lost_item_pairing_names_expression(diagnose_workflow):
    failing_node = build_set_node("Bad", own="={{ $json.Code }}", earlier="={{ $('Orders').item.json.id }}")
    diagnosis = diagnose_workflow(
        build_orders_workflow(build_code_node("Code", "return [{json: {a: 1}}, {json: {a: 2}}]"), failing_node)
    )
    assert_fields(diagnosis, parameter="assignments.assignments[1].value")
    assert "pairedItem" in diagnosis["description"]


def test_diagnosis_of_failed_request_has_url_without_secret(diagnose_workflow, instance):
    token = generate_unique_name("s3cr3t")
    with failing_workflows.start_mock_service({"/orders/a": (200, {}), "/orders/c": (200, {})}) as service:
        headers = {"parameters": [{"name": "Authorization", "value": f"Bearer {token}"}]}
        url = f"={service.url}/orders/{{{{ $json.id }}}}?api_key={token}"
        request_node = build_node(
            "Get", "httpRequest", 4.2, {"url": url, "sendHeaders": True, "headerParameters": headers}
        )
        diagnosis = diagnose_workflow(build_orders_workflow(request_node))
    assert_fields(diagnosis, nodeName="Get", httpCode="404", itemIndex=1, parameter="url", description="No such order")
    if instance.version == "2.27.4":
        assert "request" not in diagnosis
    else:
        assert diagnosis["request"].startswith(f"GET {service.url}/orders/b")
    assert token not in json.dumps(diagnosis)


def test_diagnosis_after_merged_branches_has_request_body_and_counts_both_outputs(diagnose_workflow):
    token = generate_unique_name("s3cr3t")
    with failing_workflows.start_mock_service({}) as service:
        body = {"id": "={{ $json.id }}", "password": token}
        post = build_request_node("Post", f"{service.url}/totals", body, executeOnce=True)
        workflow = build_orders_workflow(
            build_if_node("First", "$json.id === 'a'"), build_node("Join", "merge", 3), post
        )
        workflow["connections"]["First"]["main"].append([{"node": "Join", "type": "main", "index": 1}])
        diagnosis = diagnose_workflow(workflow)
    assert diagnosis["requestBody"] == {"id": "a", "password": "[REDACTED:secret]"}
    assert diagnosis["itemCounts"]["First"] == diagnosis["itemCounts"]["Join"] == 3


@pytest.mark.parametrize("build_code_node", [build_per_item_code_node, build_code_node])
def test_diagnosis_with_secret_in_error_redacts_it(run_workflow, key_agent, build_code_node):
    passwords = [generate_unique_name("pw") for _ in ORDERS]
    orders = [{"id": order["id"], "password": password} for order, password in zip(ORDERS, passwords, strict=True)]
    reply = run_workflow(
        build_orders_workflow(
            build_code_node("Bad", "throw new Error('Refused ' + $('Hook').item.json.body.orders[2].password)")
        ),
        orders,
    )
    summary = key_agent.call("summarize_executions", workflowId=reply["workflowId"])
    assert "Refused" in reply["error"]
    assert "Refused" in summary["workflows"][0]["errors"][0]["error"]
    assert not any(password in json.dumps([reply, summary]) for password in passwords)


def test_diagnosis_in_loop_names_iteration(diagnose_workflow):
    diagnosis = diagnose_workflow(failing_workflows.build_loop_workflow(build_number_field_node()))
    assert_fields(diagnosis, nodeName="Bad", runIndex=1, itemIndex=0, item=ORDERS[1])


@pytest.fixture
def mock_model(rest_client):
    """Yield a credential for a mock model service, with its API `key` and its queue of `responses`."""
    key, responses = generate_unique_name("sk-"), []
    with failing_workflows.start_mock_service({"/chat/completions": responses}) as service:
        credential = rest_client.create_credential("openAiApi", {"apiKey": key, "url": service.url})
        yield {**credential, "key": key, "responses": responses}
    rest_client.request_public_api("DELETE", f"/credentials/{credential['id']}")


@pytest.mark.parametrize(("root", "version", "status"), [("chainLlm", 1.5, 401), ("agent", 3, 429)])
def test_diagnosis_of_failed_model_names_parent_node(diagnose_workflow, mock_model, root, version, status):
    mock_model["responses"].append((status, {"error": {"message": "Not now"}}))
    diagnosis = diagnose_workflow(failing_workflows.build_llm_workflow(mock_model, root, version))
    assert_fields(diagnosis, nodeName="Model", parentNode="Ask")
    assert "Not now" in json.dumps(diagnosis)
    assert mock_model["key"] not in json.dumps(diagnosis)


def test_diagnosis_of_parser_failure_includes_model_output(diagnose_workflow, mock_model):
    mock_model["responses"].append(failing_workflows.build_chat_completion("Gladly!"))
    workflow = failing_workflows.build_llm_workflow(mock_model, "agent", 3, hasOutputParser=True)
    workflow["nodes"].append(build_node("Parser", f"{LANGCHAIN}outputParserStructured", 1.2))
    diagnosis = diagnose_workflow(
        connect_nodes(workflow, "Parser", "Ask", connection_type="ai_outputParser"), ORDERS[:1]
    )
    assert_fields(diagnosis, nodeName="Parser", parentNode="Ask", modelOutput="Gladly!")


def test_diagnosis_follows_tool_error_handled_by_agent(diagnose_workflow, mock_model, rest_client):
    mock_model["responses"] += [
        failing_workflows.build_chat_completion(tool="lookup"),
        failing_workflows.build_chat_completion("Sorry"),
    ]
    target = {
        "__rl": True,
        "mode": "id",
        "value": rest_client.create_workflow(
            build_subworkflow(failing_workflows.build_throwing_node("'Gone'")), publish=True
        ),
    }
    workflow = failing_workflows.build_llm_workflow(mock_model, "agent", 2.2)
    workflow["nodes"].append(build_node("lookup", f"{LANGCHAIN}toolWorkflow", 2.2, {"workflowId": target}))
    diagnosis = diagnose_workflow(connect_nodes(workflow, "lookup", "Ask", connection_type="ai_tool"), ORDERS[:1])
    assert_fields(diagnosis, workflowId=target["value"], nodeName="Bad")
    assert_fields(diagnosis["calledFrom"][0], status="success", nodeName="lookup")


@pytest.fixture(scope="module")
def failing_subworkflows(rest_client):
    """Return sub-workflow IDs by accessibility and failing node type.

    n8n propagates the two error types differently.
    """

    def publish_subworkflow(is_accessible, failing_node):
        preceding_nodes = (
            [] if is_accessible else [build_set_node(f"{INNER_PREFIX} step", amount=f"{INNER_PREFIX} value")]
        )
        return rest_client.create_workflow(
            build_subworkflow(*preceding_nodes, failing_node), available=is_accessible, publish=True
        )

    source = "if (isNaN($json.amount)) throw new Error('No amount: ' + $json.amount);\nreturn $json;"
    failing_nodes = {
        "set": build_number_field_node(f"{INNER_PREFIX} node"),
        "code": build_per_item_code_node(f"{INNER_PREFIX} node", source),
    }
    return {
        (is_accessible, node_type): publish_subworkflow(is_accessible, failing_node)
        for is_accessible in (True, False)
        for node_type, failing_node in failing_nodes.items()
    }


CALL_VARIANTS = pytest.mark.parametrize(("mode", "kind"), [("once", "code"), ("each", "set"), ("each", "code")])


@CALL_VARIANTS
def test_diagnosis_follows_failure_into_subworkflow(diagnose_workflow, failing_subworkflows, mode, kind):
    inner_id = failing_subworkflows[True, kind]
    diagnosis = diagnose_workflow(build_orders_workflow(build_execute_workflow_node("Call", inner_id, mode=mode)))
    assert_fields(diagnosis, workflowId=inner_id, nodeName=f"{INNER_PREFIX} node", item=ORDERS[1])
    assert [caller["nodeName"] for caller in diagnosis["calledFrom"]] == ["Call"]


@pytest.mark.parametrize(
    ("mode", "on_error", "index"), [("once", "continueRegularOutput", None), ("each", "continueErrorOutput", 1)]
)
def test_diagnosis_follows_subworkflow_failure_ignored_by_caller(
    diagnose_workflow, failing_subworkflows, mode, on_error, index
):
    call = {**build_execute_workflow_node("Call", failing_subworkflows[True, "set"], mode=mode), "onError": on_error}
    diagnosis = diagnose_workflow(build_orders_workflow(call, build_done_node()))
    assert_fields(diagnosis, nodeName=f"{INNER_PREFIX} node", item=ORDERS[1])
    assert_fields(diagnosis["calledFrom"][0], status="success", nodeName="Call", itemIndex=index)


@pytest.mark.parametrize("is_accessible", [True, False])
def test_diagnosis_of_empty_subworkflow_output_inspects_only_accessible_workflow(
    run_workflow, rest_client, is_accessible
):
    inner_id = rest_client.create_workflow(
        build_subworkflow(build_threshold_node(INNER_PREFIX, "filter", 100), build_done_node()),
        available=is_accessible,
        publish=True,
    )
    reply = run_workflow(
        build_orders_workflow(build_execute_workflow_node("Call", inner_id), build_done_node()), VALID_ORDERS
    )
    assert (reply["output"], reply["diagnosis"]["nodeName"]) == ([], INNER_PREFIX if is_accessible else "Call")
    assert (INNER_PREFIX in json.dumps(reply)) == is_accessible


@CALL_VARIANTS
def test_execution_views_omit_restricted_subworkflow_data(
    run_workflow, management_agent, failing_subworkflows, mode, kind
):
    reply = run_workflow(
        build_orders_workflow(build_execute_workflow_node("Call", failing_subworkflows[False, kind], mode=mode))
    )
    assert reply["diagnosis"]["nodeName"] == "Call"
    assert "not available in MCP" in reply["error"]
    assert INNER_PREFIX not in json.dumps([reply, *read_execution_views(management_agent, reply)])


@pytest.mark.parametrize("kind", ["set", "code"])
def test_execution_views_omit_nested_restricted_subworkflow_data(
    run_workflow, rest_client, management_agent, server_factory, instance, failing_subworkflows, kind
):
    restricted_id = failing_subworkflows[False, kind]
    middle_id = rest_client.create_workflow(
        build_subworkflow(build_execute_workflow_node("Deeper", restricted_id)), publish=True
    )
    reply = run_workflow(build_orders_workflow(build_execute_workflow_node("Call", middle_id)))
    assert_fields(reply["diagnosis"], workflowId=middle_id, nodeName="Deeper")
    assert INNER_PREFIX not in json.dumps([reply, *read_execution_views(management_agent, reply)])

    inner = server_factory(instance, False, "--all-workflows").call(
        "diagnose_execution", executionId=reply["executionId"]
    )
    assert (inner["nodeName"], len(inner["calledFrom"])) == (f"{INNER_PREFIX} node", 2)
    for arguments in ({"executionId": inner["executionId"]}, {"workflowId": restricted_id}):
        assert "not available in MCP" in management_agent.call_expecting_error("diagnose_execution", **arguments)


def test_diagnosis_of_success_with_empty_output_names_filter(run_workflow):
    reply = run_workflow(
        build_orders_workflow(build_threshold_node("Large", "filter", 100), build_done_node()), VALID_ORDERS
    )
    assert (reply["status"], reply["output"]) == ("success", [])
    assert_fields(
        reply["diagnosis"],
        nodeName="Large",
        notReached=["Done"],
        expression=f"{AMOUNT_EXPRESSION} number.gt 100",
        firstItem=VALID_ORDERS[0],
    )


def test_diagnosis_names_branch_without_items(diagnose_workflow):
    workflow = build_orders_workflow(build_threshold_node("Large", "if", 100), build_done_node())
    workflow["nodes"].append(build_node("Other", "noOp"))
    diagnosis = diagnose_workflow(connect_nodes(workflow, "Large", "Other", output=1), VALID_ORDERS)
    assert_fields(diagnosis, status="success", nodeName="Large", notReached=["Done"])


def test_diagnosis_of_empty_merge_input_names_upstream_node(diagnose_workflow):
    join = build_node("Join", "merge", 3.2, {"mode": "combine", "fieldsToMatchString": "id"})
    workflow = build_orders_workflow(
        build_threshold_node("Large", "filter", 100), build_node("Between", "noOp"), join, build_done_node()
    )
    diagnosis = diagnose_workflow(connect_nodes(workflow, "Orders", "Join", index=1), VALID_ORDERS)
    assert_fields(diagnosis, nodeName="Large", notReached=["Between", "Done"])
    assert "'Join'" in diagnosis["note"]


def test_diagnosis_names_always_output_data_placeholder(diagnose_workflow):
    diagnosis = diagnose_workflow(
        build_orders_workflow(build_threshold_node("Large", "filter", 100, alwaysOutputData=True), build_done_node()),
        VALID_ORDERS,
    )
    assert (diagnosis["nodeName"], "Always Output Data" in diagnosis["note"]) == ("Large", True)


def test_diagnosis_names_loop_that_stops_early(run_workflow):
    disconnected_loop = failing_workflows.build_loop_workflow(build_node("Body", "noOp"))
    del disconnected_loop["connections"]["Body"]
    for workflow, cause in (
        (disconnected_loop, "Loop"),
        (failing_workflows.build_loop_workflow(build_threshold_node("Large", "filter", 0)), "Large"),
    ):
        diagnosis = run_workflow(workflow, VALID_ORDERS)["diagnosis"]
        assert (diagnosis["nodeName"], "after 1 of 3 items" in diagnosis["note"]) == (cause, True)
    assert "diagnosis" not in run_workflow(
        attach_node(failing_workflows.build_loop_workflow(build_node("Body", "noOp")), build_done_node(), "Loop")
    )


@pytest.mark.parametrize("on_error", ["continueRegularOutput", "continueErrorOutput"])
def test_diagnosis_names_error_ignored_by_on_error(diagnose_workflow, on_error):
    diagnosis = diagnose_workflow(build_orders_workflow(build_number_field_node(onError=on_error), build_done_node()))
    assert_fields(diagnosis, status="success", nodeName="Bad", itemIndex=1, item=ORDERS[1])
    assert ("is not connected" in diagnosis["note"]) == (on_error == "continueErrorOutput")


def test_diagnosis_ignores_data_field_named_error(diagnose_workflow):
    assert "error" not in diagnose_workflow(
        build_orders_workflow(build_node("Pass", "noOp", onError="continueRegularOutput")), [{"error": 1}]
    )


def test_diagnosis_of_failure_after_error_output_names_first_error(diagnose_workflow):
    with failing_workflows.start_mock_service({}) as service:
        workflow = build_orders_workflow(
            build_node("Get", "httpRequest", 4.2, {"url": service.url}, onError="continueErrorOutput")
        )
        stop = build_node("Stop", "stopAndError", 1, {"errorMessage": "No order"})
        diagnosis = diagnose_workflow(attach_node(workflow, stop, "Get", output=1))
    assert "error in 'Get'" in diagnosis["note"]
    assert_fields(diagnosis["item"]["error"], status=404, stack=None)


def test_diagnosis_of_large_execution_and_item_fits_size_limit(diagnose_workflow):
    source = "return Array.from({length: 500}, (_, i) => ({json: {text: '表'.repeat(i == 321 ? 50000 : 100), "
    source += "id: 'o' + i, amount: i == 321 ? 'many' : i}}));"
    diagnosis = diagnose_workflow(build_orders_workflow(build_code_node("Many", source), build_number_field_node()))
    assert (diagnosis["itemIndex"], diagnosis["itemCounts"]["Many"]) == (321, 500)
    assert_fields(diagnosis["item"], id="o321", amount="many")
    assert "get_execution" in diagnosis["truncated"]


def test_diagnose_execution_with_workflow_id_finds_latest_failure(agent, rest_client):
    workflow_id = rest_client.create_workflow(build_orders_workflow(build_number_field_node()), publish=True)
    assert "no saved runs" in agent.call_expecting_error("diagnose_execution", workflowId=workflow_id)

    def execute_with_orders(orders):
        inputs = {"webhookData": {"body": {"orders": orders}}}
        return agent.call_for_result(
            "execute_workflow", workflowId=workflow_id, inputs=inputs, wait=True
        ).structured_content

    succeeded = execute_with_orders(VALID_ORDERS)
    assert (succeeded["status"], succeeded["output"][2], succeeded.get("diagnosis")) == (
        "success",
        {"order": "c", "total": 2},
        None,
    )
    assert "No failed run" in agent.call("diagnose_execution", workflowId=workflow_id)["note"]
    failed = execute_with_orders(ORDERS)
    execute_with_orders(VALID_ORDERS)
    assert_fields(
        agent.call("diagnose_execution", workflowId=workflow_id), executionId=failed["executionId"], itemIndex=1
    )

    pin_data = {"Hook": [{"json": {"body": {"orders": ORDERS[1:]}}}]}
    tested = agent.call_for_result("test_workflow", workflowId=workflow_id, pinData=pin_data).structured_content
    assert_fields(tested["diagnosis"], workflowId=workflow_id, itemIndex=0, itemCounts={"Hook": 1, "Orders": 2})
    assert agent.call("diagnose_execution", workflowId=workflow_id) == tested["diagnosis"]


def test_diagnose_execution_with_missing_or_invalid_id_is_rejected(key_agent):
    assert "executionId" in key_agent.call_expecting_error("diagnose_execution")
    for execution_id in ("999999999", "../workflows"):
        assert "was not found" in key_agent.call_expecting_error("diagnose_execution", executionId=execution_id)
