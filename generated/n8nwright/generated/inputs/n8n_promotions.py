"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NPromotionsListProvidersInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NPromotionsCreateProviderAuth(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    auth_type: Annotated[Literal["ssh-key", "token"], Field(alias="authType")]
    key_type: Annotated[Literal["ed25519", "rsa"], Field(alias="keyType")] = "ed25519"
    username: Annotated[str | None, Field(min_length=1)] = None
    password: Annotated[str | None, Field(min_length=1)] = None


class N8NPromotionsCreateProviderInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=128, min_length=1)]
    type: Literal["git"]
    auth: N8NPromotionsCreateProviderAuth
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsGetProviderInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    provider_id: Annotated[str, Field(alias="providerId", min_length=1)]


class N8NPromotionsUpdateProviderAuth(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    auth_type: Annotated[Literal["ssh-key", "token"], Field(alias="authType")]
    key_type: Annotated[Literal["ed25519", "rsa"] | None, Field(alias="keyType")] = None
    username: Annotated[str | None, Field(min_length=1)] = None
    password: Annotated[str | None, Field(min_length=1)] = None


class N8NPromotionsUpdateProviderInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    provider_id: Annotated[str, Field(alias="providerId", min_length=1)]
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    auth: N8NPromotionsUpdateProviderAuth | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsDeleteProviderInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    provider_id: Annotated[str, Field(alias="providerId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsListConnectionsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None
    scope: Literal["instance", "projects"] | None = None
    provider_id: Annotated[str | None, Field(alias="providerId", max_length=36, min_length=1)] = None


class N8NPromotionsCreateConnectionTarget(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    remote_url: Annotated[str, Field(alias="remoteUrl", min_length=1)]


class N8NPromotionsCreateConnectionConfigsApplySettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    branch_name: Annotated[str, Field(alias="branchName", max_length=255, min_length=1)]


class N8NPromotionsCreateConnectionConfigsApply(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    settings: N8NPromotionsCreateConnectionConfigsApplySettings


class N8NPromotionsCreateConnectionConfigsPromoteSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    base_branch_name: Annotated[str, Field(alias="baseBranchName", max_length=255, min_length=1)]
    create_branch_on_promotion: Annotated[bool, Field(alias="createBranchOnPromotion")]


class N8NPromotionsCreateConnectionConfigsPromote(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    settings: N8NPromotionsCreateConnectionConfigsPromoteSettings


class N8NPromotionsCreateConnectionConfigs(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    apply: N8NPromotionsCreateConnectionConfigsApply | None = None
    promote: N8NPromotionsCreateConnectionConfigsPromote | None = None


class N8NPromotionsCreateConnectionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: Annotated[str, Field(max_length=128, min_length=1)]
    scope: Literal["instance", "projects"]
    provider_id: Annotated[str, Field(alias="providerId", max_length=36, min_length=1)]
    target: N8NPromotionsCreateConnectionTarget
    configs: N8NPromotionsCreateConnectionConfigs | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsGetConnectionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]


class N8NPromotionsUpdateConnectionTarget(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    remote_url: Annotated[str, Field(alias="remoteUrl", min_length=1)]


class N8NPromotionsUpdateConnectionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    target: N8NPromotionsUpdateConnectionTarget | None = None
    provider_id: Annotated[str | None, Field(alias="providerId", max_length=36, min_length=1)] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsDeleteConnectionInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsConfigureApplySettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    branch_name: Annotated[str, Field(alias="branchName", max_length=255, min_length=1)]


class N8NPromotionsConfigureApplyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    settings: N8NPromotionsConfigureApplySettings
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsConfigurePromoteSettings(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    schema_version: Annotated[int, Field(alias="schemaVersion", ge=1, le=1)]
    base_branch_name: Annotated[str, Field(alias="baseBranchName", max_length=255, min_length=1)]
    create_branch_on_promotion: Annotated[bool, Field(alias="createBranchOnPromotion")]


class N8NPromotionsConfigurePromoteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    name: Annotated[str | None, Field(max_length=128, min_length=1)] = None
    settings: N8NPromotionsConfigurePromoteSettings
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsDeleteConfigInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    direction: Literal["apply", "promote"]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsCloneInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    direction: Literal["apply", "promote"]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsDisconnectInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    direction: Literal["apply", "promote"]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsListProjectsInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]


class N8NPromotionsAddProjectInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsRemoveProjectInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsChangesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    direction: Literal["apply", "promote"]
    search: str | None = None
    sort: Literal["name", "updatedAt", "status"] = "name"
    order: Literal["asc", "desc"] = "asc"


class N8NPromotionsPromoteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    commit_message: Annotated[str, Field(alias="commitMessage", max_length=1000, min_length=1)]
    force: bool | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsApplyExpectedSource(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    config_id: Annotated[str, Field(alias="configId", max_length=36, min_length=1)]
    branch_name: Annotated[str, Field(alias="branchName", min_length=1)]
    commit_sha: Annotated[str, Field(alias="commitSha", pattern="^[0-9a-f]{40}([0-9a-f]{24})?$")]


class N8NPromotionsApplyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    expected_source: Annotated[N8NPromotionsApplyExpectedSource | None, Field(alias="expectedSource")] = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NPromotionsContinueApplyExpectedSource(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    config_id: Annotated[str, Field(alias="configId", max_length=36, min_length=1)]
    branch_name: Annotated[str, Field(alias="branchName", min_length=1)]
    commit_sha: Annotated[str, Field(alias="commitSha", pattern="^[0-9a-f]{40}([0-9a-f]{24})?$")]


class N8NPromotionsContinueApplyInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    connection_id: Annotated[str, Field(alias="connectionId", min_length=1)]
    expected_source: Annotated[N8NPromotionsContinueApplyExpectedSource, Field(alias="expectedSource")]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
