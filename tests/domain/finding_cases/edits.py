"""Cases for the codes of workflow edits."""

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.redaction import REDACTED
from tests.domain.validation.builders import build_request_node
from tests.support.workflows.edits import build_operation, build_sample_workflow


def build_edit_case(operation_type, **arguments):
    """Return a case that applies one operation to the sample workflow."""
    return lambda _: apply_operations(build_sample_workflow(), [build_operation(operation_type, **arguments)]).findings


CASES = [
    (
        "extra_parameters_level",
        build_edit_case("setNodeParameter", nodeName="Switch", path="/parameters/options/x", value=1),
    ),
    ("redacted_value", build_edit_case("addNode", node=build_request_node(url=REDACTED))),
    ("reference_to_removed_node", build_edit_case("removeNode", nodeName="Fetch")),
    ("subnode_left_loose", build_edit_case("removeNode", nodeName="Agent")),
]
