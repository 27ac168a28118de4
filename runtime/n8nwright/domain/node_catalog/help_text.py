"""Tokenize and shorten the editor's help texts, to save an agent's tokens."""

import html
import re
from functools import lru_cache

_MARKUP = re.compile(r"</?(a|b|br|code|em|i|li|ol|p|span|strong|ul)\b[^<>]*>")
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<![A-Z]\.g\.)(?<=[.!?])\s+(?=[A-Z])")
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])\d*|[A-Z]?[a-z]+\d*|[^\W_]+")
# Sentences about the editor's own controls and links.
_EDITOR_ONLY = re.compile(r"Choose (\w+ )?from the list|(Learn|Read|More) (more|info)|Select (it )?from the list")
_REDUNDANT_PREFIX = re.compile(r"(Whether (or not )?(to )?|[Ee]\.?g\.?,? |The )")
_FILLER_WORDS = frozenset(
    _WORD.findall("a an are be by for in is of on should that the this to use used want whether which will you your")
)


def split_words(text: str) -> list[str]:
    """Return the lowercase words of `text`, splitting camelCase."""
    return [word.lower() for word in _WORD.findall(text)]


def collapse_whitespace(text: str) -> str:
    """Return `text` on one line, with single spaces between words."""
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def summarize_help_text(text: str, max_length: int) -> str:
    """Return, as plain text, the leading sentences of `text` that fit in about `max_length` characters."""
    sentences = _SENTENCE_END.split(collapse_whitespace(html.unescape(_MARKUP.sub(" ", text[: 8 * max_length]))))
    shortened = ""
    for sentence in sentences:
        if _EDITOR_ONLY.match(sentence):
            continue
        if shortened and len(shortened) + len(sentence) > max_length:
            break
        shortened = f"{shortened} {sentence}".lstrip()
    if prefix := _REDUNDANT_PREFIX.match(shortened):
        shortened = shortened[prefix.end() :]
    # A truncated sentence may mislead, so the first sentence may exceed `max_length` by half.
    if len(shortened) > 1.5 * max_length:
        return f"{shortened[:max_length].rpartition(' ')[0]}..."
    return shortened.removesuffix(".")


@lru_cache(maxsize=4096)
def has_new_words(text: str, name: str, min_count: int = 1) -> bool:
    """Return whether `text` has at least `min_count` significant words that are not in `name`."""
    name_letters = "".join(split_words(name))
    return (
        sum(word not in _FILLER_WORDS and word.removesuffix("s") not in name_letters for word in split_words(text))
        >= min_count
    )
