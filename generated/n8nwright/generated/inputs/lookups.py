"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class SearchProjectsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    query: str | None = None
    type: Literal["personal", "team"] | None = None
    limit: Annotated[int, Field(ge=1, le=100)] = 100


class SearchFoldersInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId")]
    query: str | None = None
    limit: Annotated[int, Field(ge=1, le=100)] = 100


class ListCredentialsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=200)] = 200
    query: str | None = None
    type: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    only_shared_with_me: Annotated[bool | None, Field(alias="onlySharedWithMe")] = None
    view: Literal["full", "outline"] = "full"


class CreateCredentialInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Annotated[str, Field(max_length=128)]
    name: Annotated[str, Field(max_length=128, min_length=3)]
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class ListWorkflowTagsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=500)] = 500
