"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class SearchWorkflowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    query: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    limit: Annotated[int, Field(ge=1, le=200)] = 200
    sort_by: Annotated[
        Literal["updatedAt:desc", "updatedAt:asc", "createdAt:desc", "createdAt:asc", "name:asc", "name:desc"],
        Field(alias="sortBy"),
    ] = "updatedAt:desc"
    view: Literal["full", "outline"] = "full"


class GetWorkflowDetailsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    view: Literal["full", "outline", "parameters", "code", "mermaid", "fields"] = "full"
    node_names: Annotated[list[str] | None, Field(alias="nodeNames")] = None
    version_id: Annotated[str | None, Field(alias="versionId")] = None
    offset: Annotated[int, Field(ge=0)] = 0


class PublishWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    version_id: Annotated[str | None, Field(alias="versionId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class UnpublishWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class ArchiveWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
