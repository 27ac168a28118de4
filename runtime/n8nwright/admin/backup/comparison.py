"""Compare two sets of workflows and data table columns, from files or from instances."""

from collections.abc import Collection, Iterator

from n8nwright.admin.backup import references, sources
from n8nwright.admin.backup.diff_text import format_change, format_workflow_diff
from n8nwright.admin.backup.model import Backup, BackupWorkflow, ImportedWorkflow
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow


def compare_backups(before: Backup, after: Backup, known_secrets: Collection[str]) -> Iterator[str]:
    """Yield a line for each item that differs between `before` and `after`, followed by its indented changes."""
    old_workflows, new_workflows = ({item.key: item for item in backup.workflows} for backup in (before, after))
    for key in sorted(old_workflows | new_workflows):
        if key not in old_workflows or key not in new_workflows:
            yield f"{'+' if key in new_workflows else '-'} workflow {key}"
        else:
            yield from compare_workflows(old_workflows[key], new_workflows[key], known_secrets)
    old_tables, new_tables = (
        {table.key: {column.name: column.type for column in table.columns} for table in backup.tables}
        for backup in (before, after)
    )
    for key in sorted(old_tables | new_tables):
        if key not in old_tables or key not in new_tables:
            yield f"{'+' if key in new_tables else '-'} data table {key}"
        elif old_tables[key] != new_tables[key]:
            yield f"~ data table {key}"
            for name in old_tables[key] | new_tables[key]:
                sides = (("from", old_tables[key]), ("to", new_tables[key]))
                change = {side: columns[name] for side, columns in sides if name in columns}
                if change.get("from") != change.get("to"):
                    yield f"    {format_change(f'column {name!r}', change)}"


def compare_workflows(before: BackupWorkflow, after: BackupWorkflow, known_secrets: Collection[str]) -> Iterator[str]:
    """Yield the lines for two versions of a workflow. What an export or SDK code does not state is no difference."""
    old_graph, new_graph = (_build_comparable(version, version.get_draft_graph()) for version in (before, after))
    before, after = _fill_from(before, new_graph), _fill_from(after, old_graph)
    drafts = [_build_comparable(version, version.get_draft_graph()) for version in (before, after)]
    lines = format_workflow_diff(drafts[0], drafts[1], known_secrets)
    for subject, old_value, new_value in (
        ("tags", sorted(before.tags), sorted(after.tags)),
        ("archived", before.archived, after.archived),
        ("published", bool(before.published), bool(after.published)),
    ):
        if old_value != new_value:
            lines.append(format_change(subject, {"from": old_value, "to": new_value}))
    if before.pin_data != after.pin_data:
        lines.append("~ pin data")
    old_published, new_published = before.get_published_graph(), after.get_published_graph()
    if old_published and new_published and not (before.published is True and after.published is True):
        graphs = [_normalize_graph(graph) for graph in (old_published, new_published)]
        lines += [f"published: {line}" for line in format_workflow_diff(graphs[0], graphs[1], known_secrets)]
    if lines:
        yield f"~ workflow {after.key}"
        yield from (f"    {line}" for line in lines)


def _fill_from(workflow: BackupWorkflow, other: Workflow) -> BackupWorkflow:
    return sources.fill_unstated_fields(workflow, other) if isinstance(workflow, ImportedWorkflow) else workflow


def _build_comparable(workflow: BackupWorkflow, graph: JsonObject) -> Workflow:
    return {
        **_normalize_graph(graph),
        "name": workflow.name,
        "description": workflow.description,
        "settings": references.map_setting_references(workflow.settings, lambda _, value: value),
        "tags": [{"name": name} for name in workflow.tags],
        "pinData": workflow.pin_data,
    }


def _normalize_graph(graph: JsonObject) -> JsonObject:
    """Return `graph` without the IDs of credentials, which differ between instances, and of webhooks, if generated."""
    nodes = references.map_node_references(
        graph["nodes"], lambda _, value: value, lambda _, __, credential: {"name": credential.get("name")}
    )
    return graph | {"nodes": [{key: value for key, value in node.items() if key != "webhookId"} for node in nodes]}
