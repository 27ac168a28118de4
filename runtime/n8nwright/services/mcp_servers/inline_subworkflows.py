"""Plan, create and archive the sub-workflows of the tools that have `workflowCode`.

An existing sub-workflow is never edited: it is reused if the code describes it, and else a new one replaces it.
"""

from dataclasses import replace
from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.mcp_tools.inline_subworkflows import (
    build_input_trigger,
    build_planned_id,
    get_subworkflow_id,
    index_owned_subworkflow_ids,
    set_owned_subworkflow,
)
from n8nwright.domain.mcp_tools.server_workflow import assign_tool_names
from n8nwright.domain.sdk.interpreter import predefine_input
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Node, Workflow, estimate_size
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import publishing, workflows
from n8nwright.services.context import Context
from n8nwright.services.editing.create import CreationPlan, create_planned_workflow, plan_workflow
from n8nwright.services.rollback import RollbackStack
from n8nwright.services.workflows import locks
from n8nwright.services.workflows.call_graph import CallGraphLoader, get_published_or_draft
from n8nwright.services.workflows.node_setup import AssignedCredential

# The node fields that are generated anew each time the same code is planned.
_GENERATED_NODE_FIELDS = ("id", "webhookId", "position")


class PlannedCallGraphLoader(CallGraphLoader):
    """A loader that also resolves the IDs of planned sub-workflows."""

    def add_workflow(self, workflow: Workflow) -> None:
        """Resolve calls of the ID of `workflow`, which is not in n8n yet, to `workflow`."""
        self._cache[workflow["id"]] = workflow


