"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NAuditGenerateAdditionalOptions(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    days_abandoned_workflow: Annotated[int | None, Field(alias="daysAbandonedWorkflow")] = None
    categories: list[Literal["credentials", "database", "nodes", "filesystem", "instance"]] | None = None


class N8NAuditGenerateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    additional_options: Annotated[N8NAuditGenerateAdditionalOptions | None, Field(alias="additionalOptions")] = None
