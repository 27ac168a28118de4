"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class ArgumentDefinition(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    key: str
    description: str | None = None
    type: Literal["string", "number", "boolean", "json"] | None = None
    default: Any | None = None


class HttpBacking(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    method: str | None = None
    url: str
    headers: dict[str, str] | None = None


class NodeBacking(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: str
    type_version: Annotated[float | None, Field(alias="typeVersion")] = None
    parameters: dict[str, Any] | None = None
    credentials: dict[str, Any] | None = None


class ToolDefinition(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(min_length=1)]
    description: Annotated[str, Field(min_length=1)]
    arguments: list[ArgumentDefinition] | None = None
    fixed: dict[str, Any] | None = None
    workflow_code: Annotated[str | None, Field(alias="workflowCode")] = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    http: HttpBacking | None = None
    code: str | None = None
    node: NodeBacking | None = None
    credential_id: Annotated[str | None, Field(alias="credentialId")] = None


class CreateMcpServerInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    path: Annotated[str | None, Field(max_length=200)] = None
    tools: Annotated[list[ToolDefinition] | None, Field(min_length=1)] = None
    publish: bool | None = None
    auth: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    view: Literal["full", "outline"] = "full"
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class CheckMcpServerInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    view: Literal["full", "outline"] = "full"


class CallMcpToolInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    wait_seconds: Annotated[int | None, Field(alias="waitSeconds", ge=1, le=3600)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
