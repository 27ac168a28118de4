"""Find, create and update the credential that authenticates the clients of an MCP server."""

import secrets
from contextlib import suppress

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.domain.workflow.model import Node
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.api import credentials
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path
from n8nwright.services.mcp_servers import token_store
from n8nwright.services.mcp_servers.endpoint import McpEndpoint
from n8nwright.services.mcp_servers.token_store import Token

# Credential types by the trigger's `authentication` parameter.
CREDENTIAL_TYPES = {"bearerAuth": "httpBearerAuth", "headerAuth": "httpHeaderAuth"}


def get_credential_type(token: Token) -> str:
    """Return the credential type that stores `token`."""
    return CREDENTIAL_TYPES["headerAuth" if token.header else "bearerAuth"]


async def resolve_credential(n8n: N8nClient, id_or_name: str, project_id: str | None) -> JsonObject:
    """Return the project's Bearer Auth or Header Auth credential `id_or_name`.

    Raise an error unless exactly one matches.
    """
    project_credentials = await credentials.list_project_credentials(n8n, project_id)
    matches = [credential for credential in project_credentials if credential["id"] == id_or_name] or [
        credential for credential in project_credentials if credential["name"].casefold() == id_or_name.casefold()
    ]
    compatible_matches = [credential for credential in matches if credential["type"] in CREDENTIAL_TYPES.values()]
    if len(compatible_matches) == 1:
        return compatible_matches[0]
    if compatible_matches:
        raise N8nwrightError(
            "Several credentials have that name. Give auth one id: "
            f"{', '.join(credential['id'] for credential in compatible_matches)}."
        )
    # The value is not repeated, since it may be a token.
    reason = f"That credential is of type {matches[0]['type']}" if matches else "The project has no such credential"
    raise N8nwrightError(
        f"{reason}. auth takes bearer, header, none, or the id or name of a Bearer Auth or Header Auth credential."
    )


async def create_credential(n8n: N8nClient, server_name: str, token: Token, project_id: str | None) -> JsonObject:
    """Create a credential that stores `token` and return it, looking it up by name if the response is lost."""
    name = f"MCP token {secrets.token_hex(4)}: {server_name}"[:128]
    body = drop_none_values(
        {
            "name": name,
            "type": get_credential_type(token),
            "data": _build_credential_data(token),
            "projectId": project_id,
        }
    )
    try:
        return dict(await n8n.request_either_api("POST", "/credentials", body=body))
    except UnknownOutcomeError:
        with suppress(N8nwrightError):
            for credential in await credentials.list_credentials(n8n):
                if credential["name"] == name:
                    return credential
        raise


async def delete_credential(n8n: N8nClient, credential_id: str) -> None:
    """Delete the credential `credential_id`."""
    await n8n.request_either_api("DELETE", build_path("/credentials/{}", credential_id))


def attach_credential(trigger: Node, credential: JsonObject) -> Node:
    """Return a copy of `trigger` that authenticates clients with `credential`."""
    authentication = next(
        name for name, credential_type in CREDENTIAL_TYPES.items() if credential_type == credential["type"]
    )
    return {
        **trigger,
        "parameters": {**trigger["parameters"], "authentication": authentication},
        "credentials": {credential["type"]: {"id": credential["id"], "name": credential["name"]}},
    }


def _build_credential_data(token: Token) -> JsonObject:
    return {"name": token.header, "value": token.value} if token.header else {"token": token.value}


def get_credential_id(server: McpEndpoint) -> str:
    """Return the ID of the bearer or header credential of `server`, or raise if it has none."""
    credential_type = CREDENTIAL_TYPES.get(server.trigger.parameters.get("authentication", ""))
    if not (credential_id := ((server.trigger.node.get("credentials") or {}).get(credential_type) or {}).get("id")):
        raise N8nwrightError(
            f"'{server.trigger.name}' has no bearer or header credential, so there is no token. Give it one in n8n."
        )
    return str(credential_id)


async def resolve_header_name(n8n: N8nClient, server: McpEndpoint, requested_header: str | None) -> str | None:
    """Return the name of the header in which `server` expects its token, or None for a bearer token."""
    request_path = build_path("/credentials/{}", get_credential_id(server))
    if server.trigger.parameters["authentication"] == "bearerAuth":
        if requested_header and requested_header.lower() != "authorization":
            raise N8nwrightError(f"'{server.trigger.name}' takes a bearer token, not the header {requested_header}.")
        return None
    if requested_header:
        return requested_header
    if n8n.has_login:  # n8n redacts the secret in this response.
        stored = await n8n.request_editor_api("GET", request_path, query={"includeData": True})
        if name := (stored.get("data") or {}).get("name"):
            return str(name)
    if (token := token_store.load_token(n8n.config, server.workflow_id)) and token.header:
        return token.header
    raise N8nwrightError(
        "This server takes its token in a header, whose name an API key cannot read. Give the header name "
        "(--header NAME)."
    )


async def set_token(n8n: N8nClient, server: McpEndpoint, token: Token) -> None:
    """Replace the token in the credential of `server` with `token`."""
    await n8n.request_public_api(
        "PATCH", build_path("/credentials/{}", get_credential_id(server)), body={"data": _build_credential_data(token)}
    )
