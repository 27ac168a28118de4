"""Compute all outputs of a node: select the rule for its type, then apply its error and output settings."""

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.outputs import ai, assignments, conversions, lists, routing, triggers  # noqa: F401
from n8nwright.domain.data_flow.outputs.apps import infer_app_node
from n8nwright.domain.data_flow.outputs.registry import OUTPUT_RULES, NodeInputs, create_item
from n8nwright.domain.data_flow.shapes import UNKNOWN, UNKNOWN_ITEM, ItemShape
from n8nwright.domain.workflow.model import MAIN, STICKY_NOTE

_ERROR_ITEM = create_item({"error": UNKNOWN}, "error message details")


def infer_outputs(inputs: NodeInputs, output_count: int) -> list[ItemShape]:
    """Return a shape for each of the first `output_count` outputs of the node of `inputs`, and for at least one."""
    context = inputs.node.context
    if context.type == STICKY_NOTE:
        return [UNKNOWN_ITEM]
    if context.is_disabled:
        # n8n passes the first input of a disabled node to its first output.
        return [inputs.item] * max(output_count, 1)
    try:
        result = OUTPUT_RULES.get(context.type, infer_app_node)(inputs) if context.is_known else UNKNOWN_ITEM
    except RecursionError:
        result = UNKNOWN_ITEM
    ports = (context.outputs or {}).get(MAIN)
    regular_count = ports.port_count if ports else None
    outputs = result if isinstance(result, list) else [result] * max(output_count, 1)
    outputs += [UNKNOWN_ITEM] * (output_count - len(outputs))
    on_error = context.node.get("onError")
    if on_error == "continueErrorOutput":
        # The error output has the fields of the input item, with the error, unless n8n cannot pair the two.
        failed = ItemShape(
            shapes.join_shapes(shapes.merge_objects(inputs.item.json, _ERROR_ITEM.json), _ERROR_ITEM.json)
        )
        if regular_count is None:
            outputs = [
                output if index == 0 else shapes.join_items([output, failed]) for index, output in enumerate(outputs)
            ]
        else:
            outputs[regular_count:] = [failed] * max(output_count - regular_count, 0)
    elif on_error == "continueRegularOutput" or (on_error is None and context.node.get("continueOnFail")):
        # A failed item becomes an error item. If the whole node fails, n8n passes its input on.
        outputs[0] = shapes.join_items([outputs[0], _ERROR_ITEM, inputs.item])
    if context.node.get("alwaysOutputData"):
        outputs[0] = shapes.join_items([outputs[0], create_item({})])
    return outputs
