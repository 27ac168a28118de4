"""Create a credential without its secrets, which the user then enters in n8n's own form."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.errors import ApiError, LoginRequiredError, N8nwrightError
from n8nwright.n8n.api import credentials, projects
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path

_BLANK_VALUES = {"number": 0, "boolean": False}
# n8n refuses a blank value for a required field that has display conditions, which the schema does not mark.
_MANDATORY_FIELD_ERROR = re.compile(r'The field "(\w+)" is mandatory')


class UnknownCredentialTypeError(N8nwrightError):
    """n8n has no credential type `credential_type`."""

    def __init__(self, credential_type: str) -> None:
        """Build the message from `credential_type`."""
        super().__init__(
            f"n8n has no credential type {credential_type!r}. get_node_types shows a node's types, such as slackApi."
        )
        self.credential_type = credential_type


@dataclass(frozen=True)
class CredentialForm:
    """A credential and the URL of its form. `placeholder_fields` hold placeholder values instead of n8n's defaults."""

    credential_id: str
    url: str
    is_new: bool
    placeholder_fields: list[str]


async def create_blank_credential(
    n8n: N8nClient, credential_type: str, name: str, project_id: str | None
) -> CredentialForm:
    """Create a credential with no secret in the project, unless that has one of the same `name` and type."""
    try:
        schema = await n8n.request_public_api("GET", build_path("/credentials/schema/{}", credential_type))
    except ApiError as error:
        if error.status != 404:
            raise
        raise UnknownCredentialTypeError(credential_type) from error
    resolved_project_id = await projects.resolve_project_id(n8n, project_id or projects.PERSONAL)
    # A member's API key cannot list credentials.
    with suppress(LoginRequiredError):
        for credential in await credentials.list_project_credentials(n8n, resolved_project_id):
            if (credential["name"], credential["type"]) == (name, credential_type):
                return CredentialForm(credential["id"], _build_form_url(n8n, credential), False, [])
    # Only the public API checks the data against the schema. A field that is omitted keeps n8n's default.
    data = {} if n8n.has_login else build_blank_data(schema)
    body = drop_none_values({"name": name, "type": credential_type, "projectId": project_id and resolved_project_id})
    while True:
        try:
            credential = await n8n.request_either_api("POST", "/credentials", body=body | {"data": data})
        except ApiError as error:
            match = _MANDATORY_FIELD_ERROR.search(error.detail)
            if error.status != 400 or not match or data.get(match[1]):
                raise
            # It is random, because a trigger could accept it as a password.
            data[match[1]] = f"replace-me-{secrets.token_hex(16)}"
        else:
            return CredentialForm(credential["id"], _build_form_url(n8n, credential), True, list(data))


def build_blank_data(schema: JsonObject) -> JsonObject:
    """Return a blank value for each field that `schema` requires, also as a consequence of those values."""
    data: JsonObject = {}
    while missing_names := [name for name in _list_required_names(schema, data) if name not in data]:
        for name in missing_names:
            field = schema["properties"].get(name, {})
            data[name] = field["enum"][0] if field.get("enum") else _BLANK_VALUES.get(field.get("type"), "")
    return data


def _list_required_names(schema: JsonObject, data: JsonObject) -> list[str]:
    names = list(schema.get("required", ()))
    for subschema in schema.get("allOf", ()):
        conditions = subschema.get("if", {}).get("properties", {})
        if all(name in data and data[name] in condition.get("enum", ()) for name, condition in conditions.items()):
            names += _list_required_names(subschema.get("then", subschema), data)
    return names


def _build_form_url(n8n: N8nClient, credential: JsonObject) -> str:
    return n8n.url + build_path("/home/credentials/{}", credential["id"])
