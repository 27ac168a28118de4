"""Wait until a publish or an unpublish has taken effect. n8n responds to both requests before that."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPMethod

from n8nwright.common.json_values import JsonObject
from n8nwright.common.polling import PollingTimeoutError, wait_until
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.trigger_nodes import list_external_triggers, list_started_triggers
from n8nwright.domain.workflow.triggers import Trigger, list_triggers
from n8nwright.errors import ApiError, N8nwrightError
from n8nwright.n8n import capabilities
from n8nwright.n8n.api import workflow_reads
from n8nwright.n8n.api.webhooks.preflight import RouteProbe, get_route, iter_published_triggers
from n8nwright.n8n.client import N8nClient
from n8nwright.n8n.requests import build_path

# With the wait of a rollback added, a call still ends before an MCP host's timeout of 60 s.
TIMEOUT_SECONDS = 30.0
# n8n retries a trigger that fails to start for 15 s, and writes `triggerCount` only after the last attempt.
_TRIGGER_RETRY_SECONDS = 14.0
# After a republish the old version responds for 0.1 to 0.35 s on an idle instance, and only the editor API reports the
# end of n8n's background job. Sequential reads share the event loop and database with that job, so they slow down too.
_SETTLE_SECONDS = 0.6
_SETTLE_READ_COUNT = 15
# A path that is still served after this time may belong to another workflow.
_ROUTE_OWNER_LOOKUP_SECONDS = 2.0


class PublicationTimeoutError(N8nwrightError):
    """n8n accepted a publish or an unpublish, but it had not taken effect after `timeout_seconds`."""

    def __init__(self, observation: str, timeout_seconds: float) -> None:
        """Build the message from `observation` and `timeout_seconds`."""
        super().__init__(f"{observation} after {timeout_seconds:.0f} s.")
        self.timeout_seconds = timeout_seconds


class TriggerStartError(N8nwrightError):
    """n8n could not start the triggers in `messages`, which maps each node name to its error message."""

    def __init__(self, messages: dict[str, str]) -> None:
        """Build the message from the node names and errors in `messages`."""
        reasons = "; ".join(f"'{name}': {message.rstrip('.')}" for name, message in messages.items())
        super().__init__(f"n8n could not start these triggers: {reasons}.")
        self.messages = messages


@dataclass
class Publication:
    """The observed state of a workflow after n8n accepted its publish."""

    # The newest state that was read.
    workflow: Workflow
    # Triggers with a production URL that could not be probed.
    unconfirmed_url_triggers: list[str] = field(default_factory=list)
    # Triggers that connect to another service, and whose start n8n did not report.
    unconfirmed_external_triggers: list[str] = field(default_factory=list)
    # Whether n8n was still starting triggers after the time for which it retries a failing one.
    is_start_delayed: bool = False


async def wait_until_published(
    n8n: N8nClient,
    previous: Workflow,
    activated: Workflow,
    timeout_seconds: float = TIMEOUT_SECONDS,
    *,
    is_temporary_copy: bool = False,
    is_batched: bool = False,
) -> Publication:
    """Wait until the version in `activated`, n8n's response to publishing `previous`, is live.

    Raise `TriggerStartError` if n8n reports a trigger that failed, and `PublicationTimeoutError` on a timeout.
    With `is_batched`, the caller ends its series of publishes with `wait_for_batch`.
    """
    start_time = time.monotonic()
    deadline = start_time + timeout_seconds
    version = model.get_published_version(activated) or activated
    publication = Publication(activated)
    is_finished = not await capabilities.is_publishing_asynchronous(n8n)
    if not is_finished and (status := await _wait_for_status(n8n, activated, timeout_seconds)):
        names = {node.get("id"): node["name"] for node in version["nodes"]}
        if failures := [entry for entry in status["triggers"] if entry["status"] == "failed"]:
            raise TriggerStartError(
                {names.get(entry["nodeId"], entry["nodeId"]): str(entry["errorMessage"]) for entry in failures}
            )
        is_finished = True
    # n8n switches to the new version before it registers a new route.
    has_switched = is_finished
    previous_methods = {
        trigger.build_path(): _get_route_methods(trigger)
        for trigger in list_triggers(model.get_published_version(previous) or {"nodes": []})
    }
    for trigger in filter(Trigger.has_url, list_triggers(version)):
        # The previous version serves an unchanged route until `wait_for_batch`, so a probe would show nothing.
        if is_batched and previous_methods.get(trigger.build_path()) == _get_route_methods(trigger):
            continue
        probe = RouteProbe(n8n, trigger, is_path_private=is_temporary_copy)
        is_served = await _wait_for_route(probe, trigger, True, deadline)
        if is_served is False:
            observation = f"n8n accepted the version, but did not serve {trigger.build_path()} for '{trigger.name}'"
            raise PublicationTimeoutError(observation, timeout_seconds)
        if is_served is None:
            publication.unconfirmed_url_triggers.append(trigger.name)
        has_switched |= bool(is_served) and trigger.build_path() not in previous_methods
    external_names = [node["name"] for node in list_external_triggers(version)]
    if is_finished or (has_switched and not external_names and not publication.unconfirmed_url_triggers):
        return publication

    async def has_trigger_count_changed() -> bool:
        publication.workflow = await workflow_reads.fetch_workflow(n8n, activated["id"])
        return publication.workflow.get("triggerCount") != previous.get("triggerCount")

    started_count = len(list_started_triggers(version))
    if started_count and previous.get("triggerCount") not in {None, started_count}:
        retry_deadline = min(deadline, start_time + _TRIGGER_RETRY_SECONDS)
        with suppress(PollingTimeoutError):
            await wait_until(
                has_trigger_count_changed, retry_deadline - time.monotonic(), interval_seconds=_get_interval
            )
            if time.monotonic() <= retry_deadline:
                return publication
        publication.is_start_delayed = True
    elif (started_count or previous.get("activeVersionId")) and (external_names or not is_batched):
        publication.workflow = await _wait_for_background_job(n8n, activated, deadline)
    publication.unconfirmed_external_triggers = external_names
    return publication


async def wait_for_batch(n8n: N8nClient, last_published: Workflow) -> None:
    """Wait once for the unreported jobs of a series of publishes that ended with `last_published`."""
    is_asynchronous = await capabilities.is_publishing_asynchronous(n8n)
    if is_asynchronous and not await _wait_for_status(n8n, last_published, TIMEOUT_SECONDS):
        await _wait_for_background_job(n8n, last_published, time.monotonic() + TIMEOUT_SECONDS)


async def wait_until_unpublished(n8n: N8nClient, previous: Workflow, timeout_seconds: float = TIMEOUT_SECONDS) -> None:
    """Wait until the triggers that were published in `previous` have stopped, or raise `PublicationTimeoutError`."""
    if not (version := model.get_published_version(previous)):
        return
    deadline = time.monotonic() + timeout_seconds
    is_finished = not await capabilities.is_publishing_asynchronous(n8n) or await _wait_for_status(
        n8n, previous, timeout_seconds
    )
    stopped_count = 0
    for trigger in filter(Trigger.has_url, list_triggers(version)):
        probe = RouteProbe(n8n, trigger)
        lookup_time = min(deadline, time.monotonic() + _ROUTE_OWNER_LOOKUP_SECONDS)
        is_served = await _wait_for_route(probe, trigger, False, lookup_time)
        if is_served and await _has_other_owner(n8n, trigger):
            continue
        if is_served and await _wait_for_route(probe, trigger, False, deadline):
            observation = (
                f"n8n lists workflow {previous['id']} as unpublished, but its trigger '{trigger.name}' may still start "
                f"executions: {trigger.build_path()} was still served"
            )
            raise PublicationTimeoutError(observation, timeout_seconds)
        stopped_count += is_served is not None
    if not is_finished and stopped_count < len(list_started_triggers(version)):
        await _wait_for_background_job(n8n, previous, deadline)


async def _wait_for_status(n8n: N8nClient, workflow: Workflow, timeout_seconds: float) -> JsonObject | None:
    """Return the final publication status, or None without the editor login or if this n8n has no such status."""
    status: JsonObject = {}

    async def is_finished() -> bool:
        status.update(
            await n8n.request_editor_api("GET", build_path("/workflows/{}/publication-status", workflow["id"]))
        )
        return bool(status["status"] != "in_progress")

    try:
        if n8n.has_login:
            await wait_until(is_finished, timeout_seconds, interval_seconds=_get_interval)
    except PollingTimeoutError:
        observation = "n8n accepted the request, but its publication status was still in_progress"
        raise PublicationTimeoutError(observation, timeout_seconds) from None
    except ApiError:
        return None
    return status or None


async def _wait_for_background_job(n8n: N8nClient, workflow: Workflow, deadline: float) -> Workflow:
    """Wait for a job whose end n8n does not report, for longer on a busier instance, and return the newest state."""
    earliest_end = time.monotonic() + _SETTLE_SECONDS
    for _ in range(_SETTLE_READ_COUNT):
        workflow = await workflow_reads.fetch_workflow(n8n, workflow["id"])
        if time.monotonic() > deadline:
            break
    await asyncio.sleep(earliest_end - time.monotonic())
    return workflow


async def _wait_for_route(probe: RouteProbe, trigger: Trigger, expected: bool, deadline: float) -> bool | None:
    """Return whether the trigger's route is served, once that equals `expected`. None means that it is unknown."""
    methods = _get_route_methods(trigger)

    async def is_served() -> bool | None:
        # n8n starts a trigger's methods one by one, and another workflow may have other methods on this path.
        served_methods = await probe.fetch_methods()
        return None if served_methods is None else methods <= served_methods

    if not methods <= HTTPMethod.__members__.keys():
        return None
    try:
        return await wait_until(
            is_served,
            deadline - time.monotonic(),
            interval_seconds=_get_interval,
            is_done=lambda result: result in {expected, None},
        )
    except PollingTimeoutError:
        return not expected


def _get_route_methods(trigger: Trigger) -> set[str]:
    if trigger.kind == "mcp" and (trigger.build_path() or "").endswith("/sse"):
        return {"GET"}
    return {"GET", "POST"} if trigger.kind in {"mcp", "form"} else set(trigger.methods)


async def _has_other_owner(n8n: N8nClient, trigger: Trigger) -> bool:
    async for other_trigger in iter_published_triggers(n8n):
        is_same_route = get_route(other_trigger) == get_route(trigger) and _get_route_methods(
            other_trigger
        ) & _get_route_methods(trigger)
        if is_same_route and other_trigger.workflow_id != trigger.workflow_id:
            return True
    return False


def _get_interval(elapsed_seconds: float) -> float:
    """Return a poll interval that grows with `elapsed_seconds`, so that a change is seen at most about 10% late."""
    return min(0.005 + elapsed_seconds / 10, 0.5)
