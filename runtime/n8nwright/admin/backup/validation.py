"""Validate a workflow that refers to other items by name and can have a second, published graph."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from n8nwright.admin.backup import references
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.program import Program
from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow.findings import Finding

# Has the form of an n8n ID.
_PLACEHOLDER_ID = "ResolvedByApply0"
PUBLISHED_PREFIX = "In the published graph: "


def iter_graphs(document: Any) -> Iterator[Any]:
    """Yield `document`, followed by its `published` graph if it has one."""
    yield document
    if isinstance(document, dict) and isinstance(document.get("published"), dict):
        yield document["published"]


def check_document(document: Any, catalog: Catalog) -> list[Finding]:
    """Return the findings of `document`, any JSON value, with those that only its published graph has."""
    draft, *published_graphs = iter_graphs(document)
    findings = check_graph(draft, catalog)
    for graph in published_graphs:
        published_findings = check_graph({"settings": draft.get("settings") or {}, **graph}, catalog)
        findings += [
            replace(finding, message=PUBLISHED_PREFIX + finding.message)
            for finding in published_findings
            if finding not in findings
        ]
    return findings


def list_program_findings(program: Program) -> list[Finding]:
    """Return the findings of a checked SDK `program`, without the type errors of its references by name."""
    nodes = [node for node in (program.workflow or {}).get("nodes", ()) if isinstance(node, dict)]
    reference_locations = set()
    for node in nodes:
        for name, reference_type, value in references.iter_reference_parameters(node):
            is_locator = isinstance(value, dict) and "value" in value
            if references.parse_reference(reference_type, value["value"] if is_locator else value):
                reference_locations.add((str(node.get("name")), f"{name}.value" if is_locator else name))
    return [
        finding
        for finding in program.findings
        if finding.code != "wrong_type" or (finding.node_name, finding.parameter_path) not in reference_locations
    ]


def check_graph(workflow: Any, catalog: Catalog) -> list[Finding]:
    """Return the findings of `workflow` as it will be after `apply` has resolved its references."""

    def replace_reference(reference_type: str, value: Any) -> Any:
        return _PLACEHOLDER_ID if references.parse_reference(reference_type, value) else value

    def replace_credential(_: JsonObject, __: str, credential: JsonObject) -> JsonObject:
        return {"id": _PLACEHOLDER_ID, **credential}

    if isinstance(workflow, dict):
        nodes, settings = workflow.get("nodes"), workflow.get("settings")
        if isinstance(nodes, list) and all(isinstance(node, dict) for node in nodes):
            workflow = workflow | {
                "nodes": references.map_node_references(nodes, replace_reference, replace_credential)
            }
        if isinstance(settings, dict):
            workflow = workflow | {
                "settings": settings | references.map_setting_references(settings, replace_reference)
            }
    return check_workflow(workflow, catalog)
