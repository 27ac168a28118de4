"""Validate requests and responses against the extract of n8n's OpenAPI document, with openapi-core."""

import json
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from openapi_core import Config, OpenAPI
from openapi_core.exceptions import OpenAPIError
from openapi_core.testing import MockRequest, MockResponse
from werkzeug.datastructures import ImmutableMultiDict

from n8nwright.codegen.openapi_extracts import read_extract

SPEC_DIRECTORY = Path(__file__).parents[2] / "spec"
_API_PREFIX = "/api/v1"


@cache
def load_extract(version):
    """Return the OpenAPI extract of n8n `version`."""
    return read_extract(SPEC_DIRECTORY, version)


@cache
def _load_validator(version):
    # Skip validating the extract itself, which takes seconds and has its own test.
    return OpenAPI.from_dict(load_extract(version), config=Config(spec_validator_cls=None))


def find_path_template(version, method, target):
    """Return the path template that matches `target`, such as /tags/{tagId}, or None if `version` has no such
    operation.
    """
    segments = _get_relative_path(target).split("/")
    matches = [
        template
        for template, item in load_extract(version)["paths"].items()
        if method.lower() in item
        and len(template_segments := template.split("/")) == len(segments)
        and all(
            template_segment == segment or template_segment.startswith("{")
            for template_segment, segment in zip(template_segments, segments, strict=True)
        )
    ]
    return min(matches, key=lambda template: template.count("{"), default=None)


def check_request(version, method, target, body=None):
    """Assert that a request is valid for n8n `version`.

    `target` is the path and query, with or without /api/v1. `body` is the parsed JSON.
    """
    request, operation = _build_request(version, method, target, body)
    documented_names = {
        parameter["name"] for parameter in operation.get("parameters", ()) if parameter["in"] == "query"
    }
    # openapi-core accepts unknown query parameters, but n8n rejects them.
    unknown = set(request.parameters.query) - documented_names
    assert not unknown, f"{method} {target}: n8n {version} has no query parameter {', '.join(sorted(unknown))}"
    _assert_valid(lambda: _load_validator(version).validate_request(request), f"The request {method} {target}", version)


def check_response(version, method, target, status, body=None):
    """Assert that a response is valid for n8n `version`.

    `body` is the parsed JSON, or None. It may have undocumented fields, as n8n's own responses do.
    """
    request, _ = _build_request(version, method, target, None)
    response = MockResponse(b"" if body is None else json.dumps(body).encode(), status)
    _assert_valid(
        lambda: _load_validator(version).validate_response(request, response),
        f"The reply to {method} {target}",
        version,
        "additionalProperties",
    )


def _get_relative_path(target):
    return urlsplit(target).path.removeprefix(_API_PREFIX)


def _build_request(version, method, target, body):
    template = find_path_template(version, method, target)
    assert template, f"n8n {version} has no operation {method} {_get_relative_path(target)}"
    request = MockRequest(
        "http://n8n.test",
        method.lower(),
        _API_PREFIX + _get_relative_path(target),
        path_pattern=_API_PREFIX + template,
        view_args={
            template_segment.strip("{}"): segment
            for template_segment, segment in zip(
                template.split("/"), _get_relative_path(target).split("/"), strict=True
            )
            if template_segment.startswith("{")
        },
        args=ImmutableMultiDict(parse_qsl(urlsplit(target).query, keep_blank_values=True)),
        data=None if body is None else json.dumps(body).encode(),
    )
    return request, load_extract(version)["paths"][template][method.lower()]


def _assert_valid(validate, subject, version, ignored_validator=None):
    try:
        validate()
    except OpenAPIError as error:
        schema_errors = getattr(error.__cause__, "schema_errors", ())
        causes = [
            f"{schema_error.json_path}: {schema_error.message[:300]}"
            for schema_error in schema_errors
            if schema_error.validator != ignored_validator
        ]
        if schema_errors and not causes:
            return
        causes = causes or [str(error.__cause__ or error)]
        raise AssertionError(f"{subject} does not fit n8n {version}: {'; '.join(causes)}") from None
