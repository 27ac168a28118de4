"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NWorkflowsListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    offset: Annotated[int, Field(ge=0)] = 0
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    active: bool | None = None
    tags: str | None = None
    name: str | None = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None


class N8NWorkflowsCreateNodeGroupsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: str
    name: str
    description: Annotated[str | None, Field(max_length=155)] = None
    node_ids: Annotated[list[str], Field(alias="nodeIds")]


class N8NWorkflowsCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    nodes: list[dict[str, Any]]
    connections: dict[str, Any] | None = None
    settings: dict[str, Any] | None = None
    node_groups: Annotated[list[N8NWorkflowsCreateNodeGroupsItem] | None, Field(alias="nodeGroups")] = None
    static_data: Annotated[dict[str, Any] | None, Field(alias="staticData")] = None
    pin_data: Annotated[dict[str, Any] | None, Field(alias="pinData")] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    parent_folder_id: Annotated[str | None, Field(alias="parentFolderId")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    exclude_pinned_data: Annotated[bool, Field(alias="excludePinnedData")] = False


class N8NWorkflowsUpdateNodeGroupsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: str
    name: str
    description: Annotated[str | None, Field(max_length=155)] = None
    node_ids: Annotated[list[str], Field(alias="nodeIds")]


class N8NWorkflowsUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    name: str | None = None
    nodes: list[dict[str, Any]] | None = None
    connections: dict[str, Any] | None = None
    settings: dict[str, Any] | None = None
    node_groups: Annotated[list[N8NWorkflowsUpdateNodeGroupsItem] | None, Field(alias="nodeGroups")] = None
    static_data: Annotated[dict[str, Any] | None, Field(alias="staticData")] = None
    pin_data: Annotated[dict[str, Any] | None, Field(alias="pinData")] = None
    parent_folder_id: Annotated[str | None, Field(alias="parentFolderId")] = None
    description: str | None = None
    version_id: Annotated[str | None, Field(alias="versionId")] = None
    publish: bool | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsPublishInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    version_id: Annotated[str | None, Field(alias="versionId")] = None
    name: str | None = None
    description: str | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsUnpublishInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsArchiveInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsUnarchiveInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsHistoryInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    offset: Annotated[int, Field(ge=0)] = 0


class N8NWorkflowsGetVersionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    version_id: Annotated[str, Field(alias="versionId", min_length=1)]


class N8NWorkflowsGetTagsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    cursor: str | None = None


class N8NWorkflowsSetTagsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: str


class N8NWorkflowsSetTagsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    tags: list[N8NWorkflowsSetTagsItem]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NWorkflowsTransferInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId", min_length=1)]
    destination_project_id: Annotated[str, Field(alias="destinationProjectId")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
