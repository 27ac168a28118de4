"""Create and recognize placeholders for values that the user will supply."""

import re

PLACEHOLDER_PREFIX = "<__PLACEHOLDER_VALUE__"
PLACEHOLDER_HINT = re.compile(rf"{PLACEHOLDER_PREFIX}(.*?)__>", re.DOTALL)
# An informal placeholder, such as YOUR_API_KEY, that cannot be mistaken for a real value.
INFORMAL_PLACEHOLDER = re.compile(r"YOUR(?:_[A-Z0-9]+){1,8}")
_PLACEHOLDER_INDICATOR = re.compile(
    r"(?i:(?<![a-z])(?:your|redacted|placeholder|example(?!\.)|todo|replace|change_?me|here|x{4,})(?![a-z]))"
    r"|<[^<>]++>|\[[^\[\]]++\]|\{[^{}]++\}|\.{3}|^[A-Z]++(?:[_ ][A-Z0-9]++)++$"
)


def format_placeholder(hint: str) -> str:
    """Return n8n's placeholder value for `hint`."""
    return f"{PLACEHOLDER_PREFIX}{hint}__>"


def is_likely_placeholder(text: str) -> bool:
    """Return whether `text`, which is known not to be a real ID, URL or key, appears to be a deliberate placeholder."""
    return bool(_PLACEHOLDER_INDICATOR.search(text[:500]))
