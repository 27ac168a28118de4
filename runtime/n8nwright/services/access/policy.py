"""Enforce the "Available in MCP" access policy for every tool, since n8n's APIs ignore that setting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from n8nwright.common.concurrency import prefetch
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow, index_nodes_by_name, is_available_in_mcp
from n8nwright.domain.workflow.subworkflow_calls import SubworkflowCall, iter_subworkflow_calls
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n.api import execution_reads, workflow_reads
from n8nwright.n8n.api.executions import is_execution_id
from n8nwright.n8n.api.workflow_listing import fetch_workflows_by_id, list_published_workflows
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access import subworkflow_errors
from n8nwright.services.executions import local_store
from n8nwright.services.workflows import copies

ACCESS_HINT = (
    'The user can turn on "Available in MCP" in that workflow\'s settings in n8n, or the operator can start this '
    "server with --all-workflows."
)


class AccessDeniedError(N8nwrightError):
    """The call would read, change or run a workflow that is not available in MCP."""

    def __init__(self, message: str, *, workflow_id: str | None = None) -> None:
        """Store `workflow_id`, the restricted workflow, if the call is known to reach a specific one."""
        super().__init__(message)
        self.workflow_id = workflow_id


@dataclass(frozen=True)
class AccessPolicy:
    """The only way by which a tool gets a workflow or an execution."""

    n8n: N8nClient
    # --all-workflows: every workflow is accessible, whatever its "Available in MCP" setting.
    all_workflows: bool = False

    def is_accessible(self, workflow: Workflow) -> bool:
        """Return whether `workflow` is available in MCP, or the server runs with --all-workflows."""
        return self.all_workflows or is_available_in_mcp(workflow)

    def require_accessible(self, workflow: Workflow) -> None:
        """Raise `AccessDeniedError` unless `workflow` is accessible."""
        if not self.is_accessible(workflow):
            raise AccessDeniedError(
                f"Workflow {workflow['id']} is not available in MCP. {ACCESS_HINT}", workflow_id=workflow["id"]
            )

    async def find_restricted_ids(self, workflow_ids: Iterable[str], *, expect_published: bool = False) -> set[str]:
        """Return the IDs in `workflow_ids` of workflows that exist and are currently restricted.

        With `expect_published`, one list of published workflows replaces the reads of those that are in it.
        """
        if self.all_workflows:
            return set()
        requested_ids = set(workflow_ids)
        # The list is a request of its own, and a workflow that it lacks takes another.
        listed = await list_published_workflows(self.n8n, len(requested_ids) - 2) if expect_published else []
        availability: dict[str, bool | None] = {workflow["id"]: is_available_in_mcp(workflow) for workflow in listed}
        availability |= await fetch_workflows_by_id(self.n8n, requested_ids - availability.keys(), is_available_in_mcp)
        return {workflow_id for workflow_id in requested_ids if not availability.get(workflow_id, True)}

    async def require_accessible_calls(self, workflow: Workflow, before: Workflow | None = None) -> None:
        """Raise `AccessDeniedError` if `workflow` can call a restricted workflow.

        A call that the same node or setting already makes in `before` is allowed.
        """
        if self.all_workflows:
            return
        previous_keys = {key for _, keys in _iter_call_keys(before or {"nodes": []}) for key in keys}
        added_calls = [call for call, keys in _iter_call_keys(workflow) if keys.isdisjoint(previous_keys)]
        restricted_ids = await self.find_restricted_ids(call.target for call in added_calls if call.is_static)
        for call in added_calls:
            caller = f"Node '{call.node_name}'" if call.node_name else "The errorWorkflow setting"
            if not call.is_static:
                raise AccessDeniedError(
                    f"{caller} chooses the workflow that it calls at run time, so it could reach one that is not "
                    "available in MCP. Give it a fixed workflow id, or the operator can start this server with "
                    "--all-workflows."
                )
            if call.target in restricted_ids:
                raise AccessDeniedError(
                    f"{caller} calls workflow {call.target}, which is not available in MCP. {ACCESS_HINT}",
                    workflow_id=call.target,
                )

    async def get_workflow(self, workflow_id: str, *, with_permissions: bool = False) -> Workflow:
        """Return the draft of `workflow_id`, with the published graph as `activeVersion`. Raise if it is restricted."""
        workflow = await workflow_reads.fetch_workflow(self.n8n, workflow_id, with_permissions=with_permissions)
        self.require_accessible(workflow)
        return workflow

    async def get_workflow_by_id_or_name(self, reference: str, *, with_permissions: bool = False) -> Workflow:
        """Return the workflow whose ID is `reference`, or else the only one with that name, as `get_workflow` does."""
        try:
            return await self.get_workflow(reference, with_permissions=with_permissions)
        except ApiError as error:
            if error.status != 404 or not (ids := await workflow_reads.find_ids_by_name(self.n8n, reference)):
                raise
        if len(ids) > 1:
            raise N8nwrightError(f"{len(ids)} workflows are named '{reference}'. Give an id: {', '.join(ids[:10])}.")
        return await self.get_workflow(ids[0], with_permissions=with_permissions)

    async def get_draft_and_version(self, workflow_id: str, version_id: str) -> tuple[Workflow, Workflow]:
        """Return the draft of the accessible workflow `workflow_id` and its version `version_id`, read concurrently."""
        with prefetch(workflow_reads.fetch_version(self.n8n, workflow_id, version_id)) as prefetched_version:
            draft = await self.get_workflow(workflow_id)
            return draft, await workflow_reads.get_version(self.n8n, draft, version_id, prefetched_version)

    async def get_version(self, workflow: Workflow, version_id: str) -> Workflow:
        """Return the accessible `workflow` with the graph of `version_id`."""
        self.require_accessible(workflow)
        return await workflow_reads.get_version(self.n8n, workflow, version_id)

    async def fetch_version(self, workflow: Workflow, version_id: str) -> JsonObject:
        """Return the history entry `version_id` of the accessible `workflow`, with its graph."""
        self.require_accessible(workflow)
        return await workflow_reads.fetch_version(self.n8n, workflow["id"], version_id)

    async def fetch_shares(self, workflow_id: str) -> list[JsonObject]:
        """Return the project shares of `workflow_id`, which may be restricted, and none of its contents."""
        return list((await workflow_reads.fetch_workflow(self.n8n, workflow_id))["shared"])

    async def get_execution(
        self, execution_id: str, *, include_data: bool = False, workflow_id: str | None = None
    ) -> JsonObject:
        """Return the execution `execution_id`, or a stored test execution, if its workflow is accessible.

        An execution of a copy is attributed to the original workflow.
        """
        with prefetch(self._find_remote_or_stored(execution_id, include_data)) as fetch_task:
            if workflow_id and not self.all_workflows:
                await self.get_workflow(workflow_id)
            return await self._check_execution(await fetch_task, execution_id, workflow_id)

    async def _check_execution(
        self, execution: JsonObject | None, execution_id: str, workflow_id: str | None
    ) -> JsonObject:
        """Return `execution` if it exists and is accessible. The caller has checked access to `workflow_id`."""
        not_found_error = N8nwrightError(
            f"Execution {execution_id} was not found{f' for workflow {workflow_id}' if workflow_id else ''}. "
            "search_executions lists the ids."
        )
        if not execution:
            raise not_found_error
        if execution["workflowId"] != workflow_id and not (workflow_id is None and self.all_workflows):
            workflow = await workflow_reads.fetch_workflow(self.n8n, execution["workflowId"])
            if original_id := copies.get_original_id(workflow):
                execution["workflowId"], workflow = (
                    original_id,
                    await workflow_reads.fetch_workflow(self.n8n, original_id),
                )
            if workflow_id not in {None, workflow["id"]}:
                raise not_found_error
            self.require_accessible(workflow)
        return execution

    async def get_execution_of(self, workflow: Workflow, execution_id: str) -> JsonObject:
        """Return the execution `execution_id` of `workflow`, which the current call has read, with its data."""
        self.require_accessible(workflow)
        execution = await self._find_remote_or_stored(execution_id, include_data=True)
        return await self._check_execution(execution, execution_id, workflow["id"])

    async def get_last_successful_execution(self, workflow_id: str) -> JsonObject | None:
        """Return the latest successful execution of `workflow_id` with its data, or None.

        This does not read the workflow, so that both reads can overlap. Await `get_workflow` before using the result.
        """
        execution = await execution_reads.fetch_last_successful_execution(self.n8n, workflow_id)
        if execution:
            await self.redact_restricted_errors([execution])
        return execution

    async def redact_restricted_errors(self, executions: Iterable[JsonObject]) -> None:
        """Remove the errors of restricted sub-workflows from `executions`, in place."""
        if not self.all_workflows:
            await subworkflow_errors.redact_restricted_errors(self.n8n, executions)

    async def _find_remote_or_stored(self, execution_id: str, include_data: bool) -> JsonObject | None:
        if not is_execution_id(execution_id):
            return None
        await copies.wait_for_deferred_deletions(self.n8n)
        try:
            execution = await execution_reads.fetch_execution(self.n8n, execution_id, include_data=include_data)
        except ApiError as error:
            if error.status != 404:
                raise
            return local_store.load_execution(self.n8n, execution_id)
        await self.redact_restricted_errors([execution])
        return execution


def _iter_call_keys(workflow: Workflow) -> Iterator[tuple[SubworkflowCall, set[tuple[object, ...]]]]:
    """Yield each call with the keys that identify it in another version: one by node name, and one by node id."""
    nodes = index_nodes_by_name(workflow)
    for call in iter_subworkflow_calls(workflow):
        node = nodes.get(call.node_name or "", {})
        route = (call.target, call.is_error_handler, node.get("type"))
        yield call, {(*route, field, node.get(field) or call.node_name) for field in ("name", "id")}
