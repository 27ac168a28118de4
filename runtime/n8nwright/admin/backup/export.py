"""Export an instance to an in-memory backup, without writing anything."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence

from pydantic import ValidationError

from n8nwright.admin.backup import matching, references, tables
from n8nwright.admin.backup.model import (
    LENIENT_CONTEXT,
    TABLES_DIRECTORY,
    TAGS_FILE,
    Backup,
    BackupTable,
    BackupWorkflow,
    ItemKey,
    build_keys_by_id,
    format_truncated_list,
    matches_name_patterns,
)
from n8nwright.admin.backup.references import TABLE_REFERENCE, WORKFLOW_REFERENCE, ReferenceMapper
from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.redaction import find_hardcoded_secret_paths
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import STICKY_NOTE, Node, Workflow
from n8nwright.errors import ApiError, LoginRequiredError, N8nwrightError
from n8nwright.n8n.api import credentials, workflow_reads
from n8nwright.n8n.api.tags import list_tags
from n8nwright.n8n.api.workflow_listing import iter_workflow_pages
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows import copies

# Called with the step's name, the completed count and the total count.
type ProgressCallback = Callable[[str, int, int], None]
_MAX_CONCURRENT_REQUESTS = 4
_ID_PATTERN = re.compile(r"\b[A-Za-z0-9]{16}\b")


async def export_backup(
    n8n: N8nClient, patterns: Sequence[str], progress: ProgressCallback, *, with_rows: bool = True
) -> Backup:
    """Return a backup of the workflows, data tables and tags whose names match `patterns`.

    Data tables and tags that the API key may not read are listed in its `omissions`.
    """
    omissions: dict[str, str] = {}

    async def read_or_omit(request: Awaitable[list[JsonObject]], path_prefix: str, subject: str) -> list[JsonObject]:
        if (entries := await read_if_permitted(request)) is None:
            omissions[path_prefix] = subject
        return entries or []

    selected_workflows, other_workflows = await fetch_workflows(
        n8n, lambda name: matches_name_patterns(name, patterns), progress
    )
    listed_tables = await read_or_omit(
        tables.list_tables(n8n), TABLES_DIRECTORY, "data tables, since the API key lacks the scope dataTable:list"
    )
    keys = {
        WORKFLOW_REFERENCE: build_keys_by_id([*selected_workflows, *other_workflows]),
        TABLE_REFERENCE: build_keys_by_id(listed_tables),
    }
    credential_names = {credential["id"]: credential["name"] for credential in await fetch_credentials(n8n) or ()}
    backup_workflows = [
        build_backup_workflow(
            workflow,
            keys[WORKFLOW_REFERENCE][workflow["id"]],
            references.build_id_to_name_mapper(keys),
            credential_names,
        )
        for workflow in selected_workflows
    ]
    selected_tables = [table for table in listed_tables if matches_name_patterns(table["name"], patterns)]
    backup_tables = []
    for table in selected_tables:
        columns = tables.get_column_types(table)
        subject = "the rows of data tables, since the API key lacks the scope dataTableRow:read"
        stored_rows = await read_or_omit(tables.fetch_rows(n8n, table), TABLES_DIRECTORY, subject) if with_rows else []
        rows = [{name: row.get(name) for name in columns} for row in stored_rows]
        column_definitions = [{"name": name, "type": column_type} for name, column_type in columns.items()]
        fields = {**keys[TABLE_REFERENCE][table["id"]]._asdict(), "columns": column_definitions, "rows": rows}
        backup_tables.append(BackupTable.model_validate(fields, context=LENIENT_CONTEXT))
        progress("Reading data tables", len(backup_tables), len(selected_tables))
    subject = "tags that no workflow uses, since the API key lacks the scope tag:list"
    tags = [tag["name"] for tag in await read_or_omit(list_tags(n8n), TAGS_FILE, subject)]
    warnings = list(
        _iter_warnings(
            sorted(backup_workflows, key=lambda workflow: workflow.key),
            {*keys[WORKFLOW_REFERENCE], *keys[TABLE_REFERENCE]},
        )
    )
    return Backup(backup_workflows, backup_tables, tags, warnings, omissions, keys).filter_by_name(patterns)


async def read_if_permitted(request: Awaitable[list[JsonObject]]) -> list[JsonObject] | None:
    """Return the result of `request`, or None if the API key lacks its scope."""
    try:
        return await request
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def _iter_warnings(backup_workflows: list[BackupWorkflow], ids: set[str]) -> Iterator[str]:
    if keys_with_secrets := [
        workflow.key for workflow in backup_workflows if find_hardcoded_secret_paths(workflow.model_dump())
    ]:
        yield (
            "keep the files private: a secret seems to be typed or pinned into "
            f"{format_truncated_list(keys_with_secrets)}"
        )
    nodes_with_ids = [
        f"node {node.get('name')!r} of {workflow.key}"
        for workflow in backup_workflows
        for node in workflow.nodes
        if node.get("type") != STICKY_NOTE
        and any(not ids.isdisjoint(_ID_PATTERN.findall(text)) for _, text in iter_strings(node.get("parameters")))
    ]
    if nodes_with_ids:
        yield (
            "apply cannot remap the id of a workflow or data table that is typed into "
            f"{format_truncated_list(nodes_with_ids)}"
        )


async def fetch_workflows(
    n8n: N8nClient, is_selected: Callable[[str], bool], progress: ProgressCallback
) -> tuple[list[Workflow], list[JsonObject]]:
    """Return the complete workflows whose names satisfy `is_selected`, and a summary of each of the others."""
    summaries: list[JsonObject] = [
        {key: summary[key] for key in ("id", "name", "createdAt", "isArchived")}
        | {"nodeSummary": matching.summarize_nodes(summary["nodes"])}
        async for page in iter_workflow_pages(n8n)
        for summary in page
        if not copies.get_original_id(summary)
    ]
    selected_ids = [summary["id"] for summary in summaries if is_selected(summary["name"])]
    selected_workflows: list[Workflow] = []
    for start in range(0, len(selected_ids), _MAX_CONCURRENT_REQUESTS):
        batch = selected_ids[start : start + _MAX_CONCURRENT_REQUESTS]
        selected_workflows += filter(
            None, await asyncio.gather(*(workflow_reads.find_workflow(n8n, workflow_id) for workflow_id in batch))
        )
        progress("Reading workflows", min(start + _MAX_CONCURRENT_REQUESTS, len(selected_ids)), len(selected_ids))
    return selected_workflows, [summary for summary in summaries if not is_selected(summary["name"])]


async def fetch_credentials(n8n: N8nClient) -> list[JsonObject] | None:
    """Return the instance's credentials, or None if the API key may not list them."""
    try:
        return await credentials.list_credentials(n8n)
    except LoginRequiredError:
        return None


