"""Send a public API operation in the form that the connected n8n release accepts."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from n8nwright.common.json_values import JsonObject, iter_strings
from n8nwright.domain.redaction import REDACTED, redact_secrets
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.generated.versions import NEWEST
from n8nwright.n8n import capabilities
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.n8n.requests import build_path

_PATH_PARAMETER = re.compile(r"{(\w+)}")
# The status is not always 403: n8n 2.27.4 responds with 401 for source control.
_LICENCE_ERROR = re.compile(r"licen[sc]e|\bplan\b|\bquota\b", re.IGNORECASE)


@dataclass(frozen=True)
class Route:
    """The method, path and argument mapping of an operation in one n8n release."""

    # `METHOD /path/{argument}`
    key: str
    # Maps each argument name to n8n's query parameter.
    query: Mapping[str, str] = field(default_factory=dict)
    # Maps each argument name to n8n's body field, where "" means the whole body. None if the request has no body.
    body: Mapping[str, str] | None = None

    @property
    def arguments(self) -> set[str]:
        """Return the names of all arguments that this route accepts."""
        return {*_PATH_PARAMETER.findall(self.key), *self.query, *(self.body or ())}

    def build_target(self, arguments: JsonObject) -> str:
        """Return the request path, with its parameters taken from `arguments`."""
        template = self.key.partition(" ")[2]
        return build_path(
            _PATH_PARAMETER.sub("{}", template),
            *(arguments[parameter] for parameter in _PATH_PARAMETER.findall(template)),
        )

    def build_request(self, arguments: JsonObject) -> tuple[str, str, JsonObject, Any]:
        """Return the method, path, query and body for `arguments`."""

        def rename_arguments(api_fields: Mapping[str, str]) -> JsonObject:
            return {
                api_field: arguments[argument_name]
                for argument_name, api_field in api_fields.items()
                if argument_name in arguments
            }

        body = None if self.body is None else (fields := rename_arguments(self.body)).get("", fields)
        return self.key.partition(" ")[0], self.build_target(arguments), rename_arguments(self.query), body


@dataclass(frozen=True)
class Operation:
    """A public API operation, generated from spec/management.yaml, which documents the fields."""

    name: str
    # Keyed by the n8n releases in the spec, oldest first.
    routes: Mapping[str, Route]
    writes: bool = False
    is_list: bool = False
    plan: str | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)
    secrets: Sequence[str] = ()
    response_fields: Sequence[str] = ()


async def select_route(n8n: N8nClient, operation: Operation, arguments: Collection[str]) -> tuple[Route, str | None]:
    """Return the route of `operation` that accepts `arguments`, and a warning to show if the request fails.

    For a version between two releases in the spec, a route that only the later release has is also attempted.
    """
    version = (reported_version := await n8n.get_version()) or NEWEST
    lower_version, upper_versions = (
        capabilities.find_spec_version(version),
        capabilities.list_spec_versions_from(version),
    )
    compatible_versions = [
        spec_version for spec_version, route in operation.routes.items() if route.arguments >= set(arguments)
    ]
    if lower_version and lower_version in compatible_versions:
        version_warning = (
            None
            if reported_version
            else f"This instance does not report its version. The request was made for n8n {NEWEST}."
        )
        return operation.routes[lower_version], version_warning
    nearest_route = operation.routes.get(lower_version or upper_versions[0])
    unsupported_names = ", ".join(sorted(set(arguments) - nearest_route.arguments)) if nearest_route else ""
    subject = f"{operation.name} with {unsupported_names}" if unsupported_names else operation.name
    if later_versions := [spec_version for spec_version in compatible_versions if spec_version in upper_versions]:
        message = f"{subject} needs a newer n8n: {later_versions[0]} has it, and this instance is {version}."
    else:
        message = f"{subject} is no longer part of n8n's API in {version}."
    if upper_versions and upper_versions[0] in compatible_versions:
        return operation.routes[upper_versions[0]], f"It may be that {message}"
    raise N8nwrightError(message)


async def send_operation(n8n: N8nClient, operation: Operation, arguments: JsonObject) -> Any:
    """Send `operation` with `arguments` and return the unredacted response body."""
    arguments = {**arguments, **operation.fixed}
    route, version_warning = await select_route(n8n, operation, arguments)
    method, target, query, body = route.build_request(arguments)
    if is_dry_run():
        body = mask_fields(body, operation.secrets)
    try:
        return await n8n.request_public_api(method, target, query=query, body=body)
    except ApiError as error:
        # n8n's error message quotes a rejected value.
        secrets = [text for value_path, text in iter_strings(arguments) if set(value_path) & set(operation.secrets)]
        hint = f" {version_warning}" if version_warning and error.status in {400, 404, 405} else ""
        error.args = (redact_secrets(str(translate_api_error(operation, error)), secrets) + hint,)
        raise


def translate_api_error(operation: Operation, error: ApiError) -> ApiError:
    """Return an error that names the plan that `operation` requires if `error` is a licence error, else `error`."""
    if error.status not in {400, 401, 402, 403} or not _LICENCE_ERROR.search(error.detail):
        return error
    feature = re.search(r"feat:[\w:]+\w", error.detail)
    return ApiError(
        f"{operation.name} needs {operation.plan or 'a paid plan'}. This instance's licence does not cover it "
        f"({feature[0] if feature else error.detail}), and nothing was done.",
        error.status,
        error.detail,
    )


def mask_fields(value: Any, field_names: Collection[str], is_secret: bool = False) -> Any:
    """Return `value` with a redaction marker for each value under one of `field_names`, at any depth."""
    if not field_names:
        return value
    if isinstance(value, dict):
        return {key: mask_fields(item, field_names, is_secret or key in field_names) for key, item in value.items()}
    if isinstance(value, list):
        return [mask_fields(item, field_names, is_secret) for item in value]
    return REDACTED if is_secret and value not in ("", None) and not isinstance(value, bool) else value
