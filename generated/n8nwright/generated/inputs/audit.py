"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class AuditWorkflowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str | None, Field(max_length=1000)] = None
    workflow_ids: Annotated[list[str] | None, Field(alias="workflowIds", max_length=1000)] = None
