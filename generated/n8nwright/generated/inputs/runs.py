"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class ToolCall(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    arguments: dict[str, Any] | None = None


class WebhookData(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    method: Literal["GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"] | None = None
    query: dict[str, str] | None = None
    body: dict[str, Any] | str | None = None
    headers: dict[str, str] | None = None
    params: dict[str, str] | None = None


class TriggerInputs(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["chat", "form", "webhook"] | None = None
    chat_input: Annotated[str | None, Field(alias="chatInput")] = None
    session_id: Annotated[str | None, Field(alias="sessionId")] = None
    files: list[dict[str, Any]] | None = None
    tool_call: Annotated[ToolCall | None, Field(alias="toolCall")] = None
    form_data: Annotated[dict[str, Any] | None, Field(alias="formData")] = None
    webhook_data: Annotated[WebhookData | None, Field(alias="webhookData")] = None


class ExecuteWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    code: str | None = None
    execution_mode: Annotated[Literal["manual", "production"], Field(alias="executionMode")] = "production"
    trigger_node_name: Annotated[str | None, Field(alias="triggerNodeName")] = None
    inputs: TriggerInputs | None = None
    mock_writes: Annotated[bool | None, Field(alias="mockWrites")] = None
    cases: Annotated[list[dict[str, Any]] | None, Field(max_length=10, min_length=1)] = None
    wait: bool | None = None
    wait_seconds: Annotated[int | None, Field(alias="waitSeconds", ge=0, le=3600)] = None
    view: Literal["full", "outline"] = "full"
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class MockEntry(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    items: list[dict[str, Any]] | None = None
    output_index: Annotated[int | None, Field(alias="outputIndex", ge=0, le=1000)] = None
    error: str | None = None


class ReplaySelection(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    last: Annotated[int | None, Field(ge=1, le=100)] = None
    execution_ids: Annotated[list[str] | None, Field(alias="executionIds", max_length=100)] = None


class TestWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    pin_data: Annotated[dict[str, list[dict[str, Any]]] | None, Field(alias="pinData")] = None
    mocks: dict[str, list[MockEntry]] | None = None
    cases: Annotated[list[dict[str, Any]] | None, Field(max_length=20, min_length=1)] = None
    replay: ReplaySelection | None = None
    hotfix: list[dict[str, Any]] | None = None
    trigger_node_name: Annotated[str | None, Field(alias="triggerNodeName")] = None
    timeout: Annotated[int | None, Field(ge=1, le=3600)] = None
    view: Literal["full", "outline"] = "full"
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class PrepareTestPinDataInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]


class GetExecutionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    execution_id: Annotated[str, Field(alias="executionId")]
    include_data: Annotated[bool | None, Field(alias="includeData")] = None
    node_names: Annotated[list[str] | None, Field(alias="nodeNames")] = None
    truncate_data: Annotated[int | None, Field(alias="truncateData", ge=1)] = None
    view: Literal["full", "outline"] = "full"


class SearchExecutionsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    status: list[Literal["canceled", "crashed", "error", "new", "running", "success", "unknown", "waiting"]] | None = (
        None
    )
    started_after: Annotated[str | None, Field(alias="startedAfter")] = None
    started_before: Annotated[str | None, Field(alias="startedBefore")] = None
    limit: Annotated[int, Field(ge=1, le=200)] = 200
    last_id: Annotated[str | None, Field(alias="lastId")] = None
    include_data: Annotated[bool | None, Field(alias="includeData")] = None
    node_names: Annotated[list[str] | None, Field(alias="nodeNames", max_length=20)] = None
    view: Literal["full", "outline"] = "full"
