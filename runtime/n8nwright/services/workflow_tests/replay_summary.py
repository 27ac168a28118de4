"""Summarize the comparisons of a replay in a redacted report of bounded size."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from typing import Any

from n8nwright.common.concurrency import run_until_deadline
from n8nwright.common.json_values import JsonObject, ParameterPath, format_path, get_value_at
from n8nwright.common.truncation import get_json_size, truncate_json, truncate_text
from n8nwright.domain.redaction import REDACTED, redact_secrets
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.context import Context
from n8nwright.services.workflow_tests.replay import ReplayedExecution, replay_executions
from n8nwright.services.workflow_tests.runner import GRACE_SECONDS
from n8nwright.services.workflow_tests.running_copy import CaseRejectedError

MAX_SUMMARY_BYTES = 4_000
_MAX_VALUE_BYTES = 240
_MAX_NAME_BYTES = 120
_MAX_GROUPS = 50
_MAX_UNCOVERED_GROUPS = 4
_CONTEXT_CHARACTERS = 40


async def summarize_replay(
    context: Context, draft: Workflow, execution_ids: Sequence[str], deadline: float = math.inf
) -> JsonObject:
    """Replay `execution_ids` through `draft`, and return the `replay` field of test_workflow's reply."""
    summary, stop_reason = ReplaySummary(), "The call reached its time limit."
    remaining_ids = dict.fromkeys(execution_ids)

    async def add_comparisons() -> None:
        async with aclosing(replay_executions(context, draft, list(remaining_ids), deadline)) as comparisons:
            async for comparison in comparisons:
                summary.add_comparison(comparison)
                del remaining_ids[comparison.execution_id]

    try:
        await run_until_deadline(add_comparisons(), deadline + GRACE_SECONDS)
    except CaseRejectedError as error:
        if not summary.execution_count:
            raise
        stop_reason = str(error)
    not_run = {"notRun": {"reason": stop_reason, "executionIds": list(remaining_ids)}} if remaining_ids else {}
    return summary.build_report(not_run)


class ReplaySummary:
    """Counts comparisons by the node and path of their changes, and keeps one example of each."""

    def __init__(self) -> None:
        """Start with no comparisons."""
        self.execution_count = self.changed_count = self.uncovered_count = 0
        self._changes: dict[tuple[str, str], JsonObject] = {}
        self._uncovered: dict[str, JsonObject] = {}
        self._effect_counts: Counter[str] = Counter()

    def add_comparison(self, comparison: ReplayedExecution) -> None:
        """Count `comparison`, and keep nothing of it but redacted examples."""
        self.execution_count += 1
        self.changed_count += bool(comparison.changes)
        example = {"count": 0, "exampleId": comparison.execution_id}
        if reason := comparison.uncovered_reason:
            self.uncovered_count += 1
            self._uncovered.setdefault(reason, {"reason": truncate_text(reason, 200), **example})["count"] += 1
        if not comparison.changes:
            self._effect_counts.update({key: len(sent) for key, sent in comparison.after.get("effects", {}).items()})
            return
        before, after = (redact_secrets(side, comparison.secrets) for side in (comparison.before, comparison.after))
        counted_keys = set()
        keys = [
            _get_group_key(change.after_path or change.before_path or (), comparison.secrets)
            for change in comparison.changes
        ]
        replaced_names = {name for name, path in keys if path == "node.type"}
        for change, key in zip(comparison.changes, keys, strict=True):
            # The parameters of different node types are not comparable.
            if key[0] in replaced_names and key[1].startswith(("node.parameters", "node.typeVersion")):
                continue
            if key not in self._changes:
                names = {"nodeName": key[0], "path": key[1]} if key[0] else {"path": key[1]}
                values = _format_values(_get_value(before, change.before_path), _get_value(after, change.after_path))
                # Beyond the limit only the number of groups is reported.
                self._changes[key] = {**names, **(values if len(self._changes) < _MAX_GROUPS else {}), **example}
            if key not in counted_keys:
                counted_keys.add(key)
                self._changes[key]["count"] += 1

    def build_report(self, extra_fields: JsonObject) -> JsonObject:
        """Return the counts, `extra_fields` and the most frequent changes that fit into `MAX_SUMMARY_BYTES`."""
        report = {"executionCount": self.execution_count, "changedCount": self.changed_count, "changes": []}
        if self.uncovered_count:
            groups = sorted(self._uncovered.values(), key=lambda group: -group["count"])[:_MAX_UNCOVERED_GROUPS]
            report |= {"notCoveredCount": self.uncovered_count, "notCovered": groups}
        # This shows what "no change" covers.
        if self._effect_counts and not self.changed_count:
            report["identicalEffectCounts"] = truncate_json(dict(self._effect_counts), MAX_SUMMARY_BYTES // 4)
        report |= extra_fields
        changes, remaining_bytes = [], MAX_SUMMARY_BYTES - get_json_size(report) - len(',"omittedChangeCount":99999')
        # A changed outcome or response matters most.
        for group in sorted(self._changes.values(), key=lambda group: ("nodeName" in group, -group["count"])):
            if "before" in group and get_json_size(group) < remaining_bytes:
                changes.append(group)
                remaining_bytes -= get_json_size(group) + 1
        omitted_count = len(self._changes) - len(changes)
        return {**report, "changes": changes, **({"omittedChangeCount": omitted_count} if omitted_count else {})}


def _get_group_key(path: ParameterPath, secrets: list[str]) -> tuple[str, str]:
    """Return the node key and the path without list indexes. The node key is empty for a response or an outcome."""
    node_key, field_path = "", path
    if path[0] == "effects":
        node_key, field_path = str(path[1]), ("sent", *path[3:])
    elif path[0] == "configuration":
        node_key, field_path = str(path[2]), ("node", *path[3:])
    text = format_path(tuple("*" if isinstance(segment, int) else segment for segment in field_path))
    text = redact_secrets(text.removeprefix("sent.").replace(".*", "[]"), secrets)
    return truncate_text(node_key, _MAX_NAME_BYTES), truncate_text(text, _MAX_NAME_BYTES)


def _get_value(observation: JsonObject, path: ParameterPath | None) -> Any:
    try:
        return None if path is None else get_value_at(observation, path)
    except LookupError:  # A key of the path is itself a secret.
        return REDACTED


def _format_values(before: Any, after: Any) -> JsonObject:
    """Return both values truncated. Of two long texts, the part where they first differ is retained."""
    if isinstance(before, str) and isinstance(after, str) and max(len(before), len(after)) > _MAX_VALUE_BYTES // 2:
        pairs = enumerate(zip(before, after, strict=False))
        difference = next((index for index, (old, new) in pairs if old != new), min(len(before), len(after)))
        if (start := difference - _CONTEXT_CHARACTERS) > 0:
            before, after = f"…{before[start:]}", f"…{after[start:]}"
    return {"before": truncate_json(before, _MAX_VALUE_BYTES), "after": truncate_json(after, _MAX_VALUE_BYTES)}
