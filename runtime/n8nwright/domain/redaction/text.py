"""Locate the secrets in a string.

Every response is scanned, so each pattern is bounded or possessive, and runs only on text that contains its hint.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from n8nwright.domain.redaction.classification import is_placeholder, is_secret
from n8nwright.domain.redaction.field_names import SecretLabel, classify_name, split_words
from n8nwright.domain.redaction.markers import MARKER_PATTERN, MarkerFactory, get_plain_marker
from n8nwright.domain.redaction.patterns import (
    CONTEXT_PATTERNS,
    KEY_FORMATS,
    MIN_UNHINTED_KEY_LENGTH,
    UNHINTED_KEY_FORMATS,
)
from n8nwright.domain.redaction.prose import find_prose_secrets

type Span = tuple[int, int]
type _Finder = Callable[[str, str], Iterable[Span]]

_SCHEME = re.compile(r"\s*+(?:(?:bearer|basic|token|bot|key|api-?key|[\w-]{1,20}-(?:key|token))\s++)?", re.I)
_SUBSTITUTION = re.compile(
    r"\{\{(?=[\s$]|[^{}]*+\}\})(?:(?!\{\{|\}\}).)*+(?:\}\})?|\$\{[^{}]*+\}|<__PLACEHOLDER[^<>]*+>", re.DOTALL
)
_LITERAL = re.compile(r"""(['"`])((?:(?!\1)[^\\]|\\.)*+)\1?""")
_BEFORE_RESULT = re.compile(r"(?:\{\{|\|\||\?\?|[+?:]|btoa\(|Buffer\.from\()\s*$")
_LITERAL_TOKEN = re.compile(r"[^\s;,=]{8,}")


def find_labelled_spans(value: str, label: SecretLabel, offset: int = 0) -> list[Span]:
    """Return the secret spans in `value`, whose field has `label`.

    A scheme such as "Bearer" and variables are excluded.
    """
    start = 1 if value.startswith("=") else 0
    if label is not SecretLabel.PASSWORD and (scheme := _SCHEME.match(value, start)):
        start = scheme.end()
        if label is SecretLabel.AMBIGUOUS and scheme[0].strip():
            label = SecretLabel.TOKEN
    substitutions = list(_SUBSTITUTION.finditer(value, start))
    if not substitutions:
        return [(offset + start, offset + len(value))] if is_secret(value[start:], label) else []
    spans = []
    for substitution in [*substitutions, None]:
        for token in _LITERAL_TOKEN.finditer(value, start, substitution.start() if substitution else len(value)):
            is_name = value.startswith("=", token.end()) and not value.startswith("==", token.end())
            if not is_name and is_secret(token[0], label):
                spans.append((offset + token.start(), offset + token.end()))
        if substitution:
            spans += _find_result_literals(substitution[0], label, offset + substitution.start())
            start = substitution.end()
    return spans


def _find_result_literals(code: str, label: SecretLabel, offset: int) -> Iterator[Span]:
    """Yield the secrets in literals that become the value, as in `{{ $json.token || 'abc' }}`, but not in names."""
    for literal in _LITERAL.finditer(code):
        is_result = _BEFORE_RESULT.search(code, max(0, literal.start() - 24), literal.start())
        if is_result and len(literal[2]) >= 4 and "{{" not in literal[2]:
            yield from find_labelled_spans(literal[2], label, offset + literal.start(2))


_QUOTE = r"""\\{0,7}+["'`]"""
_ASSIGNMENT = re.compile(
    r"(?:key|token|secret|pass(?:word|wort|wd|phrase|code)?|pwd|auth(?:orization)?|cookies?|jwt|sig(?:nature)?|appid)"
    rf"(?P<suffix>[\w-]{{0,24}}+)(?P<quote>{_QUOTE})?\]?(?:: str(?:ing)?(?= =)| provided)?[ \t]{{0,40}}+"
    rf"(?P<sign>[!=]==?|=>|:=|[:=]|(?<=[\"'`]),)(?P<gap>\s{{0,40}}+)"
    rf"(?:[\w$.]{{1,80}}+ ?(?:\|\||\?\?|or) ?(?={_QUOTE}))?"
)
_PAIR = re.compile(
    rf"(?:name|key|fieldid)(?:{_QUOTE})?: ?{_QUOTE}(?P<name>[\w =.-]{{1,80}}+){_QUOTE},(?:\s|\\n){{0,80}}+"
    rf"(?:(?:{_QUOTE})?type(?:{_QUOTE})?: ?{_QUOTE}string{_QUOTE},\s{{0,80}}+)?"
    rf"(?:{_QUOTE})?(?:string|field)?value(?:{_QUOTE})?: ?"
)
_NAME_BACKWARDS = re.compile(r"[\w-]*+(?: (?:ipa|terces|etavirp|ssecca)\b)?", re.IGNORECASE)
_QUOTED = re.compile(
    r"""(["'`])(?P<plain>(?:\{\{[^{}\n]*+\}\}|\$\{[^{}\n]*+\}|(?!\1)[^\\\n]|\\.)*+)\1?"""
    r"""|(\\{1,7}+["'`])(?P<escaped>(?:\{\{[^{}\n]*+\}\}|(?!\3).)*+)\3?"""
)
# Matches what follows if the quote after `token=` closed a string instead of opening one.
_BETWEEN_STRINGS = re.compile(r"\s|\+[^+]*+\+$|[,;)\]}](?:[\s;,.)\]}]|$)|\.\w+\(|,\w+:")
_BARE = re.compile(rf"""(?:{MARKER_PATTERN.pattern}|[^\s&"'`<>;,(){{}}\[\]\\])++""")
_ACCOUNT_FIELD = re.compile(r"user|login|auth|host")
_DOCUMENTATION_URL = re.compile(r"https?://[\w.-]++[A-Za-z/._#-]*+")
_REST_OF_HEADER = re.compile(r"""[\w.-]{1,80}+=[^\n\r"'`\\]*+""")
_CODE = re.compile(
    r"[$!=/].*|[A-Za-z_]\w{0,30}(?:\??\.[A-Za-z_]\w{0,30})+\??\.?|[\d.]{1,5}|[A-Za-z_]+|(?i:[a-z_]*(?:key|token|secret|pass(?:word)?|value)\d)"
)


def _find_assigned_secrets(text: str, lowered: str) -> Iterator[Span]:
    """Yield the secret values that are assigned to a name.

    The forms are `apiKey = 'x'`, `"token": "x"`, `?api_key=x`, `Cookie: a=x` and `headers.set('Token', 'x')`.
    """
    position = 0
    while match := _ASSIGNMENT.search(lowered, position):
        position = match.end()
        name_end = match.end("suffix")
        backwards = _NAME_BACKWARDS.match(text[max(0, name_end - 80) : name_end][::-1])
        name = backwards[0][::-1] if backwards else ""
        if not (label := classify_name(name)):
            continue
        prefix = lowered[max(0, name_end - len(name) - 12) : name_end - len(name)]
        if match["sign"] == "," and not prefix[:-1].endswith(("set(", "append(", "header(")):
            continue
        if match["quote"] and prefix[:-1].endswith("? "):
            continue
        if name.lower() == "pass" and _ACCOUNT_FIELD.search(lowered, max(0, name_end - 100), name_end):
            label = SecretLabel.PASSWORD
        in_query = match["sign"] == "=" and not match["gap"] and prefix.endswith(("?", "&", "&amp;"))
        if not in_query and (quoted := _QUOTED.match(text, position)):
            group = quoted.lastgroup or "plain"
            if not _BETWEEN_STRINGS.match(quoted[group]):
                yield from _find_spans_unless_choice(quoted[group], name, label, quoted.start(group))
                position = quoted.end()
        elif label is SecretLabel.GROUP and match["sign"] == ":" and (header := _REST_OF_HEADER.match(text, position)):
            yield from find_labelled_spans(header[0], label, position)
            position = header.end()
        elif bare := _match_unquoted_value(text, position, name):
            is_listed = prefix.endswith(";") or text.startswith("&", bare.end())
            is_setting = match["sign"] == "=" and not match["gap"] and (name.isupper() or is_listed)
            is_code = text.startswith(("(", "["), bare.end()) or (len(bare[0]) < 200 and _CODE.fullmatch(bare[0]))
            # Markdown emphasis after the colon, or a link to where the secret is issued.
            is_code = is_code or bare[0] in ("**", "__", "*") or _DOCUMENTATION_URL.fullmatch(bare[0])
            if label is SecretLabel.AMBIGUOUS and ((is_setting and name.isupper()) or name.startswith("--")):
                label = SecretLabel.TOKEN
            if in_query or is_setting or name.startswith("--") or (not is_code and not bare[0].isalpha()):
                if (
                    label < SecretLabel.TOKEN
                    and in_query
                    and name.lower() in ("key", "sig", "signature", "auth", "appid")
                ):
                    label = SecretLabel.TOKEN if len(bare[0]) >= 12 else label
                if is_secret(bare[0], label) and not bare[0].endswith("$") and "process.env" not in bare[0]:
                    yield bare.span()
            position = bare.end()


def _match_unquoted_value(text: str, position: int, name: str) -> re.Match[str] | None:
    if name.lower().endswith("authorization") and (scheme := _SCHEME.match(text, position)):
        position = scheme.end()
    return _BARE.match(text, position)


def _find_spans_unless_choice(value: str, name: str, label: SecretLabel, offset: int) -> list[Span]:
    return [] if is_choice(value, name) else find_labelled_spans(value, label, offset)


def is_choice(value: str, name: str) -> bool:
    """Return whether `value` is an option or a column heading instead of a secret.

    Examples are `{name: "API Key", value: "airtableApi"}` and `{token: "token"}`.
    """
    if len(value) > 60 or not re.fullmatch(r"[A-Za-z _-]+", value):
        return False
    is_identifier = " " in name and re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)*(?:Api|Token|Key|Auth)", value)
    return bool(is_identifier) or split_words(value) == split_words(name)


def _find_pair_secrets(text: str, lowered: str) -> Iterator[Span]:
    """Yield the values of pairs such as `{ name: 'X-Api-Key', value: 'x' }` in SDK code or JSON text."""
    position = 0
    while match := _PAIR.search(lowered, position):
        position = match.end()
        name = text[match.start("name") : match.end("name")]
        if (label := classify_name(name)) and (quoted := _QUOTED.match(text, position)):
            group = quoted.lastgroup or "plain"
            yield from _find_spans_unless_choice(quoted[group], name, label, quoted.start(group))
            position = quoted.end()


def _create_pattern_finder(pattern: str) -> _Finder:
    """Create a finder for `pattern`, whose last matched group is the secret."""

    def find_spans(text: str, lowered: str) -> Iterator[Span]:
        # Compiled on first use and then cached by `re`, because most patterns never run.
        for match in re.finditer(pattern, text, re.ASCII):
            group = match.lastindex or 0
            if not is_placeholder(match[group]) and "{{" not in match[group] and "${" not in match[group]:
                yield match.span(group)

    return find_spans


def _create_token_finder(pattern: str) -> _Finder:
    return _create_pattern_finder(rf"(?:(?<![\w-])|(?<=\\[nt]))({pattern})")


_NAME_HINTS = ("key", "token", "secret", "pass", "pwd", "auth", "cookie", "jwt", "sig=", "signature", "appid")
_FINDERS: list[tuple[tuple[str, ...], _Finder]] = [
    (_NAME_HINTS, _find_assigned_secrets),
    (_NAME_HINTS, _find_pair_secrets),
    (("key", "token", "secret", "pass", "pwd"), find_prose_secrets),
    *((hints, _create_pattern_finder(pattern)) for hints, pattern in CONTEXT_PATTERNS),
    *((hints, _create_token_finder(pattern)) for hints, pattern in KEY_FORMATS),
    (("[redacted",), lambda text, _: (match.span() for match in MARKER_PATTERN.finditer(text))),
    (
        ("bearer ",),
        _create_pattern_finder(
            r"(?:[Bb]earer|BEARER) ++(?![A-Za-z][a-z]{0,15}(?:-[a-z]+)?\.?(?![\w.~+/|-]))([\w.~+/|=-]{6,}+)"
        ),
    ),
    (
        ("basic ",),
        _create_pattern_finder(
            r"Basic (?=[A-Za-z0-9+/]{1,40}?[a-z0-9][A-Z]{2}|[A-Za-z0-9+/]++=)([A-Za-z0-9+/]{8,}+={0,2})"
        ),
    ),
    (("://",), _create_pattern_finder(r"""://[^\s/:"'`]{0,128}+:([^\s/"'`]{1,256})@(?=[\w\[{$])""")),
    (("://",), _create_pattern_finder(r"://(?=[A-Za-z_-]{0,128}+\d)([\w-]{20,256}+):?@")),
    (
        ("</",),
        _create_pattern_finder(
            r"(?i)<(?:\w{1,20}:)?\w{0,20}(?:password|secret|api_?key|(?:access|auth)_?token)>([^<\s]++)</"
        ),
    ),
    (("password '",), _create_pattern_finder(r"(?:WITH|LOGIN|ENCRYPTED) PASSWORD '([^'\n]++)'")),
    (
        ("%3d",),
        _create_pattern_finder(
            r"(?i)(?:%3F|%26)(?:api_?key|(?:access_)?token|(?:client_)?secret|password)%3D([\w.-]{5,}+)"
        ),
    ),
    (("curl ",), _create_pattern_finder(r"""\s(?:-u|--user) ["']?[^\s:"']{1,128}+:([^\s"']++)""")),
    (("eyj",), _create_token_finder(r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w.-]*[\w-]")),
    (
        ("-----begin",),
        _create_pattern_finder(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----((?:[\w\s+/=\\:,]|-(?!-)){20,}+)"),
    ),
    (("sk-",), _create_token_finder(r"sk-(?=[A-Za-z_-]{0,200}+\d|[\w-]{0,20}[A-Za-z]{20})[\w-]{16,}+")),
    (("k_live_", "k_test_", "whsec_"), _create_token_finder(r"(?:[sr]k_(?:live|test)|whsec)_\w{10,}+")),
    (
        ("ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_"),
        _create_token_finder(r"(?:gh[posur]|github_pat)_\w{20,}+"),
    ),
    (("xox", "xapp-", "glpat-", "tvly-"), _create_token_finder(r"(?:xox[a-z]|xapp|glpat|tvly)-[\w-]{10,}+")),
    (("akia", "asia"), _create_token_finder(r"A[KS]IA[A-Z0-9]{16}\b")),
    (("aiza", "ya29.", "gocspx-"), _create_token_finder(r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}+")),
    (("sg.",), _create_token_finder(r"SG\.[\w-]{16,}+\.[\w-]{16,}+")),
    (
        ("hf_", "gsk_", "npm_", "ntn_", "secret", "shpat_", "r8_", "_api_", "xai-", "pplx-", "dop_v1_"),
        _create_token_finder(
            r"(?:(?:hf|gsk|npm|ntn|secret|shpat|r8|dop_v1|(?:apify|n8n|lin)_api)_|xai-|pplx-)[A-Za-z0-9]{30,}+"
        ),
    ),
    (("pat-",), _create_token_finder(r"pat-[a-z]{2}\d-[0-9a-f-]{36}")),
    (
        ("hooks.slack.com",),
        _create_pattern_finder(r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]++/){1,3}+(\w++)"),
    ),
    (("/webhooks/",), _create_pattern_finder(r"discord(?:app)?\.com/api/(?:v\d++/)?webhooks/\d++/([\w-]++)")),
    (("/bot",), _create_pattern_finder(r"/bot(\d{5,}+:[\w-]{20,}+)")),
    ((":aa",), _create_token_finder(r"\d{6,12}+:AA[\w-]{30,}+")),
    (("webhook.office.com",), _create_pattern_finder(r"/IncomingWebhook/([\w/-]++)")),
    (("inviteeid=",), _create_pattern_finder(r"invite[er]Id=([\w-]++)")),
]
_UNHINTED_KEYS = [re.compile(pattern, re.ASCII) for pattern in UNHINTED_KEY_FORMATS]
_FINDERS_BY_HINT: dict[str, list[_Finder]] = {}
for _hints, _finder in _FINDERS:
    for _hint in _hints:
        _FINDERS_BY_HINT.setdefault(_hint, []).append(_finder)
# Grouped by first letter, since `re` tries every alternative at every offset.
_ANY_HINT = re.compile(
    "|".join(
        f"{re.escape(first)}(?:{'|'.join(re.escape(hint[1:]) for hint in hints)})"
        for first, hints in groupby(sorted(_FINDERS_BY_HINT), key=lambda hint: hint[0])
    )
)


def find_text_spans(text: str) -> list[Span]:
    """Return the spans of the secrets that are recognizable from `text` alone. They are unordered and may overlap."""
    # Only ASCII is lowered, because lowering other letters can change the length.
    lowered = text.lower() if text.isascii() else text.encode("ascii", "replace").decode().lower()
    spans = []
    if len(text) >= MIN_UNHINTED_KEY_LENGTH:
        spans = [(match.start(1), match.end()) for pattern in _UNHINTED_KEYS for match in pattern.finditer(text)]
    if len(text) < 200 and not _ANY_HINT.search(lowered):
        return spans
    finders = {finder for hint, hinted in _FINDERS_BY_HINT.items() if hint in lowered for finder in hinted}
    return spans + [span for finder in finders for span in finder(text, lowered)]


def merge_spans(spans: list[Span]) -> list[Span]:
    """Return `spans` sorted, with overlapping ones merged."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def mask_spans(text: str, spans: list[Span], create_marker: MarkerFactory = get_plain_marker) -> str:
    """Replace each of the sorted, disjoint `spans` of `text` with its marker."""
    segments, position = [], 0
    for start, end in spans:
        segments += [text[position:start], create_marker(text[start:end])]
        position = end
    return "".join([*segments, text[position:]])
