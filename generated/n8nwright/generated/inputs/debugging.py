"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class DiagnoseExecutionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str | None, Field(alias="executionId")] = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None


class SummarizeExecutionsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    started_after: Annotated[str | None, Field(alias="startedAfter")] = None
    limit: Annotated[int, Field(ge=1, le=200)] = 20


class RetryExecutionsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    error_text: Annotated[str | None, Field(alias="errorText")] = None
    node_name: Annotated[str | None, Field(alias="nodeName")] = None
    started_after: Annotated[str | None, Field(alias="startedAfter")] = None
    started_before: Annotated[str | None, Field(alias="startedBefore")] = None
    execution_ids: Annotated[list[str] | None, Field(alias="executionIds", max_length=500, min_length=1)] = None
    version: Literal["published", "original", "draft"] = "published"
    displace_draft: Annotated[bool | None, Field(alias="displaceDraft")] = None
    from_trigger: Annotated[bool | None, Field(alias="fromTrigger")] = None
    repeat_writes: Annotated[list[str] | None, Field(alias="repeatWrites")] = None
    mark_recovered: Annotated[bool | None, Field(alias="markRecovered")] = None
    max_per_minute: Annotated[int, Field(alias="maxPerMinute", ge=1, le=6000)] = 600
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class ExploreNodeResourcesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    node_type: Annotated[str, Field(alias="nodeType")]
    version: float | None = None
    method_name: Annotated[str, Field(alias="methodName")]
    method_type: Annotated[Literal["listSearch", "loadOptions"] | None, Field(alias="methodType")] = None
    credential_type: Annotated[str | None, Field(alias="credentialType")] = None
    credential_id: Annotated[str | None, Field(alias="credentialId")] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    filter: str | None = None
    pagination_token: Annotated[str | None, Field(alias="paginationToken")] = None
    current_node_parameters: Annotated[dict[str, Any] | None, Field(alias="currentNodeParameters")] = None
