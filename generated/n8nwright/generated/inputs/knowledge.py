"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class GetSdkReferenceInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    section: Literal[
        "patterns", "patterns_detailed", "expressions", "functions", "rules", "import", "guidelines", "design", "all"
    ] = "all"


class GetWorkflowBestPracticesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    technique: Literal[
        "list",
        "scheduling",
        "chatbot",
        "form_input",
        "scraping_and_research",
        "monitoring",
        "enrichment",
        "triage",
        "content_generation",
        "document_processing",
        "data_extraction",
        "data_analysis",
        "data_transformation",
        "data_persistence",
        "notification",
        "knowledge_base",
        "human_in_the_loop",
        "web_app",
    ]


class SearchNodesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    queries: Annotated[list[str], Field(max_length=200, min_length=1)]


class NodeRequest(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    node_id: Annotated[str, Field(alias="nodeId")]
    version: str | None = None
    resource: str | None = None
    operation: str | None = None
    mode: str | None = None


class GetNodeTypesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    node_ids: Annotated[list[str | NodeRequest], Field(alias="nodeIds", max_length=200, min_length=1)]
    view: Literal["full", "outline"] = "full"
    expand: Annotated[list[str] | None, Field(max_length=50)] = None
