"""Turn SDK code or workflow JSON into an edit of a stored workflow, without overwriting later changes."""

from collections.abc import Collection
from copy import deepcopy
from dataclasses import dataclass, replace

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject, describe_json_type, format_value_list
from n8nwright.domain.editing.code_adoption import adopt_graph
from n8nwright.domain.editing.merge import MergeConflictError, get_graph, merge_graphs
from n8nwright.domain.editing.operations import EditResult, apply_operations
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.redaction import restore_secrets
from n8nwright.domain.sdk.base_line import (
    SELECTION_LINE,
    UNVERSIONED_FIELDS,
    CodeBase,
    build_code_base,
    compute_digest,
    parse_base_line,
)
from n8nwright.domain.sdk.program import Program, read_program
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.diff import find_renamed_nodes
from n8nwright.domain.workflow.findings import raise_on_errors
from n8nwright.domain.workflow.model import Workflow, estimate_size, index_nodes_by_name
from n8nwright.errors import N8nwrightError, TransportError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.node_setup import list_usable_credentials
from n8nwright.services.workflows.records import read_versions


class StaleCodeError(N8nwrightError):
    """The workflow changed after the code was read, and for `reason` the code cannot be applied to it."""

    def __init__(self, workflow_id: str, reason: str) -> None:
        """Build the message from `workflow_id` and `reason`."""
        super().__init__(
            f"Workflow {workflow_id} was saved again after this code was read, and {reason}. Nothing was saved. Read "
            'it again with view "code", and repeat the edit there.'
        )
        self.workflow_id, self.reason = workflow_id, reason


@dataclass(frozen=True)
class SubmittedCode:
    """Interpreted code without source errors, and the state that it is based on, if that is known."""

    program: Program
    source: Workflow
    base: CodeBase | None


@dataclass(frozen=True)
class CodeEdit:
    """The edit that code makes. `is_merged` is true if the result includes later changes that the code lacks."""

    edit: EditResult
    is_merged: bool


async def read_submitted_code(workflow_id: str, code: str, catalog: Catalog) -> SubmittedCode:
    """Interpret `code` for an update of `workflow_id`, and raise if it has source errors or only some of the nodes."""
    if SELECTION_LINE.strip() in map(str.strip, code.splitlines()):
        raise N8nwrightError(
            "This code was read with `nodeNames`, so saving it would remove every other node. Nothing was saved. Read "
            "the whole code view, or use `operations`."
        )
    program = await run_in_thread_if_large(len(code), lambda: read_program(code, catalog))
    raise_on_errors(program.findings, "Nothing was saved. Fix these errors:")
    source = program.workflow
    assert source is not None
    raise_on_errors(WorkflowGraph(source, catalog).malformed, "Nothing was saved. Fix these errors:")
    _validate_field_types(source)
    base = parse_base_line(code)
    if base and base.workflow_id == workflow_id:
        # The code view has all node groups, so code without any has removed them.
        return SubmittedCode(program, {"nodeGroups": []} | source, base)
    base = read_versions.find_last_read(workflow_id)
    version_id = source.get("versionId") if source.get("id") in {None, workflow_id} else None
    if version_id and not (base and base.version_id == version_id):
        base = CodeBase(workflow_id, version_id, {})
    return SubmittedCode(program, source, base)


def _validate_field_types(source: Workflow) -> None:
    text_fields = dict.fromkeys(("id", "versionId", "name", "description"), str)
    fields = [
        (source, key, expected_type)
        for key, expected_type in (text_fields | {"settings": dict, "pinData": dict}).items()
    ]
    fields += [(node, key, str) for node in source["nodes"] for key in ("id", "webhookId")]
    fields += [(node, key, dict) for node in source["nodes"] for key in ("parameters", "credentials")]
    for container, key, expected_type in fields:
        if not isinstance(container.get(key), expected_type | None):
            location = "" if container is source else f" of node '{container['name']}'"
            raise N8nwrightError(
                f"`{key}`{location} must be {'text' if expected_type is str else 'an object'}, "
                f"not {describe_json_type(container[key])}. Nothing was saved."
            )
    groups = source.get("nodeGroups") or []
    if not isinstance(groups, list) or not all(
        isinstance(group, dict)
        and isinstance(ids := group.get("nodeIds"), list)
        and all(type(node_id) is str for node_id in ids)
        for group in groups
    ):
        raise N8nwrightError("`nodeGroups` must be a list of {id, name, nodeIds}. Nothing was saved.")


