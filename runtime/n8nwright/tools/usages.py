"""The handler of `find_usages`."""

from collections import defaultdict

from n8nwright.common.json_values import JsonObject
from n8nwright.generated.inputs.usages import FindUsagesInput
from n8nwright.generated.outputs.usages import FindUsagesOutput, UsingWorkflow
from n8nwright.services.context import Context
from n8nwright.services.workflow_index.store import UsageMatch
from n8nwright.services.workflow_index.usage_search import UsageQuery, search_usages


async def find_usages(context: Context, arguments: FindUsagesInput) -> FindUsagesOutput:
    """Return the workflows that use the requested node type, credential, sub-workflow, data table or text."""
    query = UsageQuery(
        node_type=arguments.node_type,
        credential_id=arguments.credential_id,
        workflow_id=arguments.workflow_id,
        data_table_id=arguments.data_table_id,
        text=arguments.text,
        name=arguments.name,
    )
    result = await search_usages(context, query, arguments.limit)
    output: FindUsagesOutput = {
        "matches": [
            _serialize_match(preview, usage_rows, result.excerpts.get(preview["id"]))
            for preview, usage_rows in result.matches
        ],
        "count": result.workflow_count,
        "notSearched": result.restricted_count,
        "indexAgeSeconds": result.index_age_seconds,
    }
    if result.notes:
        output["note"] = " ".join(result.notes)
    return output


def _serialize_match(preview: JsonObject, usage_rows: list[UsageMatch], excerpts: list[str] | None) -> UsingWorkflow:
    usages_by_node = defaultdict(list)
    for usage in usage_rows:
        if usage.node_name is not None:
            usages_by_node[usage.node_name].append(usage)
    match: UsingWorkflow = {
        "workflowId": preview["id"],
        "name": preview["name"],
        "published": preview["active"],
        "nodes": list(usages_by_node),
    }
    if excerpts:
        match["matchedText"] = excerpts
    if any(usage.node_name is None for usage in usage_rows):
        match["asErrorWorkflow"] = True
    if draft_only := [
        name for name, node_usages in usages_by_node.items() if {usage.only_in for usage in node_usages} == {"draft"}
    ]:
        match["draftOnly"] = draft_only
    if published_only := [
        name
        for name, node_usages in usages_by_node.items()
        if {usage.only_in for usage in node_usages} == {"published"}
    ]:
        match["publishedOnly"] = published_only
    if disabled := [
        name for name, node_usages in usages_by_node.items() if all(usage.is_disabled for usage in node_usages)
    ]:
        match["disabled"] = disabled
    return match
