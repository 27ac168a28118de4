"""Load the Workflow SDK reference and the guide to each workflow technique."""

from collections.abc import Iterable
from pathlib import Path

from n8nwright.errors import N8nwrightError

SECTIONS = ("patterns", "import", "functions", "expressions", "rules", "patterns_detailed", "design", "guidelines")

TECHNIQUES = {
    "scheduling": "Run at set times or intervals",
    "chatbot": "Hold a conversation, with memory and tools",
    "form_input": "Collect input through a form that n8n hosts",
    "scraping_and_research": "Fetch web pages or paged APIs and pick data out of them",
    "monitoring": "Watch a service and raise an alert when it fails",
    "enrichment": "Add fields from another source to each record",
    "triage": "Sort incoming items into categories and route them",
    "content_generation": "Have a model write text or structured content",
    "document_processing": "Receive files and read CSV, spreadsheets or PDF",
    "data_extraction": "Turn free text into typed fields",
    "data_analysis": "Group, total and rank records",
    "data_transformation": "Split, filter, reshape and deduplicate items",
    "data_persistence": "Keep state between runs in data tables or databases",
    "notification": "Send alerts and digests by chat or email",
    "knowledge_base": "Index documents and answer questions from them",
    "human_in_the_loop": "Pause for a person's approval or input",
    "web_app": "Serve a page and its API from webhooks",
}


def read_sdk_reference(section: str) -> str:
    """Return the Markdown of `section`, which is one of `SECTIONS` or `all`.

    Raise `N8nwrightError` for any other value.
    """
    _require_known_name("section", section, [*SECTIONS, "all"])
    return "\n".join(_read_guide("sdk", name) for name in SECTIONS if section in (name, "all"))


def read_best_practices(technique: str) -> str:
    """Return the Markdown guide to `technique`. Raise `N8nwrightError` if it is not in `TECHNIQUES`."""
    _require_known_name("technique", technique, TECHNIQUES)
    return _read_guide("techniques", technique)


def _require_known_name(parameter_name: str, name: str, known_names: Iterable[str]) -> None:
    if name not in known_names:
        raise N8nwrightError(f"There is no {parameter_name} {name!r}. Choose one of: {', '.join(known_names)}.")


def _read_guide(directory: str, name: str) -> str:
    return (Path(__file__).parent / directory / f"{name}.md").read_text(encoding="utf-8")
