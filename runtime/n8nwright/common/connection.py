"""The URL and credentials of the n8n instance."""

import base64
import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from n8nwright.errors import N8nwrightError, NotConfiguredError

HEADER_PREFIX = "N8NWRIGHT_HEADER_"

# Suffixes that users paste after n8n's base URL: an API route or an editor page. Only n8n's own routes match, because a
# sub-path such as /projects/n8n or /home/automation starts like one.
_API_ROUTE = r"api/v1(/docs)?|mcp-server/http"
_LIST_PAGE = r"(workflows|credentials|executions|variables|datatables|folders)(/.+)?"
_SETTINGS_PAGE = (
    r"api|mcp|usage|personal|users|security|project-roles|roles|community-nodes|environments|external-secrets|sso|ldap"
    r"|log-streaming|workers|migration-report|chat|ai"
)
# A workflow id is a mixed-case Nano ID, or a number in old instances.
_WORKFLOW_PAGE = r"(new|\d+|(?=[^/]*(?-i:[A-Z]))[\w-]{16,})(/.+)?|[^/]+/(executions|history|debug|evaluation)(/.+)?"
_ROUTE_SUFFIX = re.compile(
    rf"(/({_API_ROUTE}|(?P<ambiguous>api|signin|(home|shared)/{_LIST_PAGE}|projects/[^/]+/({_LIST_PAGE}|settings)"
    rf"|settings/({_SETTINGS_PAGE})|workflow/({_WORKFLOW_PAGE}))))?/*$",
    re.IGNORECASE,
)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_RESERVED_HEADERS = {"x-n8n-api-key", "content-length", "content-type", "transfer-encoding"}


@dataclass(frozen=True)
class InstanceConfig:
    """The URL, credentials and HTTP options of one n8n instance."""

    url: str
    api_key: str = field(repr=False)
    email: str | None = None
    password: str | None = field(default=None, repr=False)
    # Sent on every request to n8n, for a proxy in front of it.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    ca_file: Path | None = None
    # True if `url` lost a suffix that could also be part of a sub-path. The transport then verifies it before use.
    is_url_inferred: bool = field(default=False, init=False, compare=False)

    def __post_init__(self) -> None:
        """Normalize `url`, and validate `api_key` and `headers`."""
        object.__setattr__(self, "is_url_inferred", _has_ambiguous_suffix(self.url))
        object.__setattr__(self, "url", normalize_base_url(self.url))
        if not re.fullmatch(r"[!-~]+", self.api_key):
            raise N8nwrightError("The n8n API key has a space or a character that no key has. Copy it again from n8n.")
        for name, value in self.headers.items():
            _validate_header(name, value)

    @property
    def has_login(self) -> bool:
        """Return whether the editor login is configured."""
        return bool(self.email and self.password)

    @property
    def is_loopback(self) -> bool:
        """Return whether the host of `url` is a loopback address."""
        return bool(_LOOPBACK.fullmatch(urlsplit(self.url).hostname or ""))

    @property
    def directory_name(self) -> str:
        """Return the name of the directory that holds this instance's local files."""
        return hash_instance_url(self.url)

    @property
    def key_claims(self) -> dict[str, Any]:
        """Return the API key's unverified JWT claims: user (sub), audience (aud) and expiry (exp)."""
        with suppress(ValueError, LookupError, TypeError):
            return dict(json.loads(base64.urlsafe_b64decode(self.api_key.split(".")[1] + "==")))
        return {}

    @property
    def secrets(self) -> list[str]:
        """Return the configured values that must be redacted."""
        # The token of "Bearer token" is a secret on its own too.
        headers = [part for value in self.headers.values() for part in (value, value.partition(" ")[2])]
        return [secret for secret in (self.api_key, self.password, *headers) if secret]


def _validate_header(name: str, value: str) -> None:
    # Error messages omit the value, and omit the name until it is validated, since it may be a pasted secret.
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
        raise N8nwrightError(
            "A header's name has a character that no name has. It should look like CF-Access-Client-Id."
        )
    if name.lower() in _RESERVED_HEADERS:
        raise N8nwrightError(f"n8nwright sets the header {name} itself. Leave it out.")
    if not re.fullmatch(r"[!-~]([ -~]*[!-~])?", value):
        raise N8nwrightError(
            f"The value of the header {name} is empty, or has a line break or a character beyond ASCII."
        )


