"""Build and read the search index: a document for each node type, and the postings of each term."""

import json
import math
import sqlite3
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from n8nwright.common.json_values import iter_strings
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.help_text import collapse_whitespace, split_words, summarize_help_text
from n8nwright.domain.node_catalog.operation_selection import (
    MALFORMED_DESCRIPTION_ERRORS,
    OperationSelection,
    format_choices,
)
from n8nwright.domain.node_catalog.parameters import get_parameter_values
from n8nwright.domain.node_catalog.search.glossary import get_aliases, get_name_terms, get_popularity, get_purposes
from n8nwright.domain.node_catalog.search.tokenizer import (
    SYNONYM_WEIGHT,
    SYNONYMS,
    extract_terms,
    remove_stop_words,
    stem_word,
)
from n8nwright.domain.node_catalog.tool_variants import APPROVAL_TOOL_SUFFIX, SEND_AND_WAIT, TOOL_SUFFIX

# A `card` is a search document, and `fame` its popularity. Other names would make every user rebuild the catalogs.
_SCHEMA_SQL = """
CREATE TABLE cards (id INTEGER PRIMARY KEY, type TEXT UNIQUE, fame REAL, card TEXT);
CREATE TABLE postings (term TEXT PRIMARY KEY, rarity REAL, weights TEXT) WITHOUT ROWID;
CREATE TABLE words (word TEXT);
CREATE TABLE names (name TEXT, card INTEGER);
"""
# The weight of a word, by the part of the description in which it occurs.
_NAME_WEIGHT, _PURPOSE_WEIGHT, _ALIAS_WEIGHT, _DESCRIPTION_WEIGHT, _ACTION_WEIGHT, _DETAIL_WEIGHT = (
    1.0,
    0.75,
    0.6,
    0.6,
    0.55,
    0.25,
)
VENDORS = ("google", "microsoft", "aws")


class NodeDocument(NamedTuple):
    """The searchable data of one node type.

    It is stored as a JSON array, so the field order is part of the index format.
    """

    type: str
    version: float
    label: str
    purpose: str
    choices: str
    related: list[str]
    required_subnodes: list[str]
    is_trigger: bool
    is_subnode: bool
    is_tool: bool
    is_service: bool
    popularity: float
    # The terms of each of the node's names.
    names: list[list[str]]
    # The terms of each name of its service, with whether all of them are common words.
    brands: list[tuple[list[str], bool]]
    # The terms of each action, verb first, and the discriminators that select it.
    actions: list[tuple[Sequence[str], str]]


class SearchIndex:
    """A reader of a catalog's search tables, which decodes rows on first use."""

    def __init__(self, catalog: Catalog) -> None:
        """Load the vocabulary, terms and names of `catalog`."""
        self._catalog = catalog
        self.words: list[str] = [word for (word,) in catalog.fetch_rows("SELECT word FROM words")]
        self.terms = {term for (term,) in catalog.fetch_rows("SELECT term FROM postings")}
        self.ids_by_type: dict[str, int] = dict(catalog.fetch_rows("SELECT type, id FROM cards"))
        self.popularity: list[float] = [
            max(popularity, 0) for (popularity,) in catalog.fetch_rows("SELECT fame FROM cards ORDER BY id")
        ]
        self.ids_by_name: dict[str, list[int]] = {}
        for name, document_id in catalog.fetch_rows("SELECT name, card FROM names"):
            self.ids_by_name.setdefault(name, []).append(document_id)
        self.get_document = lru_cache(maxsize=1024)(self._load_document)
        self.get_postings = lru_cache(maxsize=1024)(self._load_postings)
        self.get_term_weights = lru_cache(maxsize=512)(self._compute_term_weights)

    def _load_document(self, document_id: int) -> NodeDocument:
        return NodeDocument(
            *json.loads(self._catalog.fetch_rows("SELECT card FROM cards WHERE id = ?", (document_id,))[0][0])
        )

    def _load_postings(self, term: str) -> tuple[float, dict[int, float]]:
        rows = self._catalog.fetch_rows("SELECT rarity, weights FROM postings WHERE term = ?", (term,))
        return (rows[0][0], dict(json.loads(rows[0][1]))) if rows else (0, {})

    def _compute_term_weights(self, term: str) -> dict[int, float]:
        """Return, by document ID, the highest weight of `term` or any of its synonyms."""
        weights = dict(self.get_postings(term)[1])
        for synonym in SYNONYMS.get(term, ()):
            for document_id, weight in self.get_postings(synonym)[1].items():
                weights[document_id] = max(weights.get(document_id, 0), weight * SYNONYM_WEIGHT)
        return weights