class InlineSubworkflows:
    """The sub-workflows that one call creates or reuses for a server."""

    def __init__(self, context: Context, call_graph: PlannedCallGraphLoader) -> None:
        """Start without sub-workflows."""
        self._context, self._call_graph = context, call_graph
        # The sub-workflows that earlier calls created for the server's draft and published version, by tool name.
        self._draft_ids: dict[str, str] = {}
        self._published_ids: dict[str, str] = {}
        self._owned_ids: dict[str, None] = {}
        # The plans of the sub-workflows to create, by tool name.
        self.plans: dict[str, CreationPlan] = {}
        # The planned or reused sub-workflow of each tool, by tool name.
        self.workflows: dict[str, Workflow] = {}
        self.findings: list[Finding] = []
        self.notes: list[str] = []

    async def plan_workflows(
        self, definitions: list[JsonObject], before: Workflow | None, project_id: str | None
    ) -> None:
        """Validate each `workflowCode` in `definitions` for the project `project_id`, without writing to n8n.

        `before` is the existing server, if any. Raise one `N8nwrightError` that lists the errors of every tool.
        """
        self._draft_ids = index_owned_subworkflow_ids(before)
        self._published_ids = index_owned_subworkflow_ids(before and model.get_published_version(before))
        self._owned_ids = dict.fromkeys([*self._draft_ids.values(), *self._published_ids.values()])
        names = assign_tool_names([definition["name"] for definition in definitions])
        inline_definitions = {
            name: definition
            for name, definition in zip(names, definitions, strict=True)
            if definition.get("workflowCode")
        }
        if not inline_definitions:
            return
        try:
            self._context.require_tool("create_workflow_from_code")
        except N8nwrightError as error:
            raise N8nwrightError(f"workflowCode works only where create_workflow_from_code does. {error}") from error
        error_messages = []
        for name, definition in inline_definitions.items():
            try:
                await self._plan_workflow(name, definition, project_id)
            except N8nwrightError as error:
                error_messages.append(f"Tool '{definition['name'][:80]}': {error}")
        if error_messages:
            raise N8nwrightError("\n".join(["Nothing was saved.", *error_messages]))

    async def _plan_workflow(self, tool_name: str, definition: JsonObject, project_id: str | None) -> None:
        with predefine_input(build_input_trigger(definition)):
            plan = await plan_workflow(
                self._context,
                definition["workflowCode"],
                project_id=project_id,
                error_prefix="Fix these errors in its workflowCode:",
            )
        await self._context.access.require_accessible_calls(plan.workflow)
        self.findings += [
            Finding(finding.code, finding.severity, _format_located_message(finding), tool_name)
            for finding in plan.findings
        ]
        self._add_notes(tool_name, [*plan.notes, *map(format_assignment, plan.assigned_credentials)])
        planned = {
            "id": build_planned_id(tool_name),
            "name": plan.workflow["name"],
            "nodes": plan.workflow["nodes"],
            "connections": plan.workflow.get("connections") or {},
            "settings": {**(plan.workflow.get("settings") or {}), "availableInMCP": True},
            "homeProject": {"id": project_id},
        }
        if existing := await self._find_equal_workflow(tool_name, planned):
            self.workflows[tool_name] = get_published_or_draft(existing)
        else:
            self.plans[tool_name], self.workflows[tool_name] = plan, planned
            self._call_graph.add_workflow(planned)

    def _add_notes(self, tool_name: str, notes: list[str]) -> None:
        self.notes += [f"In {tool_name}: {note}" for note in notes]

    async def _find_equal_workflow(self, tool_name: str, planned: Workflow) -> Workflow | None:
        """Return the sub-workflow of `tool_name` if both its draft and its published version equal `planned`."""
        workflow_ids = filter(None, (self._draft_ids.get(tool_name), self._published_ids.get(tool_name)))
        for existing in (await self._call_graph.load_workflows(workflow_ids)).values():
            if (
                existing
                and self._context.access.is_accessible(existing)
                and not existing.get("isArchived")
                and await run_in_thread_if_large(estimate_size(planned), partial(_is_equal, existing, planned))
            ):
                return existing
        return None

    def record_ownership(self, tools: list[Node]) -> None:
        """Record in each of `tools` that calls an existing sub-workflow of this server that the server owns it."""
        for tool in tools:
            if (workflow_id := get_subworkflow_id(tool)) and workflow_id in self._owned_ids:
                set_owned_subworkflow(tool, workflow_id)

    async def create_workflows(
        self, server: Workflow, project_id: str | None, rollback: RollbackStack
    ) -> dict[str, Workflow]:
        """Create the planned sub-workflows, set their IDs in the tools of `server`, and return them by planned ID."""
        tools, created = model.index_nodes_by_name(server), {}
        for name, plan in self.plans.items():
            workflow, notes = await rollback.apply_step(
                f"creating sub-workflow '{plan.workflow['name']}'",
                create_planned_workflow(self._context.access, replace(plan, project_id=project_id)),
                partial(self._delete_workflow, rollback),
            )
            set_owned_subworkflow(tools[name], workflow["id"])
            self._add_notes(name, notes)
            created[build_planned_id(name)] = workflow
        return created

    async def _delete_workflow(self, rollback: RollbackStack, result: tuple[Workflow, list[str]] | None) -> None:
        if not result:
            return
        if rollback.failed_rollbacks:
            raise N8nwrightError("A later step was not undone, so the server may still call this sub-workflow.")
        await workflows.delete_workflow(self._context.n8n, result[0]["id"])

    async def archive_unused_workflows(self, called_ids: set[str]) -> list[str]:
        """Archive the server's own unpublished sub-workflows that are not in `called_ids`, and return notes.

        A published one is only reported, because another workflow or a restored version of the server may call it.
        """
        unused = await self._call_graph.load_workflows(
            workflow_id for workflow_id in self._owned_ids if workflow_id not in called_ids
        )
        archived_ids: list[str] = []
        retained_ids: list[str] = []
        for workflow_id, workflow in unused.items():
            if workflow and not workflow.get("isArchived"):
                is_archived = workflow_id not in self._published_ids.values() and await self._archive_draft(workflow_id)
                (archived_ids if is_archived else retained_ids).append(workflow_id)
        notes = [f"Archived the replaced sub-workflows {', '.join(archived_ids)}."] if archived_ids else []
        if retained_ids:
            notes.append(
                f"This version no longer calls the sub-workflows {', '.join(retained_ids)}. Once it is published, use "
                "archive_workflow on those that nothing else calls."
            )
        return notes

    async def _archive_draft(self, workflow_id: str) -> bool:
        """Archive `workflow_id` unless it is published or archiving is denied, and return whether it is archived."""
        try:
            self._context.require_tool("archive_workflow")
            async with locks.lock_workflow(workflow_id):
                workflow = await self._context.access.get_workflow(workflow_id)
                if workflow.get("activeVersionId"):
                    return False
                await publishing.archive_workflow(self._context.n8n, workflow)
        except N8nwrightError:
            return False
        return True


def format_assignment(assignment: AssignedCredential) -> str:
    """Return the note that reports `assignment`."""
    return f"'{assignment['nodeName']}' uses the credential '{assignment['credentialName']}'."


def _format_located_message(finding: Finding) -> str:
    """Return the message of `finding` after its location in the sub-workflow."""
    return f"workflowCode{str(finding).removeprefix(finding.code)}"


def _is_equal(existing: Workflow, planned: Workflow) -> bool:
    """Return whether the draft and the published version of `existing` both match `planned`."""

    def extract_graph(workflow: Workflow) -> tuple[list[Node], JsonObject]:
        nodes = [
            {key: value for key, value in node.items() if key not in _GENERATED_NODE_FIELDS}
            for node in workflow["nodes"]
        ]
        return nodes, workflow["connections"]

    settings = existing.get("settings") or {}
    return (
        existing["name"] == planned["name"]
        and all(settings.get(key) == value for key, value in planned["settings"].items())
        and extract_graph(existing) == extract_graph(get_published_or_draft(existing)) == extract_graph(planned)
    )
