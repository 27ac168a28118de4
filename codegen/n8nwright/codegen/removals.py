"""Read spec/removals.yaml, which lists what a major release of n8n removes or changes."""

from pathlib import Path

import yaml
from pydantic import ValidationError

from n8nwright.codegen.schemas import SpecModel
from n8nwright.errors import N8nwrightError


class RemovedType(SpecModel):
    """A removed node type."""

    replacements: list[str] = []
    advice: str = ""
    # The first minor release that refuses to save a new or changed node of this type.
    read_only_since: str | None = None


class RemovedVersions(SpecModel):
    """The removed versions of a node type, which are all those less than `below`."""

    below: int | float
    advice: str


class RemovedOptions(SpecModel):
    """The removed `values` of one top-level parameter of a node type."""

    parameter: str
    values: list[str]
    advice: str


class RemovedVariable(SpecModel):
    """A variable that is removed from the code of `node_types`, or from all expressions and code if that is empty."""

    node_types: list[str] = []
    advice: str


class BehaviorChange(SpecModel):
    """A change to nodes of `node_types`, optionally only to versions less than `below` or with `setting` turned on."""

    node_types: list[str]
    below: int | float | None = None
    setting: str | None = None
    effect: str


class RemovalSpec(SpecModel):
    """The content of spec/removals.yaml. `types`, `versions` and `options` are keyed by node type."""

    major_version: int
    types: dict[str, RemovedType]
    versions: dict[str, RemovedVersions]
    options: dict[str, RemovedOptions]
    variables: dict[str, RemovedVariable]
    changes: list[BehaviorChange]


def read_removals(spec_directory: Path) -> RemovalSpec:
    """Return the content of removals.yaml in `spec_directory`, or raise an error that lists its problems."""
    try:
        return RemovalSpec.model_validate(yaml.safe_load((spec_directory / "removals.yaml").read_bytes()))
    except (ValidationError, yaml.YAMLError) as error:
        raise N8nwrightError(f"The spec has errors:\nremovals.yaml: {error}") from error
