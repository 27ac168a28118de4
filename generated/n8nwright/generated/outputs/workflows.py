"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, NotRequired, TypedDict


class WorkflowPreview(TypedDict):
    id: str
    name: str | None
    description: str | None
    active: bool | None
    createdAt: str | None
    updatedAt: str | None
    triggerCount: int | None
    scopes: NotRequired[list[str]]
    canExecute: NotRequired[bool]
    availableInMCP: bool


class SearchWorkflowsOutput(TypedDict):
    outline: NotRequired[str]
    data: NotRequired[list[WorkflowPreview]]
    count: int
    indexAgeSeconds: int
    note: NotRequired[str]


class ActiveVersion(TypedDict):
    sameAsDraft: bool
    nodes: NotRequired[list[dict[str, Any]]]
    connections: NotRequired[dict[str, Any]]


class Tag(TypedDict):
    id: str
    name: str


class WorkflowDetails(TypedDict):
    id: str
    name: str | None
    active: bool
    isArchived: NotRequired[bool]
    versionId: str
    activeVersionId: NotRequired[str | None]
    differsFromPublished: NotRequired[bool]
    triggerCount: NotRequired[int]
    createdAt: NotRequired[str | None]
    updatedAt: NotRequired[str | None]
    settings: NotRequired[dict[str, Any] | None]
    connections: NotRequired[dict[str, Any]]
    nodes: NotRequired[list[dict[str, Any]]]
    activeVersion: NotRequired[ActiveVersion | None]
    tags: NotRequired[list[Tag]]
    meta: NotRequired[dict[str, Any] | None]
    parentFolderId: NotRequired[str | None]
    description: NotRequired[str]
    scopes: NotRequired[list[str]]
    canExecute: NotRequired[bool]


class GetWorkflowDetailsOutput(TypedDict):
    workflow: WorkflowDetails
    triggerInfo: NotRequired[str]
    outline: NotRequired[str]
    parameters: NotRequired[str]
    code: NotRequired[str]
    mermaid: NotRequired[str]
    fields: NotRequired[str]
    nextOffset: NotRequired[int]
    truncated: NotRequired[str]


class PublishWorkflowOutput(TypedDict):
    success: bool
    workflowId: str
    activeVersionId: str | None
    urls: NotRequired[list[str]]
    warnings: NotRequired[list[str]]
    error: NotRequired[str]


class UnpublishWorkflowOutput(TypedDict):
    success: bool
    workflowId: str
    error: NotRequired[str]


class ArchiveWorkflowOutput(TypedDict):
    archived: bool
    workflowId: str
    name: str
