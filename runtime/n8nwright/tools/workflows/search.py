"""The handler of `search_workflows`."""

import json
from typing import cast

from n8nwright.common.json_values import JsonObject
from n8nwright.generated.inputs.workflows import SearchWorkflowsInput
from n8nwright.generated.outputs.workflows import SearchWorkflowsOutput, WorkflowPreview
from n8nwright.services.context import Context
from n8nwright.services.workflow_index.workflow_search import find_workflows


async def search_workflows(context: Context, arguments: SearchWorkflowsInput) -> SearchWorkflowsOutput:
    """Return the indexed workflows whose name or description matches `arguments.query`."""
    is_outline = arguments.view == "outline"
    result = await find_workflows(
        context, arguments.query, arguments.project_id, arguments.sort_by, arguments.limit, is_outline=is_outline
    )
    output: SearchWorkflowsOutput = {"count": result.count, "indexAgeSeconds": result.index_age_seconds}
    if is_outline:
        output["outline"] = "\n".join(map(_format_outline_line, result.previews))
    else:
        output = {"data": [_serialize_preview(stored) for stored in result.previews], **output}
    if missing_count := result.missing_description_count:
        output["note"] = (
            f"Descriptions are incomplete: {missing_count} are not read yet, so they show as null and were not "
            "searched. Names are complete. Ask again shortly."
        )
    return output


def _format_outline_line(stored: JsonObject) -> str:
    states = {" published": stored["active"], " not available in MCP": not stored["availableInMCP"]}
    name = json.dumps(stored["name"], ensure_ascii=False)
    return f"{stored['id']} {name}" + ",".join(label for label, applies in states.items() if applies)


def _serialize_preview(stored: JsonObject) -> WorkflowPreview:
    stored.setdefault("description", None)
    stored.setdefault("triggerCount", None)
    if "scopes" in stored:
        stored["canExecute"] = "workflow:execute" in stored["scopes"]
    return cast(WorkflowPreview, stored)
