"""Load recorded executions as test cases."""

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.workflow_tests.cases import WorkflowCase
from n8nwright.domain.workflow_tests.plan import WorkflowPlan
from n8nwright.domain.workflow_tests.recordings import (
    Recording,
    UnusableRecordingError,
    build_recorded_case,
    list_sub_execution_ids,
)
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.services.access.policy import AccessPolicy

# Each sub-workflow execution costs requests. A node with more calls is mocked with its own recorded output.
_MAX_CALLS_PER_NODE = 200


async def case_from_execution(access: AccessPolicy, plan: WorkflowPlan, execution_id: str) -> WorkflowCase:
    """Return a strict, unredacted case that repeats the execution `execution_id` in the workflow of `plan`."""
    return build_recorded_case(await fetch_recording(access, plan.workflow["id"], execution_id), plan)


async def fetch_recording(access: AccessPolicy, workflow_id: str, execution_id: str) -> Recording:
    """Fetch the finished execution `execution_id` of `workflow_id`, with those of its sub-workflows."""
    execution = await access.get_execution(execution_id, include_data=True, workflow_id=workflow_id)
    if "format" in execution:
        raise UnusableRecordingError(execution_id, "it is a stored test, whose data is redacted")
    if execution["status"] not in {"success", "error"}:
        raise UnusableRecordingError(execution_id, f"its status is {execution['status']}")
    return await load_recording(access, execution)


async def load_recording(access: AccessPolicy, execution: JsonObject) -> Recording:
    """Return `execution` with the executions of its sub-workflows, where these are saved and accessible."""
    recording = Recording(ExecutionView(execution))
    for name, ids_by_call in list_sub_execution_ids(recording.view).items():
        if len(ids_by_call) > _MAX_CALLS_PER_NODE:
            continue
        try:
            recording.calls[name] = {
                call_index: await load_recording(access, await access.get_execution(execution_id, include_data=True))
                for call_index, execution_id in ids_by_call.items()
            }
        except TransportError:
            raise
        except N8nwrightError:  # The execution is pruned, unsaved or restricted.
            continue
    return recording
