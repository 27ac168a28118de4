"""Render a workflow as an outline, its parameters, a Mermaid diagram, SDK code or the fields of its items."""

from collections.abc import Callable
from contextlib import closing
from typing import Literal

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.sdk.code_generator import generate_program
from n8nwright.domain.sdk.parameters_view import render_parameters
from n8nwright.domain.workflow import model, views
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.services.context import Context
lazy from n8nwright.domain.data_flow.shape_text import render_input_fields
lazy from n8nwright.domain.validation.graph import WorkflowGraph
lazy from n8nwright.services.dependencies import load_known_shapes

type TextView = Literal["outline", "parameters", "mermaid", "code", "fields"]

_RENDERERS: dict[TextView, Callable[[Workflow], str]] = {
    "outline": views.render_outline,
    "parameters": render_parameters,
    "mermaid": views.render_mermaid,
    "code": generate_program,
}


async def render_text_view(context: Context, view: TextView, workflow: Workflow, selection: Workflow) -> str:
    """Return `selection`, which is `workflow` or a part of it, in the format `view`."""
    if view == "fields":
        return await _render_fields(context, workflow, selection)
    render = _RENDERERS[view]
    # Redact before rendering: in text, a secret is no longer adjacent to the name that identifies it.
    return await run_in_thread_if_large(
        estimate_size(selection),
        lambda: render(redact_secrets({**selection, "activeVersion": None}, context.n8n.secrets)),
    )


async def _render_fields(context: Context, workflow: Workflow, selection: Workflow) -> str:
    """Return the input fields of the nodes of `selection`, which is a part of `workflow`."""
    catalog = await context.get_catalog()
    known_shapes, _ = await load_known_shapes(context.access, workflow, catalog)
    names = [node["name"] for node in selection["nodes"] if node.get("type") != model.STICKY_NOTE]

    def render_fields() -> str:
        with closing(WorkflowGraph(workflow, catalog, known_shapes=known_shapes)) as graph:
            return render_input_fields(graph.data_flow, names)

    return await run_in_thread_if_large(estimate_size(workflow), render_fields)
