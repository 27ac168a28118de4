"""Define the patterns of secrets in commands, library calls and URLs, and the key formats of providers.

Each entry has lowercase hints, one of which must be in the text, and a pattern whose last matched group is the secret.
"""

_ARGUMENT = r"""(?:'([^'\n]{1,256}+)'|"([^"\n$][^"\n]{0,256}+)"|([^\s"'`;|&<>\\$-][^\s"'`;|<>\\]{0,256}+))"""
_STRING_LITERAL = r"""["'`]([^"'`\n]{4,256}+)["'`]"""


def _build_option_pattern(program: str, option: str) -> str:
    """Build the pattern for the argument of `option` within one invocation of `program`."""
    skipped = r"""(?:'[^'\n]{0,200}+'|"[^"\n]{0,200}+"|\\\n|[^\n|;&'"]){0,200}?"""
    return rf"\b(?:{program})(?=\s){skipped}\s{option}{_ARGUMENT}"


CONTEXT_PATTERNS: list[tuple[tuple[str, ...], str]] = [
    # These programs prompt for the password if a space follows -p.
    (("mysql", "mariadb", "7z"), _build_option_pattern(r"mysql\w{0,10}|mariadb[\w-]{0,10}|7za?", "-p")),
    (("sshpass",), rf"\bsshpass\s++-p ?{_ARGUMENT}"),
    (("redis-cli", "valkey-cli"), _build_option_pattern("(?:redis|valkey)-cli", "-a ")),
    (
        (" login ", "mongo"),
        _build_option_pattern(
            r"(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?", "-p "
        ),
    ),
    (("sqlcmd", "bcp ", "zip ", "mosquitto_"), _build_option_pattern("sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub", "-P ")),
    (("ldap",), _build_option_pattern("ldap(?:search|add|modify|delete|whoami)", "-w ")),
    ((" pass:",), rf"\s-pass(?:in|out)? pass:{_ARGUMENT}"),
    (("identified ",), r"(?i)IDENTIFIED (?:WITH \w{1,40} )?BY '([^'\n]++)'"),
    (
        ("createhmac(", "jwt."),
        rf"(?:createHmac|jwt\.(?:sign|verify|encode|decode))\([^,()\n]{{1,80}}+, ?{_STRING_LITERAL}",
    ),
    (("auth=(", "auth("), rf"(?:auth=|(?:Basic|Digest)Auth)\([^,()\n]{{1,80}}+, ?{_STRING_LITERAL}"),
    (("btoa(",), r"""btoa\(["'`][\w.@-]{1,80}+:([^\s"'`/]{4,256}+)["'`]\)"""),
    (("buffer.from(",), r"""Buffer\.from\(["'`][\w.@-]{1,80}+:([^\s"'`/]{4,256}+)["'`]\)\.toString\(.base64"""),
    (("code=",), r"[?&]code=(?=[\w%/-]{0,60}?\d)([\w%/=.-]{30,}+)"),
    (("alchemy.com/", "infura.io/"), r"(?:alchemy\.com|infura\.io)/(?:\w{1,8}/)?v\d/([\w-]{20,}+)"),
    (("/with/key/",), r"/with/key/([\w-]{16,}+)"),
]

# Each pattern is the whole secret, and matches only at the start of a word.
KEY_FORMATS: list[tuple[tuple[str, ...], str]] = [
    (("sb_secret_", "sbp_"), r"sb_secret_[\w-]{20,}+|sbp_(?:\w{1,8}_)?[0-9a-f]{40}"),  # Supabase
    (("xkeysib-", "xsmtpsib-"), r"x(?:key|smtp)sib-[\w-]{32,}+"),  # Brevo
    (("key-",), r"key-(?=[a-z]{0,31}\d)[0-9a-z]{32}(?![\w-])"),  # Mailgun
    (("-us",), r"[0-9a-f]{32}-us\d{1,2}\b"),  # Mailchimp
    (("fc-", "sk_"), r"fc-[0-9a-f]{32}\b|sk_[0-9a-f]{40,}+"),  # Firecrawl, ElevenLabs
    (("eaa", "atatt", "1//"), r"EAA(?=[A-Za-z]{0,60}\d)[A-Za-z0-9]{80,}+(?![+/=])|ATATT[\w=-]{60,}+|1//[\w-]{40,}+"),
    (
        ("pcsk_", "shpss_", "shpca_", "figd_", "glsa_", "sntry", "dckr_pat_", "nvapi-", "pmak-", "sq0"),
        r"(?:(?:pcsk|shpss|shpca|figd|glsa|sntry[su]|dckr_pat)_|(?:nvapi|PMAK|sq0atp|sq0csp)-)[\w-]{22,}+",
    ),
]

# These have no rare prefix to serve as a hint. Each pattern starts with a literal, which `re` searches for quickly,
# and its group may be in a lookbehind. The secret extends from the start of the group to the end of the match.
UNHINTED_KEY_FORMATS = (
    r"\.(?<=(pat[A-Za-z0-9]{14})\.)[0-9a-f]{64}",  # Airtable
    r"-(?<=(?<![\w-])([0-9a-f]{32})-)[0-9a-f]{8}-[0-9a-f]{8}(?![\w-])",  # Mailgun
    r"_(?<=\b(re)_)(?=\w{0,32}\d)[A-Za-z0-9]{8,9}_[A-Za-z0-9]{24}\b",  # Resend
)
MIN_UNHINTED_KEY_LENGTH = 36
