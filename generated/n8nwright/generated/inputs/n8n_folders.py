"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NFoldersListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    filter: dict[str, Any] | None = None
    select: list[str] | None = None
    sort_by: Annotated[
        Literal["name:asc", "name:desc", "createdAt:asc", "createdAt:desc", "updatedAt:asc", "updatedAt:desc"] | None,
        Field(alias="sortBy"),
    ] = None
    skip: Annotated[int | None, Field(ge=0)] = None
    take: Annotated[int | None, Field(ge=1)] = None
    cursor: str | None = None


class N8NFoldersCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    name: str
    parent_folder_id: Annotated[str | None, Field(alias="parentFolderId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NFoldersGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    folder_id: Annotated[str, Field(alias="folderId", min_length=1)]


class N8NFoldersUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    folder_id: Annotated[str, Field(alias="folderId", min_length=1)]
    name: str | None = None
    parent_folder_id: Annotated[str | None, Field(alias="parentFolderId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NFoldersDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    folder_id: Annotated[str, Field(alias="folderId", min_length=1)]
    transfer_to_folder_id: Annotated[str | None, Field(alias="transferToFolderId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
