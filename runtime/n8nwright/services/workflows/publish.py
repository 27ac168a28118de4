"""The publish sequence that every tool and command uses: check, activate, wait, and roll back on failure."""

from collections.abc import Sequence
from dataclasses import dataclass

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow import model
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.trigger_nodes import list_started_triggers
from n8nwright.domain.workflow.triggers import list_triggers
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import publishing, workflow_reads
from n8nwright.n8n.api.publication_waits import Publication, TriggerStartError, wait_until_published
from n8nwright.n8n.api.webhooks.public_urls import list_production_urls
from n8nwright.n8n.client import N8nClient
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.workflows.publish_checks import check_publishable, find_credential_errors
from n8nwright.services.workflows.publish_rollback import (
    PublishError,
    describe_active_version,
    restore_published_version_on_error,
)
from n8nwright.services.workflows.records.draft_ownership import require_own_draft
from n8nwright.services.workflows.records.version_labels import load_labels


@dataclass(frozen=True)
class PublishResult:
    """The outcome of a successful publish."""

    # The workflow as n8n returned it after the activation.
    workflow: Workflow
    active_version_id: str
    urls: list[str]
    warnings: list[str]


async def publish_workflow(
    access: AccessPolicy,
    workflow: Workflow,
    version_id: str | None = None,
    *,
    catalog: Catalog | None = None,
    check_warnings: Sequence[str] | None = None,
    version_labels: JsonObject | None = None,
    is_batched: bool = False,
) -> PublishResult:
    """Publish `version_id`, by default the draft, and wait until it is active. Call it under `lock_workflow`.

    `workflow` is the state before the operation, and before its save if it has one: on failure, its `activeVersionId`
    is published again. A caller that ran `check_publishable` before its save passes the result as `check_warnings`,
    which skips all checks here. `version_labels` has the `name` and `description` for n8n's version history, by
    default those that the version's edit gave it. `is_batched` is for `wait_until_published`.

    Without `version_id`, a draft that mixes our edits with someone else's is rejected. A failure is raised as
    `PublishError`, which has the version that is live, or as `UnknownOutcomeError`.
    """
    n8n = access.n8n
    is_version_explicit, version_id = bool(version_id), version_id or workflow["versionId"]
    try:
        model.require_unarchived(workflow)
        version_labels = version_labels or load_labels(workflow["id"]).get(version_id)
        if check_warnings is None:
            if not is_version_explicit:
                await require_own_draft(n8n, workflow)
            version = await workflow_reads.get_version(n8n, workflow, version_id)
            if version_id not in {workflow["versionId"], workflow.get("activeVersionId")}:
                await access.require_accessible_calls(version, workflow)
            check_warnings = await check_publishable(access, version, catalog)
    except N8nwrightError as error:
        active_id = workflow.get("activeVersionId")
        raise PublishError(f"{error}\n{describe_active_version(active_id)}", active_id) from error
    async with restore_published_version_on_error(n8n, workflow, version_id, check_warnings):
        activated = await publishing.activate_version(n8n, workflow, version_id, version_labels)
        version = model.get_published_version(activated) or activated
        publication = await wait_until_published(n8n, workflow, activated, is_batched=is_batched)
        warnings = await _check_unconfirmed_triggers(n8n, version, publication)
    if not (active_id := publication.workflow.get("activeVersionId")):
        raise PublishError(f"Version {version_id} was published, but someone else has unpublished it since.", None)
    if active_id != version_id:
        warnings.append(f"Version {version_id} was published, but version {active_id} has replaced it since.")
    urls = await list_production_urls(n8n, list_triggers(version), warnings)
    return PublishResult(publication.workflow, active_id, urls, [*warnings, *check_warnings])


async def _check_unconfirmed_triggers(n8n: N8nClient, version: Workflow, publication: Publication) -> list[str]:
    """Return warnings that name the triggers not seen to start. Raise if a delay and a credential test agree."""
    warnings = []
    if names := publication.unconfirmed_url_triggers:
        warnings.append(
            f"n8n was not seen to respond at the URL of {_format_names(names)}. {publishing.ENDPOINT_ADVICE}"
        )
    if names := publication.unconfirmed_external_triggers:
        messages = await find_credential_errors(n8n, [node for node in version["nodes"] if node["name"] in names])
        # A failed credential test alone is no proof: it may need a scope that the trigger does not.
        if messages and publication.is_start_delayed:
            raise TriggerStartError(messages)
        reason = (
            "n8n was still starting triggers when the wait ended, which usually means that one is failing"
            if publication.is_start_delayed
            else "this n8n does not report a trigger's start to an API key"
        )
        warnings.append(f"Not confirmed to have started: {_format_names(names)}; {reason}. The n8n editor shows it.")
        warnings += [f"'{name}' may be failing: {message}" for name, message in messages.items()]
    elif publication.is_start_delayed:
        names = [node["name"] for node in list_started_triggers(version)]
        warnings.append(f"Not confirmed to have started: {_format_names(names)}. The n8n editor shows it.")
    return warnings


def _format_names(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
