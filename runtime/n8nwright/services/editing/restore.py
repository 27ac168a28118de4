"""Restore a saved version of a workflow as its draft."""

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import find_renamed_nodes
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.context import Context
from n8nwright.services.workflows.edits import WorkflowEdit
from n8nwright.services.workflows.records.draft_ownership import list_restored_ranges
from n8nwright.services.workflows.records.removed_node_data import restore_node_data
from n8nwright.services.workflows.save import SaveResult, save_workflow


async def restore_version(context: Context, workflow_id: str, version_id: str, *, publish: bool = False) -> SaveResult:
    """Save the graph of `version_id` as the draft of `workflow_id`, and publish it if `publish` is set."""
    catalog = await context.get_catalog() if publish else None

    async def build_edit(draft: Workflow) -> WorkflowEdit:
        if version_id == draft["versionId"]:
            return WorkflowEdit(draft)
        if version_id == draft.get("activeVersionId"):
            version = draft["activeVersion"]
        else:
            version = await context.access.fetch_version(draft, version_id)
        restored = restore_node_data(draft, _build_restored_draft(draft, model.replace_graph(draft, version)))
        return WorkflowEdit(restored, foreign_ranges=list_restored_ranges(draft, version))

    return await save_workflow(context.access, workflow_id, build_edit, publish=publish, catalog=catalog)


def _build_restored_draft(draft: Workflow, version: Workflow) -> Workflow:
    restored = {**draft, "nodes": version["nodes"], "connections": version["connections"]}
    if (groups := version.get("nodeGroups") or []) != (draft.get("nodeGroups") or []):
        restored["nodeGroups"] = groups
    # Pin data and a trigger's static data are not versioned, and are keyed by node name.
    renames = find_renamed_nodes(draft, restored)
    for field, prefix in (("pinData", ""), ("staticData", "node:")):
        if renames and isinstance(data_by_node := draft.get(field), dict):
            renamed_keys = {prefix + old: prefix + new for old, new in renames.items() if prefix + old in data_by_node}
            restored[field] = {key: value for key, value in data_by_node.items() if key not in renamed_keys}
            restored[field] |= {new: data_by_node[old] for old, new in renamed_keys.items()}
    return restored
