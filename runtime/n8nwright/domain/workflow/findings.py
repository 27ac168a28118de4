"""Define the findings that the interpreter and the validator report about a workflow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from n8nwright.domain.workflow.model import Workflow
from n8nwright.errors import N8nwrightError
lazy from n8nwright.domain.validation.codes import load_finding_codes

# error: the workflow cannot work. setup: a value is left for the user to fill in. warning: everything else.
type Severity = Literal["error", "warning", "setup"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One problem in a workflow, with its code, severity, location and optional automatic repair."""

    code: str
    severity: Severity
    # Describes the problem and its fix. The location is in the fields below.
    message: str
    node_name: str | None = None
    parameter_path: str | None = None
    line: int | None = None
    column: int | None = None
    # Modifies the workflow in place. Set only if the problem has exactly one correct repair.
    repair: Callable[[Workflow], None] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        """Raise `ValueError` if `code` is not in the registry."""
        if self.code not in load_finding_codes():
            raise ValueError(f"The finding code {self.code!r} is not declared in n8nwright/domain/validation/codes/.")

    def __str__(self) -> str:
        """Format the finding as `code (location): message`."""
        location_parts = [
            self.line and f"line {self.line}, column {self.column}",
            self.node_name and f"node '{self.node_name}'",
            self.parameter_path,
        ]
        location = ", ".join(part for part in location_parts if part)
        return f"{self.code} ({location}): {self.message}" if location else f"{self.code}: {self.message}"


def filter_errors(findings: Iterable[Finding]) -> list[Finding]:
    """Return the `findings` whose severity is "error"."""
    return [finding for finding in findings if finding.severity == "error"]


def raise_on_errors(findings: Iterable[Finding], message_prefix: str) -> None:
    """Raise an error that lists the errors in `findings` after `message_prefix`, if there are any."""
    if error_findings := filter_errors(findings):
        raise N8nwrightError("\n".join([message_prefix, *map(str, error_findings)]))
