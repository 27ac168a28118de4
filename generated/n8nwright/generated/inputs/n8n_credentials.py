"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NCredentialsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NCredentialsCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str | None, Field(max_length=16, min_length=1, pattern="^[a-zA-Z0-9_-]+$")] = None
    name: str
    type: str
    data: dict[str, Any]
    is_resolvable: Annotated[bool | None, Field(alias="isResolvable")] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCredentialsSchemaInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_type_name: Annotated[str, Field(alias="credentialTypeName", min_length=1)]


class N8NCredentialsGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_id: Annotated[str, Field(alias="credentialId", min_length=1)]


class N8NCredentialsUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_id: Annotated[str, Field(alias="credentialId", min_length=1)]
    name: str | None = None
    type: str | None = None
    data: dict[str, Any] | None = None
    is_global: Annotated[bool | None, Field(alias="isGlobal")] = None
    is_resolvable: Annotated[bool | None, Field(alias="isResolvable")] = None
    is_partial_data: Annotated[bool, Field(alias="isPartialData")] = True
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCredentialsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_id: Annotated[str, Field(alias="credentialId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCredentialsTestInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_id: Annotated[str, Field(alias="credentialId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NCredentialsTransferInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    credential_id: Annotated[str, Field(alias="credentialId", min_length=1)]
    destination_project_id: Annotated[str, Field(alias="destinationProjectId")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
