"""Handle a new node that was copied from a redacted reply."""

from n8nwright.common.json_values import format_path
from n8nwright.domain.redaction import replace_markers_with_placeholders
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import Node

_REDACTED_SECRET_MESSAGE = (
    "A redacted secret cannot be copied. Use a credential, or have the user fill in this placeholder."
)


def replace_redacted_secrets(node: Node) -> list[Finding]:
    """Replace each redaction marker in `node` with a placeholder, in place, and return a finding for each."""
    return [
        Finding("redacted_value", "setup", _REDACTED_SECRET_MESSAGE, node["name"], format_path(path))
        for path in replace_markers_with_placeholders(node)
    ]
