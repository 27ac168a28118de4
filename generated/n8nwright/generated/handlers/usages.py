"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import usages as inputs
from n8nwright.generated.outputs import usages as outputs
from n8nwright.tools import usages
from n8nwright.tools.binding import Binding, Handler
from n8nwright.tools.building import replace

find_usages: Handler[inputs.FindUsagesInput, outputs.FindUsagesOutput] = usages.find_usages
replace_in_workflows: Handler[inputs.ReplaceInWorkflowsInput, outputs.ReplaceInWorkflowsOutput] = (
    replace.replace_in_workflows
)

BINDINGS: dict[str, Binding[Any, Any]] = {
    "find_usages": Binding(inputs.FindUsagesInput, outputs.FindUsagesOutput, find_usages),
    "replace_in_workflows": Binding(
        inputs.ReplaceInWorkflowsInput, outputs.ReplaceInWorkflowsOutput, replace_in_workflows
    ),
}
