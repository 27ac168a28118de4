"""Create an MCP server in n8n, or replace the tools of an existing one."""

from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from n8nwright import limits
from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.mcp_tools import server_workflow
from n8nwright.domain.mcp_tools.inline_subworkflows import index_owned_subworkflow_ids
from n8nwright.domain.mcp_tools.tool_nodes import ToolBuildContext
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding, raise_on_errors
from n8nwright.domain.workflow.layout import assign_positions
from n8nwright.domain.workflow.model import Node, Workflow, estimate_size, index_nodes_by_name
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls
from n8nwright.errors import LimitExceededError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import credentials, projects, workflows
from n8nwright.n8n.api.webhooks.public_urls import list_production_urls
from n8nwright.n8n.dry_run import is_dry_run
from n8nwright.services.context import Context
from n8nwright.services.mcp_servers import credentials as mcp_servers_credentials
from n8nwright.services.mcp_servers import token_store
from n8nwright.services.mcp_servers.check import ServerReport, check_path_conflicts
from n8nwright.services.mcp_servers.credentials import (
    attach_credential,
    delete_credential,
    get_credential_type,
    resolve_credential,
)
from n8nwright.services.mcp_servers.endpoint import TokenRejectedError, get_endpoint, list_endpoints
from n8nwright.services.mcp_servers.graph_checks import (
    UNPUBLISHED_SUBWORKFLOW,
    build_restricted_notes,
    check_server_graph,
)
from n8nwright.services.mcp_servers.inline_subworkflows import (
    InlineSubworkflows,
    PlannedCallGraphLoader,
    format_assignment,
)
from n8nwright.services.mcp_servers.publish import list_subworkflows_to_publish, publish_drafts, restore_workflow
from n8nwright.services.mcp_servers.served_tools import fetch_served_tools, format_outline, infer_tools
from n8nwright.services.mcp_servers.token_store import Token
from n8nwright.services.rollback import RollbackStack, rollback_on_error
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.call_graph import CallEdge, get_published_or_draft
from n8nwright.services.workflows.create import create_accessible_workflow
from n8nwright.services.workflows.edits import rebase_edit
from n8nwright.services.workflows.node_setup import prepare_nodes
from n8nwright.services.workflows.publish import PublishResult
from n8nwright.services.workflows.save import save_workflow

_TOKEN_HEADER = "X-MCP-Token"
# Findings that block only publishing, because they can be fixed after the draft is saved.
_PUBLISH_BLOCKING_CODES = {
    UNPUBLISHED_SUBWORKFLOW,
    "mcp_taken_path",
    "mcp_caller_refused",
    "mcp_subworkflow_fault",
}


@dataclass(frozen=True)
class ServerRequest:
    """A new server with `name` and `path`, or the existing server `workflow_id`, whose tools any `tools` replace."""

    tools: list[JsonObject]
    workflow_id: str | None = None
    name: str | None = None
    path: str | None = None
    project_id: str | None = None
    # "bearer", "header", "none" or a stored credential.
    auth: str | None = None
    publish: bool = False


@dataclass(frozen=True)
class SavedServer:
    """A saved MCP server. `before` is None if it is new."""

    draft: Workflow
    before: Workflow | None
    publication: PublishResult | None
    published_subworkflows: list[Workflow]
    report: ServerReport

    @property
    def inline_subworkflow_ids(self) -> dict[str, str]:
        """Return the IDs of the sub-workflows that were created from `workflowCode`, by tool name."""
        return index_owned_subworkflow_ids(self.draft)


async def save_server(context: Context, request: ServerRequest) -> SavedServer:
    """Create or update the MCP server that `request` describes, rolling back all changes if a step fails."""
    builder = _ServerBuilder(context, await context.get_catalog(), request)
    if len(request.tools) >= limits.MAX_NODES:
        raise LimitExceededError(
            f"A workflow can have at most {limits.MAX_NODES:,} nodes, so split the {len(request.tools):,} tools among "
            "servers.",
            limit=limits.MAX_NODES,
        )
    async with locks.lock_workflow(request.workflow_id) if request.workflow_id else nullcontext():
        await builder.plan_changes()
        async with rollback_on_error() as rollback:
            saved = await builder.apply_changes(rollback)
        # This follows the last step that can fail, because the rollback does not unarchive.
        saved.report.notes.extend(await builder.inline.archive_unused_workflows(builder.called_ids))
        return saved