def write_search_index(database: sqlite3.Connection, nodes: dict[str, OperationSelection]) -> None:
    """Create the search tables in `database` and index `nodes` in them."""
    database.executescript(_SCHEMA_SQL)
    postings: dict[str, dict[int, float]] = {}
    vocabulary: set[str] = set()
    for document_id, (node_type, node) in enumerate(nodes.items()):
        try:
            document, texts = _build_document(node, nodes), list(_iter_weighted_texts(node))
        except MALFORMED_DESCRIPTION_ERRORS:
            minimal_node = OperationSelection(
                {"name": node_type, "displayName": str(node.description.get("displayName"))}, node.version
            )
            document, texts = _build_document(minimal_node, nodes), list(_iter_weighted_texts(minimal_node))
        database.execute(
            "INSERT INTO cards VALUES (?, ?, ?, ?)", (document_id, node_type, document.popularity, json.dumps(document))
        )
        # Retired nodes and tool variants are found only by their type name, or through their base node.
        if node.description.get("hidden") or _is_tool_variant(node_type, nodes):
            continue
        names = {"".join(split_words(name)) for name in _list_names(document.label, node_type)}
        database.executemany("INSERT INTO names VALUES (?, ?)", ((name, document_id) for name in sorted(names)))
        for weight, text in texts:
            # Users type "YouTube" both as one word and as two.
            for word in remove_stop_words(split_words(text) + split_words(text.lower())):
                weights = postings.setdefault(stem_word(word), {})
                weights[document_id] = max(weight, weights.get(document_id, 0))
                vocabulary.add(word)
    database.executemany("INSERT INTO words VALUES (?)", ((word,) for word in sorted(vocabulary)))
    database.executemany(
        "INSERT INTO postings VALUES (?, ?, ?)",
        (
            (term, math.log(1 + len(nodes) / (2 + sum(weights.values()))), json.dumps(list(weights.items())))
            for term, weights in postings.items()
        ),
    )


def _is_tool_variant(node_type: str, nodes: dict[str, OperationSelection]) -> bool:
    base_nodes = (
        nodes.get(node_type.removesuffix(suffix))
        for suffix in (APPROVAL_TOOL_SUFFIX, TOOL_SUFFIX)
        if node_type.endswith(suffix)
    )
    return any(
        base_node and (base_node.description.get("usableAsTool") or node_type.endswith(APPROVAL_TOOL_SUFFIX))
        for base_node in base_nodes
    )


def _list_names(label: str, node_type: str) -> list[str]:
    """Return a node's label, short type name and aliases.

    For a label such as "Microsoft Outlook", the product name is included too.
    """
    names = [label.partition("(")[0], node_type.rpartition(".")[2], *get_aliases(node_type)]
    vendor, _, product = names[0].partition(" ")
    return (
        [*names, product]
        if vendor.lower() in VENDORS and extract_terms(product) not in (["chat"], ["trigger"])
        else names
    )


def _extract_brands(names: list[list[str]]) -> list[tuple[list[str], bool]]:
    """Return the service names in `names`, such as "Pinecone" in "Pinecone Vector Store"."""
    brands = ([word for word in name if word not in get_name_terms("generic")] for name in names)
    return [(brand, get_name_terms("everyday").issuperset(brand)) for brand in brands if brand]


def _is_service(node: OperationSelection) -> bool:
    """Return whether `node` integrates a service. Many core nodes accept a credential, but only in some modes."""
    credentials = list(node.iter_applicable_entries(node.description.get("credentials") or ()))
    if credentials and node.fields.by_name.keys() & {"resource", "event", "events", "triggerOn", "pollTimes"}:
        return True
    return any(field.prop.get("required") and not conditions for field, conditions in credentials)


