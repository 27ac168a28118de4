"""Progress output, locking and client setup for the commands that work on a whole instance."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import click
from filelock import FileLock

from n8nwright.common.connection import InstanceConfig
from n8nwright.common.paths import get_state_dir
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient
from n8nwright.services.workflows.locks import try_acquire_lock
lazy from n8nwright.services.access.policy import AccessPolicy
lazy from n8nwright.services.catalog_loading.provider import NodeCatalogProvider
lazy from n8nwright.services.context import Context

_last_decile_by_step: dict[str, int] = {}


def run_with_admin_client[Result](
    instance_config: InstanceConfig, operation: Callable[[N8nClient], Awaitable[Result]]
) -> Result:
    """Run `operation` with a client for `instance_config`, and return its result."""

    async def run_operation() -> Result:
        async with N8nClient(instance_config) as n8n:
            return await operation(n8n)

    return asyncio.run(run_operation())


def run_with_admin_context[Result](
    instance_config: InstanceConfig, operation: Callable[[Context], Awaitable[Result]]
) -> Result:
    """Run `operation` with a context that reaches every workflow of `instance_config`, and return its result."""

    async def print_progress(message: str) -> None:
        click.echo(f"{message.removesuffix('.')}...", err=True)

    return run_with_admin_client(
        instance_config,
        lambda n8n: operation(Context(AccessPolicy(n8n, all_workflows=True), NodeCatalogProvider(n8n), print_progress)),
    )


def print_untrusted_line(text: str) -> None:
    """Print `text`, which has names from a workflow, with line breaks and terminal control characters escaped."""
    click.echo("".join(character if character.isprintable() else ascii(character)[1:-1] for character in text))


@contextmanager
def lock_apply(instance_config: InstanceConfig) -> Iterator[None]:
    """Hold the instance's apply lock, since two concurrent runs would both create each missing workflow."""
    lock = FileLock(get_state_dir() / "locks" / f"apply-{instance_config.directory_name}.lock")
    if not try_acquire_lock(lock):
        raise N8nwrightError(f"Another `n8nwright apply` to {instance_config.url} is running. Nothing was changed.")
    try:
        yield
    finally:
        lock.release()


def report_progress(step: str, completed: int, total: int) -> None:
    """Print the progress of `step`: on one updating line at a terminal, and otherwise on one line per 10%."""
    if sys.stderr.isatty():
        click.echo(f"\r{step}: {completed}/{total}", nl=completed == total, err=True)
    elif _last_decile_by_step.get(step) != (decile := completed * 10 // total):
        _last_decile_by_step[step] = decile
        click.echo(f"{step}: {completed}/{total}", err=True)
