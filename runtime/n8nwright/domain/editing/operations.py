"""Apply a batch of operations atomically and in order."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

from n8nwright import limits
from n8nwright.common.error_messages import copy_with_message
from n8nwright.common.json_values import JsonObject, format_path
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.editing import connections, groups, metadata, nodes, parameters, repairs, upgrades
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import has_redaction_marker
from n8nwright.domain.workflow.expressions import iter_parameter_references
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import LimitExceededError, N8nwrightError

OPERATIONS: dict[str, Callable[[EditBatch, JsonObject], None]] = {
    "updateNodeParameters": parameters.update_node_parameters,
    "setNodeParameter": parameters.set_node_parameter,
    "replaceInParameter": parameters.replace_in_parameter,
    "addNode": nodes.add_node,
    "removeNode": nodes.remove_node,
    "renameNode": nodes.rename_node,
    "setNodeCredential": nodes.set_node_credential,
    "setNodePosition": nodes.set_node_position,
    "setNodeDisabled": nodes.set_node_disabled,
    "setNodeSettings": nodes.set_node_settings,
    "addConnection": connections.add_connection,
    "removeConnection": connections.remove_connection,
    "setWorkflowMetadata": metadata.set_workflow_metadata,
    "setWorkflowSettings": metadata.set_workflow_settings,
    "addTags": metadata.add_tags,
    "removeTags": metadata.remove_tags,
    "setNodeGroups": groups.set_node_groups,
    "addNodeGroup": groups.add_node_group,
    "removeNodeGroup": groups.remove_node_group,
    "updateNodeGroup": groups.update_node_group,
    "repairNodes": repairs.repair_nodes,
    "upgradeNodes": upgrades.upgrade_batch_nodes,
}


@dataclass(frozen=True, slots=True)
class EditResult:
    """The edited workflow and a summary of the changes."""

    # The caller may mutate the added nodes. Other nodes may be shared with the input workflow.
    workflow: Workflow
    # Node names are as of the end of the batch.
    added: list[str]
    renamed: dict[str, str]
    findings: list[Finding]
    tags_added: list[str]
    tags_removed: list[str]
    notes: list[str]


def apply_operations(
    workflow: Workflow,
    operations: list[JsonObject],
    known_secrets: Collection[str] = (),
    catalog: Catalog | None = None,
) -> EditResult:
    """Return the result of applying `operations` to `workflow`, which is not mutated.

    `known_secrets` must be those with which responses are redacted. If an operation fails, the error names its index.
    `repairNodes` requires `catalog`.
    """
    batch = EditBatch(workflow, known_secrets, catalog)
    for index, operation in enumerate(operations):
        operation_type = operation["type"]
        try:
            if operation_type not in OPERATIONS:
                raise N8nwrightError(f"there is no such operation.{format_suggestion(operation_type, OPERATIONS)}")
            _validate_nesting(operation)
            _validate_node_name(operation)
            OPERATIONS[operation_type](batch, operation)
        except N8nwrightError as cause:
            message = f"Operation {index} ({operation_type}): {cause} Nothing was saved."
            raise copy_with_message(cause, message) from cause
    return EditResult(
        workflow=batch.workflow,
        added=[name for name in batch.list_node_names() if name not in batch.original_names],
        renamed={original: name for name, original in batch.original_names.items() if name != original},
        findings=list(
            dict.fromkeys([*batch.findings, *_find_removal_warnings(batch), *groups.check_group_members(batch)])
        ),
        tags_added=[name for name, is_added in batch.tags.items() if is_added],
        tags_removed=[name for name, is_added in batch.tags.items() if not is_added],
        notes=batch.notes,
    )


def _validate_nesting(operation: JsonObject) -> None:
    level: list[Any] = [operation]
    for _ in range(limits.MAX_NESTING_DEPTH):
        children = (container.values() if isinstance(container, dict) else container for container in level)
        level = [item for items in children for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise LimitExceededError(
        f"it is nested deeper than the limit of {limits.MAX_NESTING_DEPTH}.", limit=limits.MAX_NESTING_DEPTH
    )


def _validate_node_name(operation: JsonObject) -> None:
    name = operation.get("newName") or (operation.get("node") or {}).get("name")
    if has_redaction_marker(name):
        raise N8nwrightError(
            f"a node cannot be named '{name}', which contains a redaction marker. Choose another name."
        )


def _find_removal_warnings(batch: EditBatch) -> Iterator[Finding]:
    """Yield a warning for each detached sub-node and dangling reference that no later operation fixed."""
    for name, parent in batch.detached_from.items():
        if name in batch.list_node_names() and not connections.list_outgoing_connections(batch, name):
            message = f"It served '{parent}', which was removed. Connect it to another node, or remove it."
            yield Finding("subnode_left_loose", "warning", message, name)
    if removed_names := batch.removed.difference(batch.list_node_names()):
        for node in batch.nodes:
            for path, reference in iter_parameter_references(node):
                if reference.name in removed_names:
                    message = f"It reads from '{reference.name}', which was removed. Point it at another node."
                    yield Finding("reference_to_removed_node", "warning", message, node["name"], format_path(path))
