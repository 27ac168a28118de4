"""Compute which earlier nodes an item can be traced to. A set of nodes is a bitmask over their indexes."""

import re
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from n8nwright.domain import javascript
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, MAIN, Connection

LOOP = f"{BASE}splitInBatches"
_BRANCHING_TYPES = {f"{BASE}if", f"{BASE}switch", f"{LANGCHAIN}textClassifier", f"{LANGCHAIN}sentimentAnalysis"}
_LISTING_OPERATIONS = ("splitOutItems", "getAll")
_COUNT_CHANGING_CALL = re.compile(r"\.(?:flatMap|filter)\(|^Object\.(?:entries|values|keys)\(")
_NEW_ITEM = re.compile(r"\bjson\s*:")
_LIST_RETURN = re.compile(r"\breturn\s*(?:\[|\$)")
_FIELD_MAP = re.compile(r"(?:\$|\$input\.(?:first\(\)|item)\.)json(?:\.\w+)+\.map")


class Lineage(NamedTuple):
    """The relation of the items on a connection to earlier nodes. Connections that close a loop are ignored."""

    # The nodes on any path to the connection.
    upstream: int = 0
    # The upstream nodes that some of the paths bypass.
    bypassed: int = 0
    # The nodes for which the items of one run are paired with different items.
    varying: int = 0
    # The nodes for which one item is paired with several items, or with none.
    ambiguous: int = 0
    # The name of the latest node that added to `ambiguous`.
    ambiguous_since: str = ""
    # One bit for each trigger and each output of a branching node that every path passes through.
    conditions: int = 0


def get_batch_output(loop: NodeContext) -> int:
    """Return the index of the output on which the Loop Over Items node `loop` emits its batches."""
    return 1 if loop.version >= 3 else 0


def is_branching(context: NodeContext) -> bool:
    """Return whether the node sends each item to only one of several outputs."""
    has_error_output = context.node.get("onError") == "continueErrorOutput"
    return not context.is_disabled and (context.type in _BRANCHING_TYPES or has_error_output)


def compute_input_lineages(graph: WorkflowGraph) -> dict[str, Lineage]:
    """Return the lineage of the input of each node that an enabled trigger leads to."""
    inputs: dict[str, Lineage] = {}
    outputs: dict[tuple[str, int], Lineage] = {}
    for name in graph.data_flow.order:
        context = graph.nodes_by_name[name]
        arrivals = [
            (connection, outputs[connection.source, connection.source_index])
            for connection in graph.data_flow.list_main_connections(name)
            if (connection.source, connection.source_index) in outputs
        ]
        if not arrivals and (context.is_disabled or not context.is_trigger):
            continue
        inputs[name] = _join_arrivals(context, arrivals) if arrivals else Lineage()
        lineage = _apply_node(context, inputs[name])
        for index in {connection.source_index for connection in graph.outgoing[name] if connection.type == MAIN}:
            output = lineage
            if not arrivals or is_branching(context):
                output = output._replace(conditions=output.conditions | 1 << len(outputs))
            elif context.type == LOOP and index == get_batch_output(context):
                batch_size = context.values.get_value("batchSize") if context.is_known else None
                output = output if isinstance(batch_size, int) and batch_size > 1 else output._replace(varying=0)
            outputs[name, index] = output
    return inputs


def _join_arrivals(context: NodeContext, arrivals: list[tuple[Connection, Lineage]]) -> Lineage:
    lineages = [lineage for _, lineage in arrivals]
    if len(lineages) == 1:
        return lineages[0]
    # A node that combines its inputs pairs each output item with an item of every input.
    has_several_inputs = len({connection.target_index for connection, _ in arrivals}) > 1
    is_combining = has_several_inputs and not (context.is_known and context.values.get_value("mode") == "append")
    combine = or_ if is_combining else and_
    upstream = reduce(or_, (lineage.upstream for lineage in lineages))
    unambiguous = reduce(or_, (lineage.upstream & ~lineage.ambiguous for lineage in lineages))
    return Lineage(
        upstream,
        upstream & ~reduce(combine, (lineage.upstream & ~lineage.bypassed for lineage in lineages)),
        reduce(or_, (lineage.varying for lineage in lineages)),
        upstream & ~unambiguous,
        next((lineage.ambiguous_since for lineage in lineages if lineage.ambiguous), ""),
        reduce(combine, (lineage.conditions for lineage in lineages)),
    )


def _apply_node(context: NodeContext, lineage: Lineage) -> Lineage:
    """Return the lineage of the output of the node `context`, whose input has `lineage`."""
    bit = 1 << context.index
    output = lineage._replace(upstream=lineage.upstream | bit, varying=lineage.varying and lineage.varying | bit)
    if context.is_disabled:
        return output
    if not context.is_known:
        return output._replace(varying=0, bypassed=0)
    operation = context.values.get_value("operation")
    if context.node.get("executeOnce"):
        lineage, output = lineage._replace(varying=0), output._replace(varying=0)
    if context.type in (f"{BASE}aggregate", f"{BASE}summarize") or operation in ("concatenateItems", "aggregateItems"):
        if lineage.varying:
            output = output._replace(ambiguous=lineage.ambiguous | lineage.varying, ambiguous_since=context.name)
        return output._replace(varying=0, bypassed=0)
    if is_splitting(context):
        return output._replace(varying=output.varying | bit)
    if context.type == f"{BASE}code" and context.values.get_value("mode") != "runOnceForEachItem":
        source = context.values.get_value("jsCode")
        if lineage.varying and _returns_unpaired_items(context, source):
            output = output._replace(ambiguous=lineage.upstream, ambiguous_since=context.name)
        return output._replace(varying=bit if _returns_several_items(context, source) else 0, bypassed=0)
    if context.type in _BRANCHING_TYPES or operation == "checkIfEvaluating":
        # The condition may select exactly the items that took one of the paths.
        return output._replace(bypassed=0)
    return output._replace(varying=0, bypassed=0) if context.type in (f"{BASE}limit", f"{BASE}filter") else output


def is_splitting(context: NodeContext) -> bool:
    """Return whether the node outputs a list of items for each input item."""
    if context.type == f"{BASE}splitOut":
        return True
    is_listing = context.is_known and context.values.get_value("operation") in _LISTING_OPERATIONS
    return is_listing and context.values.get_value("limit") != 1


def _returns_several_items(context: NodeContext, source: object) -> bool:
    """Return whether the program `source` ends by returning a literal list of items, or an item for each element."""
    if not isinstance(source, str) or not _LIST_RETURN.search(source):
        return False
    statements = javascript.get_operands(context.parse_program(source).root_node)
    if not statements or statements[-1].type != "return_statement":
        return False
    return any(
        len(javascript.get_operands(value)) > 1
        if value.type == "array"
        else value.type == "call_expression" and _FIELD_MAP.fullmatch(javascript.get_node_text(value.children[0]))
        for value in javascript.get_operands(statements[-1])
    )


def _returns_unpaired_items(context: NodeContext, source: object) -> bool:
    """Return whether the program `source` returns new items, in a number that is independent of its input's.

    n8n pairs new items itself only if there is one input item, one output item, or equally many of both.
    """
    if not isinstance(source, str) or "pairedItem" in source:
        return False
    for statement in javascript.iter_top_level_returns(context.parse_program(source).root_node):
        for value in javascript.get_operands(statement):
            if value.type == "call_expression" and _NEW_ITEM.search(text := javascript.get_node_text(value)):
                callee = javascript.get_node_text(value.children[0])
                if _COUNT_CHANGING_CALL.search(text, 0, len(callee) + 1):
                    return True
    return False
