"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Literal, NotRequired, TypedDict


class ProjectMatch(TypedDict):
    id: str
    name: str
    type: Literal["personal", "team"]
    matchType: NotRequired[Literal["exact", "partial"]]


class SearchProjectsOutput(TypedDict):
    data: list[ProjectMatch]
    count: int
    hint: NotRequired[str]


class Folder(TypedDict):
    id: str
    name: str
    parentFolderId: str | None


class SearchFoldersOutput(TypedDict):
    data: list[Folder]
    count: int
    note: NotRequired[str]


class HomeProject(TypedDict):
    id: str
    name: str
    type: NotRequired[str]


class CredentialPreview(TypedDict):
    id: str
    name: str
    type: str
    scopes: NotRequired[list[str]]
    isManaged: NotRequired[bool]
    isGlobal: NotRequired[bool]
    homeProject: HomeProject | None


class ListCredentialsOutput(TypedDict):
    outline: NotRequired[str]
    data: NotRequired[list[CredentialPreview]]
    count: int
    error: NotRequired[str]


class CreateCredentialOutput(TypedDict):
    id: str
    name: str
    url: str
    note: str


class WorkflowTag(TypedDict):
    id: str
    name: str
    usageCount: int
    createdAt: str
    updatedAt: str


class ListWorkflowTagsOutput(TypedDict):
    data: list[WorkflowTag]
    count: int
    totalCount: int
