"""Classify field names by how likely their values are to be secrets."""

import re
from enum import IntEnum
from functools import lru_cache


class SecretLabel(IntEnum):
    """The kind of secret that a field's name indicates."""

    NONE = 0
    # `key`, `mapsKey`: a secret only if the value looks random.
    POSSIBLE = 1
    # `auth`, `API_KEY_STRIPE`: a secret if the value is one word of letters and digits.
    LIKELY = 2
    TOKEN = 3
    # `token`, `pass`, `serviceKey`: names of ordinary data too, so a secret unless the value is ordinary words.
    AMBIGUOUS = 4
    # A secret regardless of its length, even if it is a number.
    PASSWORD = 5
    # `cookies`, `secrets`: the values of a nested object are secrets too, regardless of their names.
    GROUP = 6


_MAX_NAME_LENGTH = 80
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SUFFIXES = {"value", "string", "header", "hash", "b", "base", "plain", "prod", "production", "live", "test", "dev"}
_PASSWORD = re.compile(
    r"(?:password|passwd|passphrase|passcode|passwort|kennwort|wachtwoord|motdepasse|contrasen?a|pwd)$"
    r"|^(?:(?:db|smtp|ftp|mail|user|admin)(?:pass|pw)|pw|senha)$"
)
_TOKEN = re.compile(
    r"(?:token|secret|jwt|bearer|authorization"
    r"|(?:api|access|secret|private|auth|licen[sc]e|signing|encryption|subscription|master|app|application|client"
    r"|consumer|service|admin|role|functions|shared|webhook|account|hmac|ssh|developer)key)$"
)
_AMBIGUOUS = re.compile(
    r"^pass$|token$|.authorization$|(?:app|application|client|consumer|service|role|account|subscription)key$"
)
_AUTHENTICATION_QUALIFIER = re.compile(
    r"(?:access|api|auth|bearer|refresh|session|bot|verify|verification|secret|private|security|personal|webhook|admin"
    r"|client|app|csrf|xsrf|jwt|resume|reset|login|^id|^x[a-z]*)token$|^(?:proxy|http|x)authorization$"
)
_SECRET_WORDS = re.compile(r"\b(?:password|secret|tokens?|apikey|(?:api|private|access) key|auth code)\b")
_DESCRIBING_WORD = re.compile(
    r"(?:id|name|type|mode|ur[il]|path|field|count|usage|limit|at|date|time|expir[a-z]*|endpoint|address|arn|model)s?"
)
_NOT_SECRET = re.compile(
    r"(?:page|next|continuation|continue|pagination|paging|cursor|sync|delta|skip|max|per|stop|eos|bos|pad)token$"
    r"|(?:session|output|input|primary|foreign|unique|idempotency|cache|public|publishable|project|issue|partition|row"
    r"|sort|file|object|dedupe?|item|group|match|lookup|record|routing|message|thread|credential|site)key$"
    r"|(?:boarding|season|day|first|second|render)pass$"
)


def split_words(name: str) -> list[str]:
    """Split `name` into lowercase words, at changes of case and at characters other than letters."""
    return [word.lower() for word in _WORD.findall(name)]


def classify_name(name: str) -> SecretLabel:
    """Return the label of the field `name`."""
    return _classify_name_cached(name) if len(name) <= _MAX_NAME_LENGTH else SecretLabel.NONE


@lru_cache(maxsize=4096)
def _classify_name_cached(name: str) -> SecretLabel:
    name_words = split_words(name)
    while len(name_words) > 1 and name_words[-1] in _SUFFIXES:
        name_words.pop()
    joined = "".join(name_words)
    if not joined or _NOT_SECRET.search(joined):
        return SecretLabel.NONE
    if _PASSWORD.search(joined):
        return SecretLabel.PASSWORD
    if joined.endswith(("cookie", "cookies", "secrets", "apikeys", "passwords")):
        return SecretLabel.GROUP
    if _AMBIGUOUS.search(joined) and not _AUTHENTICATION_QUALIFIER.search(joined):
        return SecretLabel.AMBIGUOUS
    if _TOKEN.search(joined):
        return SecretLabel.TOKEN
    if name[:2] in ("x-", "X-") and name_words[-1] == "key":
        return SecretLabel.AMBIGUOUS
    if name_words[-1] in ("auth", "pass", "credential", "credentials"):
        return SecretLabel.LIKELY
    if _SECRET_WORDS.search(" ".join(name_words)) and not _DESCRIBING_WORD.fullmatch(name_words[-1]):
        return SecretLabel.LIKELY
    if name_words[-1] in ("key", "signature", "sig", "pat", "appid"):
        return SecretLabel.POSSIBLE
    return SecretLabel.NONE
