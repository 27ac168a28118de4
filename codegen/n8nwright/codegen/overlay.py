"""Read spec/management.yaml, which adds to each operation what n8n's OpenAPI document does not contain."""

import re
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from n8nwright.codegen.openapi_extracts import load_yaml
from n8nwright.codegen.schemas import FieldSchema, SpecModel
from n8nwright.codegen.spec import format_validation_errors


class WithheldEntry(SpecModel):
    """An operation for which no tool is generated, with the reason."""

    withheld: str


class OperationEntry(SpecModel):
    """The description, risk and argument adjustments of one management operation."""

    # The tool is n8n_GROUP_VERB.
    verb: str
    aliases: list[str] = []
    description: str
    risk: Literal["read", "write", "destructive"]
    open_world: bool = False
    # The same operation on releases that do not have this one.
    previous_route: str | None = None
    # The plan that the operation requires, if the free edition lacks it. It completes "This needs ...".
    plan: str | None = None
    # A function of services/management/access_checks.py, or `none`. Without it, an operation whose OpenAPI definition
    # mentions workflows or executions is withheld.
    access_check: str | None = None
    # A function of tools/management/overrides.py that replaces the plain request.
    override: str | None = None
    # Fields, at any depth, whose values are kept out of replies, errors and dry runs.
    secrets: list[str] = []
    # The only fields of the reply that are kept.
    response_fields: list[str] = []
    # The argument that is the whole body, where that is a list.
    body: str | None = None
    # Maps an API field name to the tool's argument name.
    rename: dict[str, str] = {}
    omit: list[str] = []
    optional: list[str] = []
    # Values that are always sent and are not arguments.
    fixed: dict[str, Any] = {}
    # Sent unless the call gives another value, where n8n's own default is not safe.
    defaults: dict[str, Any] = {}
    # How to get what a truncated reply omits.
    truncation_hint: str | None = None
    # Changes to arguments, by dotted path. `type` or `items` replaces the shape, and the rest adds to it.
    arguments: dict[str, FieldSchema] = {}
    # Arguments for the `override` function, which are not sent to n8n.
    extra: dict[str, FieldSchema] = {}


class ToolsetSection(SpecModel):
    """One toolset. Its `plan` and `accessCheck` apply to each operation that does not set its own."""

    title: str
    plan: str | None = None
    access_check: str | None = None
    # By `METHOD /path/{argument}`.
    operations: dict[str, WithheldEntry | OperationEntry]

    def resolve_entries(self) -> dict[str, OperationEntry]:
        """Return the operations that are not withheld, with the toolset's defaults applied."""
        return {
            key: entry.model_copy(update=self.model_dump(include={"plan", "access_check"} - entry.model_fields_set))
            for key, entry in self.operations.items()
            if isinstance(entry, OperationEntry)
        }


class Overlay(SpecModel):
    """The contents of spec/management.yaml."""

    # Holds YAML anchors.
    shared: list[Any] = []
    toolsets: dict[str, ToolsetSection] = {}


def read_overlay(spec_directory: Path, errors: list[str]) -> Overlay:
    """Return the overlay. If it is invalid, append to `errors` and return an empty one."""
    try:
        return Overlay.model_validate(load_yaml((spec_directory / "management.yaml").read_bytes()))
    except yaml.YAMLError as error:
        errors.append(f"management.yaml: {error}")
    except ValidationError as error:
        errors += [
            message
            for message in format_validation_errors("management.yaml", error)
            if ".WithheldEntry." not in message
        ]
    return Overlay()


def strip_parameter_names(key: str) -> str:
    """Return `METHOD /path` without the names of its path parameters, which differ between releases."""
    return re.sub(r"{\w+}", "{}", key)


def list_path_parameters(key: str) -> list[str]:
    """Return the names of the path parameters in `key`."""
    return re.findall(r"{(\w+)}", key)
