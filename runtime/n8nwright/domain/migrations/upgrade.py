"""Rewrite the nodes of a workflow that use something which n8n 3 removes."""

from collections.abc import Collection
from typing import NamedTuple

from n8nwright.domain.migrations import (
    ai_nodes,
    binary_data,
    code_nodes,
    files,
    http_tool,
    item_lists,
    openai,
    serpapi,
    triggers,
)
from n8nwright.domain.migrations.graph import MigrationGraph
from n8nwright.domain.migrations.migration import ManualUpgradeError, Migration, OldNode, Replacement
from n8nwright.domain.migrations.paired_item import replace_paired_item_calls
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node, Workflow
from n8nwright.domain.workflow.removals import iter_node_removals

MIGRATIONS: dict[str, Migration] = {
    f"{BASE}aiTransform": code_nodes.migrate_ai_transform,
    f"{BASE}cron": triggers.migrate_cron,
    f"{BASE}function": code_nodes.migrate_function,
    f"{BASE}functionItem": code_nodes.migrate_function_item,
    f"{BASE}htmlExtract": files.migrate_html_extract,
    f"{BASE}iCal": files.migrate_icalendar,
    f"{BASE}interval": triggers.migrate_interval,
    f"{BASE}itemLists": item_lists.migrate_item_lists,
    f"{BASE}moveBinaryData": binary_data.migrate_move_binary_data,
    f"{BASE}openAi": openai.migrate_openai,
    f"{BASE}readBinaryFile": files.migrate_read_binary_file,
    f"{BASE}readBinaryFiles": files.migrate_read_binary_files,
    f"{BASE}readPDF": files.migrate_read_pdf,
    f"{BASE}workflowTrigger": triggers.migrate_workflow_trigger,
    f"{BASE}writeBinaryFile": files.migrate_write_binary_file,
    f"{LANGCHAIN}agent": ai_nodes.migrate_agent,
    f"{LANGCHAIN}documentBinaryInputLoader": ai_nodes.migrate_binary_loader,
    f"{LANGCHAIN}documentJsonInputLoader": ai_nodes.migrate_json_loader,
    f"{LANGCHAIN}manualChatTrigger": triggers.migrate_manual_chat_trigger,
    f"{LANGCHAIN}toolHttpRequest": http_tool.migrate_http_tool,
    f"{LANGCHAIN}toolSerpApi": serpapi.migrate_serpapi_tool,
    f"{LANGCHAIN}vectorStoreInMemoryInsert": ai_nodes.migrate_in_memory_insert,
    f"{LANGCHAIN}vectorStoreInMemoryLoad": ai_nodes.migrate_in_memory_load,
    f"{LANGCHAIN}vectorStorePineconeInsert": ai_nodes.migrate_pinecone_insert,
    f"{LANGCHAIN}vectorStorePineconeLoad": ai_nodes.migrate_pinecone_load,
    f"{LANGCHAIN}vectorStoreSupabaseInsert": ai_nodes.migrate_supabase_insert,
    f"{LANGCHAIN}vectorStoreSupabaseLoad": ai_nodes.migrate_supabase_load,
}


class UpgradedNode(NamedTuple):
    """A rewritten node. `note` is a remaining difference and `summary` what is preserved. Either may be empty."""

    name: str
    old_type: str
    new_type: str
    new_version: float
    note: str
    summary: str


class SkippedNode(NamedTuple):
    """A node that still uses something removed, and is unchanged. `reason` names the manual decision."""

    name: str
    reason: str
    # Whether the node would be rewritten if `reason` were accepted.
    has_replacement: bool = False


class UpgradeResult(NamedTuple):
    """The upgraded workflow, which shares unchanged values with the original, and the outcome for each old node."""

    workflow: Workflow
    upgraded: list[UpgradedNode]
    skipped: list[SkippedNode]


def upgrade_nodes(
    workflow: Workflow, node_names: Collection[str] | None = None, *, accepts_impacts: bool = False
) -> UpgradeResult:
    """Rewrite the old nodes of `workflow`, or only those in `node_names`. `workflow` is not mutated.

    Without `accepts_impacts`, a node is skipped if the workflow may depend on a difference of its replacement.
    Names and IDs are kept, so connections, pin data and static data still belong to their nodes.
    """
    graph, nodes = MigrationGraph(workflow), list(workflow["nodes"])
    result = UpgradeResult({**workflow, "nodes": nodes}, [], [])
    for index, node in enumerate(workflow["nodes"]):
        name = node.get("name", "")
        if (node_names is not None and name not in node_names) or not any(iter_node_removals(node)):
            continue
        try:
            nodes[index], note, summary = _upgrade_node(node, graph, accepts_impacts=accepts_impacts)
        except ManualUpgradeError as error:
            result.skipped.append(SkippedNode(name, error.reason, error.has_replacement))
        except AttributeError, KeyError, TypeError, ValueError:
            # n8n stores parameters of any shape, and one malformed node must not block the others.
            reason = "Its parameters, or those of a connected node, are malformed. Fix them first."
            result.skipped.append(SkippedNode(name, reason))
        else:
            new_type, new_version = nodes[index]["type"], nodes[index].get("typeVersion", 1)
            result.upgraded.append(UpgradedNode(name, node["type"], new_type, new_version, note, summary))
    return result


def _upgrade_node(node: Node, graph: MigrationGraph, *, accepts_impacts: bool) -> tuple[Node, str, str]:
    """Return the rewritten `node`, its note and its summary, or raise `ManualUpgradeError`."""
    kinds, note, summary = {removal.kind for removal in iter_node_removals(node)}, "", ""
    if "variable" in kinds:
        node = {**node, "parameters": replace_paired_item_calls(OldNode(node, graph), node["parameters"])}
    old = OldNode(node, graph)
    if kinds & {"type", "version"} and (migration := MIGRATIONS.get(node["type"])):
        new = migration(old)
        for reader, parameter in graph.iter_parameter_readers(old.name):
            if parameter not in old.parameters or new.parameters.get(parameter or "") != old.parameters[parameter]:
                raise ManualUpgradeError(
                    f"'{reader}' reads a parameter that the replacement may lack. Update it first."
                )
        node = {**node, "type": new.type, "typeVersion": new.version, "parameters": new.parameters, **new.node_fields}
        note, summary = new.note, new.summary or "same parameters" * _has_same_parameters(old, new)
    if removal := next(iter_node_removals(node), None):
        raise ManualUpgradeError(f"No rewrite has the same behavior. {removal.message}")
    for difference, impact in old.impacts_by_difference.items():
        # A migration may or may not have included `difference` in its note.
        note = (note if difference in note else f"{note} {difference}").replace(difference, f"{difference} {impact}")
    if old.impacts_by_difference and not accepts_impacts:
        raise ManualUpgradeError(note.strip(), has_replacement=True)
    return node, note.strip(), "$getPairedItem replaced" if "variable" in kinds else summary


def _has_same_parameters(old: OldNode, new: Replacement) -> bool:
    """Return whether the parameters are equal, apart from empty collections and `operation`, which the type implies."""
    old_values, new_values = (
        {name: value for name, value in parameters.items() if name != "operation" and value != {}}
        for parameters in (old.parameters, new.parameters)
    )
    return old_values == new_values
