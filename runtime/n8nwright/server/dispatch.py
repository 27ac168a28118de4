"""Dispatch a tool call: look up the tool, parse the arguments, run the handler, redact, truncate and audit."""

import asyncio
import importlib
import logging
import traceback
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx
from pydantic import ValidationError

from n8nwright import limits
from n8nwright.common import concurrency
from n8nwright.common.concurrency import import_in_thread, run_in_thread_if_large
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.current_user import current_user
from n8nwright.common.json_values import JsonObject, format_path
from n8nwright.common.paths import get_shared_state_dir
from n8nwright.common.truncation import encode_json, estimate_json_size, truncate_text
from n8nwright.domain.redaction import redact_secrets
from n8nwright.errors import LoginRequiredError, N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.dry_run import DryRunInterceptError, ShellCommand, set_dry_run
from n8nwright.server import audit, dry_run
from n8nwright.server.arguments import read_arguments
from n8nwright.server.response_limit import truncate_response
from n8nwright.server.tool_catalog import Tool, ToolCatalog
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.catalog_loading.provider import NodeCatalogProvider
from n8nwright.services.context import ArgumentValidator, CatalogUsage, Context, Progress, ignore_progress
from n8nwright.services.workflows import copies
from n8nwright.tools.binding import Arguments, Binding
lazy from n8nwright.services.workflows.hotfix_recovery import restore_displaced_drafts

logger = logging.getLogger(__name__)

# Reserves space for the same text in the structured content.
_MAX_ERROR_BYTES = limits.MAX_REPLY_BYTES - 2_000
# Without node descriptions these have no correct result. Every other tool continues with an empty catalog.
_CATALOG_REQUIRED_TOOLS = {
    "search_nodes",
    "get_node_types",
    "explore_node_resources",
    "create_mcp_server",
    "check_mcp_server",
}
# These may request the catalog under the workflow's edit lock, so its download is awaited before the handler runs.
_CATALOG_PRELOAD_TOOLS = {
    "publish_workflow",
    "restore_workflow_version",
    "n8n_workflows_update",
    "n8n_workflows_publish",
}
_CATALOG_NOTE = "catalogNote"


@dataclass(frozen=True)
class Reply:
    """The result of a tool call, as text and as structured content."""

    text: str
    structured: JsonObject | None
    is_error: bool = False


def _format_error(error: N8nwrightError) -> str:
    """Return the message of `error`, without the advice to configure a login that a signed-in user cannot have."""
    if isinstance(error, LoginRequiredError) and current_user.get():
        return f"An OAuth sign-in cannot do this: {error.reason}. The user can do it in n8n's editor."
    return str(error)


