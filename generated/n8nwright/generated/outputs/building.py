"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class ErrorLocation(TypedDict):
    code: str
    nodeName: str
    parameterPath: NotRequired[str]


class ReportedFinding(TypedDict):
    code: str
    message: str
    nodeName: NotRequired[str]
    parameterPath: NotRequired[str]


class ValidateWorkflowOutput(TypedDict):
    valid: bool
    nodeCount: NotRequired[int]
    errors: NotRequired[list[str]]
    errorDetails: NotRequired[list[ErrorLocation]]
    warnings: NotRequired[list[ReportedFinding]]
    setup: NotRequired[list[ReportedFinding]]
    hint: NotRequired[str]


class NodeFinding(TypedDict):
    code: str
    path: str
    message: str


class NodeResult(TypedDict):
    index: int
    name: NotRequired[str]
    type: str
    valid: bool
    errors: NotRequired[list[NodeFinding]]
    warnings: NotRequired[list[NodeFinding]]
    setup: NotRequired[list[NodeFinding]]


class ValidateNodeConfigOutput(TypedDict):
    valid: bool
    results: list[NodeResult]
    error: NotRequired[str]


class AssignedCredential(TypedDict):
    nodeName: str
    credentialName: str
    credentialType: str


class TargetProject(TypedDict):
    id: str
    name: str
    type: Literal["personal", "team"]


class CreateWorkflowFromCodeOutput(TypedDict):
    workflowId: str
    name: str
    nodeCount: int
    url: str
    autoAssignedCredentials: list[AssignedCredential]
    note: NotRequired[str]
    test: NotRequired[dict[str, Any]]
    targetProject: TargetProject
    warnings: NotRequired[list[ReportedFinding]]
    setup: NotRequired[list[ReportedFinding]]
    hint: NotRequired[str]


class UpdateWorkflowOutput(TypedDict):
    workflowId: str
    name: str
    nodeCount: int
    url: str
    autoAssignedCredentials: list[AssignedCredential]
    note: NotRequired[str]
    test: NotRequired[dict[str, Any]]
    appliedOperations: int
    previousVersionId: str
    validationWarnings: list[ReportedFinding]
    otherWarningCount: NotRequired[int]
    setup: NotRequired[list[ReportedFinding]]
    activeVersionId: NotRequired[str]
    previousActiveVersionId: NotRequired[str]
    draftConflict: NotRequired[bool]
    baseLine: NotRequired[str]
    diff: NotRequired[dict[str, Any]]
    error: NotRequired[str]