async def build_code_edit(access: AccessPolicy, draft: Workflow, target: Workflow, code: SubmittedCode) -> CodeEdit:
    """Return `target`, which is `draft` or its published version, with what `code` changes in its base."""
    secrets, base = access.n8n.secrets, target
    if code.base:
        try:
            base = await access.get_version(draft, code.base.version_id)
        except TransportError:
            raise
        except N8nwrightError as error:
            raise StaleCodeError(draft["id"], f"its version {code.base.version_id} cannot be read") from error
    size = estimate_size(code.source)
    adopted, findings = await run_in_thread_if_large(size, lambda: adopt_graph(deepcopy(code.source), base, secrets))
    notes = await _resolve_credentials(access.n8n, adopted, base, code.program)
    try:
        merged = await run_in_thread_if_large(size, lambda: merge_graphs(base, adopted, target, secrets))
    except MergeConflictError as error:
        raise StaleCodeError(draft["id"], str(error)) from error
    if pin_data := code.source.get("pinData"):
        stored_pins = merged.get("pinData") or {}
        merged["pinData"] = stored_pins | restore_secrets(pin_data, stored_pins, secrets, draft["id"])
    metadata = apply_operations(merged, _list_metadata_operations(target, code, secrets), secrets)
    renamed, merged_nodes = find_renamed_nodes(target, merged), index_nodes_by_name(merged)
    retained_names = {
        renamed.get(node["name"], node["name"])
        for node in target["nodes"]
        if node["name"] in renamed or node["name"] not in renamed.values()
    }
    if removed_names := sorted(retained_names - merged_nodes.keys()):
        notes.append(f"Removed, since the code does not have them: {format_value_list(removed_names)}.")
    if is_merged := get_graph(base) != get_graph(target):
        notes.append(
            f"The code is based on version {base['versionId']}, so only its changes from that were applied. Other "
            "changes are kept: read the code again before the next edit."
        )
    added = [name for name in merged_nodes if name not in retained_names]
    edit = replace(metadata, added=added, renamed=renamed, findings=[*code.program.findings, *findings], notes=notes)
    return CodeEdit(edit, is_merged)


def build_next_base(code: SubmittedCode, before: Workflow, saved: Workflow, secrets: Collection[str]) -> CodeBase:
    """Return the base for a further edit of `code`, which changed `before` into `saved`."""
    base = build_code_base(saved, secrets)
    # The code still has the old value of a field that someone else changed, so that field keeps its old digest.
    old_digests, before_digests = code.base.digests if code.base else {}, build_code_base(before, secrets).digests
    outdated = {field: digest for field, digest in old_digests.items() if digest != before_digests[field]}
    return base._replace(digests=base.digests | outdated)


def _list_metadata_operations(target: Workflow, code: SubmittedCode, secrets: Collection[str]) -> list[JsonObject]:
    """Return the operations for the unversioned fields that `code` changes. A field that it omits is kept."""
    changes = {}
    for field in UNVERSIONED_FIELDS:
        value, stored = code.source.get(field), target.get(field)
        base_digest = code.base.digests.get(field) if code.base else None
        if not value or compute_digest(field, value, secrets) == base_digest:
            continue
        if field == "settings":
            value = {key: item for key, item in value.items() if item != (stored or {}).get(key)}
        if value and value != stored:
            if base_digest not in {None, compute_digest(field, stored, secrets)}:
                raise StaleCodeError(target["id"], f"both changed its {field}")
            changes[field] = value
    settings = changes.pop("settings", None)
    operations: list[JsonObject] = [{"type": "setWorkflowSettings", "settings": settings}] if settings else []
    return [*operations, {"type": "setWorkflowMetadata", **changes}] if changes else operations


async def _resolve_credentials(n8n: N8nClient, adopted: Workflow, base: Workflow, program: Program) -> list[str]:
    """Check the credentials that code changes in existing nodes, set those that it names, and return notes."""
    stored_by_id = {node["id"]: node.get("credentials") or {} for node in base["nodes"] if node.get("id")}
    changes = []
    for node in (node for node in adopted["nodes"] if node.get("id") in stored_by_id):
        requested = {key: {"name": name} for key, name in program.requested_credentials.get(node["name"], {}).items()}
        for credential_type, reference in ((node.get("credentials") or {}) | requested).items():
            stored = stored_by_id[node["id"]].get(credential_type)
            if reference != stored:
                changes.append((node, credential_type, reference if isinstance(reference, dict) else {}, stored))
    usable = await list_usable_credentials(n8n, model.get_project_id(base)) if changes else None
    notes = []
    for node, credential_type, reference, stored in changes:
        key = "id" if reference.get("id") else "name"
        matches = [
            {"id": credential["id"], "name": credential["name"]}
            for credential in usable or ()
            if (credential["type"], credential[key]) == (credential_type, reference.get(key))
        ]
        if key == "id" and usable is not None and not matches:
            raise N8nwrightError(
                f"Node '{node['name']}': this workflow's project has no {credential_type} credential with id "
                f"{reference['id']}. list_credentials has the ids. Nothing was saved."
            )
        resolved: JsonObject | None
        if key == "id":
            resolved = matches[0] if matches else reference
        elif len(matches) == 1:
            resolved = matches[0]
        else:
            resolved = stored
            notes.append(
                f"No single {credential_type} credential is named '{reference.get('name')}', so '{node['name']}' keeps "
                "what it had. setNodeCredential sets one."
            )
        credentials = (node.get("credentials") or {}) | {credential_type: resolved}
        node["credentials"] = {name: value for name, value in credentials.items() if value is not None}
    return notes