class Dispatcher:
    """Runs tool calls against one n8n instance."""

    def __init__(
        self,
        catalog: ToolCatalog,
        config: InstanceConfig | N8nwrightError,
        all_workflows: bool = False,
        http_transport: httpx.AsyncBaseTransport | None = None,
        node_catalogs: NodeCatalogProvider | None = None,
    ) -> None:
        """Create the client for `config`. If `config` is an error, tools that need an instance raise it.

        `http_transport` replaces the network for the requests of the n8n client. Dispatchers can share `node_catalogs`.
        """
        self._catalog = catalog
        self._n8n = N8nClient(config, http_transport) if isinstance(config, InstanceConfig) else None
        self._instance = (
            AccessPolicy(self._n8n, all_workflows)
            if self._n8n
            else (config if isinstance(config, N8nwrightError) else N8nwrightError())
        )
        self._node_catalogs = node_catalogs or NodeCatalogProvider(self._n8n)
        self._is_recovery_checked = False
        self._recovery_task: asyncio.Task[None] | None = None

    @property
    def instance(self) -> AccessPolicy | N8nwrightError:
        """Return the access policy, or the error that explains why no instance is configured."""
        return self._instance

    async def recover_hotfixes(self) -> None:
        """Restore, once, the drafts that an earlier process left displaced. A read-only server does not."""
        if not self._is_recovery_checked and isinstance(self._instance, AccessPolicy):
            self._is_recovery_checked = True
            is_writable = any(tool.risk != "read" for tool in self._catalog.tools)
            if is_writable and any(get_shared_state_dir().glob("displaced-drafts/*.json")):
                self._recovery_task = asyncio.create_task(restore_displaced_drafts(self._instance))
        if self._recovery_task:
            await asyncio.wait([self._recovery_task])

    async def delete_orphaned_copies(self) -> None:
        """Delete the temporary workflow copies that an earlier process left in n8n."""
        if self._n8n:
            await copies.delete_orphaned_copies(self._n8n)

    async def close(self) -> None:
        """Wait for pending cleanup tasks, then close the n8n client."""
        await concurrency.wait_for_cleanup()
        if self._n8n:
            await self._n8n.close()

    async def call_tool(self, name: str, raw_arguments: JsonObject, progress: Progress = ignore_progress) -> Reply:
        """Run the tool `name` with `raw_arguments` and return its reply. Exceptions become error replies."""
        tool, output = None, {}
        outcome: audit.AuditOutcome = "cancelled"
        usage = CatalogUsage()
        try:
            tool = self._catalog.get_tool(name)
            usage.is_required = tool.name in _CATALOG_REQUIRED_TOOLS
            call_tool = partial(self._call_nested_tool, progress=progress)
            context = Context(self._instance, self._node_catalogs, progress, usage, self._require_tool, call_tool)
            output = await self._run_handler(tool, raw_arguments, context)
            if note := usage.get_note():
                output = {**output, _CATALOG_NOTE: note}
            outcome = "failed" if output.get("status") in ("error", "crashed") else "done"
            return await self._build_reply(tool, output)
        except N8nwrightError as error:
            outcome = "unknown" if isinstance(error, UnknownOutcomeError) else "refused"
            reply = self._build_error_reply(
                tool, raw_arguments, "\n".join(filter(None, (_format_error(error), usage.get_note()))), outcome
            )
            if reply.structured:
                fields = getattr(error, "failure_fields", {})
                reply.structured.update({key: fields[key] for key in fields.keys() & reply.structured.keys()})
            return reply
        except Exception as error:
            outcome = "unknown"
            logger.error("%s failed:\n%s", name, self._redact_secrets(traceback.format_exc()))
            outcome_warning = (
                " Whether it changed anything is unknown, so check first." if tool and tool.risk != "read" else ""
            )
            message = f"{name} failed with an unexpected {type(error).__name__}: {str(error)[:300]}."
            return self._build_error_reply(
                tool, raw_arguments, f"{message} The server's log has the details.{outcome_warning}", outcome
            )
        finally:
            if tool and tool.risk != "read" and not output.get("dryRun"):
                target_ids = self._redact_secrets(audit.extract_target_ids(raw_arguments, output))
                audit.record_call(self._n8n.url if self._n8n else None, tool.name, target_ids, outcome)

    async def _call_nested_tool(self, name: str, raw_arguments: JsonObject, progress: Progress) -> JsonObject:
        reply = await self.call_tool(name, raw_arguments, progress)
        return reply.structured or {"error": reply.text}

    def _require_tool(self, name: str) -> ArgumentValidator:
        tool = self._catalog.get_tool(name)

        def validate_arguments(raw_arguments: JsonObject) -> JsonObject:
            binding: Binding[Any, Any] = importlib.import_module(tool.handler_module).BINDINGS[tool.name]
            arguments: Arguments = read_arguments(tool, binding.arguments, raw_arguments)
            return arguments.dump_provided()

        return validate_arguments

    async def _run_handler(self, tool: Tool, raw_arguments: JsonObject, context: Context) -> JsonObject:
        binding: Binding[Any, Any] = (await import_in_thread(tool.handler_module)).BINDINGS[tool.name]
        arguments = read_arguments(tool, binding.arguments, raw_arguments)
        await self.recover_hotfixes()
        if self._n8n and tool.name in _CATALOG_PRELOAD_TOOLS:
            await self._node_catalogs.get_catalog(context.progress)
        try:
            with set_dry_run(bool(getattr(arguments, "dry_run", False))):
                output: JsonObject = await binding.handler(context, arguments)
        except DryRunInterceptError as intercepted:
            return await dry_run.build_dry_run_reply(
                intercepted, context, lambda handler_context: binding.handler(handler_context, arguments)
            )
        try:
            binding.output.validate_python(output, strict=True)
        except ValidationError as error:
            first_error = error.errors()[0]
            completion_note = " The call itself was carried out." if tool.risk != "read" else ""
            raise N8nwrightError(
                f"n8n's response has an unexpected structure at {format_path(first_error['loc'])}: "
                f"{first_error['msg']}.{completion_note}"
            ) from error
        return output

    async def _build_reply(self, tool: Tool, output: JsonObject) -> Reply:
        size_bytes = estimate_json_size(output)

        def serialize_output() -> Reply:
            redacted_output = self._redact_secrets(output) if tool.redacted else output
            if isinstance(output.get("curl"), ShellCommand):
                redacted_output = {**redacted_output, "curl": str(output["curl"])}
            content = None
            # Redaction can shrink the output, so only its result shows that a large output is over the limit.
            if size_bytes <= limits.MAX_REPLY_BYTES or estimate_json_size(redacted_output) <= limits.MAX_REPLY_BYTES:
                redacted_output, content = encode_json(redacted_output)
            if content is None or len(content) > limits.MAX_REPLY_BYTES:
                redacted_output, content = encode_json(truncate_response(redacted_output, tool.truncation_hint))
            if tool.text and tool.text in redacted_output:
                return Reply(
                    "\n".join(
                        redacted_output[key]
                        for key in (tool.text, "truncated", _CATALOG_NOTE)
                        if key in redacted_output
                    ),
                    redacted_output,
                )
            return Reply(content.decode(), redacted_output)

        return await run_in_thread_if_large(size_bytes, serialize_output)

    def _build_error_reply(
        self, tool: Tool | None, raw_arguments: JsonObject, message: str, outcome: audit.AuditOutcome
    ) -> Reply:
        message = truncate_text(self._redact_secrets(message), _MAX_ERROR_BYTES).encode(errors="replace").decode()
        # A tool's failure fields say `success: false`, which a write of unknown outcome must not.
        if not (tool and tool.failure) or (outcome == "unknown" and tool.risk != "read"):
            return Reply(message, None, is_error=True)
        substitutions = {
            "$error": message,
            "$workflowId": self._redact_secrets(str(raw_arguments.get("workflowId", ""))[:100]),
        }
        structured = {
            key: substitutions.get(value, value) if isinstance(value, str) else value
            for key, value in tool.failure.items()
        }
        return Reply(message, structured, is_error=True)

    def _redact_secrets(self, value: Any) -> Any:
        return redact_secrets(value, self._n8n.secrets if self._n8n else ())
