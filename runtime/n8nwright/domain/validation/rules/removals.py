"""Report what n8n 3 removes or changes. These checks need no node description, so they work with any catalog."""

from collections.abc import Iterator

from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.removals import iter_behavior_changes, iter_node_removals
from n8nwright.generated.removals import MAJOR_VERSION, REMOVED_TYPES


def check_removals(context: NodeContext) -> Iterator[Finding]:
    """Report each removal as an error if the target n8n lacks its subject, and otherwise as a warning."""
    catalog = context.catalog
    release = _parse_minor_release(catalog.target_version or catalog.n8n_version)
    is_removed = release >= (MAJOR_VERSION,)
    for removal in iter_node_removals(context.node):
        message, is_missing = removal.message, is_removed
        if removal.kind == "type" and not is_removed:
            read_only_since = REMOVED_TYPES[context.type]["read_only_since"]
            if not catalog.fallback_note and not catalog.list_versions(context.type):
                message, is_missing = f"This n8n lacks the node type. {message}", True
            elif read_only_since and release >= _parse_minor_release(read_only_since):
                message += " This n8n already refuses to save a new or changed node of this type."
        yield context.create_finding("error" if is_missing else "warning", "removed_in_n8n3", message, removal.path)
    if is_removed:
        for message in iter_behavior_changes(context.node):
            yield context.create_warning("changed_in_n8n3", message)


def _parse_minor_release(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2])
