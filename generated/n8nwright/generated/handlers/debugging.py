"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import debugging as inputs
from n8nwright.generated.outputs import debugging as outputs
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.debugging import diagnose, explore_resources, retry, summarize

diagnose_execution: Handler[inputs.DiagnoseExecutionInput, outputs.DiagnoseExecutionOutput] = (
    diagnose.diagnose_execution
)
summarize_executions: Handler[inputs.SummarizeExecutionsInput, outputs.SummarizeExecutionsOutput] = (
    summarize.summarize_executions
)
retry_executions: Handler[inputs.RetryExecutionsInput, outputs.RetryExecutionsOutput] = retry.retry_executions
explore_node_resources: Handler[inputs.ExploreNodeResourcesInput, outputs.ExploreNodeResourcesOutput] = (
    explore_resources.explore_node_resources
)

BINDINGS: dict[str, Binding[Any, Any]] = {
    "diagnose_execution": Binding(inputs.DiagnoseExecutionInput, outputs.DiagnoseExecutionOutput, diagnose_execution),
    "summarize_executions": Binding(
        inputs.SummarizeExecutionsInput, outputs.SummarizeExecutionsOutput, summarize_executions
    ),
    "retry_executions": Binding(inputs.RetryExecutionsInput, outputs.RetryExecutionsOutput, retry_executions),
    "explore_node_resources": Binding(
        inputs.ExploreNodeResourcesInput, outputs.ExploreNodeResourcesOutput, explore_node_resources
    ),
}
