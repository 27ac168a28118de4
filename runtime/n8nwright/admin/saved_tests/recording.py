"""Write a recorded execution as a case file that depends on nothing in the execution afterwards."""

import base64
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from n8nwright import limits
from n8nwright.admin.backup.model import ItemKey
from n8nwright.admin.backup.storage import build_file_name
from n8nwright.admin.saved_tests import observation
from n8nwright.admin.saved_tests.case_file import MAX_FILE_BYTES, format_yaml, parse_case_file
from n8nwright.admin.saved_tests.model import FORMAT_VERSION
from n8nwright.common.json_values import JsonObject
from n8nwright.common.paths import write_atomically
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import Connection, Workflow, insert_connection
from n8nwright.domain.workflow_tests.cases import Item, MockRun, WorkflowCase
from n8nwright.domain.workflow_tests.comparison import mask_volatile_values
from n8nwright.domain.workflow_tests.helper_nodes import build_node
from n8nwright.domain.workflow_tests.recordings import UnusableRecordingError, build_recorded_case
from n8nwright.domain.workflow_tests.secrets import collect_case_secrets
from n8nwright.errors import LimitExceededError, N8nwrightError
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.recorded_cases import fetch_recording
from n8nwright.services.workflow_tests.runner import open_case_runner

_FILE_KEYS = ("fileName", "mimeType", "fileExtension", "fileType", "fileSize")


async def record_case(context: Context, execution_id: str, directory: Path) -> tuple[Path, list[str]]:
    """Write the case file for `execution_id` to `directory`, and return its path and warnings.

    The file expects what the draft does with the redacted data, since that is what later runs get.
    """
    execution = await context.access.get_execution(execution_id)
    draft = await context.access.get_workflow(execution["workflowId"])
    slug = build_file_name(ItemKey(draft["name"])).rpartition("-")[0] or "case"
    if (path := directory / f"{slug}-{execution['id']}.yaml").exists():
        raise N8nwrightError(f"{path} exists. `n8nwright test {path} --update` accepts new results.")
    recording = await fetch_recording(context.access, draft["id"], execution_id)
    started_at = datetime.fromisoformat(execution["startedAt"])
    async with observation.open_saved_case_runner(context, draft) as runner:
        recorded = build_recorded_case(recording, runner.plan)
        contents = await _fetch_file_contents(context, draft, recorded, execution_id)
        [original] = await observation.run_batch(runner, [recorded])
        if original.uncovered_keys:
            reason = f"the draft reaches '{original.uncovered_keys[0]}', for which it has no output"
            raise UnusableRecordingError(execution_id, reason)
        secrets = collect_case_secrets(original, context.n8n.secrets)
        fields = {
            "format": FORMAT_VERSION,
            "workflow": draft["name"],
            "workflowId": draft["id"],
            "trigger": recorded.trigger_name,
            "now": execution["startedAt"],
            "input": _dump_run(recorded.trigger_output or MockRun([[]]), contents, secrets),
            "mocks": {key: [_dump_run(run, contents, secrets) for run in runs] for key, runs in recorded.mocks.items()},
        }
        case = parse_case_file(path, _format_case(fields)).case.build_case(recorded.trigger_name, started_at)
        first, second = await observation.run_batch(runner, [case, case])
    expected = mask_volatile_values(*(observation.observe_result(context, result) for result in (first, second)))
    write_atomically(path, _format_case({**fields, "expect": expected}).encode())
    warnings = []
    if first.outcome["status"] != original.outcome["status"] or first.mocked_keys != original.mocked_keys:
        warnings.append(
            "Without its secrets, the case takes another path. Replace the [REDACTED:secret] that it needs."
        )
    if original.outcome["status"] != execution["status"]:
        warnings.append(
            f"The execution ended with {execution['status']}, and the draft with {original.outcome['status']}."
        )
    return path, warnings


