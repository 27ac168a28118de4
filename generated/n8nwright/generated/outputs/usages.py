"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import NotRequired, TypedDict


class UsingWorkflow(TypedDict):
    workflowId: str
    name: str
    published: bool
    matchedText: NotRequired[list[str]]
    nodes: list[str]
    asErrorWorkflow: NotRequired[bool]
    draftOnly: NotRequired[list[str]]
    publishedOnly: NotRequired[list[str]]
    disabled: NotRequired[list[str]]


class FindUsagesOutput(TypedDict):
    matches: list[UsingWorkflow]
    count: int
    notSearched: int
    indexAgeSeconds: int
    note: NotRequired[str]


class ChangedWorkflow(TypedDict):
    workflowId: str
    name: str
    published: NotRequired[bool]
    matches: NotRequired[list[str]]
    matchCount: NotRequired[int]
    previousVersionId: NotRequired[str]
    previousActiveVersionId: NotRequired[str]
    note: NotRequired[str]


class UnchangedWorkflow(TypedDict):
    workflowId: str
    name: str
    reason: str


class ReplaceInWorkflowsOutput(TypedDict):
    count: int
    changed: list[ChangedWorkflow]
    skipped: NotRequired[list[UnchangedWorkflow]]
    failed: NotRequired[list[UnchangedWorkflow]]
    notSearched: NotRequired[int]
    undo: NotRequired[str]
    note: NotRequired[str]
    dryRun: NotRequired[bool]
