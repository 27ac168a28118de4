"""Select candidate nodes by a query's terms, and compute the features whose weighted sum ranks them."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from n8nwright.domain.node_catalog.search.index import NodeDocument, SearchIndex
from n8nwright.domain.node_catalog.search.query import QueryTerm, SearchQuery, parse_query
from n8nwright.domain.node_catalog.tool_variants import APPROVAL_TOOL_SUFFIX, TOOL_SUFFIX
from n8nwright.domain.workflow.model import LANGCHAIN

_MAX_CANDIDATES = 20
_TOOL_WORDS = frozenset({"tool", "tools", "agent", "hitl"})


class RankingFeatures(NamedTuple):
    """The features of one candidate.

    Each is between 0 and 1, except the negative popularity of a demonstration node.
    """

    # The fraction of the query found anywhere in the node's texts, and in a single action plus the node's name.
    text_coverage: float
    action_coverage: float
    # The query contains a complete action or name, and that is a large fraction of the query.
    full_action_match: float
    full_name_match: float
    names_service: float
    # The query contains a service name that is also a common word.
    may_name_service: float
    is_exact_name: float
    is_service: float
    popularity: float
    is_subnode: float
    is_chat_model: float
    requested_ai: float
    # For a trigger: the query requests one, describes an event, or does neither while the service has an action node.
    requested_trigger: float
    trigger_for_event: float
    unrequested_trigger: float
    # For a trigger: the query begins with a command verb.
    trigger_for_command: float
    # For a tool: the query contains "tool", or only mentions an agent.
    requested_tool: float = 0
    tool_for_agent: float = 0


# Fitted and printed by `python -m benchmarks.search.weights`.
WEIGHTS = RankingFeatures(
    text_coverage=9.5,
    action_coverage=2.4,
    full_action_match=4.7,
    full_name_match=2.8,
    names_service=3.6,
    may_name_service=0.4,
    is_exact_name=3.6,
    is_service=-0.9,
    popularity=1.6,
    is_subnode=0.6,
    is_chat_model=0.8,
    requested_ai=2.5,
    requested_trigger=2.7,
    trigger_for_event=2.6,
    unrequested_trigger=-1.2,
    trigger_for_command=-2.1,
    requested_tool=0.1,
    tool_for_agent=-0.5,
)


class Candidate(NamedTuple):
    """A node that may match a query, with its ranking features."""

    document: NodeDocument
    features: RankingFeatures
    # The discriminators of the operation that the query describes, if it describes one.
    discriminators: str = ""


def find_candidates(index: SearchIndex, query_words: list[str]) -> list[Candidate]:
    """Return the candidates in `index` for `query_words`. A node may occur twice, with different features."""
    query = parse_query(index, query_words)
    matches = list(_iter_candidates(index, query))
    task_words = [word for word in query_words if word not in _TOOL_WORDS]
    if task_words and task_words != query_words and not query.exact_match_ids:
        suffix = APPROVAL_TOOL_SUFFIX if {"hitl", "approval"} & set(query_words) else TOOL_SUFFIX
        mentions_tool = bool({"tool", "hitl"} & set(query_words))
        for document, features, discriminators in _iter_candidates(index, parse_query(index, task_words)):
            document_id = index.ids_by_type.get(document.type + suffix)
            if document_id is not None or document.is_tool:
                features = features._replace(
                    is_subnode=0, requested_tool=mentions_tool, tool_for_agent=not mentions_tool
                )
                matches.append(
                    Candidate(
                        document if document_id is None else index.get_document(document_id), features, discriminators
                    )
                )
    return matches


def _iter_candidates(index: SearchIndex, query: SearchQuery) -> Iterator[Candidate]:
    text_coverage: dict[int, float] = {}
    for term in query.terms:
        for document_id, weight in index.get_term_weights(term.text).items():
            text_coverage[document_id] = text_coverage.get(document_id, 0) + term.weight * weight
    # Weight by popularity, so that the many services that share a common word do not displace the most used nodes.
    top_ids = heapq.nlargest(
        _MAX_CANDIDATES,
        text_coverage,
        key=lambda document_id: text_coverage[document_id] * (1 + index.popularity[document_id]),
    )
    for document_id in dict.fromkeys(query.exact_match_ids + top_ids):
        document = index.get_document(document_id)
        action_coverage, full_action_match, discriminators = _find_best_action(document, query)
        text_features = (
            text_coverage.get(document_id, 0),
            action_coverage,
            full_action_match,
            *_compute_name_features(document, query.terms),
        )
        is_exact = document_id in query.exact_match_ids
        yield Candidate(
            document,
            RankingFeatures(*text_features, is_exact, *_compute_node_features(document, query)),
            "" if is_exact else discriminators,
        )
        # A service's action node has far more indexed words than its trigger, so add the trigger through it.
        if (query.requests_trigger or query.describes_event) and (
            name := f"{document.type}Trigger"
        ) in document.related:
            trigger = index.get_document(index.ids_by_type[name])
            yield Candidate(trigger, RankingFeatures(*text_features, False, *_compute_node_features(trigger, query)))


def _compute_node_features(
    document: NodeDocument, query: SearchQuery
) -> tuple[float, float, float, float, float, float, float, float, float]:
    is_unrequested_trigger = document.is_trigger and not query.requests_trigger
    return (
        document.is_service,
        document.popularity,
        document.is_subnode,
        ".lmChat" in document.type,
        query.mentions_ai and document.type.startswith(LANGCHAIN),
        document.is_trigger and query.requests_trigger,
        is_unrequested_trigger and query.describes_event,
        is_unrequested_trigger and not query.describes_event and bool(document.related),
        is_unrequested_trigger and query.is_command,
    )


def _compute_name_features(document: NodeDocument, terms: list[QueryTerm]) -> tuple[float, float, float]:
    term_weights = {term.text: term.weight for term in terms}
    full_name_match = 0.0
    for name in document.names:
        if matched := [term_weights[word] for word in set(name) if word in term_weights]:
            length = len(name) - (name[-1] == "trigger" and "trigger" not in term_weights)
            full_name_match = max(full_name_match, min(1, len(matched) / max(length, 1)) ** 2 * sum(matched) ** 0.5)
    matched_brands = [
        is_common_word for brand, is_common_word in document.brands if all(word in term_weights for word in brand)
    ]
    return full_name_match, not all(matched_brands), bool(matched_brands) and all(matched_brands)


def _find_best_action(document: NodeDocument, query: SearchQuery) -> tuple[float, float, str]:
    name_terms = {word for name in document.names for word in name}
    matches_by_form: dict[str, tuple[float, int]] = {}
    for term_index, term in enumerate(query.terms):
        for form, weight in term.forms.items():
            matches_by_form[form] = max((term.weight * weight, term_index), matches_by_form.get(form, (0, 0)))
    name_coverage = {
        term_index: value
        for value, term_index in sorted(matches_by_form[form] for form in matches_by_form.keys() & name_terms)
    }
    best_score = best_operation_score = full_match_score = 0.0
    best_discriminators = ""
    forms = matches_by_form.keys()
    for action, discriminators in document.actions:
        if forms.isdisjoint(action):
            continue
        shared_forms = forms & action
        covered = dict(name_coverage)
        for form in shared_forms:
            value, term_index = matches_by_form[form]
            covered[term_index] = max(value, covered.get(term_index, 0))
        matched_fraction = len(shared_forms) / len(action)
        score = sum(covered.values()) * (0.8 + 0.2 * matched_fraction)
        if query.is_order_sensitive and not discriminators and len(shared_forms) > 1:
            term_indexes = [matches_by_form[form][1] for form in action if form in shared_forms]
            score *= 1 if term_indexes == sorted(term_indexes) else 0.6
        # The verb must match: "get the messages posted to a channel" is not "post a message to a channel".
        if discriminators and action[0] not in shared_forms:
            score *= 0.6
        elif discriminators and score > best_operation_score and shared_forms - name_terms:
            best_operation_score, best_discriminators = score, discriminators
        best_score = max(best_score, score)
        full_match_score = max(full_match_score, matched_fraction * matched_fraction * score**0.5)
    return best_score, full_match_score, best_discriminators if best_operation_score > 0.5 else ""
