"""Compare the rewritten nodes of a replayed execution, and record the comparison method of each."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.migrations.effects import get_effect_normalizer
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.domain.workflow.trigger_nodes import list_started_triggers
from n8nwright.domain.workflow.triggers import build_schedule_item
from n8nwright.domain.workflow_tests.comparison import Change, compare_observations
from n8nwright.services.workflow_tests.replay import ReplayedExecution

_TIMER_TYPES = (f"{BASE}cron", f"{BASE}interval")
_TIME_FIELDS = frozenset(build_schedule_item(datetime.fromtimestamp(0, UTC)))
_BY_OUTPUT = "ran, and its output was compared"
_BY_EFFECT = "did not run: what it would send was compared, and its recorded response was used"
_BY_SCHEDULE = "did not run: its schedule was converted, and the later nodes got the new node's item"


class RewriteEvidence:
    """The comparisons of the rewritten nodes of one workflow."""

    def __init__(self, old_nodes: Collection[Node]) -> None:
        """Start with none of `old_nodes` compared."""
        self._old_nodes = {node["name"]: node for node in old_nodes}
        self._has_timer = any(node["type"] in _TIMER_TYPES for node in old_nodes)
        self.methods_by_name: dict[str, str] = {}

    def add_comparison(self, comparison: ReplayedExecution) -> ReplayedExecution:
        """Record what `comparison` covers, and return it without the changes that only reflect another node type."""
        if not comparison.after:
            return comparison
        for name in comparison.after.get("outputs", ()):
            if (node := self._old_nodes[name])["type"] in _TIMER_TYPES:
                self.methods_by_name[name] = _BY_SCHEDULE
            elif not list_started_triggers({"nodes": [node]}):
                self.methods_by_name[name] = _BY_OUTPUT
        old_effects, new_effects = map(self._normalize_effects, (comparison.before, comparison.after))
        self.methods_by_name |= dict.fromkeys(new_effects, _BY_EFFECT)
        changes = [change for change in comparison.changes if not self._is_due_to_node_type(change)]
        if not comparison.uncovered_reason:
            changes += compare_observations({"effects": old_effects}, {"effects": new_effects})
        return replace(
            comparison,
            before=comparison.before | {"effects": comparison.before["effects"] | old_effects},
            after=comparison.after | {"effects": comparison.after["effects"] | new_effects},
            changes=changes,
        )

    def describe_methods(self) -> list[str]:
        """Return a sentence for each compared node that says how it was compared."""
        return [f"'{name}' {method}." for name, method in self.methods_by_name.items()]

    def _normalize_effects(self, observation: JsonObject) -> JsonObject:
        return {
            name: list(map(normalize_effect, effects))
            for name, effects in observation["effects"].items()
            if name in self._old_nodes and (normalize_effect := get_effect_normalizer(self._old_nodes[name]))
        }

    def _is_due_to_node_type(self, change: Change) -> bool:
        match change.after_path or change.before_path:
            case ("effects", name, *_):
                return name in self._old_nodes
            # A time field counts only where it leaves the workflow, in an effect or in the response.
            case ("outputs", _, _, _, _, "json", field):
                return self._has_timer and change.before_path is None and field in _TIME_FIELDS
        return False
