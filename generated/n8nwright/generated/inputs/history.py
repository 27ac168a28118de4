"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class GetWorkflowHistoryInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    limit: Annotated[int, Field(ge=1, le=50)] = 50
    offset: Annotated[int, Field(ge=0)] = 0


class GetWorkflowVersionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    version_id: Annotated[str, Field(alias="versionId")]


class GetWorkflowVersionsDiffInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    from_version_id: Annotated[str | None, Field(alias="fromVersionId")] = None
    to_version_id: Annotated[str | None, Field(alias="toVersionId")] = None


class RestoreWorkflowVersionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    version_id: Annotated[str, Field(alias="versionId")]
    publish: bool | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
