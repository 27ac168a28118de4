"""Define the outcome of upgrading one workflow."""

from dataclasses import dataclass, field
from typing import Literal

from n8nwright.domain.migrations.upgrade import SkippedNode, UpgradedNode

# "rewritten": a file, which has no executions to replay. "manual": no node could be rewritten.
# "failed": the workflow could not be read, saved or published.
type Verdict = Literal["identical", "different", "not covered", "rewritten", "manual", "failed"]


@dataclass
class UpgradeReport:
    """The rewritten and the remaining nodes of one workflow, and what a replay showed. It is not redacted."""

    # The workflow's ID, or the path of its file.
    source: str
    name: str
    verdict: Verdict = "manual"
    upgraded: list[UpgradedNode] = field(default_factory=list)
    skipped: list[SkippedNode] = field(default_factory=list)
    # The evidence for `verdict`, and what was saved or published.
    details: list[str] = field(default_factory=list)
    is_published: bool = False
