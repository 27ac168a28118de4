"""Build the errors for JavaScript that the SDK language does not support, each with an alternative."""

import re
from collections.abc import Iterable

from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.javascript import Node, get_node_text
from n8nwright.domain.sdk.interpreter_state import ProgramError

_RUNTIME_ADVICE = "Compute it when the workflow runs, in expr('{{ }}') or a Code node."
_EXPORT_ADVICE = "End with: export default workflow('id', 'Name').add(start).to(next)"
_ADVICE_BY_NODE_TYPE = {
    node_type: advice
    for node_types, advice in {
        "arrow_function function_declaration function_expression method_definition class class_declaration": (
            "SDK code cannot define functions. Write each node out, share values through const, "
            "and give a Code node its source as a string."
        ),
        "for_statement for_in_statement while_statement do_statement": (
            "SDK code has no loops. Write each node out; splitInBatches() loops when the workflow runs."
        ),
        "if_statement switch_statement": "Branch with ifElse() or switchCase(), or choose a value with a ? b : c.",
        "lexical_declaration variable_declaration": "Declare with const, not let or var.",
        "variable_declarator": "A const needs a value.",
        "assignment_expression augmented_assignment_expression update_expression": (
            "A constant cannot change. Declare a new one; wf.add() and wf.to() change the workflow in place."
        ),
        "object_pattern array_pattern": "Declare one name in each const. The SDK's functions need no import.",
        "new_expression": "SDK code has no `new`. For the time, write expr('{{ $now }}').",
        "export_statement return_statement": _EXPORT_ADVICE,
        "optional_chain": "Write a plain dot in place of ?.",
        "subscript_expression": "Only a literal is allowed in [ ]: list[0] or object['key'].",
        "regex": "Write the pattern as a string.",
        "call_expression": "Write a plain `template` without a tag, and calls without ?.",
        "sequence_expression": "Separate statements with ; and give several targets as a list: [a, b].",
    }.items()
    for node_type in node_types.split()
}
_ADVICE_BY_IDENTIFIER = {
    "require": "The SDK's functions need no import.",
    "module": _EXPORT_ADVICE,
    "exports": _EXPORT_ADVICE,
    "process": "Keep secrets in a credential: newCredential('Name').",
    **dict.fromkeys(("Array", "Boolean", "Date", "JSON", "Math", "Number", "Object", "String"), _RUNTIME_ADVICE),
}


def build_unsupported_syntax_error(node: Node) -> ProgramError:
    """Return the `unsupported_syntax` error for the syntax node `node`."""
    excerpt = get_node_text(node)[:30].partition("\n")[0]
    message = _ADVICE_BY_NODE_TYPE.get(node.type) or f"`{excerpt}` is not part of the SDK's language. {_RUNTIME_ADVICE}"
    return ProgramError(message, node.start_byte, "unsupported_syntax")


def build_unknown_name_error(name: str, offset: int, data: bytes, known_names: Iterable[str]) -> ProgramError:
    """Return the `unknown_name` error for `name` at `offset` in the source `data`, with the most likely fix."""
    substitution_start = data.rfind(b"${", 0, offset)
    if name.startswith("$"):
        fix = f"It exists only when the workflow runs, so put it in a string: expr('{{{{ {name}... }}}}')."
    elif name in _ADVICE_BY_IDENTIFIER:
        fix = _ADVICE_BY_IDENTIFIER[name]
    elif re.search(rb"\bconst\s+%b\s*=" % re.escape(name[:200].encode("utf-8", "surrogatepass")), data):
        fix = "Move its const above this use. For a connection to an earlier node, add it later: .add(last).to(first)."
    elif substitution_start >= 0 and b"}" not in data[substitution_start:offset]:
        fix = "Between backticks, ${...} is evaluated immediately. To keep it for the Code node, write \\${...}."
    else:
        fix = format_suggestion(name, known_names).strip() or "Declare it with const, or put text in quotes."
    return ProgramError(f"'{name[:80]}' is not defined. {fix}", offset, "unknown_name")
