"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import TypedDict


class FoundTemplate(TypedDict):
    templateId: int
    name: str
    author: str
    views: int
    summary: str
    nodes: list[str]


class SearchTemplatesOutput(TypedDict):
    note: str
    count: int
    templates: list[FoundTemplate]
