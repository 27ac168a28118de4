"""Convert Workflow SDK code or workflow JSON to a workflow. The code is interpreted, never executed."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from n8nwright import limits
from n8nwright.domain import javascript
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk import json_input
from n8nwright.domain.sdk.assembly import WorkflowAssembler
from n8nwright.domain.sdk.elements import WorkflowValue
from n8nwright.domain.sdk.interpreter import Interpreter
from n8nwright.domain.sdk.interpreter_state import InterpreterState, ProgramError, SourceFinding, raise_nesting_error
from n8nwright.domain.sdk.source_repair import TextEdit, apply_edits, find_quoting_errors, get_original_offset
from n8nwright.domain.sdk.values import convert_to_json, describe_value
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import LimitExceededError

_MAX_FINDINGS = 100
# Above this size, depth is checked before parsing, because a tree of deeply nested brackets uses too much memory.
_DEPTH_PRECHECK_BYTES = 256 * 1024
_STRING_OR_COMMENT = re.compile(rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|(['"`])(?:[^'"`\\]++|\\.|(?!\1).)*+\1?""", re.S)
_DEPTH_CHANGE = [(byte in b"([{") - (byte in b")]}") for byte in range(256)]
_DOUBLE_COMMA = re.compile(rb",\s*+,")
_BARE_OBJECT = re.compile(rb"\s*(?=\{)")
_MARKDOWN_FENCE = re.compile(rb"[^`=/({]*+(?=```)")
_TYPE_SYNTAX = re.compile(r"\bconst \w+\s*:|\bas (const|any|string|[A-Z]\w*)\b|^\s*(interface|type) \w|\w<\w+>\(")


@dataclass(slots=True)
class Program:
    """The workflow that a source text describes, with the findings from interpreting it."""

    # None if the code cannot be interpreted; `findings` then gives the reason.
    workflow: Workflow | None
    findings: list[Finding] = field(default_factory=list)
    # By node name and credential type, the name in each newCredential() that has no ID. These are not stored in the
    # nodes.
    requested_credentials: dict[str, dict[str, str]] = field(default_factory=dict)


def read_program(code: str, catalog: Catalog | None = None) -> Program:
    """Interpret `code` as SDK code or workflow JSON. `catalog` locates the error output of a community node.

    Errors in `code` are returned as findings. Only `LimitExceededError` is raised.
    """
    code = code.removeprefix("\ufeff")
    if (
        len(code) > limits.MAX_CODE_BYTES
        or len(original_source := javascript.encode_source(code)) > limits.MAX_CODE_BYTES
    ):
        raise LimitExceededError(
            f"The code exceeds the limit of {limits.MAX_CODE_BYTES // limits.MEGABYTE} MB. "
            "Split the workflow, or leave out its pinned data.",
            limit=limits.MAX_CODE_BYTES,
        )
    state, program = InterpreterState(), Program(None)
    edits: list[TextEdit] = []
    try:
        if (value := json_input.decode_json_source(code)) is not None:
            return Program(_load_json_workflow(value, catalog))
        data, tree = _parse_with_repairs(original_source, edits)
        interpreter = Interpreter(data, state)
        result = interpreter.evaluate_program(tree.root_node)
        if isinstance(result, WorkflowValue):
            assembler = WorkflowAssembler(state, catalog)
            program = Program(assembler.build_workflow(result), requested_credentials=assembler.requested_credentials)
            assembler.report_omitted_elements(interpreter.functions.declared_nodes, interpreter.methods.all_branches)
        else:
            state.charge_copy(result)
            program.workflow = _load_json_workflow(
                convert_to_json(result) if isinstance(result, dict) else result, catalog
            )
    except RecursionError:  # A deeply nested value was serialized inside a deeply nested expression.
        raise_nesting_error()
    except ProgramError as error:
        offset = state.offset if error.offset is None else error.offset
        state.findings.insert(0, SourceFinding(error.code, "error", str(error), offset))
    for finding in sorted(state.findings, key=lambda finding: finding.severity != "error")[:_MAX_FINDINGS]:
        line, column = javascript.get_line_and_column(original_source, get_original_offset(finding.offset, edits))
        program.findings.append(
            Finding(finding.code, finding.severity, finding.message, finding.node_name, None, line, column)
        )
    return program


def _load_json_workflow(value: Any, catalog: Catalog | None) -> Workflow:
    if isinstance(value, dict) and isinstance(value.get("nodes"), list):
        return json_input.expand_shorthand(value, catalog)
    raise ProgramError(
        f"The code gives {describe_value(value)}, not a workflow. End with export default workflow('id', 'Name')"
        '.add(start).to(next), or give one workflow as JSON, with its "nodes" list.',
        code="no_workflow",
    )


def _measure_bracket_depth(data: bytes) -> int:
    return max(accumulate(map(_DEPTH_CHANGE.__getitem__, _STRING_OR_COMMENT.sub(b"", data))), default=0)


def _parse_with_repairs(original_source: bytes, edits: list[TextEdit]) -> tuple[bytes, javascript.Tree]:
    """Parse `original_source`, repairing quoting errors if needed, and store the applied repairs in `edits`."""
    if fence := _MARKDOWN_FENCE.match(original_source):
        message = "The code is inside a Markdown fence. Send only the text between the ``` lines."
        raise ProgramError(message, fence.end(), "syntax_error")
    bare_object = _BARE_OBJECT.match(original_source)
    tree = None
    for has_syntax_error in (False, True):
        repairs = (
            find_quoting_errors(original_source, has_syntax_error=has_syntax_error)
            if has_syntax_error or b"${" in original_source
            else []
        )
        repairs = [TextEdit(bare_object.end(), 0, b"export default "), *repairs] if bare_object else repairs
        if has_syntax_error and repairs == edits:
            break
        edits[:] = repairs
        data = apply_edits(original_source, edits)
        if len(data) > _DEPTH_PRECHECK_BYTES and _measure_bracket_depth(data) > limits.MAX_NESTING_DEPTH:
            tree = None
            continue
        source = data.decode("utf-8", "surrogatepass")
        tree = javascript.parse_source(source)
        if not tree.root_node.has_error:
            break
    if tree is None:
        raise_nesting_error()
    # The interpreter rejects the other invalid syntax that tree-sitter accepts, so clean code skips the strict check.
    needs_strict_check = tree.root_node.has_error or _DOUBLE_COMMA.search(data)
    if needs_strict_check and (syntax_error := javascript.find_first_syntax_error(source, tree)):
        *preceding_lines, line = source.split("\n", syntax_error.line)[: syntax_error.line]
        offset = len(javascript.encode_source("\n".join([*preceding_lines, line[: syntax_error.column - 1]])))
        type_syntax = _TYPE_SYNTAX.search(line[:2000])
        fix = (
            "SDK code is JavaScript: remove the types"
            if type_syntax
            else "Check the brackets, commas and quotes up to here"
        )
        raise ProgramError(f"{syntax_error.message}. {fix}.", offset, "syntax_error")
    return data, tree
