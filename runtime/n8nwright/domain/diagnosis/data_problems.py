"""Add to a diagnosis what the data-flow analysis finds in the real items of an execution."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import islice

from n8nwright.common.json_values import JsonObject, format_path
from n8nwright.domain.data_flow.external_shapes import infer_output_shapes
from n8nwright.domain.data_flow.lookup import find_unresolved_read
from n8nwright.domain.data_flow.reads import Read
from n8nwright.domain.data_flow.shapes import ItemShape, join_items
from n8nwright.domain.diagnosis.merge_keys import find_unmatched_merge
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.diagnosis.report import Diagnosis, prepend_note
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.validation.field_problems import diagnose_read
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import MAIN

_MAX_ENTRIES = 3
# These findings take effect whenever their node runs, without an error.
_SILENT_CODES = {"missing_equals", "missing_braces", "subworkflow_input"}
# These findings can explain why their node failed or gave no items.
_CAUSE_CODES = {
    *("ambiguous_item", "conditional_reference", "item_as_list", "missing_binary", "missing_output"),
    *("null_input_mapping", "split_query_parameter", "stalled_loop", "subnode_reference", "type_mismatch"),
    *("unescaped_json", "unescaped_sql", "unknown_parameter"),
}


def add_data_problems(
    view: ExecutionView,
    diagnosis: Diagnosis,
    catalog: Catalog,
    secrets: Collection[str],
    input_findings: Sequence[Finding],
) -> JsonObject:
    """Return the fields of `diagnosis`, with the missing fields, unmatched Merge keys and findings of `view`.

    `input_findings` are the differences between the workflow's calls and its sub-workflows' inputs.
    """
    # A message quotes parameters without the names that identify a secret.
    workflow = redact_secrets(view.workflow, secrets)
    shapes = {name: infer_output_shapes([view], name) for name in view.tasks}
    fields = diagnosis.fields
    focus_name = None if diagnosis.has_no_problem else fields.get("nodeName")
    # The diagnosed node comes first, and then the earliest, whose problem may have caused the later ones.
    names = dict.fromkeys([focus_name or "", *(node_run.name for node_run in view.node_runs)])
    with closing(WorkflowGraph(workflow, catalog, known_shapes=shapes)) as graph:
        missing_fields = list(islice(_iter_missing_fields(view, graph, names), _MAX_ENTRIES))
        merge = find_unmatched_merge(view, graph)
    findings = [
        finding
        for finding in [*check_workflow(workflow, catalog), *input_findings]
        if _has_taken_effect(view, finding) or (finding.node_name == focus_name and finding.code in _CAUSE_CODES)
    ][:_MAX_ENTRIES]
    additions: JsonObject = {}
    notes: list[tuple[str | None, str]] = []
    if merge:
        additions["mergeInputs"] = merge.inputs
        notes.append((merge.node_name, f"'{merge.node_name}' matched nothing. {merge.explanation}"))
    if missing_fields:
        additions["missingFields"] = [text for _, text in missing_fields]
        notes.append((missing_fields[0][0], f"'{missing_fields[0][0]}' read a field that was missing."))
    if findings:
        additions["findings"] = [str(finding) for finding in findings]
        if not diagnosis.failure:
            notes.append((findings[0].node_name, f"'{findings[0].node_name}' has a problem: see findings."))
    note = " ".join(text for _, text in notes)
    if notes and diagnosis.has_no_problem:
        header = {key: fields[key] for key in ("executionId", "workflowId", "status")}
        fields = header | {"nodeName": notes[0][0], "note": f"The run succeeded, but {note}"}
    elif notes:
        fields = prepend_note(fields, note)
    return redact_secrets(fields | additions, secrets)


def _has_taken_effect(view: ExecutionView, finding: Finding) -> bool:
    """Return whether the execution `view` shows that `finding` changed its result."""
    if not (node_run := view.get_node_run(finding.node_name)):
        return False
    if finding.code == "loop_reset":
        # A loop that was not reset sends each later input directly to 'done'.
        done_output = 0 if (node_run.node.get("typeVersion") or 0) >= 3 else 1
        return sum(bool(run.get_output_items(done_output)) for run in node_run.list_all_runs()) > 1
    return finding.code in _SILENT_CODES


def _iter_missing_fields(
    view: ExecutionView, graph: WorkflowGraph, names: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yield the node name and a description for each field that one of `names` reads and that no real item had."""
    for name in names:
        if name not in view.tasks or name not in graph.nodes_by_name or graph.nodes_by_name[name].is_disabled:
            continue
        get_items, reported = cache(partial(_get_real_items, graph, name)), set()
        for read in graph.data_flow.list_reads(name):
            items = get_items(read.source, read.input_index)
            problem = items and _describe_missing_field(graph, name, read, items)
            if problem and problem not in reported:
                reported.add(problem)
                yield name, f"'{name}', {format_path(read.parameter_path)}: {problem}"


def _get_real_items(graph: WorkflowGraph, name: str, source: str | None, input_index: int | None) -> ItemShape | None:
    """Return the shape of the recorded items of the node `source`, or else of the input of the node `name`."""
    if source:
        outputs = list(graph.known_shapes.get(source, ()))
    else:
        context = graph.nodes_by_name[name]
        is_parent_input = context.is_subnode and not context.is_tool
        readers = [connection.target for connection in graph.outgoing[name]] if is_parent_input else [name]
        outputs = [
            output
            for reader in readers
            for connection in graph.incoming[reader]
            if connection.type == MAIN and input_index in (None, connection.target_index)
            for output in graph.known_shapes.get(connection.source, ())[connection.source_index :][:1]
        ]
    recorded = [output for output in outputs if isinstance(output, ItemShape)]
    return join_items(recorded) if recorded else None


def _describe_missing_field(graph: WorkflowGraph, name: str, read: Read, items: ItemShape) -> str | None:
    unresolved = find_unresolved_read(getattr(items, read.part), read)
    if not unresolved or unresolved.reason == "unlisted":
        return None
    problem = diagnose_read(graph, name, read, unresolved)
    return problem.message if problem else None
