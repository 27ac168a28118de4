"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NInsightsSummaryInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    start_date: Annotated[str | None, Field(alias="startDate")] = None
    end_date: Annotated[str | None, Field(alias="endDate")] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
