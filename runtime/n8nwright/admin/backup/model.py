"""The data model of a backup. It contains no instance-specific IDs, so equal instances produce equal backups."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator
from pydantic.alias_generators import to_camel

from n8nwright.common.json_values import JsonObject

TAGS_FILE, WORKFLOWS_DIRECTORY, TABLES_DIRECTORY = "tags.json", "workflows", "data-tables"
# The validation context for data from n8n, where one malformed item must not fail the whole backup.
LENIENT_CONTEXT = "as stored"
_CELL_TYPES: dict[str, tuple[type, ...]] = {"string": (str,), "number": (int, float), "boolean": (bool,)}


class ItemKey(NamedTuple):
    """The name of a workflow or data table, and its number among the items with that name."""

    name: str
    # Distinguishes items with the same name.
    number: int = 1

    def __str__(self) -> str:
        """Return the quoted name, followed by the number if that is above 1."""
        return repr(self.name) + (f" #{self.number}" if self.number > 1 else "")


class BackupModel(BaseModel):
    """The base of the backup's file models. The field names, in camel case, are the stored keys."""

    model_config = ConfigDict(extra="forbid", strict=True, alias_generator=to_camel)


class NamedItem(BackupModel):
    """A backup item that is identified by name and number."""

    name: str = Field(min_length=1)
    number: int = Field(default=1, ge=1)

    @property
    def key(self) -> ItemKey:
        """Return the key that identifies this item."""
        return ItemKey(self.name, self.number)


class WorkflowGraph(BackupModel):
    """The nodes, connections and node groups of one workflow version."""

    nodes: list[JsonObject]
    connections: JsonObject
    node_groups: list[JsonObject] = []

    @field_validator("nodes")
    @classmethod
    def _check_nodes(cls, nodes: list[JsonObject], info: ValidationInfo) -> list[JsonObject]:
        for index, node in enumerate(() if info.context == LENIENT_CONTEXT else nodes):
            if not (isinstance(node.get("name"), str) and isinstance(node.get("type"), str)):
                raise ValueError(f"node {index} needs a name and a type")
        return nodes


class WorkflowMetadata(NamedItem):
    """The unversioned fields of a workflow."""

    description: str = ""
    archived: bool = False
    tags: list[str] = []
    settings: JsonObject = {}


class BackupWorkflow(WorkflowGraph, WorkflowMetadata):
    """A workflow as stored in a backup."""

    pin_data: JsonObject = {}
    # True if the published version equals the draft.
    published: bool | WorkflowGraph = False

    def get_draft_graph(self) -> JsonObject:
        """Return the graph of the draft."""
        return {"nodes": self.nodes, "connections": self.connections, "nodeGroups": self.node_groups}

    def get_published_graph(self) -> JsonObject | None:
        """Return the graph of the published version, or None if the workflow is unpublished."""
        if isinstance(self.published, WorkflowGraph):
            return self.published.model_dump(by_alias=True)
        return self.get_draft_graph() if self.published else None

    def map_nodes(self, convert: Callable[[list[JsonObject]], list[JsonObject]]) -> Self:
        """Return a copy in which `convert` has replaced the nodes of the draft and of the published graph."""
        published = self.published
        if isinstance(published, WorkflowGraph):
            published = published.model_copy(update={"nodes": convert(published.nodes)})
        return self.model_copy(update={"nodes": convert(self.nodes), "published": published})

    def drop_pending_draft(self) -> Self:
        """Return a copy whose only graph is the published one, or the draft if there is none."""
        if isinstance(self.published, WorkflowGraph):
            return self.model_copy(update={**dict(self.published), "published": True})
        return self


class ImportedWorkflow(BackupWorkflow):
    """A workflow from an n8n export or SDK code. The target keeps its value of a field that is not set here."""

    # The workflow's ID on the instance that exported it.
    source_id: str | None = None
    # False if the settings are added to the target's instead of replacing them.
    has_all_settings: bool = True


class Column(BackupModel):
    """The name and type of a data table column."""

    name: str
    type: Literal["string", "number", "boolean", "date", "json"]

    def accepts_value(self, value: object) -> bool:
        """Return whether `value` has this column's type.

        n8n converts some other values, which then never match the backup.
        """
        if self.type == "date":
            return normalize_date(value) is not None
        return self.type == "json" or type(value) in _CELL_TYPES[self.type]