def _iter_weighted_texts(node: OperationSelection) -> Iterator[tuple[float, str]]:
    description = node.description
    codex = description.get("codex") or {}
    yield from ((_NAME_WEIGHT, name) for name in _list_names(description["displayName"], description["name"]))
    yield _PURPOSE_WEIGHT, " ".join(get_purposes(description["name"]))
    yield _ALIAS_WEIGHT, " ".join([description["displayName"], *(codex.get("alias") or ())])
    yield _DESCRIPTION_WEIGHT, description.get("description") or ""
    yield from ((_ACTION_WEIGHT, text) for text, _ in _iter_actions(node))
    yield _DETAIL_WEIGHT, " ".join(codex.get("categories") or ())
    yield _DETAIL_WEIGHT, " ".join(text for _, text in iter_strings(codex.get("subcategories")))
    for field in node.fields:
        if "resource" not in node.fields.by_name and field.type != "notice":
            labels = [
                field.prop.get("displayName"),
                *(member.get("displayName") for member in field.prop.get("options") or ()),
            ]
            yield _DETAIL_WEIGHT, " ".join(filter(None, labels))
        if field.name in {"operation", "mode", "action", "event", "events", "updates", "trigger", "triggerOn"}:
            for option in node.list_options(field):
                yield (
                    _DETAIL_WEIGHT,
                    f"{option.get('name', '')} {summarize_help_text(option.get('description') or '', 100)}",
                )


def _iter_actions(node: OperationSelection) -> Iterator[tuple[str, str]]:
    for narrowed, option in node.iter_operations():
        if option:
            suggested = narrowed.selected if _is_available_by_default(narrowed) else {}
            discriminators = " ".join(f"{name}={value}" for name, value in suggested.items())
            action_name = f"{option.get('name', '')} {narrowed.selected.get('resource', '')}"
            if option["value"] == SEND_AND_WAIT:
                phrases = [*get_purposes(SEND_AND_WAIT), f"wait {action_name}"]
            else:
                phrases = [action_name, f"{option.get('action', '')} {action_name}"]
                if option["value"] == "upsert":
                    phrases.append(f"upsert {phrases[1]}")
            yield from ((phrase, discriminators) for phrase in phrases)
    for field in node.fields.by_name.get("action", ()):
        yield from ((option.get("name", ""), "") for option in node.list_options(field))
    if not node.get_choices("operation"):
        for mode, option in node.get_choices("mode").items():
            yield f"{option.get('action', '')} {option.get('name', '')}", f"mode={mode}"


def _is_available_by_default(node: OperationSelection) -> bool:
    """Return whether the selected operation exists with default parameters.

    Some require another authentication method.
    """
    operation_field = get_parameter_values(
        node.description, {"typeVersion": node.version, "parameters": node.selected}
    ).get_visible_field("operation")
    return operation_field is None or node.selected.get("operation") in operation_field.option_values


def _build_document(node: OperationSelection, nodes: dict[str, OperationSelection]) -> NodeDocument:
    description = node.description
    node_type = description["name"]
    purpose = summarize_help_text(description.get("description") or "", 100)
    phrases = [(text, "") for text in (purpose, *get_purposes(node_type))]
    base_type = node_type.removesuffix(APPROVAL_TOOL_SUFFIX).removesuffix(TOOL_SUFFIX).removesuffix("Trigger")
    related_types = (base_type + suffix for suffix in ("", "Trigger", TOOL_SUFFIX, APPROVAL_TOOL_SUFFIX))
    actions = (
        (tuple(dict.fromkeys(extract_terms(text))), discriminators)
        for text, discriminators in (*_iter_actions(node), *phrases)
    )
    outputs = description.get("outputs")
    spellings = (
        spelling for name in _list_names(description["displayName"], node_type) for spelling in (name, name.lower())
    )
    names = [list(name) for name in dict.fromkeys(tuple(extract_terms(spelling)) for spelling in spellings) if name]
    is_service = _is_service(node)
    return NodeDocument(
        type=node_type,
        version=node.version,
        label=collapse_whitespace(description["displayName"]) + (" (retired)" if description.get("hidden") else ""),
        purpose=purpose,
        choices=format_choices(node),
        related=[
            name
            for name in related_types
            if name != node_type and name in nodes and not nodes[name].description.get("hidden")
        ],
        required_subnodes=[
            field.name for field, conditions in node.iter_subnodes() if field.prop.get("required") and not conditions
        ],
        is_trigger="trigger" in (description.get("group") or ()),
        is_subnode=isinstance(outputs, list) and "ai_" in json.dumps(outputs),
        is_tool="ai_tool" in json.dumps(outputs) and isinstance(outputs, list),
        is_service=is_service,
        popularity=get_popularity(node_type) or get_popularity(base_type),
        names=names,
        brands=_extract_brands(names) if is_service else [],
        actions=[action for action in dict.fromkeys(actions) if action[0]],
    )
