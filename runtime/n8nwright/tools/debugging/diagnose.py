"""The handler of `diagnose_execution`."""

from typing import cast

from n8nwright.generated.inputs import debugging as inputs
from n8nwright.generated.outputs import debugging as outputs
from n8nwright.services.context import Context
from n8nwright.services.executions import diagnosis


async def diagnose_execution(
    context: Context, arguments: inputs.DiagnoseExecutionInput
) -> outputs.DiagnoseExecutionOutput:
    """Diagnose `arguments.execution_id`.

    The default is the workflow's latest failed execution, or else its latest execution.
    """
    report = await diagnosis.diagnose_execution(context, arguments.execution_id, arguments.workflow_id)
    return cast(outputs.DiagnoseExecutionOutput, report)
