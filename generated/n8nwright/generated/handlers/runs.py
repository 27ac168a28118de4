"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import runs as inputs
from n8nwright.generated.outputs import runs as outputs
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.runs import execute, executions, testing

execute_workflow: Handler[inputs.ExecuteWorkflowInput, outputs.ExecuteWorkflowOutput] = execute.execute_workflow
test_workflow: Handler[inputs.TestWorkflowInput, outputs.TestWorkflowOutput] = testing.test_workflow
prepare_test_pin_data: Handler[inputs.PrepareTestPinDataInput, outputs.PrepareTestPinDataOutput] = (
    testing.prepare_test_pin_data
)
get_execution: Handler[inputs.GetExecutionInput, outputs.GetExecutionOutput] = executions.get_execution
search_executions: Handler[inputs.SearchExecutionsInput, outputs.SearchExecutionsOutput] = executions.search_executions

BINDINGS: dict[str, Binding[Any, Any]] = {
    "execute_workflow": Binding(inputs.ExecuteWorkflowInput, outputs.ExecuteWorkflowOutput, execute_workflow),
    "test_workflow": Binding(inputs.TestWorkflowInput, outputs.TestWorkflowOutput, test_workflow),
    "prepare_test_pin_data": Binding(
        inputs.PrepareTestPinDataInput, outputs.PrepareTestPinDataOutput, prepare_test_pin_data
    ),
    "get_execution": Binding(inputs.GetExecutionInput, outputs.GetExecutionOutput, get_execution),
    "search_executions": Binding(inputs.SearchExecutionsInput, outputs.SearchExecutionsOutput, search_executions),
}
