"""Build the management tools by joining each overlay entry with its operation in every release's extract."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pydantic.alias_generators import to_pascal, to_snake

from n8nwright.codegen.openapi_conversion import (
    convert_properties,
    convert_query_parameter,
    convert_schema,
    flatten_schema,
    patch_field,
)
from n8nwright.codegen.openapi_extracts import read_extract, read_versions
from n8nwright.codegen.overlay import (
    OperationEntry,
    WithheldEntry,
    list_path_parameters,
    read_overlay,
    strip_parameter_names,
)
from n8nwright.codegen.schemas import FieldSchema, Schema
from n8nwright.codegen.spec import Tool, Toolset

_JSON = "application/json"
_NEEDS_ACCESS_CHECK = re.compile(r"workflow|execution", re.IGNORECASE)
_CURSOR = FieldSchema(description="nextCursor of the previous page. Repeat the other arguments.")
_NEXT_CURSOR = FieldSchema(nullable=True, doc="Null on the last page.")


@dataclass
class OperationVersion:
    """An operation as one n8n release defines it."""

    key: str
    arguments: dict[str, FieldSchema]
    # Maps an argument or a fixed field to its API field name.
    query: dict[str, str]
    # None where the request has no body.
    body: dict[str, str] | None
    is_list: bool
    # The type of each field of the reply, or of its entries, where the tool passes it on as it is.
    reply: dict[str, str]


@dataclass
class ManagementOperation:
    """A management tool with its overlay entry and its definition in each release."""

    tool: Tool
    entry: OperationEntry
    # Oldest first. Those without the operation are left out.
    releases: dict[str, OperationVersion]

    @property
    def newest(self) -> OperationVersion:
        """Return the definition in the newest release that has this operation."""
        return list(self.releases.values())[-1]

    def get_tool_for_version(self, version: str) -> Tool:
        """Return the tool with the arguments that n8n `version` accepts."""
        return self.tool.model_copy(update={"input": self.releases[version].arguments})


@dataclass
class ManagementSpec:
    """All management toolsets and operations, and the operations that have no tool."""

    toolsets: list[Toolset] = field(default_factory=list)
    # By tool name.
    operations: dict[str, ManagementOperation] = field(default_factory=dict)
    # The reason, by `METHOD /path`.
    withheld: dict[str, str] = field(default_factory=dict)
    # The withheld operations that need an edit of the overlay.
    pending: dict[str, str] = field(default_factory=dict)


def list_operations(extract: Schema) -> dict[str, Schema]:
    """Return the operations of `extract`, keyed by `METHOD /path`."""
    return {
        f"{method.upper()} {path}": operation
        for path, path_item in extract["paths"].items()
        for method, operation in path_item.items()
    }


def read_management(spec_directory: Path, errors: list[str]) -> ManagementSpec:
    """Build the management tools, and append each problem of the overlay to `errors`."""
    # For each route without parameter names: its key and definition in each release that has it.
    definitions: dict[str, dict[str, tuple[str, Schema]]] = {}
    versions = read_versions(spec_directory)
    for version in versions:
        for key, operation in list_operations(read_extract(spec_directory, version)).items():
            definitions.setdefault(strip_parameter_names(key), {})[version] = key, operation
    management, entry_counts = ManagementSpec(), Counter[str]()
    for name, section in read_overlay(spec_directory, errors).toolsets.items():
        tools = []
        for key, entry in (section.operations | section.resolve_entries()).items():
            keys = [key] if isinstance(entry, WithheldEntry) else list(filter(None, [entry.previous_route, key]))
            entry_counts.update(map(strip_parameter_names, keys))
            if missing := [route for route in keys if strip_parameter_names(route) not in definitions]:
                errors += [f"{route}: no release has this operation" for route in missing]
            elif isinstance(entry, WithheldEntry):
                management.withheld[key] = entry.withheld
            else:
                definitions_by_version = {
                    version: (route, *definition)
                    for route in keys
                    for version, definition in definitions[strip_parameter_names(route)].items()
                }
                sorted_definitions = {
                    version: definitions_by_version[version]
                    for version in versions
                    if version in definitions_by_version
                }
                if reason := _get_pending_reason(entry, sorted_definitions):
                    management.pending[key] = reason
                    continue
                name_conflicts = set[str]()
                management_operation = _build_operation(
                    f"n8n_{name}", entry, sorted_definitions, errors, name_conflicts
                )
                if name_conflicts:
                    management.pending[key] = f"Two arguments are named {min(name_conflicts)}, so one needs `rename`."
                    continue
                management.operations[management_operation.tool.name] = management_operation
                tools.append(management_operation.tool)
        if tools:
            management.toolsets.append(Toolset(name=f"n8n_{name}", title=section.title, default=False, tools=tools))
    errors += [f"{key}: described {count} times" for key, count in entry_counts.items() if count > 1]
    for key in sorted(definitions.keys() - entry_counts.keys()):
        management.pending[list(definitions[key].values())[-1][0]] = "spec/management.yaml does not describe it yet."
    management.withheld |= management.pending
    return management


def _get_pending_reason(entry: OperationEntry, definitions: dict[str, tuple[str, str, Schema]]) -> str | None:
    for key, _, operation in definitions.values():
        messages = [operation.get("requestBody", {}), *_list_success_responses(operation)]
        if any(_JSON not in message.get("content", [_JSON]) for message in messages):
            return "Its request or its reply is not JSON."
        if not entry.access_check and _NEEDS_ACCESS_CHECK.search(key + json.dumps(operation)):
            return "It may reach workflows or executions, and spec/management.yaml gives it no `accessCheck`."
    return None


def _build_operation(
    toolset_name: str,
    entry: OperationEntry,
    definitions: dict[str, tuple[str, str, Schema]],
    errors: list[str],
    name_conflicts: set[str],
) -> ManagementOperation:
    name = f"{toolset_name}_{entry.verb}"
    unused = {*entry.rename, *entry.omit, *entry.optional, *entry.fixed, *entry.defaults, *entry.arguments}
    releases = {
        version: _build_operation_version(name, entry, *definition, unused, name_conflicts)
        for version, definition in definitions.items()
    }
    errors += [f"{name}: has no field {field_name}" for field_name in sorted(unused)]
    since, newest = next(iter(releases)), list(releases.values())[-1]
    # A server lists its tools before it knows the instance's version, so it lists the arguments of all of them.
    arguments: dict[str, FieldSchema] = {}
    for release in reversed(releases.values()):
        for key, field_schema in release.arguments.items():
            schemas_by_version = {
                version: candidate.arguments[key]
                for version, candidate in releases.items()
                if key in candidate.arguments
            }
            first_version = next(iter(schemas_by_version))
            is_required = len(schemas_by_version) == len(releases) and all(
                candidate.required for candidate in schemas_by_version.values()
            )
            update = {"required": is_required, "since": first_version if first_version != since else None}
            arguments.setdefault(key, field_schema.model_copy(update=update))
    tool = Tool(
        name=name,
        description=entry.description,
        since=since,
        aliases={f"{toolset_name}_{alias}": since for alias in entry.aliases},
        risk=entry.risk,
        idempotent=newest.key.startswith("PUT ") and not entry.override,
        open_world=entry.open_world,
        **entry.model_dump(include={"truncation_hint"}, exclude_none=True),
        input=arguments,
        # n8n's responses deviate from its OpenAPI document, and a host that enforces the schema would reject them.
        output={"data": FieldSchema(items=FieldSchema(type="any")), "nextCursor": _NEXT_CURSOR}
        if newest.is_list
        else {},
    )
    return ManagementOperation(tool, entry, releases)


def _build_operation_version(
    name: str,
    entry: OperationEntry,
    key: str,
    api_route: str,
    operation: Schema,
    unused: set[str],
    name_conflicts: set[str],
) -> OperationVersion:
    """Build one release's definition of an operation.

    Removes each overlay field that applies from `unused`, and adds duplicate argument names to `name_conflicts`.
    """
    class_name_prefix, parameters = to_pascal(name), operation.get("parameters", ())
    choices = {
        parameter["name"]: parameter["schema"].get("enum") for parameter in parameters if parameter["in"] == "path"
    }
    arguments = {
        argument_name: FieldSchema(
            required=True, min_length=None if choices.get(api_field) else 1, enum=choices.get(api_field)
        )
        for argument_name, api_field in zip(list_path_parameters(key), list_path_parameters(api_route), strict=True)
    }

    def add_arguments(fields: dict[str, FieldSchema]) -> dict[str, str]:
        unused.difference_update(fields)
        names = {}
        for api_field, field_schema in fields.items():
            if api_field in entry.omit:
                continue
            names[argument_name := entry.rename.get(api_field, api_field)] = api_field
            if argument_name in arguments or argument_name in entry.extra or argument_name == "dryRun":
                name_conflicts.add(argument_name)
            if api_field not in entry.fixed:
                arguments[argument_name] = field_schema
        return names

    query_parameters = [parameter for parameter in parameters if parameter["in"] == "query"]
    query = add_arguments(
        {
            parameter["name"]: convert_query_parameter(
                parameter, class_name_prefix + to_pascal(to_snake(parameter["name"]))
            )
            for parameter in query_parameters
        }
    )
    body = None
    if "requestBody" in operation:
        schema = _get_json_schema(operation["requestBody"])
        body_argument = entry.body or "items"
        fields = (
            {body_argument: convert_schema(schema, class_name_prefix, required=True)}
            if schema.get("type") == "array"
            else None
        )
        body = add_arguments(fields or convert_properties(schema, class_name_prefix))
        body = dict.fromkeys(body, "") if fields else body
    for optional in [*entry.optional, *(body or () if entry.override == "merge_stored_fields" else ())]:
        patch_field(arguments, optional, FieldSchema(required=False))
    unused.difference_update([path for path, patch in entry.arguments.items() if patch_field(arguments, path, patch)])
    for argument, default in entry.defaults.items():
        patch_field(arguments, argument, FieldSchema(default=default))
    reply, is_list = _get_response_fields(operation)
    is_forwarded = (entry.response_fields or not entry.override) and entry.access_check != "reduce_to_previews"
    reply = {
        key: reply[key]
        for key in entry.response_fields or reply
        if is_forwarded and key in reply.keys() - entry.secrets
    }
    if is_list := is_list and entry.risk == "read":
        arguments["cursor"] = _CURSOR
    return OperationVersion(key, arguments | entry.extra, query, body, is_list, reply)


def _list_success_responses(operation: Schema) -> list[Schema]:
    return [response for status, response in operation["responses"].items() if status.startswith("2")]


def _get_json_schema(message: Schema) -> Schema:
    return flatten_schema(message.get("content", {}).get(_JSON, {}).get("schema", {}))


def _get_response_fields(operation: Schema) -> tuple[dict[str, str], bool]:
    schema = next(map(_get_json_schema, _list_success_responses(operation)), {})
    entries = (schema.get("properties", {}).get("data") or schema).get("items")
    fields = flatten_schema(entries or schema).get("properties", {})
    return {
        name: flatten_schema(field_schema).get("type", "any") for name, field_schema in fields.items()
    }, entries is not None
