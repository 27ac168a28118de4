"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NProjectsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NProjectsCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=255, min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NProjectsUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    name: Annotated[str, Field(max_length=255, min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NProjectsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NProjectsMembersInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NProjectsAddMembersRelationsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    role: Annotated[str, Field(min_length=1)]


class N8NProjectsAddMembersInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    relations: Annotated[list[N8NProjectsAddMembersRelationsItem], Field(min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NProjectsSetMemberRoleInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    role: Annotated[str, Field(min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NProjectsRemoveMemberInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
