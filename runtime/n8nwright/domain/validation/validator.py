"""Run the validation rules on a workflow, a single node, SDK code or an edit."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from n8nwright.common.json_values import JsonObject
from n8nwright.domain import javascript
from n8nwright.domain.data_flow.inference import KnownShapes
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.program import Program, read_program
from n8nwright.domain.validation.broken_reads import iter_broken_reads
from n8nwright.domain.validation.fallback_catalog import downgrade_uncertain_findings
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import get_graph_rules, get_node_rules, import_rules
from n8nwright.domain.validation.rules.connections import create_not_a_tool_error
from n8nwright.domain.validation.rules.node_type import check_identity
from n8nwright.domain.validation.rules.parameters import check_parameters
from n8nwright.domain.validation.rules.schedules import check_undescribed_schedule
from n8nwright.domain.workflow.findings import Finding, filter_errors
from n8nwright.domain.workflow.model import CONNECTION_TYPE_BY_SUBNODE_KEY, STICKY_NOTE, Node, Workflow
from n8nwright.generated.removals import REMOVED_TYPES
from n8nwright.limits import MAX_NESTING_DEPTH

_SEVERITY_ORDER = {"error": 0, "warning": 1, "setup": 2}
# These errors are only warnings until the node is reachable from a trigger.
_INCOMPLETE_NODE_CODES = {"missing_required", "missing_subnode", "missing_reference"}
_GENERIC_VALUE_CODES = {"out_of_range", "invalid_option", "wrong_type"}
_SECONDARY_CODES = {"missing_required", "missing_subnode", "unreachable_node", "unpicked_value"}
_SOURCE_POSITION = re.compile(r"^Line \d+(?:, column \d+)?: ")


def preload_validator() -> None:
    """Import the rules and compile their tree-sitter queries, which would otherwise delay the first validation."""
    import_rules()
    tree = javascript.parse_source("")
    javascript.find_first_syntax_error("", tree)
    javascript.find_free_names(tree.root_node, ())


def check_workflow(workflow: object, catalog: Catalog, known_shapes: KnownShapes | None = None) -> list[Finding]:
    """Return the findings for `workflow`, which may be any JSON value: errors, then warnings, then setup findings.

    `known_shapes` has the output shapes, by node name, that the workflow itself does not determine.
    """
    with closing(WorkflowGraph(workflow, catalog, known_shapes=known_shapes)) as graph:
        return _check_graph(graph)


def list_workflow_errors(workflow: object, catalog: Catalog) -> list[Finding]:
    """Return the errors of `workflow`. This skips the rules that report none, which take most of the time."""
    with closing(WorkflowGraph(workflow, catalog, needs_warnings=False)) as graph:
        return filter_errors(_check_graph(graph))


def list_repairable_findings(workflow: object, catalog: Catalog) -> list[Finding]:
    """Return the findings of `workflow` that have a repair. This skips the same rules as `list_workflow_errors`."""
    with closing(WorkflowGraph(workflow, catalog, needs_warnings=False)) as graph:
        return [finding for finding in _check_graph(graph) if finding.repair]


def check_node(node: Node, catalog: Catalog, *, is_tool: bool = False, subnodes: object = None) -> list[Finding]:
    """Return the findings for the type, parameters, expressions and code of `node` in isolation. It needs no name."""
    graph = WorkflowGraph({"nodes": [{**node, "name": node.get("name") or "Node"}]}, catalog)
    findings = list(graph.malformed)
    for context in graph.nodes:
        findings += _check_node_context(context)
        if is_tool and context.outputs is not None and not context.is_tool:
            findings.append(create_not_a_tool_error(context))
        if isinstance(subnodes, dict) and context.inputs is not None:
            findings += _check_subnodes(context, subnodes)
    return _sort_findings(findings)


def _check_subnodes(context: NodeContext, subnodes: JsonObject) -> Iterator[Finding]:
    for key in subnodes.keys() - CONNECTION_TYPE_BY_SUBNODE_KEY.keys():
        yield context.create_error(
            "unknown_subnode", f"No sub-node key '{key}'. Use one of: {', '.join(CONNECTION_TYPE_BY_SUBNODE_KEY)}."
        )
    provided_types = {CONNECTION_TYPE_BY_SUBNODE_KEY.get(key) for key, value in subnodes.items() if value}
    for connection_type, ports in (context.inputs or {}).items():
        if ports.required_count and connection_type not in provided_types:
            yield context.create_error("missing_subnode", f"Connect an {connection_type} sub-node.")


def check_code(code: str, catalog: Catalog, known_shapes: KnownShapes | None = None) -> Program:
    """Interpret `code`, which is SDK code or workflow JSON, and return it with its source and graph findings."""
    program = read_program(code, catalog)
    if program.workflow is not None:
        # An error in the source, such as a misplaced key, explains the secondary findings of its node.
        nodes_with_errors = {finding.node_name for finding in program.findings if finding.severity == "error"} - {None}
        reported_keys = {(finding.code, finding.node_name) for finding in program.findings}
        graph_findings = [
            finding
            for finding in check_workflow(program.workflow, catalog, known_shapes)
            if (finding.code, finding.node_name) not in reported_keys
            and not (finding.node_name in nodes_with_errors and finding.code in _SECONDARY_CODES)
        ]
        program.findings = _sort_findings(program.findings + graph_findings)
    return program


def check_edit(
    before: Workflow,
    after: Workflow,
    catalog: Catalog,
    renamed: dict[str, str],
    known_shapes: KnownShapes | None = None,
) -> tuple[list[Finding], list[Finding]]:
    """Return the findings of `after` in two lists: those that the edit introduced, and those that `before` also had.

    `renamed` maps old node names to new ones. `known_shapes` is keyed by the new names.
    """
    previous_shapes = dict(known_shapes or {})
    previous_shapes |= {old: previous_shapes[new] for old, new in renamed.items() if new in previous_shapes}
    with (
        closing(WorkflowGraph(before, catalog, is_edited=True, known_shapes=previous_shapes)) as previous_graph,
        closing(WorkflowGraph(after, catalog, is_edited=True, known_shapes=known_shapes)) as graph,
    ):
        findings = _sort_findings([*_check_graph(graph), *iter_broken_reads(previous_graph, graph, renamed)])
        return _partition_findings(findings, previous_graph, graph, renamed)


def list_introduced_errors(
    before: Workflow, after: Workflow, catalog: Catalog, renamed: dict[str, str]
) -> list[Finding]:
    """Return the errors that `check_edit` reports as introduced. This skips the rules that report none."""
    with (
        closing(WorkflowGraph(before, catalog, is_edited=True, needs_warnings=False)) as previous_graph,
        closing(WorkflowGraph(after, catalog, is_edited=True, needs_warnings=False)) as graph,
    ):
        if not filter_errors(findings := _check_graph(graph)):
            return []
        return filter_errors(_partition_findings(findings, previous_graph, graph, renamed)[0])


def _partition_findings(
    findings: list[Finding], previous_graph: WorkflowGraph, graph: WorkflowGraph, renamed: dict[str, str]
) -> tuple[list[Finding], list[Finding]]:
    """Return the `findings` of `graph` that `previous_graph` does not have, and those that it has."""
    if not findings:
        return [], []
    affected_names = {finding.node_name for finding in findings}
    affected_names |= {old_name for old_name, new_name in renamed.items() if new_name in affected_names}
    previous_findings = _check_graph(previous_graph, affected_names)
    get_identity = partial(_get_finding_identity, upgraded_names=_find_upgraded_names(previous_graph, graph, renamed))
    previous_counts = Counter(get_identity(finding, renamed) for finding in previous_findings)
    # If a node now has more findings with one identity, those with an unchanged message are the inherited ones.
    previous_messages = {(get_identity(finding, renamed), finding.message) for finding in previous_findings}
    inherited = set()
    for finding in sorted(
        findings, key=lambda finding: (get_identity(finding, {}), finding.message) not in previous_messages
    ):
        if previous_counts[identity := get_identity(finding, {})] > 0:
            previous_counts[identity] -= 1
            inherited.add(finding)
    return [finding for finding in findings if finding not in inherited], [
        finding for finding in findings if finding in inherited
    ]


def _find_upgraded_names(previous_graph: WorkflowGraph, graph: WorkflowGraph, renamed: dict[str, str]) -> set[str]:
    """Return the names of the nodes in `graph` that replace a node whose type n8n 3 removes."""
    return {
        node.name
        for name, previous in previous_graph.nodes_by_name.items()
        if previous.type in REMOVED_TYPES
        and (node := graph.nodes_by_name.get(renamed.get(name, name)))
        and node.type != previous.type
    }


def _get_finding_identity(finding: Finding, renamed: dict[str, str], upgraded_names: set[str]) -> tuple[object, ...]:
    """Return a key for `finding` without what other edits change: list indexes, and names and lines in the message.

    The parameters of the nodes `upgraded_names` have new paths, so their key has the message's first sentence instead.
    """
    name = renamed.get(finding.node_name or "", finding.node_name)
    if name in upgraded_names:
        return finding.code, name, _SOURCE_POSITION.sub("", finding.message).partition(". ")[0]
    return finding.code, name, re.sub(r"\[\d+\]", "", finding.parameter_path or "")


def _check_graph(graph: WorkflowGraph, node_names: Container[str | None] | None = None) -> list[Finding]:
    """Return the findings for `graph`. If `node_names` is given, they are complete only for those nodes."""
    findings = list(graph.malformed)
    for context in graph.nodes:
        if node_names is None or context.name in node_names:
            findings += _check_node_context(context)
    for rule in get_graph_rules(graph.needs_warnings):
        findings += rule(graph)
    if any(finding.code == "missing_equals" for finding in findings) and _has_template_evaluation(graph):
        findings = [
            replace(finding, repair=None) if finding.code == "missing_equals" else finding for finding in findings
        ]
    return _sort_findings([_adjust_severity(finding, graph) for finding in findings])


def _has_template_evaluation(graph: WorkflowGraph) -> bool:
    """Return whether a node calls `$evaluateExpression`, so that literal {{ }} may be a template for that call."""
    return any("$evaluateExpression" in text for context in graph.nodes for _, text, _ in context.texts)


def _check_node_context(context: NodeContext) -> list[Finding]:
    findings = list(check_identity(context))
    if context.is_known and context.type != STICKY_NOTE:
        try:
            findings += downgrade_uncertain_findings(context, check_parameters(context))
            for rule in get_node_rules(context.type, context.needs_warnings):
                findings += rule(context)
        except RecursionError:
            findings.append(
                context.create_error("malformed_workflow", f"Parameters nest deeper than {MAX_NESTING_DEPTH} levels.")
            )
    elif context.catalog.fallback_note and not context.catalog.list_versions(context.type):
        findings += check_undescribed_schedule(context)
    # A schedule finding supersedes the generic warnings about the same value.
    schedule_paths = {finding.parameter_path for finding in findings if finding.code == "invalid_schedule"}
    findings = [
        finding
        for finding in findings
        if finding.code not in _GENERIC_VALUE_CODES
        or finding.severity != "warning"
        or re.sub(r"\[\d+\]$", "", finding.parameter_path or "") not in schedule_paths
    ]
    if context.is_disabled:
        # A disabled node never runs, but n8n still has to load it.
        return [
            finding
            for finding in findings
            if finding.code
            in ("malformed_workflow", "wrong_shape", "unknown_type", "unknown_version", "removed_in_n8n3")
        ]
    return findings


def _adjust_severity(finding: Finding, graph: WorkflowGraph) -> Finding:
    if (
        finding.severity == "error"
        and finding.code in _INCOMPLETE_NODE_CODES
        and graph.triggers
        and finding.node_name not in graph.reachable
    ):
        return replace(finding, severity="warning")
    return finding


def _sort_findings(findings: list[Finding]) -> list[Finding]:
    return sorted(dict.fromkeys(findings), key=lambda finding: _SEVERITY_ORDER[finding.severity])
