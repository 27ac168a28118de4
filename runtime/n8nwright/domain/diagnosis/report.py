"""Build the response that diagnoses an execution. Values are redacted in full before they are truncated."""

import re
from collections.abc import Collection
from typing import NamedTuple

from n8nwright.common.json_values import JsonObject, format_path, get_value_at
from n8nwright.common.truncation import get_json_size, truncate_json
from n8nwright.domain.diagnosis import failing_parameter, failures
from n8nwright.domain.diagnosis.empty_outputs import EmptyOutput, find_empty_outputs
from n8nwright.domain.diagnosis.execution_data import list_pending_tasks, remove_stack_trace
from n8nwright.domain.diagnosis.failing_item import find_failing_item
from n8nwright.domain.diagnosis.failures import Failure
from n8nwright.domain.diagnosis.node_runs import ExecutionView, NodeRun
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.redaction.values import extract_secrets, find_secrets
from n8nwright.domain.workflow.model import Node

# Keeps the response under 4,000 bytes, even if the host serializes JSON with spaces.
_MAX_BYTES = 3_600
_MAX_BYTES_BY_FIELD = {"error": 700, "description": 400, "expression": 500, "expressions": 500, "firstItem": 600}
_MAX_BYTES_BY_FIELD |= {"missingFields": 800, "findings": 800}
_DEFAULT_FIELD_BYTES = 500
_MIN_ITEM_BYTES = 900
_MAX_COUNTED_NODES = 12
_MAX_OTHER_DEAD_ENDS = 2
# The keys of the error context that n8n's editor displays below the message.
_DETAIL_KEYS = ("messageTemplate", "causeDetailed", "outputParserFailReason")
_MARKUP = re.compile(r"</?(?:p|ol|ul|li|code|a|b|i|em|strong|br)\b[^<>]*>")
_NO_PROBLEM_NOTE = "Nothing failed, and every branch got items."
_NOTES_BY_STATUS = {
    "canceled": "The run was stopped, by a person or by its time limit.",
    "crashed": "n8n went down during this run, often for lack of memory. Its last steps may not be on record.",
    "new": "The run is queued and has not started.",
    "running": "The run has not ended. n8n saves its data when it does.",
    "waiting": "The run is waiting for a webhook call or a response.",
}


class Diagnosis(NamedTuple):
    """The response fields that explain an execution's outcome, and the data needed to follow it into a sub-workflow."""

    # Redacted, but not yet truncated.
    fields: JsonObject
    # The error that ended the execution, or the first one after which it continued.
    failure: Failure | None = None
    # The ID of a sub-workflow execution that succeeded but returned no items.
    empty_sub_execution_id: str | None = None
    # Whether the execution succeeded without a handled error or an empty output.
    has_no_problem: bool = False


def build_report(view: ExecutionView, secrets: Collection[str]) -> Diagnosis:
    """Return the diagnosis of the execution `view`, with `secrets` redacted."""
    execution = view.execution
    status, fields, empty_sub_execution_id = execution["status"], {}, None
    failure = None if status == "canceled" else failures.find_fatal_failure(view)
    handled_failures = failures.iter_handled_failures(view)
    if failure:
        fields = _build_failure_fields(failure, secrets)
        upstream_names = [name for name in fields.get("itemCounts") or () if name != failure.node_name]
        if earlier_failure := next(
            (handled_failure for handled_failure in handled_failures if handled_failure.node_name in upstream_names),
            None,
        ):
            fields = prepend_note(
                fields, f"On the way here, the run went on past an error in '{earlier_failure.node_name}'."
            )
    elif status != "success" or not view.tasks:
        fields = _build_unfinished_fields(view)
    elif failure := next(handled_failures, None):
        fields = _build_handled_failure_fields(
            failure, sum(1 for _ in handled_failures), find_empty_outputs(view), secrets
        )
    elif empty_outputs := find_empty_outputs(view):
        fields = _build_empty_output_fields(empty_outputs, secrets)
        empty_sub_execution_id = (
            None if any(empty_outputs[0].node_run.list_outputs()) else empty_outputs[0].node_run.sub_execution_id
        )
    else:
        fields = {**_build_location_fields(view.last_node_run), "note": _NO_PROBLEM_NOTE}
    if status == "crashed" and failure:
        fields = prepend_note(fields, _NOTES_BY_STATUS[status])
    header = {"executionId": execution["id"], "workflowId": execution["workflowId"], "status": status}
    has_no_problem = fields.get("note") == _NO_PROBLEM_NOTE
    return Diagnosis(redact_secrets(header | fields, secrets), failure, empty_sub_execution_id, has_no_problem)


def prepend_note(fields: JsonObject, note: str) -> JsonObject:
    """Return a copy of `fields` whose `note` field begins with `note`."""
    return {**fields, "note": f"{note} {fields.get('note', '')}".strip()}