def hash_instance_url(url: str) -> str:
    """Return a short hash of `url`, which names the directory for that instance's files."""
    return hashlib.sha256(url.encode()).hexdigest()[:16]


def get_endpoint_prefix(default_prefix: str) -> list[str]:
    """Return the path segments under which n8n serves `default_prefix`, such as `webhook` or `form`.

    n8n's own N8N_ENDPOINT_* variables override the default.
    """
    return (
        strip_quotes(os.environ.get(f"N8N_ENDPOINT_{default_prefix.upper().replace('-', '_')}", "")).strip("/")
        or default_prefix
    ).split("/")


def normalize_base_url(raw_url: str) -> str:
    """Return n8n's base URL for `raw_url`, with its sub-path and no trailing slash."""
    raw_url = strip_quotes(raw_url)
    try:
        parts = urlsplit(raw_url if "://" in raw_url else f"//{raw_url}")
        parts.port  # noqa: B018 - raises for a port that is no number
    except ValueError as error:
        raise N8nwrightError(f"The n8n URL cannot be read: {error}.") from error
    if parts.username or parts.password:
        raise N8nwrightError(
            "The n8n URL holds a user name or password. Give a proxy's login as an Authorization header."
        )
    scheme = parts.scheme or ("http" if _LOOPBACK.fullmatch(parts.hostname or "") else "https")
    if scheme not in {"http", "https"} or not parts.hostname or re.search(r"\s", raw_url):
        raise N8nwrightError(f"{raw_url!r} is not the address of an n8n. It should look like https://n8n.example.com.")
    sub_path = _ROUTE_SUFFIX.sub("", parts.path, count=1)
    # A saved URL is normalized again when it is read, so the result must be a fixed point.
    if _ROUTE_SUFFIX.sub("", sub_path, count=1) != sub_path:
        raise N8nwrightError(f"The sub-path {sub_path} of the n8n URL ends like an n8n route. Serve n8n under another.")
    return f"{scheme}://{parts.netloc.lower()}{sub_path}"


def _has_ambiguous_suffix(raw_url: str) -> bool:
    path = re.sub(r"^(\w+://)?[^/]*|[?#].*", "", strip_quotes(raw_url))
    return bool((suffix := _ROUTE_SUFFIX.search(path)) and suffix["ambiguous"])


def strip_quotes(value: str) -> str:
    """Strip the enclosing quotes that env files and Windows shells leave in `value`."""
    value = value.strip()
    return value[1:-1].strip() if len(value) > 1 and value[0] == value[-1] in "'\"" else value


@dataclass(frozen=True)
class EnvironmentSettings:
    """The instance settings in the environment variables. Any of them may be missing."""

    url: str
    api_key: str = field(repr=False)
    email: str | None
    password: str | None = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    ca_file: Path | None
    # N8N_URL before normalization.
    raw_url: str

    @classmethod
    def from_environment(cls) -> EnvironmentSettings:
        """Read and normalize the environment variables."""
        url, api_key, email, ca_file = (
            strip_quotes(os.environ.get(name, ""))
            for name in ("N8N_URL", "N8N_API_KEY", "N8N_EMAIL", "N8NWRIGHT_CA_FILE")
        )
        password = os.environ.get("N8N_PASSWORD")
        if bool(email) != bool(password):
            raise N8nwrightError("The editor login needs both N8N_EMAIL and N8N_PASSWORD. Set both, or neither.")
        headers = {
            name.removeprefix(HEADER_PREFIX).replace("_", "-").lower(): strip_quotes(value)
            for name, value in os.environ.items()
            if name.startswith(HEADER_PREFIX) and strip_quotes(value)
        }
        ca_path = Path(ca_file).expanduser() if ca_file else None
        return cls(url and normalize_base_url(url), api_key, email or None, password or None, headers, ca_path, url)

    def to_instance_config(self) -> InstanceConfig:
        """Return the `InstanceConfig`, or raise `NotConfiguredError` if the URL or API key is missing."""
        if not self.url and not self.api_key:
            raise NotConfiguredError
        if not self.url or not self.api_key:
            raise NotConfiguredError(f"{'N8N_API_KEY' if self.url else 'N8N_URL'} is not set")
        return InstanceConfig(self.raw_url, self.api_key, self.email, self.password, self.headers, self.ca_file)
