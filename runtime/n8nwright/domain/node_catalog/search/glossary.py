"""Read the purposes, aliases and popularity of node types from the glossary's TOML file."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from n8nwright.domain.node_catalog.search.tokenizer import extract_terms
from n8nwright.domain.workflow.model import BASE, LANGCHAIN

_POPULARITY_BY_RANK = {"everywhere": 1.0, "common": 0.6, "demonstration": -1.0}


@cache
def _load_glossary() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "glossary.toml").read_text(encoding="utf-8"))


def _get_glossary_key(node_type: str) -> str:
    return node_type.removeprefix(BASE).removeprefix(LANGCHAIN)


def _split_phrases(*texts: str) -> list[str]:
    return [phrase.strip() for text in texts for phrase in text.split(",") if phrase.strip()]


def get_purposes(node_type: str) -> list[str]:
    """Return the phrases that describe what `node_type` is used for."""
    name = _get_glossary_key(node_type)
    fields = (field for field, services in _load_glossary()["fields"].items() if name in services.split())
    return _split_phrases(_load_glossary()["purposes"].get(name, ""), *fields)


def get_aliases(node_type: str) -> list[str]:
    """Return the alternative names of `node_type`."""
    return _split_phrases(_load_glossary()["aliases"].get(_get_glossary_key(node_type), ""))


def get_popularity(node_type: str) -> float:
    """Return the popularity of `node_type`: up to 1 for common nodes, -1 for demonstration nodes, 0 if unlisted."""
    return next(
        (
            _POPULARITY_BY_RANK[rank]
            for rank, names in _load_glossary()["popularity"].items()
            if _get_glossary_key(node_type) in names.split()
        ),
        0,
    )


@cache
def get_name_terms(category: str) -> frozenset[str]:
    """Return the terms that the glossary's `names` table lists under `category`."""
    return frozenset(extract_terms(_load_glossary()["names"][category]))
