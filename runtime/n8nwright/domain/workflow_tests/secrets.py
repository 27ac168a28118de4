"""Collect the secrets of a test, which its effects may contain under any name."""

from collections.abc import Iterable

from n8nwright.domain.redaction import MARKER_PATTERN, collect_execution_secrets
from n8nwright.domain.redaction.values import extract_secrets, find_secrets
from n8nwright.domain.workflow_tests.cases import CaseResult

# A shorter value would match ordinary text.
_MIN_SECRET_LENGTH = 8


def collect_case_secrets(result: CaseResult, known_secrets: Iterable[str]) -> list[str]:
    """Return `known_secrets` and the secrets in the workflows, inputs, mocks and effects of `result`."""
    secrets = list(known_secrets)
    for _, execution in result.list_executions():
        secrets = collect_execution_secrets(execution, secrets)
    runs = [result.case.trigger_output, *(run for runs in result.case.mocks.values() for run in runs)]
    values = [
        [item["json"] for run in runs if run for items in run.outputs for item in items],
        [effect.payload for effect in result.effects],
    ]
    secrets += [
        secret
        for secret in extract_secrets(values, find_secrets(values))
        if len(secret) >= _MIN_SECRET_LENGTH and not MARKER_PATTERN.fullmatch(secret)
    ]
    return list(dict.fromkeys(secrets))
