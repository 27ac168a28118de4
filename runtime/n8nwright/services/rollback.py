"""Roll back a sequence of changes on failure. n8n has no transactions, so each step has a compensating action."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from n8nwright.common import concurrency
from n8nwright.common.error_messages import copy_with_message
from n8nwright.errors import N8nwrightError, UnknownOutcomeError
from n8nwright.n8n.dry_run import DryRunInterceptError

logger = logging.getLogger(__name__)


class RollbackStack:
    """The steps applied so far, each with the function that undoes it."""

    def __init__(self) -> None:
        """Create an empty stack."""
        self._steps: list[tuple[str, asyncio.Task[Any], Callable[[Any], Awaitable[object]]]] = []
        # The descriptions of the steps that could not be undone.
        self.failed_rollbacks: list[str] = []

    async def apply_step[Result](
        self, description: str, change: Coroutine[Any, Any, Result], undo: Callable[[Result | None], Awaitable[object]]
    ) -> Result:
        """Run `change`, record `undo` for it under `description`, and return its result.

        `undo` receives the result, or None if `change` failed, possibly after taking effect.
        """
        # The task is shielded, because a cancelled call still needs the result to undo the step.
        task = asyncio.create_task(change)
        self._steps.append((description, task, undo))
        return await asyncio.shield(task)

    async def roll_back(self) -> None:
        """Undo the steps in reverse order, and record those that cannot be undone in `failed_rollbacks`."""
        for description, task, undo in reversed(self._steps):
            await asyncio.wait([task])
            try:
                await undo(None if task.exception() else task.result())
            except (N8nwrightError, OSError) as error:
                logger.warning("After a failed call, %s could not be undone: %s", description, error)
                self.failed_rollbacks.append(description)


@asynccontextmanager
async def rollback_on_error() -> AsyncIterator[RollbackStack]:
    """Yield a `RollbackStack`, and roll it back if the block raises or is cancelled."""
    rollback = RollbackStack()
    try:
        yield rollback
    except DryRunInterceptError:
        raise
    except BaseException as error:
        await concurrency.run_shielded(rollback.roll_back())
        if isinstance(error, N8nwrightError):
            outcome = (
                "The other steps were undone." if isinstance(error, UnknownOutcomeError) else "The call was undone."
            )
            if rollback.failed_rollbacks:
                outcome = f"This could not be undone, so tell the user: {'; '.join(rollback.failed_rollbacks)}."
            raise copy_with_message(error, f"{error} {outcome}") from error
        raise
