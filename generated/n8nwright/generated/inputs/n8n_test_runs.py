"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NTestRunsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    status: Literal["new", "running", "completed", "error", "cancelled"] | None = None
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NTestRunsStartInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NTestRunsGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    run_id: Annotated[str, Field(alias="runId", min_length=1)]


class N8NTestRunsCancelInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    run_id: Annotated[str, Field(alias="runId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NTestRunsListCasesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    run_id: Annotated[str, Field(alias="runId", min_length=1)]
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
