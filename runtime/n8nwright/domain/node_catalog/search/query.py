"""Parse a search query into indexed terms and flags for the kind of node that it requests."""

import re
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from n8nwright.domain.node_catalog.help_text import split_words
from n8nwright.domain.node_catalog.search.index import VENDORS, SearchIndex
from n8nwright.domain.node_catalog.search.tokenizer import (
    GENERIC_TERMS,
    SYNONYM_WEIGHT,
    SYNONYMS,
    remove_stop_words,
    stem_word,
)

_TRIGGER_FIRST_WORDS = frozenset(split_words("when whenever on new watch listen monitor receive consume poll incoming"))
_TRIGGER_WORDS = frozenset(split_words("trigger triggers triggered"))
# These indicate the description of an event rather than a task.
_EVENT_FIRST_WORDS = frozenset(split_words("a an after as each every if once someone somebody start detect fire upon"))
_EVENT_WORDS = frozenset(
    split_words("when whenever incoming arrives comes changes received created added updated submitted starts")
)
_COMMAND_VERBS = frozenset(
    split_words(
        "add append archive convert create delete download extract fetch find forward get insert list mark move post "
        "read remove reply save search send set store update upload write"
    )
)
_TIME_OF_DAY = re.compile(r"\d+[ap]m")
# The weight of a generic word, and of a corrected word in a sentence, which is as often a rare word as a typo.
_WEAK_TERM_WEIGHT = 0.35
# The first word of a task is its verb, which matters more than its objects.
_VERB_WEIGHT = 1.4
_AI_WORDS = frozenset(split_words("ai llm gpt model"))


class QueryTerm(NamedTuple):
    """One stemmed term of a query."""

    text: str
    # The term's fraction of the query's total weight, based on its rarity.
    weight: float
    # The term and its synonyms, each with its weight.
    forms: dict[str, float]


class SearchQuery(NamedTuple):
    """The weighted terms of a query, and the intent that its wording indicates."""

    terms: list[QueryTerm]
    # The IDs of the documents that have the whole query as a name.
    exact_match_ids: list[int]
    requests_trigger: bool
    describes_event: bool
    is_command: bool
    mentions_ai: bool
    # As in "JSON to binary", where the order of the words matters.
    is_order_sensitive: bool


def parse_query(index: SearchIndex, query_words: list[str]) -> SearchQuery:
    """Return the query for `query_words`, with spelling corrected against `index` and term weights that sum to 1."""
    joined_words = _join_split_names(index, query_words)
    is_sentence = len(remove_stop_words(joined_words)) > 2
    corrected_words = [
        indexed_word for word in joined_words for indexed_word in _correct_word(index, word, is_sentence)
    ]
    corrected_terms = (
        {stem_word(word) for word in corrected_words if word not in joined_words} if is_sentence else set()
    )
    verb = stem_word(corrected_words[0]) if len(corrected_words) > 2 else ""
    query_terms = []
    for term in dict.fromkeys(stem_word(word) for word in remove_stop_words(corrected_words) if not word.isdigit()):
        forms = dict.fromkeys(sorted(SYNONYMS.get(term, ())), SYNONYM_WEIGHT) | {term: 1.0}
        if rarities := [rarity for form in forms if (rarity := index.get_postings(form)[0])]:
            # A rare synonym ("fetch") is no more informative than the common word.
            rarity = ((rarities[-1] + min(rarities)) / 2) ** 1.5
            multiplier = (
                _WEAK_TERM_WEIGHT
                if term in corrected_terms or term in GENERIC_TERMS
                else _VERB_WEIGHT
                if term == verb
                else 1
            )
            query_terms.append(QueryTerm(term, rarity * multiplier, forms))
    total = sum(term.weight for term in query_terms)
    # "Trigger a build" does not request a trigger node.
    is_command = bool(_COMMAND_VERBS.intersection(corrected_words[:1])) or (
        corrected_words[:1] == ["trigger"] and corrected_words[1:2] in (["a"], ["an"])
    )
    return SearchQuery(
        [term._replace(weight=term.weight / total) for term in query_terms],
        index.ids_by_name.get("".join(corrected_words).removesuffix("node"), []),
        bool(
            _TRIGGER_FIRST_WORDS.intersection(corrected_words[:1])
            or _TRIGGER_WORDS.intersection(corrected_words[is_command:])
        ),
        bool(_EVENT_FIRST_WORDS.intersection(corrected_words[:1]) or _EVENT_WORDS.intersection(corrected_words)),
        is_command,
        bool(_AI_WORDS.intersection(corrected_words)),
        "to" in corrected_words or "into" in corrected_words,
    )


def _join_split_names(index: SearchIndex, query_words: list[str]) -> list[str]:
    """Return `query_words` with adjacent words joined where together they form a node name."""
    result: list[str] = []
    for word in query_words:
        if (
            result
            and result[-1] not in VENDORS
            and result[-1] + word in index.ids_by_name
            and stem_word(result[-1] + word) in index.terms
        ):
            result[-1] += word
        else:
            result.append(word)
    return result


def _correct_word(index: SearchIndex, word: str, is_sentence: bool) -> list[str]:
    if _TIME_OF_DAY.fullmatch(word):
        return ["clock"]
    if stem_word(word) in index.terms or stem_word(word) in SYNONYMS or len(word) < 4 or not remove_stop_words([word]):
        return [word]
    max_distance = 1 if len(word) < (8 if is_sentence else 6) else 2
    matches = process.extract(word, index.words, scorer=OSA.distance, score_cutoff=max_distance, limit=None)
    # Typos rarely affect the first letter.
    if matches := [
        match for match in matches if (match[0][0] == word[0] and len(word) > 4) or not (is_sentence or match[1] > 1)
    ]:
        # Among words at the same edit distance, prefer one from a node's name.
        best_match = min(
            matches,
            key=lambda match: (
                match[1],
                -max(index.get_postings(stem_word(match[0]))[1].values()),
                match[0][0] != word[0],
            ),
        )
        return [best_match[0]]
    for split_index in range(3, len(word) - 2):
        if stem_word(word[:split_index]) in index.terms and stem_word(word[split_index:]) in index.terms:
            return [word[:split_index], word[split_index:]]
    return [min((name for name in index.ids_by_name if name.startswith(word)), key=len, default=word)]
