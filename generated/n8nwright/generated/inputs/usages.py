"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class FindUsagesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    node_type: Annotated[str | None, Field(alias="nodeType")] = None
    credential_id: Annotated[str | None, Field(alias="credentialId")] = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None
    data_table_id: Annotated[str | None, Field(alias="dataTableId")] = None
    text: Annotated[str | None, Field(max_length=1000)] = None
    name: str | None = None
    limit: Annotated[int, Field(ge=1)] = 200


class ReplaceInWorkflowsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    find: Annotated[str, Field(min_length=1)]
    replace: str
    name: str | None = None
    workflow_ids: Annotated[list[str] | None, Field(alias="workflowIds")] = None
    node_type: Annotated[str | None, Field(alias="nodeType")] = None
    publish: bool | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
