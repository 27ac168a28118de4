"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NCommunityPackagesListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    cursor: str | None = None


class N8NCommunityPackagesInstallInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    version: str | None = None
    verify: bool = True
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCommunityPackagesUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(min_length=1)]
    version: str | None = None
    verify: bool = True
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCommunityPackagesUninstallInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
