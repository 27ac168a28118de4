"""Replace the values and credential names that differ between environments.

Workflow files hold the literal values of any one environment, so that backups and editor exports need no placeholders.
"""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from n8nwright.admin.backup import references
from n8nwright.admin.backup.model import BackupWorkflow
from n8nwright.admin.config_files.files import read_text
from n8nwright.common.json_values import JsonObject, iter_strings, replace_values
from n8nwright.domain.workflow.model import Node
from n8nwright.errors import N8nwrightError

ENVIRONMENTS_FILE = "n8nwright-environments.toml"
_FORMAT_VERSION = 1
_SECTIONS = ("values", "credentials")
# A value can be written into an expression, code or JSON, where these would be read as syntax.
_SYNTAX_PATTERN = re.compile(r"""^=|\{\{|\}\}|\$\{|['"`\\\x00-\x1f]""")

# The text of one entry, by environment name.
type Variants = dict[str, str]


@dataclass(frozen=True)
class Environments:
    """The content of an environments file."""

    names: list[str]
    values: list[Variants]
    credentials: list[Variants]

    def convert_workflow(self, workflow: BackupWorkflow, environment: str) -> BackupWorkflow:
        """Return `workflow` with the values and credential names of `environment` in place of those of any other."""
        values, credential_names = (
            {text: variants[environment] for variants in entries for text in variants.values()}
            for entries in (self.values, self.credentials)
        )
        # Longest first and in one pass, so that a value which contains another is replaced whole and only once.
        pattern = re.compile("|".join(map(_build_value_pattern, sorted(values, key=len, reverse=True))) or "(?!)")

        def convert_credential(_: Node, __: str, credential: JsonObject) -> JsonObject:
            name = credential_names.get(str(credential.get("name")))
            return {"name": name} if name else credential

        def convert_nodes(nodes: list[Node]) -> list[Node]:
            replacements = {
                path: pattern.sub(lambda match: values[match[0]], text)
                for index, node in enumerate(nodes)
                for path, text in iter_strings(node.get("parameters"), (index, "parameters"))
                if path[-1] not in (references.WORKFLOW_REFERENCE, references.TABLE_REFERENCE) and pattern.search(text)
            }
            return references.map_node_references(
                replace_values(nodes, replacements), lambda _, value: value, convert_credential
            )

        return workflow.map_nodes(convert_nodes)


def _build_value_pattern(text: str) -> str:
    """Return a pattern for `text` that matches no part of a longer word or number."""
    return r"(?<![A-Za-z0-9])" * text[0].isalnum() + re.escape(text) + r"(?![A-Za-z0-9])" * text[-1].isalnum()


def load_environments(file: Path) -> Environments | None:
    """Return the environments in `file`, or None if it does not exist."""
    return parse_environments(file, read_text(file)) if file.exists() else None


def select_environment(environments: Environments | None, name: str | None, profile_name: str | None) -> str | None:
    """Return the environment `name`, or else that of `profile_name`. It is None only if there is no file."""
    if environments is None:
        if name:
            raise N8nwrightError(f"--env {name} needs the file {ENVIRONMENTS_FILE} beside the workflows.")
        return None
    if (selected := name or profile_name) not in environments.names:
        cause = f"has no environment {name!r}" if name else "needs an environment for this instance"
        raise N8nwrightError(f"{ENVIRONMENTS_FILE} {cause}. Pass --env {'|'.join(environments.names)}.")
    return selected


def parse_environments(file: Path, text: str) -> Environments:
    """Parse and validate `text`, the content of `file`."""
    try:
        data = tomllib.loads(text)
        if "format" not in data:
            raise ValueError(f"its first line must be `format = {_FORMAT_VERSION}`")
        if data["format"] != _FORMAT_VERSION:
            raise ValueError(f"this n8nwright reads `format = {_FORMAT_VERSION}`, and it has {data['format']!r}")
        if unknown_keys := data.keys() - {"format", *_SECTIONS}:
            raise ValueError(f"{min(unknown_keys)} is unknown. Put each entry under [values] or [credentials]")
        values, credentials = (_parse_section(section, data.get(section, {})) for section in _SECTIONS)
        names = list(dict.fromkeys(name for variants in (values | credentials).values() for name in variants))
        if not names:
            raise ValueError("it has no entry under [values] or [credentials]")
        for label, variants in (values | credentials).items():
            if missing_names := [name for name in names if name not in variants]:
                raise ValueError(f"{label} has no text for the environment {missing_names[0]}")
    except (ValueError, RecursionError) as error:
        raise N8nwrightError(f"{file} cannot be used: {error}.") from error
    return Environments(names, list(values.values()), list(credentials.values()))


def _parse_section(section: str, entries: object) -> dict[str, Variants]:
    if not isinstance(entries, dict):
        raise ValueError(f"{section} must be a table")
    labels_by_text: dict[str, str] = {}
    for key, variants in entries.items():
        label = f"{section}.{key}"
        if not (isinstance(variants, dict) and all(isinstance(text, str) and text for text in variants.values())):
            raise ValueError(f'{label} must have a non-empty string for each environment: {{ test = "...", ... }}')
        for name, text in variants.items():
            if section == "values" and (syntax := _SYNTAX_PATTERN.search(text)):
                raise ValueError(f"{label}.{name} contains {syntax[0]!r}, which an expression or code reads as syntax")
            if (other_label := labels_by_text.setdefault(text, label)) != label:
                raise ValueError(f"{other_label} and {label} both have {text!r}, so its replacement is ambiguous")
    return {f"{section}.{key}": variants for key, variants in entries.items()}
