"""Build the reply to a dry run."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import DryRunInterceptError, set_dry_run
from n8nwright.services.context import Context

Handler = Callable[[Context], Awaitable[object]]


async def build_dry_run_reply(intercepted: DryRunInterceptError, context: Context, handler: Handler) -> JsonObject:
    """Return the reply with the curl command for the `intercepted` request.

    An operator has an API key but no editor cookie, so the command uses the public API wherever it can.
    """
    if intercepted.may_have_public_equivalent:
        intercepted = await _retry_without_login(context, handler) or intercepted
    return {**intercepted.reply, "curl": intercepted.build_curl_command(context.n8n.secrets)}


async def _retry_without_login(context: Context, handler: Handler) -> DryRunInterceptError | None:
    n8n = N8nClient(replace(context.n8n.config, email=None, password=None), context.n8n.transport.http_transport)
    try:
        with set_dry_run(True), suppress(N8nwrightError):
            await handler(replace(context, instance=replace(context.access, n8n=n8n)))
    except DryRunInterceptError as intercepted:
        return intercepted
    finally:
        await n8n.close()
    return None
