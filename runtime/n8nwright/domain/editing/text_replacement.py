"""Replace literal text in the parameter values of all nodes. Secrets are never matched."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from n8nwright import limits
from n8nwright.common.json_values import format_path, iter_strings, replace_values
from n8nwright.common.text_matching import extract_excerpt
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.redaction import MARKER_PATTERN
from n8nwright.domain.workflow.model import Workflow
from n8nwright.domain.workflow.usages import build_type_key, list_type_keys
from n8nwright.errors import LimitExceededError


class TextReplacement(NamedTuple):
    """The text to find, its replacement, and the optional node type to which it is limited."""

    find: str
    replace: str
    node_type: str | None = None


class TextMatch(NamedTuple):
    """One occurrence, with the redacted text around it."""

    node_name: str
    parameter_path: str
    excerpt: str


def replace_text(
    workflow: Workflow, replacement: TextReplacement, known_secrets: Collection[str]
) -> tuple[Workflow, list[TextMatch]]:
    """Return `workflow`, which is not mutated, with `replacement` applied, and the occurrences."""
    batch, matches, added_length = EditBatch(workflow, known_secrets), [], 0
    for index, node in enumerate(batch.nodes):
        if replacement.node_type and build_type_key(replacement.node_type) not in list_type_keys(node):
            continue
        if not any(replacement.find in text for _, text in iter_strings(node.get("parameters"))):
            continue
        parameters, new_texts = batch.get_redacted_parameters(node), {}
        for path, text in iter_strings(parameters):
            segments, position = [], 0
            for start in _iter_match_offsets(text, replacement):
                added_length += len(replacement.replace) - len(replacement.find)
                if added_length > limits.MAX_CODE_BYTES:
                    raise LimitExceededError(
                        f"It would grow by more than {limits.MAX_CODE_BYTES // limits.MEGABYTE} MB.",
                        limit=limits.MAX_CODE_BYTES,
                    )
                segments += [text[position:start], replacement.replace]
                position = start + len(replacement.find)
                matches.append(TextMatch(node["name"], format_path(path), extract_excerpt(text, start, position)))
            if segments:
                new_texts[path] = "".join(segments) + text[position:]
        if new_texts:
            restored = batch.restore_node_secrets(replace_values(parameters, new_texts), node)
            batch.nodes[index] = node | {"parameters": restored}
    return batch.workflow, matches


def _iter_match_offsets(text: str, replacement: TextReplacement) -> Iterator[int]:
    """Yield the offsets of `find` outside markers.

    One inside an occurrence of `replace` is skipped, so that repeating "/api" to "/api/v2" does not give "/api/v2/v2".
    """
    find, new_text = replacement.find, replacement.replace
    alternatives = [re.escape(new_text)] if find in new_text else []
    pattern = re.compile("|".join([*alternatives, f"({re.escape(find)})"]))
    boundaries = [0, *(offset for marker in MARKER_PATTERN.finditer(text) for offset in marker.span()), len(text)]
    for start, end in zip(boundaries[::2], boundaries[1::2], strict=True):
        yield from (match.start() for match in pattern.finditer(text, start, end) if match[1])
