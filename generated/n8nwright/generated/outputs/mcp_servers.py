"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class ServedTool(TypedDict):
    name: str
    description: NotRequired[str]
    inputSchema: dict[str, Any]


class ServerFinding(TypedDict):
    code: str
    severity: Literal["error", "warning", "setup"]
    nodeName: NotRequired[str]
    message: str


class CreateMcpServerOutput(TypedDict):
    workflowId: str
    url: NotRequired[str]
    published: bool
    tools: NotRequired[list[ServedTool]]
    outline: NotRequired[str]
    subworkflowIds: NotRequired[dict[str, str]]
    findings: list[ServerFinding]
    activeVersionId: NotRequired[str]
    publishedSubworkflows: NotRequired[list[str]]
    previousVersionId: NotRequired[str]
    note: NotRequired[str]


class CheckMcpServerOutput(TypedDict):
    ok: bool
    url: NotRequired[str]
    tools: NotRequired[list[ServedTool]]
    outline: NotRequired[str]
    findings: list[ServerFinding]
    note: NotRequired[str]


class CallMcpToolOutput(TypedDict):
    tools: NotRequired[list[ServedTool]]
    result: NotRequired[Any]
