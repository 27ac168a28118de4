"""Locate and redact the secrets in a JSON value."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from n8nwright.common.json_values import JsonObject, ParameterPath, get_value_at, replace_values
from n8nwright.common.placeholders import is_likely_placeholder
from n8nwright.domain.redaction.field_names import SecretLabel, classify_name
from n8nwright.domain.redaction.markers import (
    MARKER_PATTERN,
    MarkerFactory,
    create_marker_factory,
    get_plain_marker,
    get_workflow_id,
)
from n8nwright.domain.redaction.text import (
    Span,
    find_labelled_spans,
    find_text_spans,
    is_choice,
    mask_spans,
    merge_spans,
)

type SecretSpans = dict[ParameterPath, list[Span]]

# A shorter text cannot contain both a secret and an indicator of it.
_MIN_TEXT_LENGTH = 8
# A shorter known secret would redact ordinary words.
_MIN_KNOWN_SECRET_LENGTH = 6
_KEYED_BY_NODE_NAME = frozenset({"connections", "runData", "pinData", "itemCounts", "nodeSchemasToGenerate"})
_PAIR_NAMES = ("name", "key", "fieldId", "fieldName", "keyName", "header", "column", "leftValue", "value1")
_PAIR_VALUES = frozenset({"value", "stringValue", "fieldValue", "keyValue", "defaultValue", "rightValue", "value2"})
_GROUP_METADATA_KEYS = frozenset(
    {"id", "name", "type", "description", "title", "domain", "path", "expires", "sameSite"}
)
_ACCOUNT_FIELDS = frozenset({"user", "username", "login", "host"})
# A shorter word without a digit, such as the password "postgres", also occurs in run data by coincidence.
_MIN_ECHOED_WORD_LENGTH = 12
_NON_STRING_SCALARS = frozenset({int, float, bool, type(None)})
_LAST_FIELD = re.compile(r"""[.'"]([\w-]+)['"\]\s]*\}\}\s*$""")


def redact_secrets[Json](value: Json, known_secrets: Collection[str] = ()) -> Json:
    """Return `value` with a marker in place of each secret. The input is not mutated, and unchanged parts are shared.

    If `value` is an execution, the secrets hardcoded in its workflow are redacted wherever they occur. If it is or
    contains a stored workflow, ambiguous markers get an ID, whose key is the first of `known_secrets`.
    """
    if isinstance(value, dict) and "workflowData" in value:
        known_secrets = collect_execution_secrets(value, known_secrets)
    secret_keys: SecretSpans = {}
    secrets = find_secrets(value, known_secrets, secret_keys)
    result = mask_secrets(value, secrets)
    if secrets and known_secrets and isinstance(value, dict):
        prefix = ("workflow",) if get_workflow_id(value.get("workflow")) else ()
        if workflow_id := get_workflow_id(get_value_at(value, prefix)):
            create_marker = create_marker_factory(known_secrets, workflow_id)
            paths = _find_ambiguous_paths(value, secrets, prefix)
            result = replace_values(
                result,
                {path: mask_spans(str(get_value_at(value, path)), secrets[path], create_marker) for path in paths},
            )
    for path in sorted(secret_keys, key=len, reverse=True):
        container = get_value_at(result, path[:-1])
        redacted_key = mask_spans(str(path[-1]), secret_keys[path])
        result = replace_values(
            result, {path[:-1]: {redacted_key if key == path[-1] else key: container[key] for key in container}}
        )
    return result


def _find_ambiguous_paths(value: object, secrets: SecretSpans, prefix: ParameterPath) -> list[ParameterPath]:
    """Return the paths in the nodes of the workflow at `prefix` whose plain markers would not identify a secret.

    These are strings with several different secrets, and list items that have the same name and different secrets.
    """
    groups: dict[object, list[ParameterPath]] = defaultdict(list)
    for path in secrets:
        if path[: len(prefix)] == prefix and "nodes" in path[: len(prefix) + 2]:
            node_end = path.index("nodes") + 2
            container = get_value_at(value, path[:-1])
            name = _get_pair_name(container) if isinstance(container, dict) else ""
            groups[
                path[:node_end], tuple(segment for segment in path[node_end:] if isinstance(segment, str)), name
            ].append(path)
    return [
        path
        for paths in groups.values()
        if len(set(extract_secrets(value, {path: secrets[path] for path in paths}))) > 1
        for path in paths
    ]


def extract_secrets(value: object, secrets: SecretSpans) -> list[str]:
    """Return the text of each span that `secrets` locates in `value`."""
    return [str(get_value_at(value, path))[start:end] for path, spans in secrets.items() for start, end in spans]


def collect_execution_secrets(execution: JsonObject, known_secrets: Collection[str]) -> list[str]:
    """Return `known_secrets` and the secrets hardcoded in the workflow of `execution`, which a service may echo."""
    workflow = execution.get("workflowData")
    nodes = workflow.get("nodes") if isinstance(workflow, dict) else None
    hardcoded = extract_secrets(nodes, find_secrets(nodes))
    # A service may return one cookie of a Cookie header.
    hardcoded += [cookie for secret in hardcoded for cookie in re.findall(r"(?:^|; ?)[\w.-]++=([^;\s]{12,}+)", secret)]
    distinctive = [
        secret
        for secret in dict.fromkeys(hardcoded)
        if (len(secret) >= _MIN_ECHOED_WORD_LENGTH or not secret.isalpha()) and not MARKER_PATTERN.fullmatch(secret)
    ]
    return [*known_secrets, *distinctive]


