"""Implement `search_nodes`, which finds node types by name or task and tolerates typos."""

from functools import lru_cache
from math import sumprod
from typing import NamedTuple

from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.help_text import collapse_whitespace, has_new_words, split_words
from n8nwright.domain.node_catalog.search.index import NodeDocument, SearchIndex
from n8nwright.domain.node_catalog.search.ranking import WEIGHTS, find_candidates
from n8nwright.domain.workflow.removals import format_type_advice
from n8nwright.generated.removals import MAJOR_VERSION, REMOVED_TYPES

_MAX_QUERY_LENGTH = 200
# For each rank, the maximum distance from the best score. A score is a node's log-odds.
_MAX_SCORE_GAP_BY_RANK = (0, 9, 9, 3, 3)

_get_search_index = lru_cache(maxsize=2)(SearchIndex)


class SearchHit(NamedTuple):
    """A matching node type with its score and, if the query describes an operation, that operation's discriminators."""

    score: float
    document: NodeDocument
    discriminators: str = ""


def search_nodes(catalog: Catalog, queries: list[str]) -> str:
    """Return the matches in `catalog` as text, with one section for each distinct query of `queries`."""
    described_types: set[str] = set()
    sections = []
    for query in dict.fromkeys(collapse_whitespace(query[:_MAX_QUERY_LENGTH]) for query in queries):
        lines = [_format_hit(hit, rank == 0, described_types) for rank, hit in enumerate(find_nodes(catalog, query))]
        if query in REMOVED_TYPES:
            lines.insert(0, f"n8n {MAJOR_VERSION} removes it. {format_type_advice(query)}")
        no_match_message = "No match. Try the service's name; n8n-nodes-base.httpRequest can call any API."
        sections.append("\n".join([f"# {query}", *(lines or [no_match_message])]))
    return "\n".join(sections)


def find_nodes(catalog: Catalog, query: str) -> list[SearchHit]:
    """Return the best matches for `query` in `catalog`, highest score first. No match is a removed type."""
    index = _get_search_index(catalog)
    if query in REMOVED_TYPES or query in index.ids_by_type:
        node_types = REMOVED_TYPES[query]["replacements"] if query in REMOVED_TYPES else [query]
        return [
            SearchHit(1, index.get_document(index.ids_by_type[name]))
            for name in node_types
            if name in index.ids_by_type
        ]
    query_words = split_words(query.rpartition(".")[2] if "nodes-" in query and " " not in query else query)
    hits = [
        SearchHit(sumprod(WEIGHTS, features), document, discriminators)
        for document, features, discriminators in find_candidates(index, query_words)
        if document.type not in REMOVED_TYPES
    ]
    by_type: dict[str, SearchHit] = {}
    for hit in sorted(hits, key=lambda hit: (-hit.score, len(hit.document.label))):
        by_type.setdefault(hit.document.type, hit)
    hits = list(by_type.values())
    return [
        hit for hit, max_gap in zip(hits, _MAX_SCORE_GAP_BY_RANK, strict=False) if hit.score >= hits[0].score - max_gap
    ]


def _format_hit(hit: SearchHit, include_choices: bool, described_types: set[str]) -> str:
    """Format `hit` as one line. With `include_choices`, add its choices unless it is already in `described_types`."""
    document = hit.document
    line = f"{document.type} v{document.version}"
    if has_new_words(document.label, document.type):
        line += f" {document.label}"
    if document.type not in described_types and document.purpose:
        line += f": {document.purpose}"
    if hit.discriminators:
        line += f" [{hit.discriminators}]"
    if document.required_subnodes:
        line += f" [needs subnodes: {' '.join(document.required_subnodes)}]"
    if include_choices and document.type not in described_types:
        described_types.add(document.type)
        line += f"\n {document.choices}" if document.choices else ""
        line += f"\n related: {' '.join(document.related)}" if document.related else ""
    return line
