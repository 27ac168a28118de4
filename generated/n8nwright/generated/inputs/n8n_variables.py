"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, RootModel

from n8nwright.tools.binding import Arguments


class N8NVariablesListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    state: Literal["empty"] | None = None


class N8NVariablesCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    key: Annotated[str, Field(max_length=50, min_length=1, pattern="^[A-Za-z_][A-Za-z0-9_]*$")]
    value: Annotated[str, Field(max_length=1000)]
    project_id: Annotated[str | None, Field(alias="projectId", max_length=36)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class ProjectId(RootModel[str]):
    root: Annotated[str, Field(max_length=36)]


class N8NVariablesUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    variable_id: Annotated[str, Field(alias="variableId", min_length=1)]
    key: Annotated[str, Field(max_length=50, min_length=1, pattern="^[A-Za-z0-9_]+$")]
    value: Annotated[str, Field(max_length=1000)]
    project_id: Annotated[ProjectId | None, Field(alias="projectId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NVariablesDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    variable_id: Annotated[str, Field(alias="variableId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
