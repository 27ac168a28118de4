"""Find the changes on the target that a directory's files do not know of, and that `apply` must not overwrite.

Files have no timestamp or version ID, so a part of a workflow is known if some version of its file had that content.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from n8nwright.admin.backup import history, matching, references, sources
from n8nwright.admin.backup.environments import ENVIRONMENTS_FILE, Environments, parse_environments
from n8nwright.admin.backup.export import build_backup_workflow
from n8nwright.admin.backup.fingerprints import DRAFT, PUBLISHED, Fingerprint, build_fingerprint, is_known_part
from n8nwright.admin.backup.model import BackupWorkflow, ImportedWorkflow, ItemKey
from n8nwright.admin.backup.workflows import WorkflowDiff
from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError


class DriftDetector:
    """The versions that one directory knows of. Git is read only if the other sources do not know a version."""

    def __init__(
        self,
        directory: Path,
        workflows: list[BackupWorkflow],
        environments: Environments | None,
        environment: str | None,
        load_catalog: sources.CatalogLoader | None = None,
    ) -> None:
        """Store all `workflows` of `directory`, whatever --only selects, and the target's `environment`."""
        self._directory, self._workflows, self._environment = directory.resolve(), workflows, environment
        self._environment_files = [environments] if environments else []
        self._versions_by_name = defaultdict(list, history.load_history(directory))
        self._load_catalog = load_catalog
        self._is_git_loaded = False
        self._target_keys: Mapping[str, Mapping[str, ItemKey]] = {}
        self._credential_names: dict[str, str] = {}
        self.file_names = {workflow.name for workflow in workflows}

    def set_target(self, keys: Mapping[str, Mapping[str, ItemKey]], credential_names: dict[str, str]) -> None:
        """Store the target's item `keys`, by reference type and ID, and its `credential_names` by ID."""
        self._target_keys, self._credential_names = keys, credential_names

    def was_named(self, name: str, workflow_id: str) -> bool:
        """Return whether this directory once had a workflow with `name`, the name of the target's `workflow_id`."""
        records = history.APPLIED_VERSIONS.read_records(workflow_id)
        if any((record.directory, record.name) == (str(self._directory), name) for record in records):
            return True
        if not self._versions_by_name[name]:
            self._load_git_versions()
        return bool(self._versions_by_name[name])

    def build_record(self, workflow: BackupWorkflow) -> history.AppliedVersion:
        """Return the local record of the last apply of the file's `workflow`."""
        fingerprint = self._build_file_fingerprint(workflow)
        return history.AppliedVersion(directory=str(self._directory), name=workflow.name, fingerprint=fingerprint)

    def list_unknown_parts(self, workflow: BackupWorkflow, current: Workflow, diff: WorkflowDiff) -> list[str]:
        """Return the parts of `current` that `diff` would overwrite, and that no version of `workflow` had."""
        is_renamed_on_target = current["name"] != workflow.name and not self.was_named(current["name"], current["id"])
        if unknown_parts := self._filter_unknown_parts(_list_overwritten_parts(diff, current), workflow, current):
            self._load_git_versions()
            unknown_parts = self._filter_unknown_parts(unknown_parts, workflow, current)
        return ["name"] * is_renamed_on_target + unknown_parts

    def _filter_unknown_parts(self, parts: list[str], workflow: BackupWorkflow, current: Workflow) -> list[str]:
        if not parts:
            return []
        mapper = references.build_id_to_name_mapper(self._target_keys)
        stored = build_backup_workflow(current, workflow.key, mapper, self._credential_names)
        # A reference is blank after an interrupted `apply`, and dangling after its item was deleted.
        forms = [stored, references.fill_dangling_references(stored, self._link_references(workflow))]
        # The files may have had the values of any environment.
        forms += [
            environments.convert_workflow(form, name)
            for form in forms
            for environments in self._environment_files
            for name in environments.names
        ]
        candidates = list(map(build_fingerprint, forms))
        # What `apply` wrote from another directory counts only if that was the same workflow.
        is_same_workflow = current["name"] == workflow.name and matching.has_same_node_ids(
            workflow.nodes, matching.summarize_nodes(current["nodes"])
        )
        known_fingerprints = [
            self._build_file_fingerprint(workflow),
            *self._versions_by_name[workflow.name],
            *self._versions_by_name[current["name"]],
            *(
                record.fingerprint
                for record in history.APPLIED_VERSIONS.read_records(current["id"])
                if is_same_workflow or record.directory == str(self._directory)
            ),
        ]
        unknown_parts = [part for part in parts if not is_known_part(part, candidates, known_fingerprints)]
        # An interrupted `apply` leaves a new workflow without some parts.
        return [part for part in unknown_parts if stored.published or part in candidates[0]]

    def _build_file_fingerprint(self, workflow: BackupWorkflow) -> Fingerprint:
        return build_fingerprint(self._link_references(workflow))

    def _link_references(self, workflow: BackupWorkflow) -> BackupWorkflow:
        if isinstance(workflow, ImportedWorkflow):
            workflow = references.link_cached_names(workflow, self._target_keys)
        return references.map_workflow_references(workflow, references.build_id_to_name_mapper(self._target_keys))

    def _load_git_versions(self) -> None:
        if self._is_git_loaded:
            return
        self._is_git_loaded = True
        current_files = list(self._environment_files)
        for path, content in history.iter_committed_files(self._directory):
            with suppress(N8nwrightError, UnicodeDecodeError):  # An invalid version was never applied.
                if path.name == ENVIRONMENTS_FILE:
                    self._environment_files.append(parse_environments(path, content.decode("utf-8-sig")))
                    continue
                workflows = sources.parse_workflow_file(path, content, self._load_catalog)
                for workflow in sources.link_exports(workflows, self._workflows):
                    # A file can mix the values of several environments, so its converted form is known too.
                    converted = [item.convert_workflow(workflow, self._environment or "") for item in current_files]
                    self._versions_by_name[workflow.name] += map(self._build_file_fingerprint, (workflow, *converted))


def _list_overwritten_parts(diff: WorkflowDiff, current: Workflow) -> list[str]:
    is_changed_by_part = {
        DRAFT: diff.fields.keys() & {"nodes", "connections"},
        PUBLISHED: diff.graph_to_publish and current.get("activeVersionId"),
        "description": "description" in diff.fields,
        "pin data": "pinData" in diff.fields,
        "tags": diff.tags is not None,
        "archived state": diff.archived is not None,
    }
    return [part for part, is_changed in is_changed_by_part.items() if is_changed] + [
        f"setting {name}" for name in diff.settings
    ]
