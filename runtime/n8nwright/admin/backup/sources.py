"""Parse a workflow file of any supported form: a backup's file, an n8n export or SDK code."""

import json
import math
import re
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from n8nwright.admin import workflow_files
from n8nwright.admin.backup import references
from n8nwright.admin.backup.model import BackupWorkflow, ImportedWorkflow
from n8nwright.common.json_values import JsonObject, drop_none_values, format_path
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.sdk.program import Program, read_program
from n8nwright.domain.workflow.findings import raise_on_errors
from n8nwright.domain.workflow.layout import assign_positions
from n8nwright.domain.workflow.model import VERSIONED_FIELDS, Node, Workflow
from n8nwright.domain.workflow.node_outputs import is_community_node
from n8nwright.errors import LimitExceededError, N8nwrightError

# n8n writes at least one of these, and a backup's file has none.
_EXPORT_KEYS = {"id", "active", "activeVersionId", "meta", "versionId", "staticData", "isArchived", "createdAt"}
_PUBLISHABLE_TRIGGER = re.compile(r"(?<!manual)(?<!evaluation)Trigger$|\.(webhook|cron|interval|emailReadImap)$")

# Returns the catalog that should describe the given community node types, or None if there is none.
type CatalogLoader = Callable[[set[str]], Catalog | None]


def parse_workflow_file(file: Path, content: bytes, load_catalog: CatalogLoader | None = None) -> list[BackupWorkflow]:
    """Return the workflows in `content`, the bytes of `file`. Raise an error that names `file` if it is invalid."""
    if file.suffix.lower() in workflow_files.CODE_SUFFIXES:
        workflows: list[BackupWorkflow] = [_parse_code(file, content, load_catalog)]
    else:
        documents = workflow_files.extract_workflows(parse_json(file, content))
        workflows = [
            _convert_export(file, document)
            if isinstance(document, dict) and document.keys() & _EXPORT_KEYS
            else validate_content(file, document, BackupWorkflow)
            for document in documents
        ]
    for workflow in workflows:
        _check_references(file, workflow)
    return workflows


def _read_code(code: str, load_catalog: CatalogLoader | None) -> Program:
    """Interpret `code`, and call `load_catalog` only if the index of an error output depends on a catalog."""
    program = read_program(code)
    node_types = {
        node["type"]
        for node in (program.workflow or {}).get("nodes", ())
        if isinstance(node, dict) and is_community_node(node) and node.get("onError") == "continueErrorOutput"
    }
    catalog = load_catalog(node_types) if load_catalog and node_types else None
    return read_program(code, catalog) if catalog else program


def _parse_code(file: Path, content: bytes, load_catalog: CatalogLoader | None) -> ImportedWorkflow:
    try:
        program = _read_code(workflow_files.decode_text(content), load_catalog)
    except (UnicodeDecodeError, LimitExceededError) as error:
        raise N8nwrightError(f"{file}: {error}") from error
    raise_on_errors(program.findings, f"{file} is not valid SDK code:")
    assert program.workflow is not None
    source = {key: value for key, value in program.workflow.items() if value or key in VERSIONED_FIELDS}
    workflow = _convert_export(file, source)
    for node in workflow.nodes:
        for credential_type, name in program.requested_credentials.get(node["name"], {}).items():
            node["credentials"] = {**(node.get("credentials") or {}), credential_type: {"name": name}}
    # Code has no published state, so --publish applies to it if n8n can publish it.
    has_trigger = any(_PUBLISHABLE_TRIGGER.search(node["type"]) and not node.get("disabled") for node in workflow.nodes)
    return workflow.model_copy(update={"published": source.get("active", has_trigger), "has_all_settings": False})


def _convert_export(file: Path, export: JsonObject) -> ImportedWorkflow:
    graph, version = (
        drop_none_values({key: source.get(key) for key in VERSIONED_FIELDS}) if isinstance(source, dict) else None
        for source in (export, export.get("activeVersion"))
    )
    assert graph is not None
    is_published = export.get("active") is True or bool(export.get("activeVersionId"))
    has_other_version = version and any(version.get(key) != graph.get(key) for key in ("nodes", "connections"))
    tags = export.get("tags")
    fields = {
        **graph,
        **{key: export.get(key) for key in ("description", "settings", "pinData", "number")},
        "name": export.get("name") or file.stem,
        "archived": export.get("isArchived"),
        "tags": [tag.get("name") if isinstance(tag, dict) else tag for tag in tags] if isinstance(tags, list) else tags,
        "published": export.get("published", is_published and (version if has_other_version else True)),
        "sourceId": str(export["id"]) if export.get("id") else None,
        "hasAllSettings": export.get("settings") is not None,
    }
    return validate_content(file, drop_none_values(fields), ImportedWorkflow)


