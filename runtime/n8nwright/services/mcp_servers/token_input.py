"""Store the token that a user entered for an MCP server that n8nwright did not create."""

import re

from n8nwright.common.connection import strip_quotes
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.mcp_servers import credentials, endpoint, token_store
from n8nwright.services.workflows import locks

HEADER_LINE = re.compile(r"([A-Za-z][\w-]*): +(.+)", re.ASCII)


async def store_entered_token(
    n8n: N8nClient, workflow_id: str, token_input: str, header: str | None, *, must_be_accepted: bool = False
) -> bool:
    """Store the token in `token_input`, and return False if the published server refuses it.

    `token_input` may be quoted, prefixed with `Bearer`, or a whole header line. A refused token is an error with
    `must_be_accepted`, or if it would replace one that works.
    """
    value = strip_quotes(token_input)
    if header_match := HEADER_LINE.fullmatch(value):
        header, value = header or header_match[1], header_match[2]
    if not re.fullmatch(r"[ -~]+", value):
        raise N8nwrightError("The input must hold the token alone, as one line of ASCII text. Nothing was stored.")
    async with locks.lock_workflow(workflow_id):
        server = endpoint.get_endpoint(await AccessPolicy(n8n, all_workflows=True).get_workflow(workflow_id))
        header = await credentials.resolve_header_name(n8n, server, header)
        token = token_store.Token(value if header else re.sub(r"(?i)^bearer +", "", value), header)
        is_rejected = await endpoint.is_token_accepted(n8n, server, token) is False
        if is_rejected:
            if must_be_accepted:
                raise N8nwrightError("The MCP server refuses this token. Nothing was stored.")
            stored_token = await endpoint.resolve_token(n8n, server)
            if stored_token and await endpoint.is_token_accepted(n8n, server, stored_token):
                raise N8nwrightError("The server refuses this token and takes the stored one, which is kept.")
        token_store.store_token(n8n.config, workflow_id, token)
    return not is_rejected
