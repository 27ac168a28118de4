"""Restore the previously published version after a failed publish, and report which version is live."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import ApiError, N8nwrightError, TransportError, UnknownOutcomeError
from n8nwright.n8n.api import publishing, workflow_reads, workflows
from n8nwright.n8n.api.publication_waits import PublicationTimeoutError, TriggerStartError, wait_until_published
from n8nwright.n8n.client import N8nClient

_ROLLBACK_TIMEOUT_SECONDS = 15.0


class PublishError(N8nwrightError):
    """A publish failed. `active_version_id` is the version that n8n has published now, if any."""

    def __init__(self, message: str, active_version_id: str | None) -> None:
        """Store `message` and `active_version_id`."""
        super().__init__(message)
        self.active_version_id = active_version_id

    @property
    def failure_fields(self) -> JsonObject:
        """Return the values that replace the defaults in a tool's structured failure."""
        return {"activeVersionId": self.active_version_id}


def describe_active_version(version_id: str | None) -> str:
    """Return the sentence that states the live version after a publish that changed nothing."""
    return f"Version {version_id} is still live." if version_id else "The workflow is not published."


@asynccontextmanager
async def restore_published_version_on_error(
    n8n: N8nClient, workflow: Workflow, version_id: str | None = None, warnings: Sequence[str] = ()
) -> AsyncIterator[None]:
    """If the block fails to publish `version_id` (default: the newest draft), restore what `workflow` had published.

    The failure is raised as `PublishError`, with `warnings` appended, or as `UnknownOutcomeError` if n8n's state is
    uncertain. `publish_workflow` does this itself. Wrap a save in it where the save can publish, as on 2.27.4.
    """
    try:
        yield
    except (ApiError, TransportError, TriggerStartError, PublicationTimeoutError) as error:
        previous_id, rollback_error = workflow.get("activeVersionId"), None
        current = await _fetch_current_state(n8n, workflow, error)
        active_id = current.get("activeVersionId")
        # 2.27.4 stops the old version before it finds that the new one cannot start, and may leave either id null or
        # the new one. Any other id was published by someone else in the meantime.
        needs_rollback = active_id != previous_id and active_id in {None, version_id or current["versionId"]}
        if needs_rollback:
            try:
                await _restore_version(n8n, current, previous_id)
            except N8nwrightError as caught_error:
                rollback_error = caught_error
            active_id = (await _fetch_current_state(n8n, workflow, error)).get("activeVersionId")
        if rollback_error:
            state = (
                f"The rollback to {f'version {previous_id}' if previous_id else 'the unpublished state'} was not "
                f"confirmed: {rollback_error} n8n now lists {f'version {active_id}' if active_id else 'no version'} as "
                "published. Tell the user that this workflow may be out of service."
            )
        elif needs_rollback and active_id == previous_id:
            state = f"Rolled back: version {active_id} is live again." if active_id else "It was unpublished again."
        elif active_id and (active_id != previous_id or isinstance(error, TriggerStartError | PublicationTimeoutError)):
            state = f"n8n lists version {active_id} as published."
        else:
            state = describe_active_version(active_id)
        message = "\n".join([f"{error} {state}", *warnings])
        # A request whose response was lost may still be applied later.
        if isinstance(error, UnknownOutcomeError) and not needs_rollback:
            raise UnknownOutcomeError(message) from error
        raise PublishError(message, active_id) from error


async def revert_settings(n8n: N8nClient, before: Workflow, changed_settings: JsonObject | None) -> str:
    """Undo the `changed_settings` of a failed publish, which apply to the earlier version too, and report that."""
    if not (changed_settings and before.get("activeVersionId")):
        return ""
    previous_settings = dict.fromkeys(workflows.SETTINGS_WITH_DEFAULT, "DEFAULT") | (before.get("settings") or {})
    reverted = {name: previous_settings[name] for name in changed_settings if name in previous_settings}
    unreverted_names = set(changed_settings)
    with suppress(N8nwrightError):
        if reverted:
            current = await workflow_reads.fetch_workflow(n8n, before["id"])
            await workflows.write_changes(n8n, current, {"settings": reverted}, is_protected=True)
            unreverted_names -= reverted.keys()
    if unreverted_names:
        return f" These changed settings apply to the published version now: {', '.join(sorted(unreverted_names))}."
    return " The edit's settings were reverted."


async def _fetch_current_state(n8n: N8nClient, workflow: Workflow, publish_error: N8nwrightError) -> Workflow:
    try:
        return await workflow_reads.fetch_workflow(n8n, workflow["id"])
    except N8nwrightError as error:
        raise UnknownOutcomeError(
            f"{publish_error} Which version is live is unknown, because the workflow could not be read: {error} Before "
            f"this call, activeVersionId was {workflow.get('activeVersionId') or 'null'}."
        ) from error


async def _restore_version(n8n: N8nClient, current: Workflow, version_id: str | None) -> None:
    if version_id is None:
        await publishing.unpublish_workflow(n8n, current, _ROLLBACK_TIMEOUT_SECONDS)
    else:
        activated = await publishing.activate_version(n8n, current, version_id)
        await wait_until_published(n8n, current, activated, _ROLLBACK_TIMEOUT_SECONDS)
