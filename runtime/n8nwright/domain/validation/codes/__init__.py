"""Load the registry of finding codes from the TOML files of this package, one file per topic.

To add a code, insert its line in alphabetical order, add a case to tests/domain/finding_cases/, and run
`nox -s generate`, which rewrites docs/reference/findings.md. A new topic needs only a new file. Codes are public, so
they are never renamed.
"""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from n8nwright.domain.workflow.findings import Severity


@dataclass(frozen=True, slots=True)
class FindingCode:
    """The declaration of one finding code."""

    # The `title` of the file that declares the code.
    topic: str
    severities: Sequence[Severity]
    # One line of Markdown for the reference page.
    summary: str
    # Whether a finding with this code can have an automatic repair.
    repairable: bool = False


@cache
def load_finding_codes() -> dict[str, FindingCode]:
    """Return the declaration of each code. Raise `ValueError` if two files declare the same code."""
    declarations: dict[str, FindingCode] = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if not file.name.endswith(".toml"):
            continue
        document = tomllib.loads(file.read_text(encoding="utf-8"))
        for code, fields in document["codes"].items():
            if code in declarations:
                raise ValueError(f"{file.name} declares the finding code {code!r}, which another file also declares.")
            declarations[code] = FindingCode(document["title"], **fields)
    return declarations
