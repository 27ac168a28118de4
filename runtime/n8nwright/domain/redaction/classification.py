"""Decide whether a value is a secret, given the label of its name."""

import re

from n8nwright.domain.redaction.field_names import SecretLabel

_PLACEHOLDER = re.compile(
    r"""<.*> | \[[a-z_ :-]*\] | \{[a-z_ .-]*\d?\} | %s | %\w+%
    | \$(?-i:[A-Z_]+) | \$(?:json|env|vars|secrets|credentials|\d)\b[\w.]*
    | \$\(.* | .{0,12}?(?:x{4,}|\*{3,}|\.{3}|…|•{3,})[x*•.\s-]*+ | [\W_]{0,3}
    | true|false|null|none|undefined|string|number|boolean|object|required|optional|default|redacted|n/a
    | bearer|basic
    | (?=.*(?:your|insert|enter|paste|replace|placeholder)) (?=.*(?:key|token|secret|pass|jwt|here|me$|placeholder))
      [a-z _.!:<>\[\]()-]+""",
    re.IGNORECASE | re.VERBOSE,
)
_RANDOM = re.compile(r"(?=(?:[^0-9]*+[0-9]){2})(?=[^A-Za-z]*+[A-Za-z])(?=.*?[A-Za-z0-9]{16})[\w+/=%:-]++", re.ASCII)
_ALPHANUMERIC_TOKEN = re.compile(r"(?!.*(?:oauth|://))(?=\D*+\d)(?=[^a-z]*+[a-z])\S{8,}+", re.IGNORECASE)
# Values that describe a secret or the result of a check.
_STATUS = re.compile(
    r"(?:in|un|not[ _])?(?:valid|set|known|available|authorized|changed|configured|provided|found|verified|needed)"
    r"|expired|missing|revoked|approved|denied|granted|rejected|declined|pending|failed|passed|success|error|hidden"
    r"|enabled|disabled|empty|incorrect|encrypted|hashed",
    re.IGNORECASE,
)
_WORD = r"(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,8})"
# Up to five words, or the address of a blockchain token.
_ORDINARY_TEXT = re.compile(rf"{_WORD}(?:[ ._-]{_WORD}){{0,4}}|0x[0-9a-fA-F]{{40}}")
_SECRET_INDICATOR = re.compile(
    r"secret|token|passw|key\b|letmein|change_?me|(?-i:[b-df-hj-np-tv-xz]{5})|^[a-f]{8,}$", re.IGNORECASE
)
_IDENTIFIER = re.compile(r"[A-Za-z][a-z]*+(?:[_-]?[A-Z]?[a-z]++)*+\d?|[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++|[A-Z]++")
_PASSWORD_WORD = re.compile(r"(?!.*(?i:password|passwd|pwd)$)[A-Za-z][a-z]{5,}+")
_END_OF_VALUE = re.compile(r"[.*_]{0,3}+[ \t]*+(?:$|[\r\n](?!\s*+[})\]])|<)")
_INFLECTED_WORD = re.compile(r".*(?:ed|ing|ion|ly|ment|ble|ate|ive|s)")


def is_secret(value: str, label: SecretLabel) -> bool:
    """Return whether `value`, the complete value of a name with `label`, is a secret."""
    if label < SecretLabel.TOKEN:
        pattern = _RANDOM if label is SecretLabel.POSSIBLE else _ALPHANUMERIC_TOKEN
        return len(value) <= 4096 and bool(pattern.fullmatch(value)) and not is_placeholder(value)
    if label is SecretLabel.AMBIGUOUS and _ORDINARY_TEXT.fullmatch(value) and not _SECRET_INDICATOR.search(value):
        return False
    has_min_length = len(value) >= (1 if label is SecretLabel.PASSWORD else 5)
    return has_min_length and not is_placeholder(value) and not _STATUS.fullmatch(value)


def is_prose_secret(value: str, label: SecretLabel, suffix: str | None) -> bool:
    """Return whether the unquoted word `value` is a secret, and not the next word of a sentence or an identifier.

    `suffix` is the text after `value` if the name was explicitly assigned, as with a colon. Otherwise it is None.
    """
    if not is_secret(value, label):
        return False
    is_mixed_case = value.isascii() and value.isalnum() and not value.isdecimal() and not _IDENTIFIER.fullmatch(value)
    if label is not SecretLabel.PASSWORD:
        if suffix is not None and label >= SecretLabel.TOKEN and _ALPHANUMERIC_TOKEN.fullmatch(value):
            return not _IDENTIFIER.fullmatch(value)
        return (is_mixed_case and len(value) >= 20) or bool(_RANDOM.fullmatch(value))
    if _ALPHANUMERIC_TOKEN.fullmatch(value):
        return suffix is not None or not re.fullmatch(r"[\da-z]++(?:[-_/.][\da-z]++)++", value)
    if suffix is None:
        return False
    if not _PASSWORD_WORD.fullmatch(value):
        return is_mixed_case and len(value) >= 8
    is_compound = len(value) >= 10 and not _INFLECTED_WORD.fullmatch(value)
    return bool(_END_OF_VALUE.match(suffix)) or (is_compound and suffix.startswith((" ", ", ", ". ")))


def is_placeholder(value: str) -> bool:
    """Return whether `value` only stands for a secret, as `YOUR_API_KEY` and `$TOKEN` do."""
    return len(value) <= 120 and bool(_PLACEHOLDER.fullmatch(value))
