"""Prompt for input at a terminal. If standard input is a pipe, each prompt reads one line."""

import sys

import click

from n8nwright.errors import N8nwrightError


def prompt_text(label: str, *, secret: bool = False, default: str | None = None) -> str:
    """Prompt with `label` and return the input, which can be empty only if `default` is set."""
    if sys.stdin.isatty():
        return str(click.prompt(label, default, secret, show_default=bool(default) and not secret, err=True))
    user_input = sys.stdin.readline().rstrip("\r\n") or default
    if user_input is None:
        raise N8nwrightError(
            f"Standard input has no value for '{label}'. `n8nwright login --help` lists the prompts in order."
        )
    return user_input


def prompt_confirmation(label: str, default: bool) -> bool:
    """Prompt with `label` for yes or no. Empty input returns `default`."""
    if sys.stdin.isatty():
        return click.confirm(label, default, err=True)
    user_input = prompt_text(label, default="").strip().lower()
    if user_input not in {"", "y", "yes", "n", "no"}:
        # Do not echo the input: if the pipe has an extra line, this is the password.
        raise N8nwrightError(
            f"The input for '{label}' must be y or n. `n8nwright login --help` lists the prompts in order."
        )
    return user_input.startswith("y") if user_input else default
