"""Find the sub-workflows that a replayed case reaches and that cannot be compared."""

from collections.abc import Iterator

from n8nwright.domain.workflow.subworkflow_calls import CALLING_TYPES
from n8nwright.domain.workflow_tests.cases import CaseResult
from n8nwright.domain.workflow_tests.configuration import iter_reached_mocked_nodes, list_enabled_subnodes
from n8nwright.domain.workflow_tests.recordings import Recording


def iter_uncompared_calls(recording: Recording, baseline: CaseResult, draft: CaseResult) -> Iterator[str]:
    """Yield the keys of the nodes whose sub-workflow did not run both in its recorded version and as a draft.

    `baseline` and `draft` are the results of the case of `recording` in the recorded version and in the draft.
    """
    recordings = list(recording.iter_recordings())
    for plan, node in iter_reached_mocked_nodes(draft):
        if node["type"] in CALLING_TYPES:
            yield plan.prefix + node["name"]
    # Without a recorded version of a sub-workflow, the baseline runs its draft too.
    recorded_prefixes = {prefix for prefix, _ in recordings}
    yield from (prefix.removesuffix("/") for prefix, _ in baseline.sub_executions if prefix not in recorded_prefixes)
    # A mocked agent calls no tools, so the recording tells which ones it reached.
    executed_keys = {prefix + name for prefix, recorded in recordings for name in recorded.view.tasks}
    for plan, node in iter_reached_mocked_nodes(baseline):
        for subnode in list_enabled_subnodes(plan, node):
            if subnode["type"] in CALLING_TYPES and (key := plan.prefix + subnode["name"]) in executed_keys:
                yield key
