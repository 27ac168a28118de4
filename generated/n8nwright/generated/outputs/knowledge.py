"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import NotRequired, TypedDict


class GetSdkReferenceOutput(TypedDict):
    reference: str


class Technique(TypedDict):
    technique: str
    description: str
    hasDocumentation: bool


class GetWorkflowBestPracticesOutput(TypedDict):
    technique: str
    message: str
    documentation: NotRequired[str]
    availableTechniques: NotRequired[list[Technique]]


class SearchNodesOutput(TypedDict):
    results: str


class GetNodeTypesOutput(TypedDict):
    definitions: str
