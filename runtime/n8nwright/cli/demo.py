"""Demonstrate an agent's tool calls, with an MCP client that drives the real server over stdio."""

import json
import os
import secrets
import sys
import time
from typing import Any

import click
from mcp import Client, StdioServerParameters
from mcp_types import TextContent

from n8nwright.errors import N8nwrightError

_WORKFLOW_CODE = """\
const order = trigger({type: 'n8n-nodes-base.webhook', version: 2,
  config: {name: 'Order', parameters: {path: '%s', httpMethod: 'POST', responseMode: 'lastNode'}}});
const total = node({type: 'n8n-nodes-base.set', version: 3.4, config: {name: 'Total', parameters: {
  assignments: {assignments: [
    {id: 'total', name: 'total', type: 'number', value: expr('{{ $json.body.price * $json.body.quantity }}')}]}}}});
export default workflow('demo', 'n8nwright demo').add(order).to(total);
"""
_MAX_PREVIEW_LENGTH = 300


async def run_demo(instance_variables: dict[str, str]) -> None:
    """Run the demo on the instance that `instance_variables` configures, ignoring the user's own `N8N_*` variables."""
    inherited_variables = {
        name: value for name, value in os.environ.items() if not name.startswith("N8N_") and name != "N8NWRIGHT_PROFILE"
    }
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "n8nwright", "serve"], env=inherited_variables | instance_variables
    )
    async with Client(server) as client:
        click.echo(f"Connected to `n8nwright serve`, which has {len((await client.list_tools()).tools)} tools.")
        try:
            await _run_steps(client)
            return
        except N8nwrightError as error:
            failure = error  # Raised outside the client, which would wrap it in an exception group.
    raise failure


async def _run_steps(client: Client) -> None:
    printed_messages = set()

    async def show_progress(progress: float, total: float | None, message: str | None) -> None:
        if message not in printed_messages:
            printed_messages.add(message)
            click.echo(f"   {message}")

    async def run_step(title: str, tool: str, **arguments: Any) -> Any:
        click.echo(f"\n{click.style(title, bold=True)}: {tool}")
        start_time = time.monotonic()
        result = await client.call_tool(tool, arguments, progress_callback=show_progress)
        text = "".join(block.text for block in result.content if isinstance(block, TextContent))
        if result.is_error:
            raise N8nwrightError(f"{tool} failed: {text}")
        preview = " ".join(text.split())
        click.echo(
            f"   {preview[:_MAX_PREVIEW_LENGTH]}{'...' * (len(preview) > _MAX_PREVIEW_LENGTH)}\n   "
            f"({time.monotonic() - start_time:.2f} s)"
        )
        return result.structured_content

    code, order = _WORKFLOW_CODE % f"demo-{secrets.token_hex(4)}", {"price": 4, "quantity": 3}
    await run_step("1. Find a node", "search_nodes", queries=["webhook"])
    await run_step(
        "2. Catch a mistake", "validate_workflow", code=code.replace("httpMethod: 'POST'", "httpMethod: 'PSOT'")
    )
    created = await run_step("3. Build", "create_workflow_from_code", code=code)
    workflow = {"workflowId": created["workflowId"]}
    await run_step("4. Test", "test_workflow", **workflow, pinData={"Order": [{"json": {"body": order}}]})
    await run_step(
        "5. Edit",
        "update_workflow",
        **workflow,
        operations=[{"type": "renameNode", "oldName": "Total", "newName": "Work out total"}],
    )
    await run_step("6. Publish", "publish_workflow", **workflow)
    execution = await run_step(
        "7. Run", "execute_workflow", **workflow, inputs={"webhookData": {"body": order}}, wait=True
    )
    await run_step(
        "8. Read the run",
        "get_execution",
        **workflow,
        executionId=execution["executionId"],
        includeData=True,
        nodeNames=["Work out total"],
    )
    if execution["status"] != "success":
        raise N8nwrightError(f"The execution ended with status {execution['status']}: {execution.get('error')}")
    click.echo(f"\nThe order {json.dumps(order)} gave {json.dumps(execution['output'][0])}. See it at {created['url']}")
