"""`n8nwright call`: run one tool and print its result."""

import json
import sys
from typing import Any, TextIO
lazy import asyncio

import click

from n8nwright.cli.options import build_server_options, server_options
from n8nwright.errors import N8nwrightError
lazy from n8nwright.server.dispatch import Reply
lazy from n8nwright.server.options import ServerOptions
lazy from n8nwright.server.process import handle_stop_signals, optimize_imports
lazy from n8nwright.server.tool_catalog import ToolCatalog


@click.command("call")
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@click.option(
    "--code",
    "code_file",
    type=click.File(encoding="utf-8-sig"),
    help="Read the `code` argument from this file, or from standard input with -.",
)
@server_options
def command(tool: str, arguments: str, code_file: TextIO | None, **option_values: Any) -> None:
    """Run one tool and print its result as JSON. Exits with 1 on a refusal.

    \b
    Examples:
      n8nwright call search_workflows '{"query": "invoice"}'
      n8nwright call update_workflow - < edit.json
      n8nwright call create_workflow_from_code --code orders.ts
    """
    try:
        parsed_arguments = json.loads(sys.stdin.read() if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise N8nwrightError(f"The arguments are not JSON: {error}.") from error
    if not isinstance(parsed_arguments, dict):
        raise N8nwrightError('The arguments must be a JSON object, such as {"query": "invoice"}.')
    if code_file:
        if "code" in parsed_arguments:
            raise N8nwrightError("Give `code` either in the JSON arguments or with --code, not both.")
        try:
            parsed_arguments["code"] = code_file.read()
        except UnicodeDecodeError as error:
            raise N8nwrightError(f"The --code file is not UTF-8: {error}.") from error
    try:
        reply = asyncio.run(_call_tool(build_server_options(**option_values), tool, parsed_arguments))
    except asyncio.CancelledError:
        raise click.Abort from None
    if reply.is_error:
        raise N8nwrightError(reply.text)
    click.echo(json.dumps(reply.structured, indent=2 if sys.stdout.isatty() else None, ensure_ascii=False))


async def _call_tool(tool_options: ServerOptions, tool: str, arguments: dict[str, Any]) -> Reply:
    with optimize_imports():
        from n8nwright.server.dispatch import Dispatcher

    task = asyncio.current_task()
    assert task is not None
    # A closing terminal can send SIGHUP twice, and a second cancellation would interrupt the clean-up.
    handle_stop_signals(lambda: task.cancelling() or task.cancel())
    printed_messages = set()

    async def report_progress(message: str) -> None:
        if sys.stderr.isatty() and message not in printed_messages:
            printed_messages.add(message)
            click.echo(message, err=True)

    dispatcher = Dispatcher(ToolCatalog(tool_options.tool_filter), tool_options.config, tool_options.all_workflows)
    try:
        await dispatcher.delete_orphaned_copies()
        return await dispatcher.call_tool(tool, arguments, report_progress)
    finally:
        await dispatcher.close()
