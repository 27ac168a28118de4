"""MCP prompts for the common jobs, which hosts offer as commands."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from n8nwright import limits
from n8nwright.domain.guides.library import TECHNIQUES
from n8nwright.domain.guides.procedures import PROCEDURES, read_procedure
from n8nwright.server import resources


def _render_build_prompt(arguments: Mapping[str, str]) -> list[types.ContentBlock]:
    guide_uris = ["n8nwright://sdk/patterns"]
    if technique := arguments.get("technique"):
        if technique not in TECHNIQUES:
            raise _build_invalid_params_error(
                f"There is no technique {technique[:100]!r}. Choose one of: {', '.join(TECHNIQUES)}."
            )
        guide_uris.append(f"n8nwright://techniques/{technique}")
    return [
        _render_task(f"Build an n8n workflow for this goal:\n\n{arguments['goal']}", "build-workflow"),
        *(types.EmbeddedResource(resource=resources.get_resource_contents(uri)) for uri in guide_uris),
    ]


def _render_debug_prompt(arguments: Mapping[str, str]) -> list[types.ContentBlock]:
    task = "Find out why an n8n run failed."
    if name := next((name for name in ("executionId", "workflowId") if name in arguments), None):
        task += f" Start by calling diagnose_execution with the {name} {arguments[name]!r}."
    return [_render_task(task, "debug-execution")]


def _render_change_prompt(arguments: Mapping[str, str]) -> list[types.ContentBlock]:
    return [_render_task(f"Make this change to published n8n workflows:\n\n{arguments['change']}", "change-production")]


def _render_upgrade_prompt(arguments: Mapping[str, str]) -> list[types.ContentBlock]:
    scope = f"the workflows whose name contains {arguments['name']!r}" if "name" in arguments else "my workflows"
    return [_render_task(f"Prepare {scope} for n8n 3.", "upgrade-workflows")]


def _render_task(task: str, procedure: str) -> types.TextContent:
    return types.TextContent(text=f"{task}\n\n{read_procedure(procedure)}")


class _Prompt(NamedTuple):
    title: str
    description: str
    required: dict[str, str]
    optional: dict[str, str]
    render: Callable[[Mapping[str, str]], list[types.ContentBlock]]


_PROMPTS = {
    "build_workflow": _Prompt(
        "Build a workflow",
        PROCEDURES["build-workflow"],
        {"goal": "What the workflow should do"},
        {"technique": "A guide to attach, such as chatbot or scheduling"},
        _render_build_prompt,
    ),
    "debug_failed_run": _Prompt(
        "Debug a failed run",
        f"{PROCEDURES['debug-execution']} With no id, it takes the latest failure.",
        {},
        {"executionId": "The run", "workflowId": "A workflow, for its latest failure"},
        _render_debug_prompt,
    ),
    "change_production": _Prompt(
        "Change production",
        PROCEDURES["change-production"],
        {"change": "What should change"},
        {},
        _render_change_prompt,
    ),
    "upgrade_workflows": _Prompt(
        "Upgrade for n8n 3",
        PROCEDURES["upgrade-workflows"],
        {},
        {"name": "Part of the workflows' names"},
        _render_upgrade_prompt,
    ),
}


async def list_prompts(
    _: ServerRequestContext[Any], __: types.PaginatedRequestParams | None
) -> types.ListPromptsResult:
    """Handle prompts/list."""
    return types.ListPromptsResult(
        prompts=[
            types.Prompt(
                name=name,
                title=prompt.title,
                description=prompt.description,
                arguments=[
                    types.PromptArgument(name=argument, description=description, required=argument in prompt.required)
                    for argument, description in (prompt.required | prompt.optional).items()
                ],
            )
            for name, prompt in _PROMPTS.items()
        ]
    )


async def get_prompt(_: ServerRequestContext[Any], params: types.GetPromptRequestParams) -> types.GetPromptResult:
    """Handle prompts/get: validate the arguments in `params` and render the prompt."""
    if not (prompt := _PROMPTS.get(params.name)):
        raise _build_invalid_params_error(f"There is no prompt {params.name[:100]!r}. There is: {', '.join(_PROMPTS)}.")
    # Hosts send a field that was left blank as empty text.
    arguments = {name: value.strip() for name, value in (params.arguments or {}).items() if value.strip()}
    declared_arguments = prompt.required | prompt.optional
    if unknown := [name for name in arguments if name not in declared_arguments]:
        raise _build_invalid_params_error(
            f"{params.name} has no argument {unknown[0][:100]!r}. It has: {', '.join(declared_arguments)}."
        )
    if missing := [name for name in prompt.required if name not in arguments]:
        raise _build_invalid_params_error(f"{params.name} needs the argument {missing[0]}.")
    messages = [types.PromptMessage(role="user", content=content) for content in prompt.render(arguments)]
    result = types.GetPromptResult(description=prompt.description, messages=messages)
    if (excess_bytes := len(result.model_dump_json(by_alias=True).encode()) - limits.MAX_REPLY_BYTES) > 0:
        longest_name = max(arguments, key=lambda name: len(arguments[name]))
        raise _build_invalid_params_error(
            f"The prompt exceeds the limit of {limits.MAX_REPLY_BYTES} bytes. Shorten {longest_name} by {excess_bytes}."
        )
    return result


async def complete_argument(_: ServerRequestContext[Any], params: types.CompleteRequestParams) -> types.CompleteResult:
    """Complete technique names. IDs are not completed, because each keystroke would send a request to n8n."""
    is_technique = isinstance(params.ref, types.PromptReference) and params.argument.name == "technique"
    partial_value = params.argument.value.strip().lower()
    values = [name for name in TECHNIQUES if partial_value in name] if is_technique else []
    return types.CompleteResult(completion=types.Completion(values=values, total=len(values), has_more=False))


def _build_invalid_params_error(message: str) -> MCPError:
    return MCPError(types.INVALID_PARAMS, message)
