"""Compute the output of the nodes that pass items on, merge them or loop over them."""

from functools import partial, reduce

from n8nwright.domain.data_flow import shapes
from n8nwright.domain.data_flow.outputs.registry import NodeInputs, create_item, output_rule
from n8nwright.domain.data_flow.shapes import EMPTY_OBJECT, NO_ITEM, OPEN_OBJECT, UNKNOWN_ITEM, ItemShape
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

_COMBINING_MODES = ("combine", "mergeByIndex", "mergeByKey", "multiplex")


@output_rule(BASE, "if", "switch", "filter", "noOp", "limit", "sort", "executionData", "timeSaved")
@output_rule(LANGCHAIN, "textClassifier")
def pass_input(inputs: NodeInputs) -> ItemShape:
    """Return the input, which the node outputs unchanged."""
    return inputs.item


@output_rule(BASE, "wait")
def infer_wait(inputs: NodeInputs) -> ItemShape:
    """Return the input, unless a webhook call or a form resumes the execution with its own data."""
    if inputs.node.get_parameter("resume") in ("timeInterval", "specificTime"):
        return inputs.item
    return UNKNOWN_ITEM if inputs.node.get_parameter("limitWaitTime") else ItemShape(inputs.response)


@output_rule(BASE, "respondToWebhook")
def infer_respond_to_webhook(inputs: NodeInputs) -> list[ItemShape]:
    """Return the input, and the response for the second output."""
    return [inputs.item, create_item({"response": OPEN_OBJECT})]


@output_rule(BASE, "removeDuplicates")
def infer_remove_duplicates(inputs: NodeInputs) -> ItemShape:
    """Return the input, of which `removeOtherFields` keeps only some fields."""
    if inputs.node.get_parameter("options.removeOtherFields"):
        return ItemShape(shapes.join_shapes(inputs.item.json, EMPTY_OBJECT), EMPTY_OBJECT)
    return inputs.item


@output_rule(BASE, "splitInBatches")
def infer_loop(inputs: NodeInputs) -> ItemShape | list[ItemShape]:
    """Return the entering items for the `loop` output, and the items that come back for `done`."""
    batch = inputs.item if inputs.node.get_parameter("options.reset") or inputs.entry is NO_ITEM else inputs.entry
    if inputs.version < 2:
        return batch
    done_shape = inputs.item if inputs.feedback is NO_ITEM else inputs.feedback
    return [done_shape, batch] if inputs.version >= 3 else [batch, done_shape]


@output_rule(BASE, "merge")
def infer_merge(inputs: NodeInputs) -> ItemShape:
    """Return the items of any input, of the chosen one, or of all inputs combined."""
    get_parameter = inputs.node.get_parameter
    mode = get_parameter("mode")
    if mode in ("append", "passThrough", "keepKeyMatches", "removeKeyMatches"):
        return inputs.item
    if mode == "chooseBranch":
        output = get_parameter("output")
        number = {"input1": 1, "input2": 2}.get(str(output), get_parameter("useDataOfInput"))
        if output == "empty":
            return create_item({})
        return inputs.by_index.get(int(number) - 1, inputs.item) if str(number).isdecimal() else inputs.item
    clash_handling = get_parameter("options.clashHandling.values.resolveClash", "")
    if mode not in _COMBINING_MODES or clash_handling == "addSuffix" or str(clash_handling).startswith("="):
        return UNKNOWN_ITEM
    if not inputs.by_index:
        return UNKNOWN_ITEM
    # Either input may take precedence, and an item without a match is output alone.
    items = list(inputs.by_index.values())
    merge = partial(shapes.merge_objects, is_deep=True)
    merged = [
        ItemShape(reduce(merge, (item.json for item in order)), reduce(merge, (item.binary for item in order)))
        for order in (items, items[::-1])
    ]
    return shapes.join_items([*merged, *items])
