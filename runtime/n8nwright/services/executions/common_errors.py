"""Find the most common errors of workflows from a sample of their failed executions."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from n8nwright.common.truncation import truncate_text
from n8nwright.domain.diagnosis.node_runs import ExecutionView
from n8nwright.domain.diagnosis.report import summarize_error
from n8nwright.domain.redaction import collect_execution_secrets
from n8nwright.errors import N8nwrightError
from n8nwright.services.access.policy import AccessPolicy
from n8nwright.services.executions import lookup

_READ_TIMEOUT_SECONDS = 8
# The number of failed executions read with their data: in total, and at least per listed workflow.
_TOTAL_SAMPLE_SIZE = 60
_MIN_SAMPLE_SIZE = 3
_MAX_CONCURRENT_READS = 4
_MAX_REPORTED_ERRORS = 3
_MAX_ERROR_BYTES = 200
_VARIABLE_TEXT_PATTERN = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|[\w.@-]*[\d@][\w.@-]*""")


class CommonError(TypedDict):
    """A group of errors that differ only in variable text, with one execution as an example."""

    nodeName: NotRequired[str]
    error: str
    count: int
    executionId: str


@dataclass(frozen=True)
class ErrorSample:
    """The most common errors among the `size` failed executions of one workflow that were read."""

    errors: list[CommonError]
    size: int


async def sample_errors(access: AccessPolicy, failed_ids: Mapping[str, list[int]]) -> dict[str, ErrorSample]:
    """Return an error sample for each workflow ID in `failed_ids`. The caller must check access to these workflows.

    Samples are read round-robin, so every workflow has one failure read before any has a second.
    """
    sample_size = max(_TOTAL_SAMPLE_SIZE // max(len(failed_ids), 1), _MIN_SAMPLE_SIZE)
    samples = [_sample_ids(ids, sample_size) for ids in failed_ids.values()]
    pending = (sample[index] for index in range(sample_size) for sample in samples if index < len(sample))
    errors: dict[int, tuple[str | None, str]] = {}

    async def read_pending_errors() -> None:
        for execution_id in pending:
            with suppress(N8nwrightError):  # Pruned or too large. The reply reports the sample size.
                execution = await lookup.fetch_redacted_execution(access, str(execution_id), include_data=True)
                node_name, message = summarize_error(
                    ExecutionView(execution), collect_execution_secrets(execution, access.n8n.secrets)
                )
                errors[execution_id] = node_name, truncate_text(message, _MAX_ERROR_BYTES)

    with suppress(TimeoutError):
        async with asyncio.timeout(_READ_TIMEOUT_SECONDS):
            await asyncio.gather(*(read_pending_errors() for _ in range(_MAX_CONCURRENT_READS)))
    results = {}
    for workflow_id, sample in zip(failed_ids, samples, strict=True):
        sampled_errors = {execution_id: errors[execution_id] for execution_id in sample if execution_id in errors}
        results[workflow_id] = ErrorSample(_rank_common_errors(sampled_errors), len(sampled_errors))
    return results


def mask_variable_text(message: str) -> str:
    """Return `message` with its numbers, addresses and quoted values replaced, so that similar errors compare equal."""
    return _VARIABLE_TEXT_PATTERN.sub("#", message)


def _sample_ids(ids: list[int], max_count: int) -> list[int]:
    """Return up to `max_count` evenly spaced `ids`, newest first.

    A golden-ratio offset keeps the sample from aliasing with errors that alternate periodically.
    """
    ids = sorted(ids, reverse=True)
    if len(ids) <= max_count:
        return ids
    return [ids[int((index + index * 0.618 % 1) * len(ids) / max_count)] for index in range(max_count)]


def _rank_common_errors(errors: dict[int, tuple[str | None, str]]) -> list[CommonError]:
    groups: dict[tuple[str | None, str], CommonError] = {}
    for execution_id, (node_name, message) in errors.items():
        new_group: CommonError = {"error": message, "count": 0, "executionId": str(execution_id)}
        if node_name:
            new_group["nodeName"] = node_name
        groups.setdefault((node_name, mask_variable_text(message)), new_group)["count"] += 1
    return sorted(groups.values(), key=lambda group: -group["count"])[:_MAX_REPORTED_ERRORS]
