"""The tool catalog for one n8n release, and its differences between two releases."""

import json
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from n8nwright import __version__
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import VERSIONS
from n8nwright.n8n import capabilities
from n8nwright.server.tool_catalog import ToolCatalog, ToolFilter, get_public_toolset_name

Json = dict[str, Any]

_LOWER_BOUNDS = ("minimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")


class ToolChange(NamedTuple):
    """One difference in a tool between two n8n releases."""

    tool: str
    # added, removed or changed
    kind: str
    detail: str = ""
    # Whether a call that worked before can now fail or mean something else.
    breaking: bool = False


def resolve_spec_version(version: str) -> str:
    """Return the newest release in the spec that is not newer than `version`."""
    if not re.fullmatch(r"(v|n8n@)?[0-9]+\.[0-9]+\.[0-9]+", version):
        raise N8nwrightError(f"{version!r} is not an n8n version. Give one such as {VERSIONS[-1]}.")
    if spec_version := capabilities.find_spec_version(version):
        return spec_version
    raise N8nwrightError(f"n8n {version} is older than any release that is described: {', '.join(VERSIONS)}.")


def build_catalog(tool_filter: ToolFilter, version: str) -> Json:
    """Return the catalog of the tools that `tool_filter` enables, as of n8n `version`."""
    release, tools = resolve_spec_version(version), []
    for tool in ToolCatalog(tool_filter).tools:
        listing = tool.listing
        if variants := _load_tool_variants().get(tool.name):
            if release not in variants:
                continue
            listing = {**listing, "inputSchema": variants[release]["inputSchema"]}
        tools.append({**listing, "toolset": get_public_toolset_name(tool.toolset), "since": tool.since or VERSIONS[0]})
    return {"catalogVersion": __version__, "n8nVersion": version, "describedBy": release, "tools": tools}


def diff_catalogs(tool_filter: ToolFilter, old_version: str, new_version: str) -> list[ToolChange]:
    """Return the changes to the tools that `tool_filter` enables, from `old_version` to `new_version`."""
    old_version, new_version, changes = resolve_spec_version(old_version), resolve_spec_version(new_version), []
    for tool in ToolCatalog(tool_filter).tools:
        old_variant, new_variant = (
            _load_tool_variants().get(tool.name, {}).get(version) for version in (old_version, new_version)
        )
        if old_variant and new_variant:
            details = [
                *iter_schema_changes(old_variant["inputSchema"], new_variant["inputSchema"], ""),
                *_iter_reply_changes(old_variant["reply"], new_variant["reply"]),
            ]
            changes += [ToolChange(tool.name, "changed", *detail) for detail in details]
        elif old_variant or new_variant:
            changes.append(ToolChange(tool.name, "removed" if old_variant else "added", breaking=bool(old_variant)))
    return changes


def iter_schema_changes(old_schema: Json, new_schema: Json, path: str) -> Iterator[tuple[str, bool]]:
    """Yield each difference in the argument at `path`, and whether it breaks callers."""
    if (old_value := old_schema.get("type", "any")) != (new_value := new_schema.get("type", "any")):
        yield (
            f"argument {path} was {old_value} and is {new_value}",
            new_value != "any" and (old_value, new_value) != ("integer", "number"),
        )
        return
    for key in ("enum", "pattern", "default", *_LOWER_BOUNDS, *_UPPER_BOUNDS):
        if (old_value := old_schema.get(key)) != (new_value := new_schema.get(key)) and not (
            key == "enum" and set(old_value or ()) == set(new_value or ())
        ):
            formatted_values = ["not given" if value is None else json.dumps(value) for value in (old_value, new_value)]
            yield (
                f"{key} of argument {path} was {formatted_values[0]} and is {formatted_values[1]}",
                _is_breaking_constraint(key, old_value, new_value),
            )
    if "items" in old_schema:
        yield from iter_schema_changes(old_schema["items"], new_schema["items"], f"{path}[]")
    old_properties, new_properties = old_schema.get("properties", {}), new_schema.get("properties", {})
    for name in old_properties | new_properties:
        property_path = f"{path}.{name}".removeprefix(".")
        old_value, new_value = name in old_schema.get("required", ()), name in new_schema.get("required", ())
        if name not in new_properties:
            yield f"argument {property_path} is gone", True
        elif name not in old_properties:
            yield f"argument {property_path} is new{' and required' * new_value}", new_value
        else:
            if old_value != new_value:
                yield f"argument {property_path} is now {'required' if new_value else 'optional'}", new_value
            yield from iter_schema_changes(old_properties[name], new_properties[name], property_path)


def _is_breaking_constraint(key: str, old_value: Any, new_value: Any) -> bool:
    if key == "default":  # Documenting or omitting a default does not change behaviour.
        return old_value is not None and new_value is not None
    if old_value is None or new_value is None:
        return old_value is None
    if key == "enum":
        return not set(old_value) <= set(new_value)
    return bool(key == "pattern" or (new_value > old_value if key in _LOWER_BOUNDS else new_value < old_value))


def _iter_reply_changes(old_fields: dict[str, str], new_fields: dict[str, str]) -> Iterator[tuple[str, bool]]:
    if added := [name for name in new_fields if name not in old_fields]:
        yield f"the reply gains {', '.join(added)}", False
    for name, old_type in old_fields.items():
        if name not in new_fields:
            yield f"reply field {name} is gone", True
        elif (new_type := new_fields[name]) != old_type and {old_type, new_type} != {"integer", "number"}:
            yield f"reply field {name} was {old_type} and is {new_type}", "any" not in (old_type, new_type)


@cache
def _load_tool_variants() -> dict[str, dict[str, Json]]:
    """Return the schemas by management tool and release. The other tools are the same in every release."""
    variants: dict[str, dict[str, Json]] = {}
    for variant in json.loads(files("n8nwright.generated").joinpath("releases.json").read_bytes()):
        variants.setdefault(variant["tool"], {})[variant["n8n"]] = variant
    return variants
