"""Define the variables that n8n provides to expressions and code, and check for common mistakes in their use."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain import javascript
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import READABLE_ITEM_KEYS


def _split_names(text: str) -> frozenset[str]:
    return frozenset(text.split())


N8N_VARIABLES = _split_names(
    "$json $input $binary $data $env $evaluateExpression $item $items $fromAI $fromAi $fromai $tool $node $self "
    "$parameter $rawParameter $prevNode $runIndex $mode $workflow $itemIndex $now $today $jmesPath $jmespath "
    "$getPairedItem $position $thisItem $thisItemIndex $thisRunIndex $nodeVersion $nodeId $agentInfo $webhookId "
    "$execution $evaluation $vars $secrets $executionId $resumeWebhookUrl $if $ifEmpty $min $max $average $not "
    "$index $pageCount $parent $request $response $responseItem $value $version"
)
_STANDARD_GLOBALS = _split_names(
    "AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error "
    "EvalError Float32Array Float64Array Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math NaN "
    "Number Object RangeError ReferenceError RegExp Set SharedArrayBuffer String Symbol SyntaxError TypeError URIError "
    "Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet arguments console decodeURI "
    "decodeURIComponent encodeURI encodeURIComponent escape isFinite isNaN parseFloat parseInt unescape undefined"
)
_COMMON_GLOBALS = N8N_VARIABLES | _STANDARD_GLOBALS | _split_names("$ DateTime Duration Interval")
EXPRESSION_GLOBALS = _COMMON_GLOBALS | {"process"}
CODE_GLOBALS = _COMMON_GLOBALS | _split_names(
    "$getWorkflowStaticData Buffer FormData Function Promise Proxy Reflect TextDecoder TextDecoderStream TextEncoder "
    "TextEncoderStream atob btoa clearImmediate clearInterval clearTimeout eval global globalThis helpers module "
    "require setImmediate setInterval setTimeout"
)
FUNCTION_GLOBALS = CODE_GLOBALS | _split_names(
    "__dirname __filename exports getBinaryData getBinaryDataAsync getNodeParameter getWorkflowStaticData process "
    "setBinaryData setBinaryDataAsync"
)
_SUGGESTED_VARIABLES = (
    "$json",
    "$input",
    "$binary",
    "$env",
    "$vars",
    "$now",
    "$today",
    "$workflow",
    "$execution",
    "$fromAI",
)
_ALTERNATIVES = {
    "$credentials": "Attach a credential to the node.",
    "Buffer": "An expression has .base64Encode() and .base64Decode().",
    "URL": "Take the text apart with a regular expression.",
    "fetch": "Use an HTTP Request node.",
    "item": "Write $input.item.",
    "items": "Write $input.all(), which code has only in mode 'runOnceForAllItems'.",
    "moment": "Use $now or DateTime.",
    "process": "Use $env.",
}

# An undeclared name of this form is a placeholder for the user.
_CONSTANT = re.compile(r"[A-Z]+(?:_[A-Z0-9]+)+|X{3,}")
_SOURCE = r"""(?:\$input|\$\((?:'[^'\n]*'|"[^"\n]*")\))"""
_ACCESS_ERROR = re.compile(
    # `$input` and `$('Name')` hold items, and an item holds its fields under `json`.
    rf"(?P<no_item>{_SOURCE}\.(?:json\b|binary\b|(?:first|last|all\(\)|all)\.json\b))"
    rf"|(?P<no_json>{_SOURCE}\.(?:item|first\(\)|last\(\))\."
    rf"(?!(?:{'|'.join(sorted(READABLE_ITEM_KEYS))})\b)[A-Za-z_]\w*+(?!\s*+(?:\(|=[^=])))"
    rf"|(?P<called>(?:{_SOURCE}\.item|\$(?:node|now|today|json|input))\()"
)
_ACCESS_ERROR_HINTS = {
    "no_item": "is undefined. Pick an item first: .item.json or .first().json.",
    "no_json": "is undefined. An item's fields are under .json.",
    "called": "is no function. Leave out the brackets; a node is read with $('Name').",
}


def check_undefined_variables(
    context: NodeContext,
    tree: javascript.Tree,
    known_names: frozenset[str],
    path: ParameterPath,
    field_prefix: str = "",
) -> Iterator[Finding]:
    """Report the first three identifiers in `tree` that are neither declared nor in `known_names`."""
    if not context.needs_warnings:
        return
    for name in javascript.find_free_names(tree.root_node, known_names)[:3]:
        if _CONSTANT.fullmatch(name):
            yield context.create_finding("setup", "placeholder", f"Fill in: {name[:80]}", path)
            continue
        if name in _ALTERNATIVES:
            hint = f" {_ALTERNATIVES[name]}"
        elif f"${name}" in _SUGGESTED_VARIABLES:
            hint = f" Write ${name}."
        elif name.startswith("$") or not field_prefix:
            hint = format_suggestion(name, _SUGGESTED_VARIABLES) if name.startswith("$") else ""
        else:
            hint = f" For a field of the input, write {field_prefix}{name[:40]}."
        yield context.create_warning("unknown_variable", f"{format_value_preview(name)} is undefined.{hint}", path)


def check_item_access(context: NodeContext, source: str, path: ParameterPath) -> Iterator[Finding]:
    """Report the first access in `source` that omits the item or `.json`, or that calls a non-function."""
    if context.needs_warnings and (match := next(javascript.find_in_code(_ACCESS_ERROR, source), None)):
        message = f"{format_value_preview(match[0].removesuffix('('), 60)} {_ACCESS_ERROR_HINTS[str(match.lastgroup)]}"
        yield context.create_warning("unknown_variable", message, path)
