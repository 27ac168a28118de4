"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NExecutionsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    include_data: Annotated[bool, Field(alias="includeData")] = False
    ignore_data_size_limit: Annotated[bool, Field(alias="ignoreDataSizeLimit")] = False
    status: Literal["canceled", "crashed", "error", "new", "running", "success", "unknown", "waiting"] | None = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    started_after: Annotated[str | None, Field(alias="startedAfter")] = None
    started_before: Annotated[str | None, Field(alias="startedBefore")] = None


class N8NExecutionsGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    include_data: Annotated[bool, Field(alias="includeData")] = False
    ignore_data_size_limit: Annotated[bool, Field(alias="ignoreDataSizeLimit")] = False


class N8NExecutionsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NExecutionsRetryInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    load_workflow: Annotated[bool | None, Field(alias="loadWorkflow")] = None
    wait_seconds: Annotated[int | None, Field(alias="waitSeconds", ge=0, le=3600)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NExecutionsStopInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NExecutionsStopManyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    status: Annotated[list[Literal["queued", "running", "waiting"]], Field(min_length=1)]
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    started_after: Annotated[str | None, Field(alias="startedAfter")] = None
    started_before: Annotated[str | None, Field(alias="startedBefore")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NExecutionsGetTagsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    cursor: str | None = None


class N8NExecutionsSetTagsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: str


class N8NExecutionsSetTagsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    execution_id: Annotated[str, Field(alias="executionId", min_length=1)]
    tags: list[N8NExecutionsSetTagsItem]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
