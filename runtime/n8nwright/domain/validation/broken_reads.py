"""Find the reads that an edit breaks although the shape that they now read from is open."""

from collections.abc import Iterator, Mapping

from n8nwright.common.json_values import format_value_preview
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.data_flow.lookup import find_unresolved_read
from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import get_descendant, has_field
from n8nwright.domain.validation.field_problems import diagnose_read, format_fix
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow.findings import Finding


def iter_broken_reads(before: WorkflowGraph, after: WorkflowGraph, renamed: Mapping[str, str]) -> Iterator[Finding]:
    """Yield a warning for each unchanged read whose field was known in `before` and is not in `after`.

    `renamed` maps old node names to new ones. A read that `check_field_reads` reports is left to that rule.
    """
    old_names = {new_name: old_name for old_name, new_name in renamed.items()}
    for name, context in after.nodes_by_name.items():
        old_name = old_names.get(name, name)
        if context.is_disabled or old_name not in before.nodes_by_name:
            continue
        previous_reads: set[Read] | None = None
        reported = set()
        for read in after.data_flow.list_reads(name):
            unresolved = find_unresolved_read(after.data_flow.get_read_shape(name, read), read)
            if not unresolved or unresolved.reason != "unlisted":
                continue
            previous_reads = previous_reads or set(before.data_flow.list_reads(old_name))
            previous_read = read._replace(source=old_names.get(read.source or "", read.source))
            path = read.path[: unresolved.segment_index + 1]
            if previous_read not in previous_reads or (read.parameter_path, path) in reported:
                continue
            previous_shape = before.data_flow.get_read_shape(old_name, previous_read)
            if not has_field(previous_shape, path) or diagnose_read(after, name, read, unresolved):
                continue
            previous_parent, parent = get_descendant(previous_shape, path[:-1]), unresolved.parent
            # An edit may also just make a shape unknown, as by rewriting a Code node.
            if not parent.replaced_by and (previous_parent.is_closed or parent.type != "object"):
                continue
            reported.add((read.parameter_path, path))
            advice = format_suggestion(str(path[-1]), parent.fields.keys() - previous_parent.fields.keys())
            origin = after.field_index.find_origin(name, read.path, read.part, known_length=len(path))
            if origin and not advice:
                advice = f" Use {format_fix(read, origin)}."
            message = f"The field {format_value_preview(path[-1], 60)} that it reads was removed by this edit.{advice}"
            yield context.create_warning("lost_field", message, read.parameter_path)
