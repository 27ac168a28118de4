"""Replace the redaction markers that an agent sends back with stored secrets or placeholders. They are never saved."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from n8nwright.common.json_values import ParameterPath, format_path, get_value_at, iter_strings, replace_values
from n8nwright.common.placeholders import format_placeholder
from n8nwright.domain.redaction.markers import (
    MARKER_PATTERN,
    REDACTED,
    create_marker_factory,
    get_workflow_id,
    has_redaction_marker,
)
from n8nwright.domain.redaction.matching import bind_plain_markers, match_list_items
from n8nwright.domain.redaction.text import Span
from n8nwright.domain.redaction.values import extract_secrets, find_secrets, mask_secrets
from n8nwright.domain.workflow.model import Node
from n8nwright.errors import N8nwrightError

PLACEHOLDER = format_placeholder("secret")

# Models abbreviate the marker when they copy it.
_ABBREVIATED_MARKER = re.compile(r"\[REDACTED[^\[\]]{0,20}\]")


def replace_markers_with_placeholders(node: Node) -> list[ParameterPath]:
    """Replace the markers in a new `node` with placeholders, in place, and return the affected parameter paths."""
    replacements = {
        path: MARKER_PATTERN.sub(PLACEHOLDER, text) for path, text in iter_strings(node) if has_redaction_marker(text)
    }
    node.update(replace_values(node, replacements))
    return [path[1:] for path in replacements if path[0] == "parameters"]


def restore_secrets[Json](
    new: Json, old: object, known_secrets: Collection[str] = (), workflow_id: object = None
) -> Json:
    """Return `new`, an edit of the redacted `old`, with the stored secrets in place of its markers.

    `workflow_id` scopes the marker IDs, and is needed only if `old` is a part of a workflow. An error is raised if a
    marker matches several secrets or none, or if a secret would no longer be redacted.
    """
    restorer = _SecretRestorer(old, known_secrets, workflow_id or get_workflow_id(old))
    restorer.visit_value(new, (), ())
    result = replace_values(new, restorer.values)
    detected_spans = find_secrets(result, known_secrets) if restorer.spans else {}
    for path, spans in restorer.spans.items():
        covering_spans = iter(detected_spans.get(path, ()))
        covering_span: Span | None = (0, 0)
        for start, end in spans:
            while covering_span and covering_span[1] < end:
                covering_span = next(covering_spans, None)
            if covering_span is None or covering_span[0] > start:
                raise N8nwrightError(
                    f"This would uncover the secret stored{_format_location(path)}, since the name or text that marks "
                    "it as a secret would be gone. Keep that as it is, or replace the secret too."
                )
    return result


def _format_location(path: ParameterPath) -> str:
    return f" at {format_path(path)}" if path else ""


def _create_ambiguous_marker_error(path: ParameterPath) -> N8nwrightError:
    return N8nwrightError(
        f"Cannot tell which stored secret the redaction marker{_format_location(path)} stands for. A marker keeps a "
        "secret only in the parameter where it was read. Copy it from get_workflow_details, with its id if it has "
        "one, or change only the text around it with replaceInParameter, or use a credential."
    )


class _SecretRestorer:
    """Collects the restored value and the secret spans for each path that has a marker."""

    def __init__(self, old: object, known_secrets: Collection[str], workflow_id: object) -> None:
        """Locate and redact the secrets of the stored value `old`."""
        self.old = old
        self.secrets = find_secrets(old, known_secrets)
        self.create_marker = create_marker_factory(known_secrets, workflow_id)
        self.redacted = mask_secrets(old, self.secrets, self.create_marker)
        self.values: dict[ParameterPath, object] = {}
        self.spans: dict[ParameterPath, list[Span]] = {}

    def visit_value(self, new: Any, path: ParameterPath, old_path: ParameterPath | None) -> None:
        """Restore the markers in `new`, whose stored counterpart is at `old_path` unless that is None."""
        redacted: Any = None if old_path is None else get_value_at(self.redacted, old_path)
        if isinstance(new, dict):
            for key, item in new.items():
                is_stored = old_path is not None and isinstance(redacted, dict) and key in redacted
                if not is_stored and has_redaction_marker(key):
                    raise _create_ambiguous_marker_error(path)
                self.visit_value(item, (*path, key), (*(old_path or ()), key) if is_stored else None)
        elif isinstance(new, list):
            original_indexes = match_list_items(new, redacted) if isinstance(redacted, list) else {}
            for index, item in enumerate(new):
                self.visit_value(
                    item,
                    (*path, index),
                    (*(old_path or ()), original_indexes[index]) if index in original_indexes else None,
                )
        elif isinstance(new, str) and "[REDACTED" in new:
            if old_path is not None and old_path in self.secrets:
                self._restore_string(new, redacted, path, old_path)
            elif new == REDACTED and isinstance(redacted, str | int | float):
                self.values[path] = redacted
            elif has_redaction_marker(new):
                raise _create_ambiguous_marker_error(path)

    def _restore_string(self, new: str, redacted: str, path: ParameterPath, old_path: ParameterPath) -> None:
        spans = self.secrets[old_path]
        if len(MARKER_PATTERN.findall(new)) < len(spans):
            new = _ABBREVIATED_MARKER.sub(
                lambda match: match[0] if match[0] in redacted or has_redaction_marker(match[0]) else REDACTED, new
            )
        bound = redacted if new == REDACTED else bind_plain_markers(new, redacted)
        if bound == redacted:
            self.values[path], self.spans[path] = get_value_at(self.old, old_path), spans
            return
        secrets = set(extract_secrets(self.old, {old_path: spans}))
        secret_by_marker = {self.create_marker(secret): secret for secret in secrets}
        has_id_collision = len(secret_by_marker) < len(secrets)
        if bound is None or has_id_collision or not _are_markers_permitted(bound, redacted):
            raise _create_ambiguous_marker_error(path)
        leading_text, *following_texts = MARKER_PATTERN.split(bound)
        segments, position = [leading_text], len(leading_text)
        for marker, text in zip(MARKER_PATTERN.findall(bound), following_texts, strict=True):
            secret = secret_by_marker[marker]
            self.spans.setdefault(path, []).append((position, position + len(secret)))
            segments += [secret, text]
            position += len(secret) + len(text)
        self.values[path] = "".join(segments)


def _are_markers_permitted(edited: str, original: str) -> bool:
    """Return whether each marker of `edited` is in `original`, and a duplicated one keeps a name that it had there."""
    edited_uses, original_uses = _list_marker_uses(edited), _list_marker_uses(original)
    duplicated = Counter(marker for marker, _ in edited_uses) - Counter(marker for marker, _ in original_uses)
    return {use for use in edited_uses if use[0] in duplicated} <= set(original_uses)


def _list_marker_uses(text: str) -> list[tuple[str, str]]:
    """Return each marker of `text` with the last word before it, reversed."""
    markers = MARKER_PATTERN.findall(text)
    names = (re.search(r"\w[\w-]*", prefix[::-1]) for prefix in MARKER_PATTERN.split(text))
    return [(marker, name[0] if name else "") for marker, name in zip(markers, names, strict=False)]
