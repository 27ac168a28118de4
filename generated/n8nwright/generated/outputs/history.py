"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, NotRequired, TypedDict


class SavedVersion(TypedDict):
    versionId: str
    createdAt: str
    authors: str
    name: NotRequired[str]
    description: NotRequired[str]
    isDraft: NotRequired[bool]
    isPublished: NotRequired[bool]


class GetWorkflowHistoryOutput(TypedDict):
    success: bool
    workflowId: str
    versions: list[SavedVersion]
    count: int
    nextOffset: NotRequired[int]
    error: NotRequired[str]


class GetWorkflowVersionOutput(TypedDict):
    success: bool
    workflowId: str
    versionId: str
    authors: str | None
    name: str | None
    description: str | None
    createdAt: str | None
    updatedAt: str | None
    nodes: list[dict[str, Any]]
    connections: dict[str, Any]
    nodeGroups: list[dict[str, Any]]
    error: NotRequired[str]


class GetWorkflowVersionsDiffOutput(TypedDict):
    success: bool
    workflowId: str
    fromVersionId: str | None
    toVersionId: str
    nodesAdded: NotRequired[list[dict[str, Any]]]
    nodesRemoved: NotRequired[list[dict[str, Any]]]
    nodesRenamed: NotRequired[list[dict[str, Any]]]
    nodesChanged: NotRequired[list[dict[str, Any]]]
    nodesMoved: NotRequired[int]
    linksAdded: NotRequired[list[str]]
    linksRemoved: NotRequired[list[str]]
    workflowChanged: NotRequired[list[dict[str, Any]]]
    note: NotRequired[str]


class RestoreWorkflowVersionOutput(TypedDict):
    success: bool
    workflowId: str
    newVersionId: str
    previousVersionId: str
    activeVersionId: NotRequired[str]
    note: NotRequired[str]
    diff: NotRequired[dict[str, Any]]
    error: NotRequired[str]