class _ServerBuilder:
    """Plans and applies the changes for one `ServerRequest`."""

    def __init__(self, context: Context, catalog: Catalog, request: ServerRequest) -> None:
        """Initialize an empty plan for `request`."""
        self.context, self.access, self.n8n = context, context.access, context.n8n
        self.catalog, self.request = catalog, request
        self.call_graph = PlannedCallGraphLoader(self.access)
        self.inline = InlineSubworkflows(context, self.call_graph)
        # The IDs of the workflows that the new version calls, at any depth.
        self.called_ids: set[str] = set()
        self.before: Workflow | None = None
        self.workflow: Workflow = {}
        self.trigger_name = server_workflow.TRIGGER_NAME
        self.project_id: str | None = None
        # A newly generated token whose credential has not been created yet.
        self.token: Token | None = None
        self.unpublished: list[Workflow] = []
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.publication: PublishResult | None = None

    async def plan_changes(self) -> None:
        """Build and validate the workflow without writing to n8n.

        Raise every error that is detectable before the first change.
        """
        n8n, base = self.n8n, await self._load_base_workflow()
        definitions = self.request.tools
        await self.inline.plan_workflows(definitions, self.before, self.project_id)
        build_context = await self._load_build_context(definitions)
        tools = await run_in_thread_if_large(
            len(repr(definitions)), lambda: server_workflow.build_tool_nodes(definitions, build_context)
        )
        self.notes += [
            f"'{definition['name'][:80]}' is named {tool['name']}."
            for definition, tool in zip(definitions, tools, strict=True)
            if definition["name"] != tool["name"]
        ]
        self.inline.record_ownership(tools)
        workflow = (
            server_workflow.replace_tools(base, self.trigger_name, tools, n8n.secrets) if tools else deepcopy(base)
        )
        self.workflow = workflow
        node_setup = await prepare_nodes(
            n8n, tools if self.before else workflow["nodes"], self.catalog, self.project_id, {}
        )
        self.notes += [*node_setup.notes, *map(format_assignment, node_setup.assigned_credentials)]
        await self._choose_authentication()
        await run_in_thread_if_large(estimate_size(workflow), lambda: assign_positions(workflow))
        # A planned sub-workflow is not in n8n yet, and its own calls were checked with its code.
        checked_nodes = [node for node in workflow["nodes"] if node["name"] not in self.inline.plans]
        await self.access.require_accessible_calls({**workflow, "nodes": checked_nodes}, self.before)

        planned = {"homeProject": {"id": self.project_id}, **workflow}
        call_edges = await self.call_graph.list_call_edges(planned)
        self.called_ids = {edge.target_id for edge in call_edges}
        self.notes += build_restricted_notes(self.access, call_edges)
        self.findings = [
            *node_setup.findings,
            *self.inline.findings,
            *await check_server_graph(self.access, planned, call_edges, self.catalog),
            *await check_path_conflicts(n8n, workflow),
        ]
        if not self.request.publish:
            blocking = [finding for finding in self.findings if finding.code not in _PUBLISH_BLOCKING_CODES]
            raise_on_errors(blocking, "Nothing was saved. Fix these errors:")
            if await self._can_defer_publishing(call_edges, planned):
                self._drop_unpublished_findings()
            return
        self._drop_unpublished_findings()
        raise_on_errors(self.findings, "Nothing was saved. Fix these errors:")
        if setup_messages := [str(finding) for finding in self.findings if finding.severity == "setup"]:
            raise N8nwrightError(
                "\n".join(["Nothing was saved. Set these up first, or leave out `publish`:", *setup_messages])
            )
        self.unpublished = await list_subworkflows_to_publish(self.access, call_edges, planned, self.catalog)

    async def _can_defer_publishing(self, call_edges: list[CallEdge], planned: Workflow) -> bool:
        """Return whether `publish` would accept each unpublished sub-workflow, and no client calls one yet."""
        try:
            unpublished = await list_subworkflows_to_publish(self.access, call_edges, planned, self.catalog)
        except N8nwrightError:
            return False
        published = self.before and model.get_published_version(self.before)
        live_ids = {call.target for call in iter_subworkflow_calls(published)} if published else set()
        return live_ids.isdisjoint(subworkflow["id"] for subworkflow in unpublished)

    def _drop_unpublished_findings(self) -> None:
        self.findings = [finding for finding in self.findings if finding.code != UNPUBLISHED_SUBWORKFLOW]

    async def _load_base_workflow(self) -> Workflow:
        n8n, request = self.n8n, self.request
        if not request.workflow_id:
            if not (request.name and request.path and request.tools):
                raise N8nwrightError(
                    "A new server needs name, path and tools. To replace the tools of one, give its workflowId."
                )
            self.project_id = await projects.resolve_project_id(n8n, request.project_id or projects.PERSONAL)
            return server_workflow.build_empty_server(request.name, request.path)
        self.before = before = await self.access.get_workflow(request.workflow_id)
        model.require_unarchived(before)
        trigger = get_endpoint({**before, "activeVersion": None}).trigger
        self.trigger_name, self.project_id = trigger.name, model.get_project_id(before)
        if request.path and request.path.strip().strip("/") != str(trigger.parameters.get("path")).strip("/"):
            self.notes.append("The server keeps its path. update_workflow can change that.")
        if request.project_id not in (None, projects.PERSONAL, self.project_id):
            self.notes.append("The server stays in its project.")
        return {**before, "name": request.name or before["name"]}

    async def _load_build_context(self, definitions: list[JsonObject]) -> ToolBuildContext:
        n8n, subworkflows = self.n8n, {}
        referenced_workflows = await self.call_graph.load_workflows(
            definition["workflowId"] for definition in definitions if definition.get("workflowId")
        )
        for workflow_id, workflow in referenced_workflows.items():
            if not workflow:
                raise N8nwrightError(
                    f"Workflow {workflow_id} was not found. search_workflows lists the ids. Nothing was saved."
                )
            self.access.require_accessible(workflow)
            model.require_unarchived(workflow)
            subworkflows[workflow_id] = (
                workflow if workflow_id == self.request.workflow_id else get_published_or_draft(workflow)
            )
        credential_ids = {definition["credentialId"] for definition in definitions if definition.get("credentialId")}
        usable = (
            {
                credential["id"]: credential
                for credential in await credentials.list_project_credentials(n8n, self.project_id)
            }
            if credential_ids
            else {}
        )
        if unknown_ids := credential_ids - usable.keys():
            raise N8nwrightError(
                f"The project has no credential {min(unknown_ids)}. list_credentials has the ids. Nothing was saved."
            )
        return ToolBuildContext(
            self.catalog,
            subworkflows,
            self.inline.workflows,
            usable,
            await capabilities.has_current_tool_node_semantics(n8n),
        )

    @property
    def _trigger(self) -> Node:
        return index_nodes_by_name(self.workflow)[self.trigger_name]

    async def _choose_authentication(self) -> None:
        auth = (self.request.auth or "").strip()
        if self.before and (not auth or self._trigger["parameters"].get("authentication", "none") != "none"):
            if auth:
                self.notes.append("The server keeps its authentication.")
            return
        match auth.lower().removesuffix("auth"):
            case "none":
                return
            case "" | "bearer" | "header" as scheme:
                self.token = Token(token_store.generate_token_value(), _TOKEN_HEADER if scheme == "header" else None)
                credential = {
                    "id": "new",
                    "name": "MCP token",
                    "type": get_credential_type(self.token),
                }
            case _:
                credential = await resolve_credential(self.n8n, auth, self.project_id)
        self._trigger.update(attach_credential(self._trigger, credential))

    async def apply_changes(self, rollback: RollbackStack) -> SavedServer:
        """Save the sub-workflows, credential, workflow and token, publish if requested, and return the result.

        Record each step in `rollback`.
        """
        n8n, before, workflow, publish = self.n8n, self.before, self.workflow, self.request.publish
        # n8n defaults to the personal project.
        project_id = self.project_id if before or self.request.project_id else None
        created = await self.inline.create_workflows(workflow, project_id, rollback)
        self.unpublished = [created.get(subworkflow["id"], subworkflow) for subworkflow in self.unpublished]
        self.notes += self.inline.notes
        if self.token and not is_dry_run():  # A dry run shows the workflow request.
            create_credential = mcp_servers_credentials.create_credential(n8n, workflow["name"], self.token, project_id)
            credential = await rollback.apply_step(
                "creating the server's 'MCP token' credential", create_credential, self._delete_credential
            )
            self._trigger.update(attach_credential(self._trigger, credential))
        if before:
            await self._publish_drafts([] if is_dry_run() else self.unpublished, rollback)
            result = await rollback.apply_step(
                f"changing workflow {before['id']}, whose earlier version is {before['versionId']}",
                save_workflow(
                    self.access, before["id"], rebase_edit(before, workflow), publish=publish, catalog=self.catalog
                ),
                partial(restore_workflow, self.access, before, workflow),
            )
            saved, self.publication = result.draft, result.publication
            self.notes += result.notes
        else:
            create_workflow = create_accessible_workflow(self.access, workflow, project_id)
            saved = await rollback.apply_step(
                f"creating workflow '{workflow['name']}'", create_workflow, self._delete_workflow
            )
        if self.token:
            await rollback.apply_step(
                "storing the token", self._store_token(saved["id"], self.token), self._delete_token
            )
            token_location = f"the header {self.token.header}" if self.token.header else "a bearer token"
            self.notes.append(
                f"Clients send {token_location}, which the operator gets with "
                f"`{token_store.format_token_command(saved['id'])}`."
            )
        if publish and not before:
            self.publication = (await self._publish_drafts([*self.unpublished, saved], rollback))[-1]
        return await self._build_result(saved)

    async def _publish_drafts(self, drafts: list[Workflow], rollback: RollbackStack) -> list[PublishResult]:
        results = await publish_drafts(self.access, drafts, self.catalog, rollback)
        self.notes += [warning for result in results for warning in result.warnings]
        return results

    async def _delete_credential(self, credential: JsonObject | None) -> None:
        if credential:
            await delete_credential(self.n8n, credential["id"])

    async def _delete_workflow(self, created: Workflow | None) -> None:
        if created:
            await workflows.delete_workflow(self.n8n, created["id"])

    async def _store_token(self, workflow_id: str, token: Token) -> str:
        token_store.store_token(self.n8n.config, workflow_id, token)
        return workflow_id

    async def _delete_token(self, workflow_id: str | None) -> None:
        if workflow_id:
            token_store.delete_token(self.n8n.config, workflow_id)

    async def _build_result(self, saved: Workflow) -> SavedServer:
        n8n, publish = self.n8n, self.request.publish
        server = next(
            endpoint for endpoint in list_endpoints(saved, publish) if endpoint.trigger.name == self.trigger_name
        )
        tools = None
        try:
            tools = await fetch_served_tools(n8n, server, self.notes, has_token_advice=False) if publish else None
        except TokenRejectedError as error:
            if self.token:
                raise
            self.findings.append(Finding("mcp_token_refused", "warning", str(error), self.trigger_name))
        if not publish:
            self.notes.append(
                "This is a draft. Test its tools with execute_workflow, mockWrites and inputs.toolCall. To publish it "
                "with its sub-workflows, call create_mcp_server with workflowId and publish."
            )
        if tools is None:
            tools = infer_tools(saved, server, self.catalog)
        urls = await list_production_urls(n8n, [server.trigger], self.notes)
        format_tools = partial(format_outline, tools, saved, server, self.catalog)
        report = ServerReport(tools, format_tools, self.findings, urls[0] if urls else None, self.notes)
        return SavedServer(saved, self.before, self.publication, self.unpublished, report)