def _format_case(fields: JsonObject) -> str:
    # JSON is shorter than YAML and faster to write, so this refuses a huge case early.
    if (
        len(json.dumps(fields, ensure_ascii=False)) > MAX_FILE_BYTES
        or len((text := format_yaml(fields)).encode()) > MAX_FILE_BYTES
    ):
        raise LimitExceededError(
            f"The case is larger than {MAX_FILE_BYTES // limits.MEGABYTE} MB. Record a smaller run.",
            limit=MAX_FILE_BYTES,
        )
    return text


def _dump_run(run: MockRun, contents: dict[str, str], secrets: list[str]) -> JsonObject:
    if run.error is not None:
        return {"error": redact_secrets(run.error, secrets)}
    last_input_index = len(run.inputs or [None]) - 1
    outputs = [
        [_dump_item(item, min(index, last_input_index), contents, secrets) for index, item in enumerate(items)]
        for items in run.outputs
    ]
    indexes = [index for index, items in enumerate(outputs) if items]
    if len(indexes) > 1:
        return {"outputs": outputs}
    return {"items": outputs[indexes[0]] if indexes else []} | ({"outputIndex": indexes[0]} if any(indexes) else {})


def _dump_item(item: Item, default_pair: int, contents: dict[str, str], secrets: list[str]) -> JsonObject:
    """Return `item` redacted, and as its bare `json` if it has no files and is paired with `default_pair`."""
    fields = redact_secrets(item["json"], secrets)
    extras = {}
    if item.get("pairedItem") not in (None, default_pair, {"item": default_pair}):
        extras["pairedItem"] = item["pairedItem"]
    if item.get("binary"):
        extras["binary"] = {name: _dump_file(file, contents, secrets) for name, file in item["binary"].items()}
    return {"json": fields, **extras} if extras or "json" in fields else fields


def _dump_file(file: JsonObject, contents: dict[str, str], secrets: list[str]) -> JsonObject:
    data = contents[file["id"]] if "id" in file else file.get("data", "")
    metadata = redact_secrets({key: file[key] for key in _FILE_KEYS if key in file}, secrets)
    with suppress(UnicodeDecodeError):
        return {**metadata, "text": redact_secrets(base64.b64decode(data).decode(), secrets)}
    return {**metadata, "base64": data}


async def _fetch_file_contents(
    context: Context, draft: Workflow, case: WorkflowCase, execution_id: str
) -> dict[str, str]:
    """Return the base64 content of the stored files of `case` by id. Only a workflow can read them with an API key."""
    runs = [case.trigger_output, *(run for runs in case.mocks.values() for run in runs)]
    items = (item for run in runs if run for items in run.outputs for item in items)
    files = {file["id"]: file for item in items for file in (item.get("binary") or {}).values() if "id" in file}
    if not files:
        return {}
    if sum(file.get("bytes", 0) for file in files.values()) > MAX_FILE_BYTES:
        raise UnusableRecordingError(execution_id, f"its files have more than {MAX_FILE_BYTES // limits.MEGABYTE} MB")
    parameters = {"operation": "binaryToPropery", "options": {"encoding": "base64"}}  # The typo is n8n's.
    nodes = [build_node({}, "Files", "manualTrigger", 1, {}), build_node({}, "Read", "extractFromFile", 1, parameters)]
    reader = {**draft, "nodes": nodes, "connections": {}}
    insert_connection(reader["connections"], Connection("Files", "Read"))
    trigger_output = MockRun([[{"json": {}, "binary": {"data": file}} for file in files.values()]])
    async with open_case_runner(context, reader) as runner:
        [result] = await observation.run_batch(runner, [WorkflowCase("Files", trigger_output)])
    node_run = ExecutionView(result.execution).get_node_run("Read")
    if result.outcome["status"] != "success" or not node_run:
        raise UnusableRecordingError(execution_id, f"n8n cannot read its files ({result.outcome.get('error')})")
    return dict(zip(files, (item["json"]["data"] for item in node_run.get_output_items(0)), strict=True))
