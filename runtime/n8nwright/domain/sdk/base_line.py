"""The first line of the code view, which identifies the state that the code was generated from.

n8n versions only the graph, so the line also has a digest of each unversioned field that code can set.
"""

import hashlib
import json
import re
from collections.abc import Collection
from typing import NamedTuple

from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import Workflow

UNVERSIONED_FIELDS = ("name", "description", "settings")
SELECTION_LINE = "// n8nwright base: selected nodes only\n"
_DIGEST_LENGTH = 6
_BASE_LINE = re.compile(r"^[ \t]*// n8nwright base: (\S+) (\S+) ([0-9a-f]{6}(?:\.[0-9a-f]{6}){2})\b", re.MULTILINE)


class CodeBase(NamedTuple):
    """The state of a workflow from which code was generated. `digests` is empty if those values are unknown."""

    workflow_id: str
    version_id: str
    digests: dict[str, str]


def compute_digest(field: str, value: object, known_secrets: Collection[str]) -> str:
    """Return the digest of the unversioned `field`. It is of the redacted `value`, so it cannot confirm a secret."""
    text = json.dumps(redact_secrets({field: value or None}, known_secrets), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


def build_code_base(workflow: Workflow, known_secrets: Collection[str]) -> CodeBase:
    """Return the base of code that is generated from `workflow`."""
    digests = {field: compute_digest(field, workflow.get(field), known_secrets) for field in UNVERSIONED_FIELDS}
    return CodeBase(workflow["id"], workflow["versionId"], digests)


def format_base_line(base: CodeBase) -> str:
    """Return the comment line for `base`."""
    return f"// n8nwright base: {base.workflow_id} {base.version_id} {'.'.join(base.digests.values())} (keep)\n"


def parse_base_line(code: str) -> CodeBase | None:
    """Return the base that a comment line of `code` names, or None."""
    match = _BASE_LINE.search(code)
    return match and CodeBase(match[1], match[2], dict(zip(UNVERSIONED_FIELDS, match[3].split("."), strict=True)))
