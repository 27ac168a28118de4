"""Read and write spec/openapi/VERSION.yaml: the structure of an n8n release's API, without n8n's prose."""

import json
from pathlib import Path
from typing import Any

import yaml

from n8nwright.codegen.schemas import Schema

METHODS = ("get", "post", "put", "patch", "delete")
_SCHEMA_KEYS = set(
    """type format enum default nullable readOnly writeOnly deprecated required pattern minimum maximum exclusiveMinimum
    exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties uniqueItems
    additionalProperties""".split()  # noqa: SIM905
)
_PARAMETER_KEYS = {"name", "in", "required", "deprecated", "style", "explode", "allowReserved"}
_OPERATION_KEYS = {"deprecated", "x-required-scope"}
# A schema with more characters than this is written once, and repeated as a YAML alias.
_MIN_ALIAS_LENGTH = 200
_HEADER = "# Extracted from n8n's OpenAPI description by `nox -s add_n8n_version`. Do not edit.\n"


class _Loader(yaml.CSafeLoader):
    """A loader for n8n's YAML 1.2, in which `off` and dates are strings."""

    yaml_implicit_resolvers = {
        first: [
            (tag, pattern)
            for tag, pattern in resolvers
            if not tag.endswith("timestamp") and (first in set("tTfF") or not tag.endswith("bool"))
        ]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


def load_yaml(text: str | bytes) -> Any:
    """Parse `text` with YAML 1.2 rules for booleans and dates."""
    return yaml.load(text, _Loader)


def read_versions(spec_directory: Path) -> list[str]:
    """Return the n8n versions that the spec describes, oldest first."""
    return (spec_directory / "versions.txt").read_text(encoding="utf-8").split()


def read_extract(spec_directory: Path, version: str) -> Schema:
    """Return the stored OpenAPI extract of `version`."""
    extract: Schema = load_yaml((spec_directory / "openapi" / f"{version}.yaml").read_bytes())
    return extract


def render_extract(document: Schema, version: str) -> str:
    """Return the YAML text of the extract of an OpenAPI `document`."""
    extract = {
        "openapi": document["openapi"],
        "info": {"title": "n8n", "version": version},
        "servers": [{"url": "/api/v1"}],
        "paths": _Extractor(document).extract_paths(),
    }
    return _HEADER + yaml.safe_dump(extract, sort_keys=False, default_flow_style=None, width=120)


class _Extractor:
    """Copies only allowlisted keys, so that no prose is included, and resolves references."""

    def __init__(self, document: Schema) -> None:
        self._document = document
        self._aliased_schemas: dict[str, Schema] = {}

    def extract_paths(self) -> Schema:
        """Return the extract's `paths` object."""
        return {
            path: {method: self._extract_operation(item[method], item) for method in METHODS if method in item}
            for path, item in sorted(self._document["paths"].items())
        }

    def _extract_operation(self, operation: Schema, path_item: Schema) -> Schema:
        extract = _select_keys(operation, _OPERATION_KEYS)
        if parameters := [
            self._resolve_reference(parameter)
            for owner in (path_item, operation)
            for parameter in owner.get("parameters", ())
        ]:
            extract["parameters"] = [
                {
                    **_select_keys(parameter, _PARAMETER_KEYS),
                    "schema": self._extract_schema(parameter.get("schema", {})),
                }
                for parameter in parameters
            ]
        if body := self._resolve_reference(operation.get("requestBody", {})):
            extract["requestBody"] = _select_keys(body, {"required"}) | self._extract_content(body)
        extract["responses"] = {
            str(status): {"description": "", **self._extract_content(self._resolve_reference(response))}
            for status, response in sorted(operation["responses"].items(), key=lambda entry: str(entry[0]))
        }
        return extract

    def _extract_content(self, message: Schema) -> Schema:
        content = {
            media_type: {"schema": self._extract_schema(media.get("schema", {}))}
            for media_type, media in message.get("content", {}).items()
        }
        return {"content": content} if content else {}

    def _extract_schema(self, schema: Schema, enclosing_references: tuple[str, ...] = ()) -> Schema:
        if reference := schema.get("$ref"):
            return (
                {}
                if reference in enclosing_references
                else self._extract_schema(self._resolve_reference(schema), (*enclosing_references, reference))
            )
        extract = _select_keys(schema, _SCHEMA_KEYS)
        for key in ("items", "additionalProperties", "not"):
            if isinstance(schema.get(key), dict):
                extract[key] = self._extract_schema(schema[key], enclosing_references)
        for key in ("allOf", "anyOf", "oneOf"):
            if key in schema:
                extract[key] = [self._extract_schema(choice, enclosing_references) for choice in schema[key]]
        if "properties" in schema:
            extract["properties"] = {
                name: self._extract_schema(property_schema, enclosing_references)
                for name, property_schema in schema["properties"].items()
            }
        text = json.dumps(extract)
        return self._aliased_schemas.setdefault(text, extract) if len(text) > _MIN_ALIAS_LENGTH else extract

    def _resolve_reference(self, element: Schema) -> Schema:
        while "$ref" in element:
            segments, element = element["$ref"].removeprefix("#/").split("/"), self._document
            for segment in segments:
                key = segment.replace("~1", "/").replace("~0", "~")
                element = element[int(key)] if isinstance(element, list) else element[key]
        return element


def _select_keys(fields: Schema, keys: set[str]) -> Schema:
    """Return the entries of `fields` in `keys`. Lists are copied, or YAML would write a shared one as an alias."""
    return {key: list(value) if isinstance(value, list) else value for key, value in fields.items() if key in keys}
