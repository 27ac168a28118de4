"""Assign IDs, webhook IDs and credentials to new nodes before they are saved."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.parameters import is_generic_credential, list_credential_keys
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Node
from n8nwright.errors import LoginRequiredError
from n8nwright.n8n.api import credentials, projects
from n8nwright.n8n.client import N8nClient

# These nodes can send any credential to any URL, so they are never assigned one automatically.
_HTTP_NODE_TYPES = {f"{BASE}httpRequest", f"{BASE}httpRequestTool", f"{LANGCHAIN}toolHttpRequest"}


class AssignedCredential(TypedDict):
    """A credential that was assigned to a node automatically."""

    nodeName: str
    credentialName: str
    credentialType: str


@dataclass
class NodeSetupResult:
    """The assigned credentials, notes and findings that result from preparing nodes."""

    assigned_credentials: list[AssignedCredential] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


async def list_usable_credentials(n8n: N8nClient, project_id: str | None) -> list[JsonObject] | None:
    """Return the credentials usable in `project_id`, most recently updated first.

    Return None if the API key may not list them.
    """
    try:
        usable = await credentials.list_project_credentials(
            n8n, project_id or await projects.resolve_project_id(n8n, projects.PERSONAL)
        )
    except LoginRequiredError:
        return None
    return sorted(usable, key=lambda credential: credential.get("updatedAt", ""), reverse=True)


async def prepare_nodes(
    n8n: N8nClient,
    nodes: list[Node],
    catalog: Catalog,
    project_id: str | None,
    requested_names: Mapping[str, Mapping[str, str]],
) -> NodeSetupResult:
    """Assign IDs, webhook IDs and credentials to `nodes` in place.

    `requested_names` holds the credential names that the code requested, by node name and credential type.
    """
    node_setup, requirements = NodeSetupResult(), []
    for node in nodes:
        node["id"] = node.get("id") or str(uuid.uuid4())
        node.setdefault("parameters", {})
        description = catalog.get_description(node["type"], node.get("typeVersion")) or {}
        if catalog.needs_webhook_id(node["type"], node.get("typeVersion")) and not node.get("webhookId"):
            node["webhookId"] = str(uuid.uuid4())
        keys = list_credential_keys(description, node) if description and not node.get("disabled") else []
        requested_credentials = {**requested_names.get(node["name"], {}), **(node.get("credentials") or {})}
        requirements += [
            (node, credential_type)
            for credential_type in dict.fromkeys([*requested_credentials, *(key.name for key in keys if key.required)])
        ]
    if not requirements:
        return node_setup
    if (usable := await list_usable_credentials(n8n, project_id)) is None:
        node_setup.notes.append("No credential was assigned: this API key may not list them, and the editor login can.")
        return node_setup
    for node, credential_type in requirements:
        candidates = [credential for credential in usable if credential["type"] == credential_type]
        _assign_credential(
            node, credential_type, requested_names.get(node["name"], {}).get(credential_type), candidates, node_setup
        )
    return node_setup


def _assign_credential(
    node: Node,
    credential_type: str,
    requested_name: str | None,
    candidates: list[JsonObject],
    node_setup: NodeSetupResult,
) -> None:
    node_name, stored = node["name"], node.get("credentials") or {}
    reference: JsonObject = stored[credential_type] if isinstance(stored.get(credential_type), dict) else {}
    if id_match := next(
        (credential for credential in candidates if credential["id"] == str(reference.get("id"))), None
    ):
        node["credentials"] = {**stored, credential_type: {"id": id_match["id"], "name": id_match["name"]}}
        return
    if credential_type in stored:
        node["credentials"] = stored = {key: value for key, value in stored.items() if key != credential_type}
    requested_name = reference.get("name") or requested_name or ""
    name_matches = [
        credential for credential in candidates if credential["name"].casefold() == requested_name.casefold()
    ]
    if reference.get("id") and not name_matches:
        # The code referenced a specific credential, and a substitute could belong to a different account.
        message = (
            f"The project has no {credential_type} credential with id {reference['id']}, so none is set. "
            "list_credentials has the ids."
        )
        node_setup.findings.append(Finding("unknown_credential", "setup", message, node_name))
    elif node["type"] in _HTTP_NODE_TYPES or (is_generic_credential(credential_type) and not name_matches):
        hint = f" '{name_matches[0]['name']}' has the id {name_matches[0]['id']}." if len(name_matches) == 1 else ""
        node_setup.notes.append(
            f"'{node_name}' was given no {credential_type} credential: choose one with setNodeCredential.{hint}"
        )
    elif choices := name_matches or candidates:
        node["credentials"] = {**stored, credential_type: {"id": choices[0]["id"], "name": choices[0]["name"]}}
        node_setup.assigned_credentials.append(
            {"nodeName": node_name, "credentialName": choices[0]["name"], "credentialType": credential_type}
        )
        if alternatives := ", ".join(f"'{credential['name']}' ({credential['id']})" for credential in choices[1:4]):
            node_setup.notes.append(
                f"Confirm the credential of '{node_name}' with the user. There is also {alternatives}."
            )


def filter_resolved_findings(findings: list[Finding], nodes: list[Node], catalog: Catalog) -> list[Finding]:
    """Return `findings` without the `missing_credential` findings of `nodes` that now have all required credentials."""
    configured_names = {
        node["name"]
        for node in nodes
        if node.get("credentials")
        and (description := catalog.get_description(node["type"], node.get("typeVersion")))
        and all(key.name in node["credentials"] for key in list_credential_keys(description, node) if key.required)
    }
    return [
        finding
        for finding in findings
        if not (finding.code == "missing_credential" and finding.node_name in configured_names)
    ]
