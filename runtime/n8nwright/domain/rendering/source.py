"""Read a workflow to render from a file's text. It may be invalid, provided that it has the structure of a graph."""

from typing import Any, NotRequired, TypedDict

from pydantic import TypeAdapter, ValidationError

from n8nwright.common.json_values import format_path
from n8nwright.domain.sdk.program import read_program
from n8nwright.domain.workflow.layout import assign_positions
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError


class _Node(TypedDict):
    name: str
    type: str
    parameters: NotRequired[dict[str, Any]]


class _Target(TypedDict):
    node: str
    index: NotRequired[int]


class _Graph(TypedDict):
    nodes: list[_Node]
    connections: dict[str, dict[str, list[list[_Target] | None] | None] | None]


def read_workflow_source(source: str) -> Workflow:
    """Return the workflow in `source`, which is SDK code or JSON, or raise `N8nwrightError` with the first defect."""
    program = read_program(source)
    if program.workflow is None:
        raise N8nwrightError(str(program.findings[0]))
    try:
        TypeAdapter(_Graph).validate_python(program.workflow, strict=True)
    except ValidationError as error:
        first_error = error.errors()[0]
        raise N8nwrightError(f"{format_path(first_error['loc'])}: {first_error['msg']}.") from error
    assign_positions(program.workflow)
    return program.workflow
