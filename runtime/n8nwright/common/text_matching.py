"""Suggest corrections for misspelled names."""

from collections.abc import Iterable
from unicodedata import normalize

from rapidfuzz import fuzz, process, utils


def find_closest_match(word: str, choices: Iterable[str], cutoff: int = 70) -> str | None:
    """Return the entry of `choices` most similar to `word`, or `None` if it scores below `cutoff` out of 100.

    Case and punctuation are ignored.
    """
    best_match = process.extractOne(
        word, list(choices), scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=cutoff
    )
    return best_match[0] if best_match else None


def format_suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the entry of `choices` closest to `word`.

    The sentence has a leading space. It is empty if no entry is close.
    """
    best_match = find_closest_match(word, choices)
    if best_match and best_match != word and normalize("NFC", best_match) == normalize("NFC", word):
        return f" '{best_match}' looks the same, but its accents are encoded differently. Copy that spelling."
    return f" Did you mean '{best_match}'?" if best_match else ""


def matches_query(text: str | None, query: str | None) -> bool:
    """Return whether `text` contains `query`, ignoring case. An empty `query` matches everything."""
    return not query or query.strip().casefold() in (text or "").casefold()


def extract_excerpt(text: str, start: int, end: int, context_length: int = 24) -> str:
    """Return `text[start:end]` with `context_length` characters on each side, and an ellipsis where more follows."""
    start, end = max(0, start - context_length), end + context_length
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
