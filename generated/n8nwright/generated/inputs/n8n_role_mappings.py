"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NRoleMappingsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    type: Literal["instance", "project"] | None = None


class N8NRoleMappingsCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    expression: Annotated[str, Field(min_length=1)]
    role: Annotated[str, Field(max_length=128, min_length=1)]
    type: Literal["instance", "project"]
    order: Annotated[int | None, Field(ge=0)] = None
    project_ids: Annotated[list[str] | None, Field(alias="projectIds")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NRoleMappingsUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    rule_id: Annotated[str, Field(alias="ruleId", min_length=1)]
    expression: Annotated[str | None, Field(min_length=1)] = None
    role: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    project_ids: Annotated[list[str] | None, Field(alias="projectIds")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NRoleMappingsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    rule_id: Annotated[str, Field(alias="ruleId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NRoleMappingsMoveInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    rule_id: Annotated[str, Field(alias="ruleId", min_length=1)]
    target_index: Annotated[int, Field(alias="targetIndex", ge=0)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
