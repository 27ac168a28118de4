"""The handlers of `test_workflow` and `prepare_test_pin_data`."""

import time
from typing import cast

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow_tests.cases import MockRun
from n8nwright.errors import N8nwrightError
from n8nwright.generated.inputs import runs as inputs
from n8nwright.generated.outputs import runs as outputs
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests import mock_tests
from n8nwright.services.workflow_tests.pin_data import load_pin_schemas
from n8nwright.services.workflow_tests.replay import list_replayable_ids
from n8nwright.services.workflow_tests.replay_summary import summarize_replay
from n8nwright.services.workflow_tests.reporting import build_case_report, build_cases_report
from n8nwright.services.workflow_tests.tested_workflow import load_tested_workflow
from n8nwright.tools.runs.cases import validate_cases
from n8nwright.tools.runs.views import apply_report_view


async def prepare_test_pin_data(
    context: Context, arguments: inputs.PrepareTestPinDataInput
) -> outputs.PrepareTestPinDataOutput:
    """Return the output schemas of the nodes to pin, from the last successful execution or the node definitions."""
    schemas = await load_pin_schemas(context, arguments.workflow_id)
    groups = (schemas.from_execution, schemas.from_definition, schemas.names_without_schema, schemas.skipped_names)
    return {
        "nodeSchemasToGenerate": schemas.from_execution | schemas.from_definition,
        "nodesWithoutSchema": schemas.names_without_schema,
        "nodesSkipped": schemas.skipped_names,
        "coverage": {
            "withSchemaFromExecution": len(schemas.from_execution),
            "withSchemaFromDefinition": len(schemas.from_definition),
            "withoutSchema": len(schemas.names_without_schema),
            "skipped": len(schemas.skipped_names),
            "total": sum(map(len, groups)),
        },
    }


async def test_workflow(context: Context, arguments: inputs.TestWorkflowInput) -> outputs.TestWorkflowOutput:
    """Run the draft or a hotfix in a temporary copy, once for each case of mocks, or for each execution in `replay`."""
    if arguments.replay is None:
        report = await _run_cases(context, arguments)
    else:
        report = await _replay_executions(context, arguments, arguments.replay)
    return cast(outputs.TestWorkflowOutput, await apply_report_view(context, report, arguments.view))


async def _run_cases(context: Context, arguments: inputs.TestWorkflowInput) -> JsonObject:
    mocks = arguments.dump_provided().get("mocks", {})
    cases = validate_cases(context, "test_workflow", "mocks", arguments.cases) if arguments.cases else [{}]
    request = mock_tests.MockTestRequest(
        arguments.workflow_id,
        arguments.trigger_node_name,
        arguments.pin_data,
        [_parse_mocks(mocks | case) for case in cases],
        timeout_seconds=arguments.timeout,
        hotfix_operations=_parse_hotfix(context, arguments),
    )
    test = await mock_tests.run_mock_test(context, request)
    if arguments.cases:
        return await build_cases_report(context, test)
    [result], [execution_id] = test.results, test.execution_ids
    output: JsonObject = {"executionId": execution_id, "status": result.execution["status"]}
    return output | await build_case_report(context, test.plan, result)


def _parse_hotfix(context: Context, arguments: inputs.TestWorkflowInput) -> list[JsonObject]:
    """Return the operations in `arguments.hotfix`. They need update_workflow, since they decide which code runs."""
    if not arguments.hotfix:
        return []
    validate_arguments = context.require_tool("update_workflow")
    return list(validate_arguments({"workflowId": arguments.workflow_id, "operations": arguments.hotfix})["operations"])


def _parse_mocks(mocks: JsonObject) -> dict[str, list[MockRun]]:
    return {key: [_parse_mock(key, entry) for entry in entries] for key, entries in mocks.items()}


def _parse_mock(key: str, entry: JsonObject) -> MockRun:
    error, items, output_index = map(entry.get, ("error", "items", "outputIndex"))
    if error and items is None and output_index is None:
        return MockRun(error=error)
    if error is None and items is not None:
        return MockRun.from_items(items, output_index or 0)
    raise N8nwrightError(f"Each entry of mocks for '{key}' needs either items, with an optional outputIndex, or error.")


async def _replay_executions(
    context: Context, arguments: inputs.TestWorkflowInput, selection: inputs.ReplaySelection
) -> JsonObject:
    deadline = time.monotonic() + (arguments.timeout or mock_tests.TIMEOUT_SECONDS)
    if arguments.pin_data or arguments.mocks or arguments.cases or arguments.trigger_node_name:
        raise N8nwrightError(
            "replay uses the recorded trigger and data. Omit pinData, mocks, cases and triggerNodeName."
        )
    if bool(selection.last) == bool(selection.execution_ids):
        raise N8nwrightError("replay needs either last or executionIds.")
    workflow = await load_tested_workflow(context, arguments.workflow_id, _parse_hotfix(context, arguments))
    execution_ids = selection.execution_ids or await list_replayable_ids(context, workflow["id"], selection.last or 0)
    if not execution_ids:
        raise N8nwrightError("The workflow has no saved production execution to replay. Test it with mocks instead.")
    replay = await summarize_replay(context, workflow, execution_ids, deadline)
    # Without this status, a replay that compared nothing would look like one that found no change.
    is_inconclusive = "notCovered" in replay and not replay["changedCount"]
    status = "canceled" if "notRun" in replay else "unknown" if is_inconclusive else "success"
    return {"executionId": None, "status": status, "replay": replay}
