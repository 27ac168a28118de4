"""Detect, redact and restore secrets, with one definition for responses, warnings and edits."""

from n8nwright.domain.redaction.markers import MARKER_PATTERN, REDACTED, has_redaction_marker
from n8nwright.domain.redaction.restoration import replace_markers_with_placeholders, restore_secrets
from n8nwright.domain.redaction.values import collect_execution_secrets, find_hardcoded_secret_paths, redact_secrets

__all__ = [
    "MARKER_PATTERN",
    "REDACTED",
    "collect_execution_secrets",
    "find_hardcoded_secret_paths",
    "has_redaction_marker",
    "redact_secrets",
    "replace_markers_with_placeholders",
    "restore_secrets",
]
