"""Track the findings and the size of the values built while one program is interpreted."""

from dataclasses import dataclass
from typing import Any, NoReturn

from n8nwright import limits
from n8nwright.domain.workflow.findings import Severity
from n8nwright.errors import LimitExceededError

# The size charged for a list item or a property, in addition to its text.
ENTRY_BYTES = 8
CONNECTION_BYTES = 40
_MAX_FINDINGS = 10_000


@dataclass(frozen=True, slots=True)
class SourceFinding:
    """A finding whose location is a byte offset, not yet a line and column."""

    code: str
    severity: Severity
    message: str
    offset: int
    node_name: str | None = None


class ProgramError(Exception):
    """Raised when interpretation cannot continue. If `offset` is `None`, the location is the current call."""

    def __init__(self, message: str, offset: int | None = None, code: str = "invalid_call") -> None:
        """Store `message` with its source byte `offset` and finding `code`."""
        super().__init__(message)
        self.offset = offset
        self.code = code


def raise_nesting_error() -> NoReturn:
    """Raise `LimitExceededError` for code or data that exceeds the nesting limit."""
    raise LimitExceededError(
        f"The code exceeds the nesting limit of {limits.MAX_NESTING_DEPTH} levels, or a value contains itself. "
        "Write long paths as a chain: .to(a).to(b).",
        limit=limits.MAX_NESTING_DEPTH,
    )


def check_node_count(count: int) -> None:
    """Raise `LimitExceededError` if `count` exceeds the node limit."""
    if count > limits.MAX_NODES:
        raise LimitExceededError(
            f"The workflow exceeds the limit of {limits.MAX_NODES:,} nodes. Split it into sub-workflows.",
            limit=limits.MAX_NODES,
        )


class InterpreterState:
    """The findings, current source offset and size accounting of one interpretation."""

    def __init__(self) -> None:
        """Start at offset 0 with no findings."""
        self.findings: list[SourceFinding] = []
        # The byte offset of the current call.
        self.offset = 0
        # Until a list or an object is used twice, no value is larger or deeper than its source.
        self.shares_values = False
        self._built_bytes = 0

    def add_finding(
        self, code: str, severity: Severity, message: str, node_name: str | None, offset: int | None = None
    ) -> None:
        """Record a finding at `offset` (default: the current call). Raise `ProgramError` if there are too many."""
        if len(self.findings) >= _MAX_FINDINGS:
            raise ProgramError("The code has too many errors to continue. Fix those that are listed.", offset)
        self.findings.append(
            SourceFinding(code, severity, message, self.offset if offset is None else offset, node_name)
        )

    def charge_bytes(self, size: float) -> None:
        """Add `size` to the bytes built so far. Raise `LimitExceededError` if the total exceeds the limit."""
        self._built_bytes += int(size)
        if self._built_bytes > limits.MAX_BUILT_BYTES:
            raise LimitExceededError(
                f"The code builds more than the limit of {limits.MAX_BUILT_BYTES // limits.MEGABYTE} MB. "
                "Make large data when the workflow runs, in a Code node.",
                limit=limits.MAX_BUILT_BYTES,
            )

    def charge_copy(self, value: object, indent: int = 0) -> None:
        """Charge the expanded size of `value`, including `indent`, against the size limit.

        Call this before serializing a value, because shared constants let a short program describe a huge one.
        """
        if self.shares_values or indent:
            size, depth = _measure_value(value, {}, 0)
            self.charge_bytes(size + size // ENTRY_BYTES * indent * min(depth, 8))


def _measure_value(value: Any, cache: dict[int, tuple[int, int]], level: int) -> tuple[int, int]:
    """Return the expanded size and depth of `value`, in time linear in the number of distinct values."""
    if not isinstance(value, dict | list):
        return (len(value) if isinstance(value, str) else 0), 0
    if level > limits.MAX_NESTING_DEPTH:
        raise_nesting_error()
    if id(value) not in cache:
        size = len(value) * ENTRY_BYTES + (sum(map(len, value)) if isinstance(value, dict) else 0)
        depth = 0
        for item in value.values() if isinstance(value, dict) else value:
            item_size, item_depth = _measure_value(item, cache, level + 1)
            size += item_size
            depth = max(depth, item_depth)
        cache[id(value)] = size, depth + 1
    if level + cache[id(value)][1] > limits.MAX_NESTING_DEPTH:
        raise_nesting_error()
    return cache[id(value)]
