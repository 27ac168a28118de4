"""Render a node's configuration for one version, resource and operation as TypeScript, for `get_node_types`."""

import re
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from n8nwright.common.text_matching import find_closest_match, format_suggestion
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.help_text import has_new_words, summarize_help_text
from n8nwright.domain.node_catalog.operation_selection import (
    DISCRIMINATORS,
    MALFORMED_DESCRIPTION_ERRORS,
    ApplicableField,
    OperationSelection,
    format_choices,
)
from n8nwright.domain.node_catalog.tool_variants import TOOL_SUFFIX
from n8nwright.domain.node_catalog.typescript.parameters import (
    SHARED_TYPES,
    ParameterFormatter,
    format_comment,
    format_conditions,
    format_key,
    format_literal,
    wrap_in_braces,
)
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from n8nwright.domain.workflow.removals import format_type_advice, iter_node_removals
from n8nwright.generated.removals import REMOVED_TYPES

_MAX_ECHOED_LENGTH = 100
_MAX_CACHED_DECLARATIONS = 256
# A request is part of its cache key, and a caller can pad it to any length.
_MAX_CACHED_REQUEST_LENGTH = 1_000


@dataclass(frozen=True)
class TypeRequest:
    """A node type to describe, with an optional version and discriminators."""

    node_id: str
    version: str | None = None
    resource: str | None = None
    operation: str | None = None
    mode: str | None = None
    # If not None, the type is an outline in which only the parameters with these names are complete.
    expanded_names: frozenset[str] | None = None


@dataclass(frozen=True)
class _Declaration:
    """The rendered type of one request."""

    name: str
    body: str
    used_types: frozenset[str]
    removal_comments: tuple[str, ...]


class _InvalidRequestError(Exception):
    """Raised for one invalid request. It is rendered as a comment, so that the call's other requests still succeed."""

    def __init__(self, reason: str, *, field_name: str) -> None:
        """Store `reason` and `field_name`, the field of the `TypeRequest` that is invalid or missing."""
        super().__init__(reason)
        self.reason = reason
        self.field_name = field_name


def render_node_types(catalog: Catalog, requests: list[TypeRequest]) -> str:
    """Return TypeScript declarations for `requests`, preceded by a comment for each invalid or removed one."""
    used_types: set[str] = set()
    bodies_by_name: dict[str, str] = {}
    error_comments = []
    for request in dict.fromkeys(requests):
        is_cacheable = len(repr(request)) <= _MAX_CACHED_REQUEST_LENGTH
        render_declaration = _render_declaration if is_cacheable else _render_declaration.__wrapped__
        try:
            declaration = render_declaration(weakref.ref(catalog), request)
        except (_InvalidRequestError, *MALFORMED_DESCRIPTION_ERRORS) as error:
            reason = error if isinstance(error, _InvalidRequestError) else f"its description cannot be read ({error!r})"
            error_comments.append(format_comment(f"{request.node_id[:_MAX_ECHOED_LENGTH]}: {reason}").lstrip())
            continue
        error_comments += declaration.removal_comments
        used_types |= declaration.used_types
        if declaration.body not in bodies_by_name.values():
            name = declaration.name
            bodies_by_name[
                f"{name}_{len(bodies_by_name)}" if name in bodies_by_name or name in SHARED_TYPES else name
            ] = declaration.body
    shared_declarations = [SHARED_TYPES[name] for name in sorted(used_types)]
    return "\n".join(
        error_comments + shared_declarations + [f"export type {name}={body}" for name, body in bodies_by_name.items()]
    )


@lru_cache(_MAX_CACHED_DECLARATIONS)
def _render_declaration(catalog_reference: weakref.ref[Catalog], request: TypeRequest) -> _Declaration:
    """Render `request`. A catalog's descriptions never change, and the weak reference lets a replaced one be freed."""
    catalog = catalog_reference()
    assert catalog is not None
    selection = _resolve_selection(catalog, request)
    used_types: set[str] = set()
    body = _render_type_body(selection, used_types, request.expanded_names)
    node = {"name": request.node_id, "type": selection.description["name"], "typeVersion": selection.version}
    removal_comments = tuple(format_comment(removal.message).lstrip() for removal in iter_node_removals(node))
    return _Declaration(_build_type_name(selection), body, frozenset(used_types), removal_comments)


def _resolve_selection(catalog: Catalog, request: TypeRequest) -> OperationSelection:
    node_type = _resolve_node_type(catalog, request.node_id.strip())
    version = _resolve_version(catalog, node_type, request.version)
    description = catalog.get_description(node_type, version)
    assert description is not None
    full_selection = selection = OperationSelection(description, version)
    for name in DISCRIMINATORS:
        choices = selection.get_choices(name)
        requested = (getattr(request, name) or "").strip()
        if not choices:
            continue
        if requested and requested not in choices:
            valid_choices = (
                f"Valid: {' '.join(choices)}"
                if name == "mode"
                else f"Choose from {format_choices(full_selection) or next(iter(choices))}"
            )
            unknown = f"no {name} {format_literal(requested[:_MAX_ECHOED_LENGTH])}"
            context = "".join(f" for {key} {value}" for key, value in selection.selected.items())
            raise _InvalidRequestError(
                f"{unknown}{context}.{format_suggestion(requested, choices)} {valid_choices}", field_name=name
            )
        if not requested and name == "resource" and request.operation:
            matching_resources = [
                resource
                for resource in choices
                if request.operation in selection.select_value(name, resource).get_choices("operation")
            ]
            requested = matching_resources[0] if len(matching_resources) == 1 else ""
        if requested or len(choices) == 1:
            selection = selection.select_value(name, requested or next(iter(choices)))
        elif name == "operation":
            raise _InvalidRequestError(f"ask again with an operation: {_format_operations(selection)}", field_name=name)
        elif name == "resource" and "operation" in selection.fields.by_name:
            raise _InvalidRequestError(f"ask again with {format_choices(full_selection)}", field_name=name)
    return selection


