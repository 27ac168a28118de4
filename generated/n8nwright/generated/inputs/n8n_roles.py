"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, RootModel

from n8nwright.tools.binding import Arguments


class N8NRolesListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    with_usage_count: Annotated[bool, Field(alias="withUsageCount")] = False


class N8NRolesCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    display_name: Annotated[str, Field(alias="displayName", max_length=100, min_length=2)]
    description: Annotated[str | None, Field(max_length=500)] = None
    role_type: Annotated[Literal["project", "global"], Field(alias="roleType")]
    scopes: list[str]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NRolesGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    role_slug: Annotated[str, Field(alias="roleSlug", min_length=1)]
    with_usage_count: Annotated[bool, Field(alias="withUsageCount")] = False


class Description(RootModel[str]):
    root: Annotated[str, Field(max_length=500)]


class N8NRolesUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    role_slug: Annotated[str, Field(alias="roleSlug", min_length=1)]
    display_name: Annotated[str | None, Field(alias="displayName", max_length=100, min_length=2)] = None
    description: Description | None = None
    scopes: list[str] | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NRolesDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    role_slug: Annotated[str, Field(alias="roleSlug", min_length=1)]
    reassign_role_slug: Annotated[str | None, Field(alias="reassignRoleSlug")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
