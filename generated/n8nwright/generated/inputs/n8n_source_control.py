"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NSourceControlStatusInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    direction: Literal["push", "pull"]
    cursor: str | None = None


class N8NSourceControlPullInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    force: bool | None = None
    auto_publish: Annotated[Literal["none", "all", "published"], Field(alias="autoPublish")] = "none"
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NSourceControlPushFileNamesItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str, Field(min_length=1)]
    type: Literal["credential", "workflow", "tags", "variables", "file", "folders", "project", "datatable"]


class N8NSourceControlPushInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    commit_message: Annotated[str, Field(alias="commitMessage", max_length=1000, min_length=1)]
    file_names: Annotated[list[N8NSourceControlPushFileNamesItem], Field(alias="fileNames", min_length=1)]
    force: bool | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
