"""Measure and wrap text without font metrics, since the viewer chooses the font."""

import unicodedata
from collections.abc import Iterator

_ELLIPSIS = "…"
# More code points than any line has, which bounds the work for a very long text.
_MAX_LINE_LENGTH = 1_000


def measure_text(text: str, font_size: float) -> float:
    """Return the estimated width of `text` in a sans-serif font of `font_size`."""
    return font_size * sum(map(_measure_grapheme, _iter_graphemes(text)))


def wrap_text(text: str, max_width: float, font_size: float, max_lines: int) -> list[str]:
    """Return at most `max_lines` lines of `text` that fit in `max_width`. An ellipsis marks omitted text."""
    max_length = max_width / font_size
    lines: list[str] = []
    remainder = " ".join(text[: _MAX_LINE_LENGTH * (max_lines + 1)].split())
    while remainder and len(lines) < max_lines:
        line = _get_fitting_prefix(remainder, max_length)
        if line != remainder and len(lines) == max_lines - 1:
            return [*lines, _get_fitting_prefix(remainder, max_length - 1).rstrip() + _ELLIPSIS]
        if line != remainder:
            line = line[: _find_line_break(remainder, len(line))]
        lines.append(line.rstrip())
        remainder = remainder[len(line) :].lstrip()
    return lines


def _iter_graphemes(text: str) -> Iterator[str]:
    return map(str, unicodedata.iter_graphemes(text))


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _measure_grapheme(grapheme: str) -> float:
    """Return the width of `grapheme` in em."""
    character = grapheme[0]
    if character in " iljtfrI.,:;!|'()[]/-":
        return 0.34
    if character in "mwMW@%":
        return 0.9
    if unicodedata.category(character) == "So":
        return 1.25
    if _is_wide(character):
        return 1.0
    if character.isupper():
        return 0.72
    # A cluster of an Indic script has several spacing characters.
    return (
        0.57
        if character.isascii()
        else 0.62 * max(1, sum(unicodedata.category(code_point) != "Mn" for code_point in grapheme))
    )


def _get_fitting_prefix(text: str, max_length: float) -> str:
    """Return the longest prefix of `text` within `max_length` em, which has at least one grapheme."""
    prefix, length = "", 0.0
    for grapheme in _iter_graphemes(text[:_MAX_LINE_LENGTH]):
        length += _measure_grapheme(grapheme)
        if prefix and length > max_length:
            break
        prefix += grapheme
    return prefix


def _find_line_break(text: str, max_index: int) -> int:
    """Return the index of the last line break opportunity up to `max_index`, or `max_index` if there is none."""
    if _is_wide(text[max_index]):
        return max_index
    indexes = (index for index in range(max_index, 0, -1) if text[index] == " " or text[index - 1] in "-_/")
    return next(indexes, max_index)
