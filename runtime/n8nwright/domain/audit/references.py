"""Resolve the dependencies of a workflow against what exists on its instance."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from n8nwright.domain.audit.model import AuditFinding, Dependency, WorkflowRecord


class WorkflowState(NamedTuple):
    """The state of a workflow that another one calls. `has_error_trigger` is None if it was not inspected."""

    name: str
    is_published: bool
    is_archived: bool
    has_error_trigger: bool | None = None


class Target(NamedTuple):
    """A resolved dependency. `problem` is the reason why it is unusable, or is empty."""

    kind: Literal["workflow", "data table", "credential"]
    id: str
    name: str
    problem: str = ""


@dataclass
class Inventory:
    """The workflows, credentials and data tables of an instance. A list that the API key may not read is None."""

    workflows: dict[str, WorkflowState] = field(default_factory=dict)
    credential_names: dict[str, str] | None = None
    table_names: dict[str, str] | None = None
    # By project ID and lower-case name, since n8n matches a table's name case-insensitively within a project.
    table_ids: dict[tuple[str | None, str], str] = field(default_factory=dict)

    def resolve_dependency(self, caller: WorkflowRecord, dependency: Dependency) -> Target:
        """Return the target of `dependency`, which belongs to `caller`."""
        if dependency.kind == "credential":
            return _resolve_named("credential", dependency.target, dependency.label, self.credential_names)
        if dependency.kind == "data table":
            return _resolve_named("data table", dependency.target, "", self.table_names)
        if dependency.kind == "data table name":
            table_id = self.table_ids.get((caller.project_id, dependency.target.lower()), dependency.target)
            return _resolve_named("data table", table_id, "", self.table_names)
        if not (state := self.workflows.get(dependency.target)):
            return Target("workflow", dependency.target, dependency.target, "was not found")
        problem = ""
        if state.is_archived:
            problem = "is archived"
        elif dependency.is_live and not state.is_published:
            problem = "is not published"
        elif dependency.kind == "error workflow" and state.has_error_trigger is False:
            problem = "has no Error Trigger"
        return Target("workflow", dependency.target, state.name, problem)

    def iter_broken_references(self, caller: WorkflowRecord) -> Iterator[AuditFinding]:
        """Yield a finding for each dependency of `caller` that cannot be used."""
        for dependency in caller.dependencies:
            if (target := self.resolve_dependency(caller, dependency)).problem:
                kind = dependency.kind if target.kind == "workflow" else target.kind
                label = target.id if target.name == target.id else f"{target.id} ({target.name})"
                detail = f"{kind} {label} {target.problem}"
                yield AuditFinding("broken_reference", dependency.node_name, detail, dependency.is_live)


def _resolve_named(
    kind: Literal["data table", "credential"], target_id: str, label: str, names: dict[str, str] | None
) -> Target:
    if names is not None and target_id in names:
        return Target(kind, target_id, names[target_id])
    return Target(kind, target_id, label or target_id, "" if names is None else "was not found")