class BackupTable(NamedItem):
    """A data table as stored in a backup."""

    columns: list[Column]
    rows: list[dict[str, Any]]

    @model_validator(mode="after")
    def _check_rows(self, info: ValidationInfo) -> BackupTable:
        columns = {column.name: column for column in self.columns}
        for index, row in enumerate(() if info.context == LENIENT_CONTEXT else self.rows):
            for name, value in row.items():
                if name not in columns:
                    raise ValueError(f"rows[{index}] has {name!r}, which is not among the columns")
                if value is not None and not columns[name].accepts_value(value):
                    expected = "an ISO 8601 date" if columns[name].type == "date" else f"a JSON {columns[name].type}"
                    raise ValueError(f"rows[{index}] has {value!r} in {name!r}, where {expected} is expected")
        return self


class Manifest(BackupModel):
    """The format version, `--only` patterns, completion state and files of a backup."""

    format: int
    only: list[str] = []
    unfinished: bool = False
    files: list[Annotated[str, Field(pattern=r"^(tags|(workflows|data-tables)/[^/\\:]+)\.json$")]] = []


@dataclass(frozen=True)
class Backup:
    """The workflows, data tables and tags of a backup."""

    workflows: list[BackupWorkflow]
    tables: list[BackupTable]
    tags: list[str]
    # Warnings for the user, collected while reading the backup.
    warnings: Sequence[str] = ()
    # The resources that the API key may not read, by the prefix of the paths of its files.
    omissions: Mapping[str, str] = field(default_factory=dict)
    # Of an instance, the keys of all its items, by reference type and ID.
    keys_by_id: Mapping[str, Mapping[str, ItemKey]] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        """Return whether the backup has no workflows, data tables or tags."""
        return not (self.workflows or self.tables or self.tags)

    def filter_by_name(self, patterns: Sequence[str]) -> Backup:
        """Return the items that match `patterns`, sorted, with the tags that the matching workflows use."""
        workflows = [workflow for workflow in self.workflows if matches_name_patterns(workflow.name, patterns)]
        used_tags = {tag for workflow in workflows for tag in workflow.tags}
        return replace(
            self,
            workflows=sorted(workflows, key=lambda workflow: workflow.key),
            tables=sorted(
                (table for table in self.tables if matches_name_patterns(table.name, patterns)),
                key=lambda table: table.key,
            ),
            tags=sorted(used_tags | {tag for tag in self.tags if matches_name_patterns(tag, patterns)}),
        )


def matches_name_patterns(name: str, patterns: Sequence[str]) -> bool:
    """Return whether `name` matches one of `patterns`, or there are none.

    Only `*` and `?` are wildcards, since many names contain brackets.
    """
    return not patterns or any(
        fnmatchcase(name.casefold(), pattern.casefold().replace("[", "[[]")) for pattern in patterns
    )


def normalize_date(value: object) -> str | None:
    """Return `value` in n8n's stored date format, or None if it is not an ISO 8601 date.

    A date without a time zone is read as UTC, not in the target instance's zone.
    """
    try:
        timestamp = datetime.fromisoformat(value if isinstance(value, str) else "")
        timestamp = timestamp.replace(tzinfo=timestamp.tzinfo or UTC).astimezone(UTC)
    except ValueError, OverflowError:
        return None
    return timestamp.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def format_truncated_list(items: Sequence[object], max_items: int = 3) -> str:
    """Join the first `max_items` of `items` with commas, and add the count of the rest."""
    return ", ".join(map(str, items[:max_items])) + (
        f" and {len(items) - max_items} more" if len(items) > max_items else ""
    )


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun` in the singular or plural."""
    return f"{count} {noun}{'s' * (count != 1)}"


def build_keys_by_id(items: Iterable[JsonObject]) -> dict[str, ItemKey]:
    """Return the key of each of `items` by ID.

    Items with the same name are numbered oldest first, archived ones last.
    """
    counts: Counter[str] = Counter()
    keys = {}
    for item in sorted(items, key=lambda item: (bool(item.get("isArchived")), item["createdAt"], item["id"])):
        counts[item["name"]] += 1
        keys[item["id"]] = ItemKey(item["name"], counts[item["name"]])
    return keys