def link_exports(workflows: list[BackupWorkflow], keys_from: list[BackupWorkflow]) -> list[BackupWorkflow]:
    """Return `workflows` with each ID of an export in `keys_from` replaced by a reference to its name."""
    keys = {item.source_id: item.key for item in keys_from if isinstance(item, ImportedWorkflow) and item.source_id}
    mapper = references.build_id_to_name_mapper({references.WORKFLOW_REFERENCE: keys, references.TABLE_REFERENCE: {}})
    return [references.map_workflow_references(workflow, mapper) if keys else workflow for workflow in workflows]


def fill_unstated_fields(workflow: BackupWorkflow, current: Workflow | None) -> BackupWorkflow:
    """Return `workflow` with what its file does not state taken from `current`, its match on the target."""
    stored = current or {"nodes": [], "settings": {"executionOrder": "v1"}}
    if isinstance(workflow, ImportedWorkflow):
        stored_fields = {
            "description": stored.get("description") or "",
            "tags": [tag["name"] for tag in stored.get("tags") or ()],
            "pin_data": stored.get("pinData") or {},
        }
        update = {name: value for name, value in stored_fields.items() if name not in workflow.model_fields_set}
        if not workflow.has_all_settings:
            update["settings"] = (stored.get("settings") or {}) | workflow.settings
        workflow = workflow.model_copy(update=update)
    if all("position" in node for node in workflow.nodes):
        return workflow
    positions = {node.get("name"): node.get("position") for node in stored["nodes"]}
    nodes: list[Node] = [
        drop_none_values({"position": positions.get(node["name"])}) | node for node in deepcopy(workflow.nodes)
    ]
    try:
        assign_positions({"nodes": nodes, "connections": workflow.connections})
    except (AttributeError, LookupError, TypeError) as error:
        raise N8nwrightError(f"Workflow {workflow.key} is malformed. `n8nwright check` names the cause.") from error
    return workflow.model_copy(update={"nodes": nodes})


def _check_references(file: Path, workflow: BackupWorkflow) -> None:
    """Reject a malformed reference, which would otherwise resolve to another item of that name or be saved as an ID."""

    def check_reference(reference_type: str, value: Any) -> Any:
        has_reference_key = isinstance(value, dict) and any(key.startswith("$") for key in value)
        if has_reference_key and references.parse_reference(reference_type, value) is None:
            raise N8nwrightError(
                f"{file}: {json.dumps(value, ensure_ascii=False)} is not a valid reference. Write "
                f'{{"{reference_type}": "Name"}}, with "number": 2 for the second of that name.'
            )
        return value

    references.map_workflow_references(workflow, check_reference)


def parse_json(file: Path, content: bytes) -> Any:
    """Return the JSON value in `content`, the bytes of `file`."""
    try:
        return json.loads(content, parse_float=_parse_number, parse_constant=_parse_number)
    except json.JSONDecodeError as error:
        cause = workflow_files.describe_json_error(error)
        raise N8nwrightError(f"{file} is not JSON at line {error.lineno}, column {error.colno}: {cause}") from error
    except (ValueError, RecursionError) as error:
        raise N8nwrightError(f"{file} is not JSON in UTF-8: {error}.") from error


def validate_content[Content](file: Path, value: object, expected_type: type[Content]) -> Content:
    """Return `value`, which was read from `file`, as `expected_type`."""
    try:
        return TypeAdapter(expected_type).validate_python(value, strict=True)
    except ValidationError as error:
        last_error = error.errors()[-1]
        parts = (str(file), format_path(last_error["loc"]), last_error["msg"].removeprefix("Value error, "))
        raise N8nwrightError(": ".join(filter(None, parts)) + ".") from error


def _parse_number(text: str) -> int | float:
    """Parse `text` as n8n does: 2.0 is 2, and NaN is invalid JSON."""
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