def _build_location_fields(node_run: NodeRun | None) -> JsonObject:
    if not node_run:
        return {}
    counts = node_run.count_upstream_items(_MAX_COUNTED_NODES)
    return {
        key: value
        for key, value in {"nodeName": node_run.name, "runIndex": node_run.index, "itemCounts": counts}.items()
        if value
    }


def _build_failure_fields(failure: Failure, secrets: Collection[str]) -> JsonObject:
    node_run, error = failure.node_run, failure.error
    fields = _build_location_fields(node_run) | ({"nodeName": failure.node_name} if failure.node_name else {})
    node: Node = innermost.node if (innermost := failure.subnode_run or node_run) else {"type": ""}
    items = node_run.list_input_items() if node_run else []
    failing_item = find_failing_item(failure, node_run.node, items) if node_run else None
    item = items[failing_item.item_index if failing_item else 0] if items else {}
    # An error message may repeat a secret without the field name that identifies it as one.
    secret_sources = [item, node.get("parameters")]
    secrets = [*secrets, *extract_secrets(secret_sources, find_secrets(secret_sources))]
    if parent := node_run and (node_run if failure.subnode_run else node_run.parent):
        fields["parentNode"] = parent.name
    fields["error"] = redact_secrets(failure.message, secrets)
    if description := _build_error_description(failure):
        fields["description"] = " ".join(_MARKUP.sub(" ", redact_secrets(description, secrets)).split())
    if (
        failure.subnode_run
        and (subnode_inputs := failure.subnode_run.list_input_items())
        and subnode_inputs[0].get("action") == "parse"
    ):
        fields["modelOutput"] = redact_secrets(str(subnode_inputs[0].get("text")), secrets)
    if error.get("httpCode"):
        fields["httpCode"] = str(error["httpCode"])
    if isinstance(request := failure.context.get("request"), dict) and (
        url := request.get("uri") or request.get("url")
    ):
        fields["request"] = redact_secrets(f"{request.get('method', 'GET')} {url}", secrets)
        if body := request.get("body") or request.get("form"):
            fields["requestBody"] = redact_secrets(body, secrets)
    if failing_item:
        fields |= {
            "itemIndex": failing_item.item_index,
            **({"inferred": failing_item.inference} if failing_item.inference else {}),
        }
    elif items and not error.get("executionId"):
        fields["note"] = f"n8n did not record which of the {len(items)} input items it was, if it was one."
    if items:
        fields["item" if failing_item else "firstItem"] = _prepare_item(item, node, secrets)
    return fields | _build_parameter_fields(failure, node, item, secrets)


def _build_error_description(failure: Failure) -> str:
    errors = [failure.error, *([failure.subnode_run.task["error"]] if failure.subnode_run else [])]
    contexts = [
        error["context"] for error in errors if isinstance(error, dict) and isinstance(error.get("context"), dict)
    ]
    # Only the editor substitutes %%PLACEHOLDER%% values.
    details = [context.get(key) for context in contexts for key in _DETAIL_KEYS if "%%" not in str(context.get(key))]
    parts = dict.fromkeys(str(detail) for detail in (*details, failure.error.get("description")) if detail)
    return ". ".join(part for part in parts if part not in failure.message)


def _build_handled_failure_fields(
    failure: Failure, other_failure_count: int, empty_outputs: list[EmptyOutput], secrets: Collection[str]
) -> JsonObject:
    fields, node_run = _build_failure_fields(failure, secrets), failure.node_run
    if not_reached := [
        name for empty_output in empty_outputs if empty_output.node_run == node_run for name in empty_output.not_reached
    ]:
        fields["notReached"] = not_reached
    notes = [f"The run went on past this error{f' and {other_failure_count} more' if other_failure_count else ''}."]
    if node_run and (output := node_run.error_output) is not None and not node_run.is_output_connected(output):
        notes.append("Its error output is not connected, so the item went no further.")
    return prepend_note(
        fields,
        " ".join(
            [
                *notes,
                *_describe_other_empty_outputs(
                    [empty_output for empty_output in empty_outputs if empty_output.node_run != node_run]
                ),
            ]
        ),
    )


def _prepare_item(item: JsonObject, node: Node, secrets: Collection[str]) -> JsonObject:
    """Return `item` redacted and without n8n's stack trace.

    The fields that `node` reads come first, so that they survive truncation.
    """
    item = redact_secrets(remove_stack_trace(item), secrets)
    parameter_words = failing_parameter.get_parameter_words(node)

    def sort_fields(container: JsonObject, depth: int) -> JsonObject:
        entries = sorted(container.items(), key=lambda entry: entry[0] not in parameter_words)
        return {
            key: sort_fields(value, depth - 1) if depth and isinstance(value, dict) else value for key, value in entries
        }

    return item if get_json_size(item) <= _MAX_BYTES_BY_FIELD["firstItem"] else sort_fields(item, 5)


