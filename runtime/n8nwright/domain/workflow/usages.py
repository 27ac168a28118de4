"""Extract searchable keys and redacted text from each node of a workflow."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import Node, Workflow
from n8nwright.domain.workflow.subworkflow_calls import iter_subworkflow_calls, list_inline_nodes

# Represents an ID that an expression computes at run time.
DYNAMIC_ID = "{{}}"
TABLE_NAME_PREFIX = "table-name"


class Usage(NamedTuple):
    """The search keys and text of one node, or of the error workflow setting."""

    # None for the error workflow setting.
    node_name: str | None
    # "draft" or "published", where a published workflow has this in only one of them.
    only_in: str | None
    is_disabled: bool
    keys: frozenset[str]
    text: str


def build_type_key(node_type: str) -> str:
    """Return the search key of `node_type`.

    It is equal for `n8n-nodes-base.slack` and `nodes-base.Slack`, and for `httpRequest` and `HTTP Request`.
    """
    return "type " + re.sub(r"^(@n8n/)?(n8n-)?(?=.*\.)", "", "".join(node_type.split()).casefold())


def list_type_keys(node: Node) -> list[str]:
    """Return the search keys of the type of `node`: full, short, and short without the suffix of a tool."""
    node_type = str(node.get("type"))
    short_type = node_type.rpartition(".")[2]
    return list(map(build_type_key, (node_type, short_type, short_type.removesuffix("Tool"))))


def build_credential_key(credential_id: str) -> str:
    """Return the search key for a use of credential `credential_id`."""
    return f"credential {credential_id}"


def build_call_key(workflow_id: str) -> str:
    """Return the search key for a call to workflow `workflow_id`."""
    return f"workflow {workflow_id}"


def build_table_key(table_id: str) -> str:
    """Return the search key for a use of data table `table_id`."""
    return f"table {table_id}"


def build_table_name_key(project_id: str | None, name: str) -> str:
    """Return the search key for a use of the data table `name` in project `project_id`."""
    return f"{TABLE_NAME_PREFIX} {project_id} {name.casefold()}"


def iter_usages(workflow: Workflow, project_id: str | None, known_secrets: Collection[str] = ()) -> Iterator[Usage]:
    """Yield the usages in the draft and in the published version of `workflow`."""
    for call in iter_subworkflow_calls({**workflow, "nodes": []}):
        yield Usage(None, None, False, frozenset([build_call_key(call.target)]), "")
    draft = workflow["nodes"]
    published = (workflow.get("activeVersion") or workflow)["nodes"]
    is_same = draft == published
    for only_in, nodes in [(None, draft)] if is_same else [("draft", draft), ("published", published)]:
        for node in redact_secrets(nodes, known_secrets):
            text = "\n".join(_iter_scalar_texts([node.get("name"), node.get("notes"), node.get("parameters")]))
            keys = frozenset(_iter_keys(node, project_id))
            yield Usage(str(node.get("name")), only_in, bool(node.get("disabled")), keys, text)


def _iter_keys(node: Node, project_id: str | None) -> Iterator[str]:
    node_type = str(node.get("type"))
    yield from list_type_keys(node)
    # n8n does not validate what it stores, and one malformed node must not break the search of all workflows.
    parameters = part if isinstance(part := node.get("parameters"), dict) else {}
    for member in (node, *list_inline_nodes(parameters)):
        for credential in credentials.values() if isinstance(credentials := member.get("credentials"), dict) else ():
            if isinstance(credential, dict) and credential.get("id"):
                yield build_credential_key(credential["id"])
    for call in iter_subworkflow_calls({"nodes": [{"name": "", "type": node_type, "parameters": parameters}]}):
        yield build_call_key(call.target if call.is_static else DYNAMIC_ID)
    table = parameters.get("dataTableId")
    mode, value = (table.get("mode"), table.get("value")) if isinstance(table, dict) else (None, table)
    if value and isinstance(value, str):
        if value.startswith("=") and "{{" in value:
            yield build_table_key(DYNAMIC_ID)
        else:
            value = value.removeprefix("=").strip()
            yield build_table_name_key(project_id, value) if mode == "name" else build_table_key(value)


def _iter_scalar_texts(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending.extend(value.values() if isinstance(value, dict) else value)
        elif value and not isinstance(value, bool):
            yield str(value)
