"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NNodePoliciesGetInstanceInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )


class N8NNodePoliciesSetInstanceRulesItemSelector(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    kind: Literal["name", "package"]
    value: Annotated[str, Field(min_length=1)]


class N8NNodePoliciesSetInstanceRulesItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str, Field(min_length=1)]
    action: Literal["allow", "deny", "delegate"]
    selector: N8NNodePoliciesSetInstanceRulesItemSelector


class N8NNodePoliciesSetInstanceInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    rules: list[N8NNodePoliciesSetInstanceRulesItem]
    default_action: Annotated[Literal["allow", "deny", "delegate"], Field(alias="defaultAction")]
    version: Annotated[int, Field(ge=0)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NNodePoliciesGetProjectInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]


class N8NNodePoliciesSetProjectRulesItemSelector(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    kind: Literal["name", "package"]
    value: Annotated[str, Field(min_length=1)]


class N8NNodePoliciesSetProjectRulesItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str, Field(min_length=1)]
    action: Literal["allow", "deny"]
    selector: N8NNodePoliciesSetProjectRulesItemSelector


class N8NNodePoliciesSetProjectInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    project_id: Annotated[str, Field(alias="projectId", min_length=1)]
    rules: list[N8NNodePoliciesSetProjectRulesItem]
    default_action: Annotated[Literal["allow", "deny"], Field(alias="defaultAction")]
    version: Annotated[int, Field(ge=0)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NNodePoliciesListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    limit: Annotated[int, Field(ge=1, le=250)] = 100
    cursor: str | None = None


class N8NNodePoliciesCreateRulesItemSelector(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    kind: Literal["name", "package"]
    value: Annotated[str, Field(min_length=1)]


class N8NNodePoliciesCreateRulesItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str, Field(min_length=1)]
    action: Literal["allow", "deny", "delegate"]
    selector: N8NNodePoliciesCreateRulesItemSelector


class N8NNodePoliciesCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    rules: list[N8NNodePoliciesCreateRulesItem]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NNodePoliciesGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    policy_id: Annotated[str, Field(alias="policyId", min_length=1)]


class N8NNodePoliciesUpdateRulesItemSelector(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    kind: Literal["name", "package"]
    value: Annotated[str, Field(min_length=1)]


class N8NNodePoliciesUpdateRulesItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    id: Annotated[str, Field(min_length=1)]
    action: Literal["allow", "deny", "delegate"]
    selector: N8NNodePoliciesUpdateRulesItemSelector


class N8NNodePoliciesUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    policy_id: Annotated[str, Field(alias="policyId", min_length=1)]
    rules: list[N8NNodePoliciesUpdateRulesItem]
    version: Annotated[int, Field(ge=0)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NNodePoliciesDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    policy_id: Annotated[str, Field(alias="policyId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NNodePoliciesAttachAttachmentsItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    policy_id: Annotated[str, Field(alias="policyId", min_length=1)]
    priority: int
    is_floor: Annotated[bool, Field(alias="isFloor")]


class N8NNodePoliciesAttachInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    scope_id: Annotated[str, Field(alias="scopeId", min_length=1)]
    attachments: list[N8NNodePoliciesAttachAttachmentsItem]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
