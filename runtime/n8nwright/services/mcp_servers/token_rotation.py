"""Replace the token of an MCP server inside n8n."""

from dataclasses import replace

from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n.api.workflow_listing import iter_workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.mcp_servers import credentials, endpoint, token_store
from n8nwright.services.mcp_servers.endpoint import McpEndpoint
from n8nwright.services.mcp_servers.token_store import Token
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.edits import rebase_edit
from n8nwright.services.workflows.save import save_workflow


async def rotate_token(access: AccessPolicy, workflow_id: str, header: str | None = None) -> Token:
    """Replace the server's token in n8n and on disk, and return the new one.

    Both tokens are on disk while n8n is updated, so a failure at any point leaves the valid one stored.
    """
    n8n = access.n8n
    async with locks.lock_workflow(workflow_id):
        workflow = await access.get_workflow(workflow_id)
        server = endpoint.get_endpoint(workflow)
        old_token = await endpoint.resolve_token(n8n, server)
        # A pending token may have reached n8n, so it is reused instead of replaced.
        new_token = Token(
            (old_token and old_token.pending) or token_store.generate_token_value(),
            await credentials.resolve_header_name(n8n, server, header),
        )
        is_shared = await _is_credential_shared(n8n, server)
        published = model.get_published_version(workflow)
        if is_shared and published and not model.has_same_graph(published, workflow):
            raise N8nwrightError(
                "Other nodes use this server's credential, so it needs one of its own, and that would publish its "
                "pending draft. Publish or discard the draft, then rotate. Nothing was changed."
            )
        token_store.store_token(
            n8n.config, workflow_id, replace(old_token, pending=new_token.value) if old_token else new_token
        )
        try:
            if is_shared:
                await _assign_new_credential(access, workflow, server, new_token)
            else:
                await credentials.set_token(n8n, server, new_token)
        except N8nwrightError as error:
            if not old_token and not is_shared and isinstance(error, ApiError) and error.status < 500:
                token_store.delete_token(n8n.config, workflow_id)
            raise N8nwrightError(
                f"The rotation did not finish: {error} No token is lost: `n8nwright token {workflow_id}` prints the "
                "one that the server takes, and --rotate tries again."
            ) from error
        token_store.store_token(n8n.config, workflow_id, new_token)
        return new_token


async def _is_credential_shared(n8n: N8nClient, server: McpEndpoint) -> bool:
    """Return whether another node uses the credential of `server`.

    Changing such a credential would lock out that node's clients, or overwrite a service's key.
    """
    server_credential_id, trigger_key = (
        credentials.get_credential_id(server),
        (server.workflow_id, server.trigger.name),
    )
    async for workflow in iter_workflows(n8n):
        for node in [*workflow["nodes"], *(model.get_published_version(workflow) or {}).get("nodes", ())]:
            credential_ids = dict(model.iter_credential_ids(node)).values()
            if server_credential_id in credential_ids and (workflow["id"], node["name"]) != trigger_key:
                return True
    return False


async def _assign_new_credential(access: AccessPolicy, workflow: Workflow, server: McpEndpoint, token: Token) -> None:
    credential = await credentials.create_credential(
        access.n8n, workflow["name"], token, model.get_project_id(workflow)
    )
    nodes = [
        credentials.attach_credential(node, credential) if node["name"] == server.trigger.name else node
        for node in workflow["nodes"]
    ]
    await save_workflow(
        access, workflow["id"], rebase_edit(workflow, workflow | {"nodes": nodes}), publish=server.is_published
    )
