"""Define the checks of an audit, and the record that it keeps of each workflow."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

type CheckName = Literal[
    "validation_error",
    "broken_reference",
    "sql_from_input",
    "typed_secret",
    "removed_in_n8n3",
    "open_webhook",
    "tls_disabled",
    "unreported_failure",
    "pending_draft",
]
type DependencyKind = Literal["sub-workflow", "error workflow", "data table", "data table name", "credential"]


class Check(NamedTuple):
    """The title of a check, and the remedy for its findings."""

    title: str
    fix: str


# In descending order of harm: what fails now, what an attacker can use, what will fail, and what goes unnoticed.
CHECKS: dict[CheckName, Check] = {
    "validation_error": Check("Errors in published versions", "Correct the node and publish again."),
    "broken_reference": Check("Missing or unpublished dependencies", "Publish or replace the target."),
    "sql_from_input": Check("SQL built from input", "Pass the values as query parameters."),
    "typed_secret": Check("Secrets typed into nodes", "Move it to a credential, and rotate it."),
    "removed_in_n8n3": Check("Removed in n8n 3", "Use update_workflow's upgradeNodes, or `n8nwright upgrade`."),
    "open_webhook": Check("URLs without authentication", "Add authentication, unless it is meant to be public."),
    "tls_disabled": Check("TLS checks turned off", "Turn the check on, and trust the CA instead."),
    "unreported_failure": Check("Failures that nobody is told of", "Set errorWorkflow, or connect the error output."),
    "pending_draft": Check("Unpublished changes", "Publish the draft, or restore the published version."),
}


class AuditFinding(NamedTuple):
    """One problem of a node, or of the workflow if `node_name` is None."""

    check: CheckName
    node_name: str | None
    detail: str
    # Whether the published version has it. Otherwise only the draft does.
    is_live: bool


class Dependency(NamedTuple):
    """A use of another workflow, a data table or a credential, by a node or by the workflow's settings."""

    kind: DependencyKind
    # An ID, except for the kind "data table name".
    target: str
    # The name of the target as the node stores it, or "".
    label: str
    node_name: str | None
    is_live: bool


@dataclass(frozen=True, slots=True)
class WorkflowRecord:
    """The audit result of one workflow: redacted, and much smaller than its graph."""

    id: str
    name: str
    project_id: str | None
    is_published: bool
    updated_at: str
    node_count: int = 0
    trigger_types: tuple[str, ...] = ()
    has_error_trigger: bool = False
    findings: tuple[AuditFinding, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
