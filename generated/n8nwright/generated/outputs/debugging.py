"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class DiagnoseExecutionOutput(TypedDict):
    executionId: str
    workflowId: str
    status: str
    nodeName: NotRequired[str]
    parentNode: NotRequired[str]
    runIndex: NotRequired[int]
    error: NotRequired[str]
    description: NotRequired[str]
    modelOutput: NotRequired[str]
    httpCode: NotRequired[str]
    request: NotRequired[str]
    requestBody: NotRequired[Any]
    itemIndex: NotRequired[int]
    inferred: NotRequired[str]
    item: NotRequired[dict[str, Any]]
    firstItem: NotRequired[dict[str, Any]]
    parameter: NotRequired[str]
    expression: NotRequired[str]
    expressions: NotRequired[dict[str, str]]
    itemCounts: NotRequired[dict[str, int]]
    notReached: NotRequired[list[str]]
    missingFields: NotRequired[list[str]]
    mergeInputs: NotRequired[list[dict[str, Any]]]
    findings: NotRequired[list[str]]
    calledFrom: NotRequired[list[dict[str, Any]]]
    note: NotRequired[str]


class CommonError(TypedDict):
    nodeName: NotRequired[str]
    error: str
    count: int
    executionId: str


class WorkflowSummary(TypedDict):
    workflowId: str
    name: str
    runs: int
    failures: int
    recovered: NotRequired[int]
    open: NotRequired[int]
    medianMs: NotRequired[int]
    notSaved: NotRequired[list[Literal["success", "error"]]]
    errors: NotRequired[list[CommonError]]
    errorsSampled: NotRequired[int]


class MissedSchedule(TypedDict):
    workflowId: str
    name: str
    nodeName: str
    problem: str


class SummarizeExecutionsOutput(TypedDict):
    runs: int
    failures: int
    recovered: NotRequired[int]
    open: NotRequired[int]
    workflows: list[WorkflowSummary]
    moreWorkflows: NotRequired[int]
    workflowsNotShown: NotRequired[int]
    covers: NotRequired[str]
    missedSchedules: NotRequired[list[MissedSchedule]]
    uncheckedSchedules: NotRequired[dict[str, list[str]]]


class ExecutionGroup(TypedDict):
    reason: str
    count: int
    executionIds: list[str]


class RetryExecutionsOutput(TypedDict):
    recovered: NotRequired[int]
    marked: NotRequired[int]
    nodeRunCounts: NotRequired[dict[str, int]]
    failed: NotRequired[list[ExecutionGroup]]
    unfinished: NotRequired[list[str]]
    unknown: NotRequired[list[str]]
    alreadyRecovered: NotRequired[int]
    skipped: NotRequired[list[ExecutionGroup]]
    dryRun: NotRequired[bool]
    wouldRetry: NotRequired[list[ExecutionGroup]]
    wouldMark: NotRequired[int]
    remaining: NotRequired[int]
    stopped: NotRequired[str]
    note: NotRequired[str]
    nextStartedAfter: NotRequired[str]


class Choice(TypedDict):
    name: str
    value: Any


class ExploreNodeResourcesOutput(TypedDict):
    results: list[Choice]
    paginationToken: NotRequired[str]
    note: NotRequired[str]
