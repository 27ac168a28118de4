"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class ExecuteWorkflowOutput(TypedDict):
    outline: NotRequired[str]
    executionId: str | None
    workflowId: NotRequired[str]
    status: Literal["started", "canceled", "crashed", "error", "new", "running", "success", "unknown", "waiting"]
    error: NotRequired[str]
    output: NotRequired[list[dict[str, Any]]]
    outputCount: NotRequired[int]
    response: NotRequired[dict[str, Any]]
    diagnosis: NotRequired[dict[str, Any]]
    truncated: NotRequired[str]
    effects: NotRequired[list[dict[str, Any]]]
    omittedEffectCount: NotRequired[int]
    itemCounts: NotRequired[dict[str, int]]
    findings: NotRequired[list[dict[str, Any]]]
    cases: NotRequired[list[dict[str, Any]]]
    note: NotRequired[str]


class TestWorkflowOutput(TypedDict):
    outline: NotRequired[str]
    executionId: str | None
    status: Literal["canceled", "crashed", "error", "new", "running", "success", "unknown", "waiting"]
    error: NotRequired[str]
    output: NotRequired[list[dict[str, Any]]]
    outputCount: NotRequired[int]
    diagnosis: NotRequired[dict[str, Any]]
    truncated: NotRequired[str]
    effects: NotRequired[list[dict[str, Any]]]
    omittedEffectCount: NotRequired[int]
    findings: NotRequired[list[dict[str, Any]]]
    response: NotRequired[dict[str, Any]]
    itemCounts: NotRequired[dict[str, int]]
    nodesNotReached: NotRequired[list[str]]
    mockedNodes: NotRequired[list[str]]
    nodesGivenEmptyItem: NotRequired[list[str]]
    cases: NotRequired[list[dict[str, Any]]]
    replay: NotRequired[dict[str, Any]]


class PinCoverage(TypedDict):
    withSchemaFromExecution: int
    withSchemaFromDefinition: int
    withoutSchema: int
    skipped: int
    total: int


class PrepareTestPinDataOutput(TypedDict):
    nodeSchemasToGenerate: dict[str, dict[str, Any]]
    nodesWithoutSchema: list[str]
    nodesSkipped: list[str]
    coverage: PinCoverage


class Execution(TypedDict):
    id: str
    workflowId: str
    mode: str
    status: str
    startedAt: str | None
    stoppedAt: str | None
    retryOf: str | None
    retrySuccessId: str | None
    waitTill: str | None


class GetExecutionOutput(TypedDict):
    outline: NotRequired[str]
    execution: NotRequired[Execution | None]
    itemCounts: NotRequired[dict[str, int]]
    data: NotRequired[Any]
    error: NotRequired[str]
    truncated: NotRequired[str]


class ExecutionPreview(TypedDict):
    id: str
    workflowId: str
    status: str
    mode: str
    startedAt: str | None
    stoppedAt: str | None
    waitTill: str | None
    retryOf: NotRequired[str]
    recoveredBy: NotRequired[str]


class SearchExecutionsOutput(TypedDict):
    outline: NotRequired[str]
    data: NotRequired[list[ExecutionPreview]]
    count: NotRequired[int]
    estimated: NotRequired[bool]
    error: NotRequired[str]
    truncated: NotRequired[str]
