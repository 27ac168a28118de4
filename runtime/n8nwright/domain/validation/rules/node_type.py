"""Check that n8n has a node's type and version. No other rule inspects a node that fails this check."""

from collections.abc import Iterator

from n8nwright.common.json_values import describe_json_type, format_value_list, format_value_preview
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.rules.removals import check_removals
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from n8nwright.domain.workflow.removals import find_removed_type, format_type_advice
from n8nwright.generated.removals import REMOVED_TYPES

# n8n's built-in packages and their common abbreviations.
_BUILTIN_PACKAGES = {"", "n8n", "nodes-base", "nodes-langchain", "n8n-nodes-langchain", "@n8n/n8n-nodes-base"}
_BUILTIN_PACKAGES |= {BASE[:-1], LANGCHAIN[:-1]}
# Every n8n includes these, but an instance lists them only if its operator allows them.
_EXCLUDED_BY_DEFAULT = (f"{BASE}executeCommand", f"{BASE}executeCommandTool", f"{BASE}localFileTrigger")
# Node types that n8n has removed, with their replacements.
_SUCCESSORS = {"start": "manualTrigger"}


def check_identity(context: NodeContext) -> Iterator[Finding]:
    """Report an unknown or removed node type, a missing or unknown `typeVersion`, and non-object `parameters`."""
    version, parameters = context.node.get("typeVersion"), context.node.get("parameters")
    if parameters is not None and not isinstance(parameters, dict):
        yield context.create_error(
            "malformed_workflow", f"parameters must be an object, not {describe_json_type(parameters)}."
        )
    yield from check_removals(context)
    if context.is_known and version is context.version:
        return
    versions = context.catalog.list_versions(context.type)
    is_fallback = context.catalog.fallback_note is not None
    if not versions:
        # With an empty catalog, its `fallback_note` covers all nodes.
        if context.catalog.get_type_names() and context.type not in REMOVED_TYPES:
            yield _create_unknown_type_finding(context)
    elif is_fallback and type(version) in (int, float):
        yield context.create_warning(
            "unchecked_node",
            f"Could not check typeVersion {format_value_preview(version)}: the catalog of n8n "
            f"{context.catalog.n8n_version} has {format_value_list(versions, 30)}.",
        )
    elif version is None:
        if len(versions) > 1:
            yield context.create_warning("missing_version", f"Set typeVersion. The newest is {versions[-1]}.")
    else:
        message = f"n8n {context.catalog.n8n_version} has no typeVersion {format_value_preview(version)} of this node"
        intended_version = next((known_version for known_version in versions if str(known_version) == version), None)
        repair = (
            context.create_repair((), lambda node: node.update(typeVersion=intended_version))
            if intended_version
            else None
        )
        message = "typeVersion must be a number" if intended_version else message
        # A node with a single implementation runs with any version number, though not as its author intended.
        descriptions = [
            context.catalog.get_description(context.type, known_version) or {}
            for known_version in (versions[0], versions[-1])
        ]
        is_runnable = (
            type(version) in (int, float)
            and descriptions[0] is descriptions[1]
            and "defaultVersion" not in descriptions[0]
        )
        create_finding = context.create_warning if is_runnable else context.create_error
        yield create_finding("unknown_version", f"{message}. It has {format_value_list(versions, 30)}.", repair=repair)


def _create_unknown_type_finding(context: NodeContext) -> Finding:
    catalog = context.catalog
    package, _, short_name = context.type.rpartition(".")
    if package.lower() not in _BUILTIN_PACKAGES:
        source = "this n8n does not have it" if catalog.from_instance else "it is not one of n8n's own nodes"
        return context.create_warning(
            "unchecked_node", f"Could not check {format_value_preview(context.type, 80)}: {source}."
        )
    message = f"n8n {catalog.n8n_version} has no node type {format_value_preview(context.type, 80)}."
    if context.type in _EXCLUDED_BY_DEFAULT and not catalog.fallback_note:
        return context.create_error("unknown_type", f"{message} Its operator can allow it with NODES_EXCLUDE.")
    matching_types = [
        name
        for name in _list_current_types(catalog)
        if name.rpartition(".")[2].lower() == _SUCCESSORS.get(short_name, short_name).lower()
    ]
    if catalog.fallback_note and context.type.startswith((BASE, LANGCHAIN)):
        suggestion = matching_types[-1] if matching_types else _find_closest_type(short_name, catalog)
        message = (
            f"Could not check {format_value_preview(context.type, 80)}: the catalog of n8n {catalog.n8n_version} "
            "lacks it."
        )
        return context.create_warning(
            "unchecked_node", message + (f" Did you mean '{suggestion}'?" if suggestion else "")
        )
    if len(matching_types) == 1:
        repair = context.create_repair((), lambda node: node.update(type=matching_types[0]))
        return context.create_error("unknown_type", f"{message} Use '{matching_types[0]}'.", repair=repair)
    if not matching_types and (removed_type := find_removed_type(short_name)):
        return context.create_error("unknown_type", f"{message} {format_type_advice(removed_type)}")
    closest_type = matching_types[-1] if matching_types else _find_closest_type(short_name, catalog)
    return context.create_error(
        "unknown_type", f"{message} " + (f"Did you mean '{closest_type}'?" if closest_type else "Try search_nodes.")
    )


def _list_current_types(catalog: Catalog) -> list[str]:
    return [name for name in catalog.get_type_names() if name not in REMOVED_TYPES]


def _find_closest_type(short_name: str, catalog: Catalog) -> str | None:
    types_by_short_name = {name.rpartition(".")[2]: name for name in _list_current_types(catalog)}
    # An invented name is often a real one with a word added or left out: slackMessage, http.
    prefixes = [
        name for name in types_by_short_name if short_name.startswith(name) and short_name[len(name) :][:1].isupper()
    ]
    extensions = [
        name for name in types_by_short_name if name.startswith(short_name) and name[len(short_name) :][:1].isupper()
    ]
    suggestion = (
        find_closest_match(short_name, types_by_short_name, 88)
        or max(prefixes, key=len, default=None)
        or min(extensions, key=len, default=None)
    )
    return types_by_short_name.get(suggestion or find_closest_match(short_name, types_by_short_name, 78) or "")
