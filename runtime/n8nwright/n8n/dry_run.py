"""Stop a dry run at its first write, and render that request as a curl command."""

import json
import shlex
from collections.abc import Collection, Mapping
from contextvars import ContextVar, Token
from itertools import count
from typing import Any

from n8nwright.domain.redaction import MARKER_PATTERN, redact_secrets
from n8nwright.n8n.requests import API_KEY_HEADER

SHELL_API_KEY_HEADERS = {API_KEY_HEADER: "$N8N_API_KEY"}


SHELL_COOKIE_HEADERS = {"Cookie": "$N8N_COOKIE"}


_is_dry_run = ContextVar("is_dry_run", default=False)


class ShellCommand(str):
    """A command that is already redacted and shell-quoted. Redacting it again could break the quoting."""


class DryRunInterceptError(Exception):
    """Raised during a dry run instead of sending the first write request."""

    def __init__(
        self, method: str, url: str, headers: Mapping[str, str], body: object, form: dict[str, str] | None = None
    ) -> None:
        """Store the request that would have been sent."""
        self._request = method, url, headers, body, form or {}
        # The public API cannot start an execution. With an API key alone, a different operation runs a copy.
        self.may_have_public_equivalent = headers == SHELL_COOKIE_HEADERS and not url.endswith("/run")
        self.reply: dict[str, Any] = {"dryRun": True}

    def build_curl_command(self, known_secrets: Collection[str]) -> ShellCommand:
        """Return the request as a curl command.

        Each secret becomes a required shell variable, since a redaction marker would be stored as the value.
        """
        method, url, headers, body, form = self._request
        variables = (f'"${{SECRET_{number}:?}}"' for number in count(1))

        def quote_word(text: str) -> str:
            first, *following_parts = (part and shlex.quote(part) for part in MARKER_PATTERN.split(text))
            return first + "".join(next(variables) + part for part in following_parts)

        words = ["curl", "-X", method, quote_word(redact_secrets(url, known_secrets))]
        for name, value in headers.items():
            is_shell_variable = {name: value} in (SHELL_API_KEY_HEADERS, SHELL_COOKIE_HEADERS)
            [redacted_header] = redact_secrets({name: value}, known_secrets).items()
            words += ["-H", f'"{name}: {value}"' if is_shell_variable else quote_word(": ".join(redacted_header))]
        if body is not None:
            text, content_type = redact_secrets(body, known_secrets), "text/plain; charset=utf-8"
            if not isinstance(text, str):
                text, content_type = json.dumps(text, ensure_ascii=False, separators=(",", ":")), "application/json"
            if "content-type" not in map(str.lower, headers):
                words += ["-H", f"'Content-Type: {content_type}'"]
            words += ["--data-raw", quote_word(text) or "''"]
        for name, value in redact_secrets(form, known_secrets).items():
            words += ["--form-string", quote_word(f"{name}={value}")]
        return ShellCommand(" ".join(words))


def set_dry_run(is_enabled: bool) -> Token[bool]:
    """Return a context manager in which dry-run mode is `is_enabled`."""
    return _is_dry_run.set(is_enabled)


def is_dry_run() -> bool:
    """Return whether the current tool call is a dry run."""
    return _is_dry_run.get()
