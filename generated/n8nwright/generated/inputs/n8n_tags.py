"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NTagsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NTagsCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NTagsGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    tag_id: Annotated[str, Field(alias="tagId", min_length=1)]


class N8NTagsUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    tag_id: Annotated[str, Field(alias="tagId", min_length=1)]
    name: str
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NTagsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    tag_id: Annotated[str, Field(alias="tagId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
