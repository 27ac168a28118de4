"""Enforce "Available in MCP" for management operations. spec/management.yaml names one check for each operation."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from n8nwright.common.concurrency import prefetch
from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.access import indirect_changes
from n8nwright.services.access.policy import AccessDeniedError
from n8nwright.services.access.response_filter import filter_response
from n8nwright.services.management.calls import OperationCall, Procedure, send_request
from n8nwright.services.workflows import locks

_PREVIEW_FIELDS = ("id", "name", "active", "isArchived", "versionId", "activeVersionId", "createdAt", "updatedAt")
_SELF_LOCKING_PROCEDURES: set[Procedure] = set()


def mark_self_locking(procedure: Procedure) -> Procedure:
    """Mark a procedure that takes the edit lock and checks access itself, because it first obtains the catalog."""
    _SELF_LOCKING_PROCEDURES.add(procedure)
    return procedure


async def check_workflow_access(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if the workflow `workflowId` is accessible, holding its edit lock if the operation writes."""
    if procedure in _SELF_LOCKING_PROCEDURES:
        return await procedure(call)
    get_workflow = partial(call.access.get_workflow, call.arguments["workflowId"])
    async with locks.lock_workflow(call.arguments["workflowId"]) if call.operation.writes else nullcontext():
        # A plain request does not need the workflow itself.
        return await (
            _run_with_check(get_workflow, call, send_request)
            if procedure is send_request
            else procedure(replace(call, workflow=await get_workflow()))
        )


async def check_execution_access(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if the execution `executionId` belongs to an accessible workflow."""
    response = await _run_with_check(partial(call.access.get_execution, call.arguments["executionId"]), call, procedure)
    if call.arguments.get("includeData"):
        await call.access.redact_restricted_errors([response])
    return response


async def require_workflow_id(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if `workflowId` names one accessible workflow. Without it, n8n would act on every workflow."""
    if not call.access.all_workflows:
        if call.arguments.get("workflowId", "all") == "all":
            raise AccessDeniedError(
                "Give one workflowId. Without it this would also reach workflows that are not available in MCP, which "
                "only the operator can allow, with --all-workflows."
            )
        await call.access.get_workflow(call.arguments["workflowId"])
    return await procedure(call)


async def filter_restricted_entries(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure`, and remove from its response the list entries whose `workflowId` is a restricted workflow."""
    requested_id = call.arguments.get("workflowId")
    response = await (
        _run_with_check(partial(call.access.get_workflow, requested_id), call, procedure)
        if requested_id
        else procedure(call)
    )
    response = await filter_response(call.access, response, requested_id)
    if call.arguments.get("includeData"):
        await call.access.redact_restricted_errors(response["data"])
    return response


async def reduce_to_previews(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure`, and replace each workflow that its response lists with a preview."""
    response = await procedure(call)
    return {**response, "data": [build_workflow_preview(workflow) for workflow in response["data"]]}


async def check_project_access(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if the project `projectId` has no restricted workflow, which it could delete or archive."""
    await indirect_changes.require_accessible_project(call.access, call.arguments["projectId"], call.operation.name)
    return await procedure(call)


async def check_tag_access(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if no restricted workflow has the tag `tagId`, since it changes every workflow that has it."""
    await indirect_changes.require_accessible_tag(call.access, call.arguments["tagId"], call.operation.name)
    return await procedure(call)


async def check_user_access(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` if the user `userId` has no restricted personal workflow, which it would delete."""
    await indirect_changes.require_accessible_user(call.access, call.arguments["userId"], call.operation.name)
    return await procedure(call)


async def require_all_workflows(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` only with --all-workflows.

    This is for operations that overwrite workflows, or export them or their executions, and cannot exclude any.
    """
    if not call.access.all_workflows:
        plan_hint = f" The instance also needs {call.operation.plan}, with its licence." if call.operation.plan else ""
        raise AccessDeniedError(
            f"{call.operation.name} reaches every workflow, also those that are not available in MCP, so the operator "
            f"has to start this server with --all-workflows.{plan_hint}"
        )
    return await procedure(call)


async def require_verified_package(call: OperationCall, procedure: Procedure) -> Any:
    """Run `procedure` only with `verify` or --all-workflows, since code in n8n's process can read every workflow."""
    if not (call.access.all_workflows or call.arguments["verify"]):
        raise AccessDeniedError(
            "The code of a package that n8n has not vetted could reach workflows that are not available in MCP. Leave "
            "verify on, have the user install it in n8n, or the operator can start this server with --all-workflows."
        )
    return await procedure(call)


def build_workflow_preview(workflow: Workflow) -> JsonObject:
    """Return the fields of `workflow` that may be returned even if it is restricted."""
    preview = {key: workflow[key] for key in _PREVIEW_FIELDS if key in workflow}
    if tags := workflow.get("tags"):
        preview["tags"] = [{"id": tag["id"], "name": tag["name"]} for tag in tags]
    if project_id := model.get_project_id(workflow):
        preview["projectId"] = project_id
    return {**preview, "availableInMCP": model.is_available_in_mcp(workflow)}


async def _run_with_check(check: Callable[[], Awaitable[object]], call: OperationCall, procedure: Procedure) -> Any:
    """Return the result of `procedure` if `check` passes. A write waits for `check`; a read runs concurrently."""
    if call.access.all_workflows:
        return await procedure(call)
    if call.operation.writes:
        await check()
        return await procedure(call)
    with prefetch(procedure(call)) as response_task:
        await check()
        return await response_task
