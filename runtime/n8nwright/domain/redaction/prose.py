"""Find secrets that follow their name in Markdown, HTML, a sentence or a command-line option."""

import re
from collections.abc import Iterator

from n8nwright.domain.redaction.classification import is_placeholder, is_prose_secret, is_secret
from n8nwright.domain.redaction.field_names import classify_name

_EMPHASIS = r"(?:[*_`]{1,3}+|</?(?:b|i|em|strong|code)>)"
_NAMED_VALUE = re.compile(
    r"(?P<name>key|token|secret|pass(?:word|wort|wd|phrase|code)?|pwd)(?![a-z0-9])"
    rf"(?: \([^()\n]{{1,30}}+\))?{_EMPHASIS}?"
    r"(?P<separator> {0,40}+[:=] | {0,40}+:| {0,40}+\|(?!\|)| [-\u2013\u2014] | is:? | )"
    rf"(?:{_EMPHASIS}(?=\s))?\s{{0,40}}+(?P<opening>{_EMPHASIS}{{0,2}}+[\"']?)"
)
_VALUE = re.compile(r"""[^\s`"'<>|\\]{1,4096}+""")
_QUOTED_VALUE = re.compile(r"""[^\n"']{1,256}+(?=["'])""")
_REVERSED_NAME = re.compile(r"([\w-]++)(?: [A-Za-z]++)?")
_CODE_SYNTAX = re.compile(r"[()\[\]{}]|^[$=/-]|://|^[A-Za-z_]\w*+(?:\??\.[A-Za-z_]\w{0,30}+)++$")


def find_prose_secrets(text: str, lowered: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of the values in `**API key:** x`, `| Token | x |`, `the password is x` and `--token x`."""
    position = 0
    while match := _NAMED_VALUE.search(lowered, position):
        position, name_end = match.end(), match.end("name")
        reversed_name = _REVERSED_NAME.match(text[max(0, name_end - 60) : name_end][::-1])
        # The argument of this program's own command is a workflow ID.
        if not reversed_name or text.endswith("`n8nwright token ", 0, position):
            continue
        is_option = reversed_name[1].endswith("--") and match["separator"] == " "
        label = classify_name(reversed_name[1 if is_option else 0][::-1].rstrip("_"))
        is_quoted = match["opening"].endswith(("'", '"'))
        # Quoted values of assignments are code, which the assignment finder parses.
        is_assignment = match["separator"].strip() in (":", "=")
        if not label or (is_quoted and is_assignment and not re.search("[*>]", match[0])):
            continue
        if not (token := (_QUOTED_VALUE if is_quoted else _VALUE).match(text, position)):
            continue
        value = token[0] if is_option or is_quoted else token[0].rstrip(".,;:)").removesuffix(match["opening"])
        if is_placeholder(value) or _CODE_SYNTAX.search(value):
            continue
        if is_option:
            is_match = len(value) >= 4 and is_secret(value, label) and not reversed_name[1].endswith("-on--")
        elif match["separator"].strip() == "=" and not re.search("[*_>]", match[0]):
            is_match = False
        else:
            is_delimited = is_quoted or "`" in match["opening"]
            suffix = "" if is_delimited else text[position + len(value) : position + len(value) + 40]
            is_explicit = is_assignment or (is_delimited and " is" in match["separator"])
            is_match = is_prose_secret(value, label, suffix if is_explicit else None)
        if is_match:
            yield position, position + len(value)
            position += len(value)