def _format_operations(selection: OperationSelection) -> str:
    return ", ".join(
        f"{value} ({option.get('action') or option.get('name') or value})"
        for value, option in selection.get_choices("operation").items()
    )


def _resolve_node_type(catalog: Catalog, node_id: str) -> str:
    names = catalog.get_type_names()
    candidates = (node_id, BASE + node_id, LANGCHAIN + node_id)
    # The short name `openAi` has a removed type and a current one.
    for candidate in sorted(candidates, key=REMOVED_TYPES.__contains__):
        if candidate in names:
            return candidate
        if candidate in REMOVED_TYPES:
            raise _InvalidRequestError(f"removed from n8n. {format_type_advice(candidate)}", field_name="node_id")
    # Compare without the package prefix, which would make all names similar.
    by_short_name = {name.rpartition(".")[2]: name for name in names if name not in REMOVED_TYPES}
    nearest = find_closest_match(node_id.rpartition(".")[2][:_MAX_ECHOED_LENGTH], by_short_name)
    suggestion = f" Did you mean '{by_short_name[nearest]}'?" if nearest else ""
    catalog_description = "this n8n" if catalog.from_instance else f"the nodes that ship with n8n {catalog.n8n_version}"
    raise _InvalidRequestError(
        f"not in {catalog_description}.{suggestion} search_nodes finds ids.", field_name="node_id"
    )


def _resolve_version(catalog: Catalog, node_type: str, requested: str | None) -> float:
    versions = catalog.list_versions(node_type)
    text = (requested or "").strip().lower().removeprefix("v")
    if not text:
        return catalog.get_default_version(node_type) or versions[-1]
    for version in versions:
        if text in (str(version), str(float(version))):
            return version
    # n8n's own server writes 2.1 as v21.
    for version in versions:
        if text == str(version).replace(".", ""):
            return version
    available_versions = " ".join(map(str, versions))
    raise _InvalidRequestError(
        f"no version {format_literal(text[:_MAX_ECHOED_LENGTH])} in n8n {catalog.n8n_version}, which has "
        f"{available_versions}",
        field_name="version",
    )


def _build_type_name(selection: OperationSelection) -> str:
    name = re.sub(r"[^A-Za-z0-9]", "", selection.description["name"].rpartition(".")[2])
    return name[0].upper() + name[1:] if name[:1].isalpha() else f"Node{name}"


def _render_type_body(
    selection: OperationSelection, used_types: set[str], expanded_names: frozenset[str] | None
) -> str:
    """Return the type of `selection`, structured like the argument of the SDK's `node()`."""
    description = selection.description
    members = ParameterFormatter(selection, used_types, expanded_names).format_members(selection.fields)
    credentials = _render_object_members(selection.iter_applicable_entries(description.get("credentials") or ()))
    if any(field.type == "credentialsSelect" for field, _ in selection.iter_applicable_fields(selection.fields)):
        credentials += "[chosenType:string]:object|undefined\n"
    subnodes = _render_object_members(selection.iter_subnodes())
    config = {"parameters": members, "credentials?": credentials, "subnodes": subnodes}
    sections = ",".join(f"{name}:{wrap_in_braces(lines)}" for name, lines in config.items() if lines)
    notes = format_comment(*_build_header_notes(selection))
    return f"{{type:{format_literal(description['name'])},version:{selection.version},{notes}\nconfig:{{{sections}}}}}"


def _render_object_members(entries: Iterable[ApplicableField]) -> str:
    by_name: dict[str, list[ApplicableField]] = {}
    for entry in entries:
        by_name.setdefault(entry.field.name, []).append(entry)
    lines = ""
    for name, variants in by_name.items():
        condition = format_conditions(entry.conditions for entry in variants)
        required = any(entry.field.prop.get("required") for entry in variants)
        varies = "only with some settings" if variants[0].field.prop.get("varies") else ""
        optional_suffix = "" if required and not condition else "?"
        if condition == f"if authentication={format_literal(name)}":
            condition = "as authentication"
        array_suffix = "[]" if name == "tools" else ""
        lines += f"{format_key(name)}{optional_suffix}:object{array_suffix}{format_comment(condition, varies)}\n"
    return lines


def _build_header_notes(selection: OperationSelection) -> list[str]:
    description = selection.description
    notes = ["retired, so prefer a node from search_nodes"] if description.get("hidden") else []
    if "operation" in selection.selected:
        option = selection.get_choices("operation")[selection.selected["operation"]]
        purpose = summarize_help_text(option.get("description") or option.get("action") or "", 100)
        notes.append(purpose if has_new_words(purpose, " ".join(selection.selected.values()), 2) else "")
    outputs = description.get("outputs")
    if isinstance(outputs, list):
        ports = [{"type": port} if isinstance(port, str) else port for port in outputs]
        if ports and ports[0]["type"] != "main":
            notes.append("" if description["name"].endswith(TOOL_SUFFIX) else f"{ports[0]['type']} sub-node")
        elif len(ports) > 1:
            names = description.get("outputNames") or [port.get("displayName", "") for port in ports]
            notes.append("outputs: " + ", ".join(f"{index} {name}" for index, name in enumerate(names)))
    return notes
