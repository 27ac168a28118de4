"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import NotRequired, TypedDict


class AuditedWorkflow(TypedDict):
    id: str
    name: str
    detail: str
    nodes: NotRequired[list[str]]
    moreNodes: NotRequired[int]
    draftOnly: NotRequired[bool]


class AuditGroup(TypedDict):
    check: str
    count: int
    fix: str
    workflows: list[AuditedWorkflow]


class AuditWorkflowsOutput(TypedDict):
    audited: int
    notAudited: int
    findings: list[AuditGroup]
    note: NotRequired[str]
