"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, RootModel

from n8nwright.tools.binding import Arguments


class ValidateWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str | None = None
    workflow_id: Annotated[str | None, Field(alias="workflowId")] = None


class NodeConfig(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str | None = None
    type: str
    type_version: Annotated[float, Field(alias="typeVersion")] = 1
    parameters: dict[str, Any] | None = None
    subnodes: dict[str, Any] | None = None
    is_tool_node: Annotated[bool | None, Field(alias="isToolNode")] = None


class ValidateNodeConfigInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    nodes: Annotated[list[NodeConfig], Field(max_length=50, min_length=1)]


class CreateWorkflowFromCodeInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    code: str | None = None
    template_id: Annotated[int | None, Field(alias="templateId", ge=1)] = None
    skills_used: Annotated[list[str] | None, Field(alias="skillsUsed")] = None
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    description: Annotated[str | None, Field(max_length=255)] = None
    project_id: Annotated[str | None, Field(alias="projectId")] = None
    folder_id: Annotated[str | None, Field(alias="folderId")] = None
    test: dict[str, Any] | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class UpdateNodeParameters(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["updateNodeParameters"]
    node_name: Annotated[str, Field(alias="nodeName")]
    parameters: dict[str, Any]
    replace: bool | None = None


class SetNodeParameter(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodeParameter"]
    node_name: Annotated[str, Field(alias="nodeName")]
    path: str
    value: Any


class ReplaceInParameter(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["replaceInParameter"]
    node_name: Annotated[str, Field(alias="nodeName")]
    path: str
    find: Annotated[str, Field(min_length=1)]
    replace: str
    all: bool | None = None


class NewNode(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    type: str
    type_version: Annotated[float, Field(alias="typeVersion")]
    id: str | None = None
    parameters: dict[str, Any] | None = None
    position: Annotated[list[float] | None, Field(max_length=2, min_length=2)] = None
    credentials: dict[str, Any] | None = None
    disabled: bool | None = None
    notes: str | None = None


class AddNode(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["addNode"]
    node: NewNode


class RemoveNode(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["removeNode"]
    node_name: Annotated[str, Field(alias="nodeName")]


class RenameNode(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["renameNode"]
    old_name: Annotated[str, Field(alias="oldName")]
    new_name: Annotated[str, Field(alias="newName")]


class AddConnection(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["addConnection"]
    source: str
    target: str
    source_index: Annotated[int | None, Field(alias="sourceIndex", ge=0)] = None
    target_index: Annotated[int | None, Field(alias="targetIndex", ge=0)] = None
    connection_type: Annotated[str | None, Field(alias="connectionType")] = None


class RemoveConnection(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["removeConnection"]
    source: str
    target: str
    source_index: Annotated[int | None, Field(alias="sourceIndex", ge=0)] = None
    target_index: Annotated[int | None, Field(alias="targetIndex", ge=0)] = None
    connection_type: Annotated[str | None, Field(alias="connectionType")] = None


class SetNodeCredential(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodeCredential"]
    node_name: Annotated[str, Field(alias="nodeName")]
    credential_key: Annotated[str, Field(alias="credentialKey")]
    credential_id: Annotated[str, Field(alias="credentialId")]
    credential_name: Annotated[str, Field(alias="credentialName")]


class SetNodePosition(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodePosition"]
    node_name: Annotated[str, Field(alias="nodeName")]
    position: Annotated[list[float], Field(max_length=2, min_length=2)]


class SetNodeDisabled(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodeDisabled"]
    node_name: Annotated[str, Field(alias="nodeName")]
    disabled: bool


class NodeSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    on_error: Annotated[
        Literal["stopWorkflow", "continueRegularOutput", "continueErrorOutput"] | None, Field(alias="onError")
    ] = None
    retry_on_fail: Annotated[bool | None, Field(alias="retryOnFail")] = None
    max_tries: Annotated[int | None, Field(alias="maxTries", ge=2, le=5)] = None
    wait_between_tries: Annotated[int | None, Field(alias="waitBetweenTries", ge=0, le=5000)] = None
    always_output_data: Annotated[bool | None, Field(alias="alwaysOutputData")] = None
    execute_once: Annotated[bool | None, Field(alias="executeOnce")] = None


class SetNodeSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodeSettings"]
    node_name: Annotated[str, Field(alias="nodeName")]
    settings: NodeSettings


class NodeGroup(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=128, min_length=1)]
    node_names: Annotated[list[str], Field(alias="nodeNames", min_length=1)]
    description: Annotated[str | None, Field(max_length=255)] = None
    id: str | None = None


class SetNodeGroups(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setNodeGroups"]
    node_groups: Annotated[list[NodeGroup], Field(alias="nodeGroups")]


class AddNodeGroup(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["addNodeGroup"]
    name: Annotated[str, Field(max_length=128, min_length=1)]
    node_names: Annotated[list[str], Field(alias="nodeNames", min_length=1)]
    description: Annotated[str | None, Field(max_length=255)] = None
    id: str | None = None


class RemoveNodeGroup(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["removeNodeGroup"]
    group_name: Annotated[str, Field(alias="groupName")]


class UpdateNodeGroup(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["updateNodeGroup"]
    group_name: Annotated[str, Field(alias="groupName")]
    new_name: Annotated[str | None, Field(alias="newName")] = None
    node_names: Annotated[list[str] | None, Field(alias="nodeNames", min_length=1)] = None
    description: Annotated[str | None, Field(max_length=255)] = None


class RepairNodes(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["repairNodes"]
    node_name: Annotated[str | None, Field(alias="nodeName")] = None


class UpgradeNodes(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["upgradeNodes"]
    node_names: Annotated[list[str] | None, Field(alias="nodeNames", min_length=1)] = None
    accept_differences: Annotated[bool | None, Field(alias="acceptDifferences")] = None


class SetWorkflowMetadata(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setWorkflowMetadata"]
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    description: Annotated[str | None, Field(max_length=255)] = None


class WorkflowSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    error_workflow: Annotated[str | None, Field(alias="errorWorkflow")] = None
    timezone: str | None = None
    execution_timeout: Annotated[int | None, Field(alias="executionTimeout", ge=-1)] = None
    execution_order: Annotated[Literal["v0", "v1"] | None, Field(alias="executionOrder")] = None
    save_data_error_execution: Annotated[
        Literal["DEFAULT", "all", "none"] | None, Field(alias="saveDataErrorExecution")
    ] = None
    save_data_success_execution: Annotated[
        Literal["DEFAULT", "all", "none"] | None, Field(alias="saveDataSuccessExecution")
    ] = None
    save_manual_executions: Annotated[bool | Literal["DEFAULT"] | None, Field(alias="saveManualExecutions")] = None
    save_execution_progress: Annotated[bool | Literal["DEFAULT"] | None, Field(alias="saveExecutionProgress")] = None
    caller_policy: Annotated[
        Literal["any", "none", "workflowsFromAList", "workflowsFromSameOwner"] | None, Field(alias="callerPolicy")
    ] = None
    caller_ids: Annotated[str | None, Field(alias="callerIds")] = None
    time_saved_mode: Annotated[Literal["fixed", "dynamic"] | None, Field(alias="timeSavedMode")] = None
    time_saved_per_execution: Annotated[float | None, Field(alias="timeSavedPerExecution", ge=0.0)] = None
    binary_mode: Annotated[Literal["separate", "combined"] | None, Field(alias="binaryMode")] = None
    redaction_policy: Annotated[
        Literal["none", "non-manual", "manual-only", "all"] | None, Field(alias="redactionPolicy")
    ] = None
    credential_resolver_id: Annotated[str | None, Field(alias="credentialResolverId")] = None
    custom_telemetry_tags: Annotated[list[dict[str, Any]] | None, Field(alias="customTelemetryTags")] = None
    available_in_mcp: Annotated[bool | None, Field(alias="availableInMCP")] = None


class SetWorkflowSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["setWorkflowSettings"]
    settings: WorkflowSettings


class Name(RootModel[str]):
    root: Annotated[str, Field(min_length=1)]


class AddTags(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["addTags"]
    names: Annotated[list[Name], Field(min_length=1)]


class RemoveTags(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    type: Literal["removeTags"]
    names: Annotated[list[Name], Field(min_length=1)]


class UpdateWorkflowInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    workflow_id: Annotated[str, Field(alias="workflowId")]
    skills_used: Annotated[list[str] | None, Field(alias="skillsUsed")] = None
    operations: Annotated[
        list[
            Annotated[
                UpdateNodeParameters
                | SetNodeParameter
                | ReplaceInParameter
                | AddNode
                | RemoveNode
                | RenameNode
                | AddConnection
                | RemoveConnection
                | SetNodeCredential
                | SetNodePosition
                | SetNodeDisabled
                | SetNodeSettings
                | SetNodeGroups
                | AddNodeGroup
                | RemoveNodeGroup
                | UpdateNodeGroup
                | RepairNodes
                | UpgradeNodes
                | SetWorkflowMetadata
                | SetWorkflowSettings
                | AddTags
                | RemoveTags,
                Field(discriminator="type"),
            ]
        ]
        | None,
        Field(max_length=100, min_length=1),
    ] = None
    code: str | None = None
    publish: bool | None = None
    target: Literal["draft", "published"] | None = None
    version_name: Annotated[str | None, Field(alias="versionName", max_length=80)] = None
    version_description: Annotated[str | None, Field(alias="versionDescription", max_length=1000)] = None
    test: dict[str, Any] | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