def _build_parameter_fields(failure: Failure, node: Node, item: JsonObject, secrets: Collection[str]) -> JsonObject:
    paths, is_specific = failing_parameter.find_candidate_parameters(failure, node, item)
    redacted_parameters = redact_secrets(node.get("parameters") or {}, secrets)
    if not (is_specific and len(paths) == 1):
        return (
            {"expressions": {format_path(path): get_value_at(redacted_parameters, path) for path in paths}}
            if paths
            else {}
        )
    value = get_value_at(redacted_parameters, paths[0])
    text = str(value.get("value") if isinstance(value, dict) else value)
    if code := failing_parameter.get_node_code(node):
        lines = text.split("\n")
        # Redacting a multi-line secret shifts the line numbers.
        indexes = failing_parameter.find_error_line_indexes(failure, code) if len(lines) == code.count("\n") + 1 else []
        text = "\n".join(lines[index].strip() for index in indexes)
    return {"parameter": format_path(paths[0]), **({"expression": text} if text else {})}


def _build_empty_output_fields(empty_outputs: list[EmptyOutput], secrets: Collection[str]) -> JsonObject:
    node_run, description, not_reached, is_dead_end = empty_outputs[0]
    items, redacted_parameters = (
        node_run.list_input_items(),
        redact_secrets(node_run.node.get("parameters") or {}, secrets),
    )
    fields = _build_location_fields(node_run) | ({"notReached": not_reached} if not_reached else {})
    outcome = (
        "succeeded" if not is_dead_end else "ended early" if not_reached or any(node_run.list_outputs()) else "is empty"
    )
    note = " ".join(
        [f"The run {outcome}: this node {description}.", *_describe_other_empty_outputs(empty_outputs[1:], not_reached)]
    )
    if hints := [hint["message"] for hint in node_run.task.get("hints") or () if hint.get("message")]:
        fields["description"] = " ".join(_MARKUP.sub(" ", ". ".join(hints)).split())
    if items:
        fields["firstItem"] = _prepare_item(items[0], node_run.node, secrets)
    if conditions := list(failing_parameter.iter_condition_summaries(redacted_parameters)):
        fields |= {
            "parameter": "rules" if "rules" in redacted_parameters else "conditions",
            "expression": "; ".join(conditions),
        }
    return {**fields, "note": note}


def _describe_other_empty_outputs(empty_outputs: list[EmptyOutput], reported_names: Collection[str] = ()) -> list[str]:
    """Return sentences about `empty_outputs`, which are not the diagnosed cause.

    Omit the unreached nodes in `reported_names`.
    """
    sentences = [
        f"'{empty_output.node_run.name}' {empty_output.description}."
        for empty_output in empty_outputs
        if empty_output.is_dead_end
    ][:_MAX_OTHER_DEAD_ENDS]
    not_reached = dict.fromkeys(
        name for empty_output in empty_outputs for name in empty_output.not_reached if name not in reported_names
    )
    return [*sentences, f"Elsewhere, no items reached: {', '.join(not_reached)}."] if not_reached else sentences


def _build_unfinished_fields(view: ExecutionView) -> JsonObject:
    execution = view.execution
    fields = _build_location_fields(view.last_node_run)
    note = _NOTES_BY_STATUS.get(execution["status"]) or "n8n kept no data of this run."
    if execution["status"] == "waiting" and (resume_time := execution.get("waitTill") or "9") < "3000":
        note = f"The run is waiting until {resume_time}."
    if failure := failures.find_fatal_failure(view):
        fields["error"] = failure.message
    stack = list_pending_tasks(execution)
    if upcoming := [name for entry in stack if (name := entry["node"]["name"]) != fields.get("nodeName")]:
        fields["notReached"] = upcoming
    return {**fields, "note": note}


def truncate_diagnosis(fields: JsonObject) -> JsonObject:
    """Return `fields` within the size limit. Each field has its own limit, and `item` gets the remaining bytes."""
    scale = 1.0
    while True:
        truncated_fields = {
            key: truncate_json(value, max(int(_MAX_BYTES_BY_FIELD.get(key, _DEFAULT_FIELD_BYTES) * scale), 100))
            for key, value in fields.items()
            if key != "item"
        }
        if (remaining_bytes := _MAX_BYTES - get_json_size(truncated_fields)) >= _MIN_ITEM_BYTES:
            break
        scale *= 0.8
    if "item" in fields:
        truncated_fields["item"] = truncate_json(fields["item"], remaining_bytes - 100)
    if truncated_keys := [key for key in ("item", "firstItem") if truncated_fields.get(key) != fields.get(key)]:
        truncated_fields["truncated"] = f"`{truncated_keys[0]}` is truncated. get_execution has all of it."
    return truncated_fields


def summarize_error(view: ExecutionView, secrets: Collection[str]) -> tuple[str | None, str]:
    """Return the name of the failing node of `view` and the error message, with `secrets` redacted."""
    fields = build_report(view, secrets).fields
    return fields.get("nodeName"), fields.get("error") or fields["note"]