def build_backup_workflow(
    workflow: Workflow, key: ItemKey, replace_id: ReferenceMapper, credential_names: dict[str, str]
) -> BackupWorkflow:
    """Return the instance's `workflow` with names in place of the IDs of other items and of credentials."""

    def replace_credential(_: Node, __: str, credential: JsonObject) -> JsonObject:
        # A node keeps the name that the credential had at the workflow's last save.
        return {"name": credential_names.get(credential.get("id") or "", credential.get("name", ""))}

    def build_graph(version: Workflow) -> JsonObject:
        return {
            "nodes": references.map_node_references(version["nodes"], replace_id, replace_credential),
            "connections": version["connections"] or {},
            "nodeGroups": version.get("nodeGroups") or [],
        }

    draft, published = build_graph(workflow), model.get_published_version(workflow)
    fields = {
        **key._asdict(),
        "description": workflow.get("description") or "",
        "archived": workflow["isArchived"],
        "tags": sorted(tag["name"] for tag in workflow.get("tags") or ()),
        "settings": references.map_setting_references(workflow.get("settings"), replace_id),
        **draft,
        "pinData": workflow.get("pinData") or {},
        "published": published is not None and (build_graph(published) == draft or build_graph(published)),
    }
    try:
        return BackupWorkflow.model_validate(fields, context=LENIENT_CONTEXT)
    except ValidationError as error:
        reason = error.errors()[0]["msg"]
        raise N8nwrightError(f"Workflow {workflow['id']} is damaged ({reason}). Repair or delete it in n8n.") from error