def find_hardcoded_secret_paths(parameters: JsonObject) -> list[ParameterPath]:
    """Return the paths of hardcoded secrets in `parameters`. Unlike redaction, this ignores plain words and phrases."""

    def is_likely_secret(secret: str) -> bool:
        is_words = re.fullmatch(r"[A-Z_ ]+|[A-Z]?[a-z_ ]+|[^\d]* [^\d]*", secret[:200])
        is_random = len(secret) >= (8 if re.search(r"\d", secret) else 20) and len(set(secret)) > 3
        return is_random and not is_words and not is_likely_placeholder(secret)

    return [
        path
        for path, spans in find_secrets(parameters).items()
        if any(is_likely_secret(str(get_value_at(parameters, path))[start:end]) for start, end in spans)
    ]


def find_secrets(
    value: object, known_secrets: Collection[str] = (), key_spans: SecretSpans | None = None
) -> SecretSpans:
    """Return the spans of the secrets in the strings and numbers of `value`, by path.

    The spans of secrets in object keys are added to `key_spans`, if it is given.
    """
    known_encodings = _expand_encodings(tuple(known_secrets))
    spans_by_path: SecretSpans = {}
    # Cached because types, names and keys recur throughout a workflow or an execution.
    spans_by_text: dict[str, list[Span]] = {}
    label_by_key: dict[str, SecretLabel] = {}
    plain_keys: set[str] = set()

    def find_spans(text: str) -> list[Span]:
        if text in spans_by_text:
            return spans_by_text[text]
        spans = find_text_spans(text) if len(text) >= _MIN_TEXT_LENGTH else []
        for secret in known_encodings:
            if secret in text:
                spans += [match.span() for match in re.finditer(re.escape(secret), text)]
        spans = spans_by_text[text] = spans and merge_spans(spans)
        return spans

    # The value is wrapped in a list, so that a bare string needs no special case. The paths omit its index.
    pending: list[tuple[Any, ParameterPath, SecretLabel]] = [([value], (), SecretLabel.NONE)]
    while pending:
        container, path, inherited = pending.pop()
        is_object = isinstance(container, dict)
        has_node_names = is_object and path[-1] in _KEYED_BY_NODE_NAME
        entries: Iterable[tuple[Any, Any]] = container.items() if is_object else enumerate(container)
        is_ordinary = is_object and not inherited
        for key, item in entries:
            # Fast path for nearly every entry: the same result as below, for a key that is known to have no label.
            if is_ordinary and key in plain_keys:
                item_type = type(item)
                if item_type is dict or item_type is list:
                    pending.append((item, (*path, key), inherited))
                    continue
                if item_type in _NON_STRING_SCALARS or (item_type is str and not find_spans(item)):
                    continue
            name, label = "", inherited
            if is_object:
                name = key
                if key in label_by_key:
                    label = label_by_key[key]
                else:
                    label = classify_name(str(key))
                    if key_spans is not None and (spans := find_spans(str(key))):
                        key_spans[*path[1:], key] = spans
                    else:
                        label_by_key[key] = label
                        if not label and key not in _PAIR_VALUES:
                            plain_keys.add(key)
                if has_node_names and not isinstance(item, str):
                    label = SecretLabel.NONE
                elif key in _PAIR_VALUES:
                    name = _get_pair_name(container)
                    label = classify_name(name) or inherited
                elif key == "pass" and not _ACCOUNT_FIELDS.isdisjoint(container):
                    label = SecretLabel.PASSWORD
                elif inherited is SecretLabel.GROUP and key not in _GROUP_METADATA_KEYS:
                    label = label or SecretLabel.TOKEN
            elif key % 2 and isinstance(container[key - 1], str) and "header" in str(path[-2:]).lower():
                # Node's rawHeaders, and fetch's pairs. A list of column headings looks the same, but has no digits.
                label = label or min(classify_name(container[key - 1]), SecretLabel.LIKELY)
            if isinstance(item, str):
                spans = find_spans(item)
                if label and not is_choice(item, name):
                    spans = merge_spans(spans + find_labelled_spans(item, label))
                if spans:
                    spans_by_path[(*path, key)[1:]] = spans
            elif isinstance(item, (dict, list, tuple)):
                if item:
                    pending.append((item, (*path, key), label))
            elif (
                label >= SecretLabel.TOKEN
                and type(item) is int
                and item >= (1000 if label is SecretLabel.PASSWORD else 10**7)
            ):
                spans_by_path[(*path, key)[1:]] = [(0, len(str(item)))]
    return spans_by_path


@lru_cache(maxsize=8)
def _expand_encodings(secrets: tuple[str, ...]) -> set[str]:
    return {
        encoding
        for secret in secrets
        if len(secret) >= _MIN_KNOWN_SECRET_LENGTH
        for encoding in (secret, quote(secret, safe="", errors="replace"), json.dumps(secret)[1:-1])
    }


def _get_pair_name(pair: JsonObject) -> str:
    """Return the name that belongs to the `value` of a header, an assignment or a comparison."""
    for key in _PAIR_NAMES:
        if isinstance(name := pair.get(key), str):
            field = _LAST_FIELD.search(name[-100:]) if "}}" in name else None
            return field[1] if field else name
    return ""


def mask_secrets[Json](value: Json, secrets: SecretSpans, create_marker: MarkerFactory = get_plain_marker) -> Json:
    """Return a copy of `value` with a marker in place of each span in `secrets`."""
    return replace_values(
        value,
        {path: mask_spans(str(get_value_at(value, path)), spans, create_marker) for path, spans in secrets.items()},
    )
