"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NUsersListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    offset: Annotated[int, Field(ge=0)] = 0
    cursor: str | None = None
    include_role: Annotated[bool, Field(alias="includeRole")] = False
    project_id: Annotated[str | None, Field(alias="projectId")] = None


class N8NUsersInviteItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    email: str
    role: str | None = None


class N8NUsersInviteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    users: list[N8NUsersInviteItem]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NUsersGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    include_role: Annotated[bool, Field(alias="includeRole")] = False


class N8NUsersDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NUsersSetRoleInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    user_id: Annotated[str, Field(alias="userId", min_length=1)]
    new_role_name: Annotated[str, Field(alias="newRoleName")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
