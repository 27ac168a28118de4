"""Find the node types, versions, options and variables that n8n 3 removes, and the nodes whose behavior it changes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from n8nwright.common.json_values import ParameterPath, iter_strings
from n8nwright.domain import javascript
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.model import BASE, LANGCHAIN, STICKY_NOTE, Node, Workflow
from n8nwright.generated.removals import (
    BEHAVIOR_CHANGES,
    MAJOR_VERSION,
    REMOVED_OPTIONS,
    REMOVED_TYPES,
    REMOVED_VARIABLES,
    REMOVED_VERSIONS,
)


class Removal(NamedTuple):
    """One use, by the node `node_name`, of something that n8n 3 removes."""

    node_name: str
    kind: Literal["type", "version", "option", "variable"]
    # What is removed, as a noun phrase.
    subject: str
    # What to use instead, as full sentences.
    advice: str
    path: ParameterPath = ()

    @property
    def message(self) -> str:
        """Return the subject and the advice as sentences."""
        return f"n8n {MAJOR_VERSION} removes {self.subject}. {self.advice}"


def find_removals(workflow: Workflow) -> list[Removal]:
    """Return the removals of all nodes of `workflow`, in node order."""
    return [removal for node in workflow["nodes"] for removal in iter_node_removals(node)]


def iter_node_removals(node: Node) -> Iterator[Removal]:
    """Yield the removals of `node`. n8n loads a disabled node but never runs it, so only its type and version count."""
    name, node_type, parameters = node.get("name", ""), node.get("type", ""), node.get("parameters")
    if node_type in REMOVED_TYPES:
        yield Removal(name, "type", f"the node type {node_type}", format_type_advice(node_type))
    elif (versions := REMOVED_VERSIONS.get(node_type)) and _is_version_below(node, versions["below"]):
        yield Removal(name, "version", f"typeVersion {node['typeVersion']} of {node_type}", versions["advice"])
    if node.get("disabled") is True or node_type == STICKY_NOTE or not isinstance(parameters, dict):
        return
    if (options := REMOVED_OPTIONS.get(node_type)) and parameters.get(key := options["parameter"]) in options["values"]:
        yield Removal(name, "option", f"the {key} '{parameters[key]}'", options["advice"], (key,))
    # Few nodes have one of these names, and searching one string is much faster than visiting every parameter.
    all_text = repr(parameters)
    variables = {variable: entry for variable, entry in REMOVED_VARIABLES.items() if variable in all_text}
    for path, text in iter_strings(parameters) if variables else ():
        for variable, entry in variables.items():
            if variable not in text:
                continue
            is_affected = not entry["node_types"] or (
                node_type in entry["node_types"] and get_code_language(node, path)
            )
            if is_affected and _has_variable(node, path, text, variable):
                scope = " from this node's code" if entry["node_types"] else ""
                yield Removal(name, "variable", variable + scope, entry["advice"], path)


def iter_behavior_changes(node: Node) -> Iterator[str]:
    """Yield a sentence for each way in which `node` behaves differently on n8n 3."""
    for change in BEHAVIOR_CHANGES:
        if (
            node["type"] in change["node_types"]
            and (change["below"] is None or _is_version_below(node, change["below"]))
            and (change["setting"] is None or node.get(change["setting"]) is True)
        ):
            yield f"On n8n {MAJOR_VERSION}, {change['effect']}."


def find_removed_type(name: str) -> str | None:
    """Return the removed node type that has the full or short type name `name`, or None."""
    return next((node_type for node_type in (name, BASE + name, LANGCHAIN + name) if node_type in REMOVED_TYPES), None)


def format_type_advice(node_type: str) -> str:
    """Return the sentences that say what to use instead of the removed `node_type`."""
    entry = REMOVED_TYPES[node_type]
    replacement = f"Use {' or '.join(entry['replacements'])}." if entry["replacements"] else ""
    return f"{replacement} {entry['advice']}".strip()


def _is_version_below(node: Node, limit: float) -> bool:
    version = node.get("typeVersion")
    return isinstance(version, int | float) and version < limit


def _has_variable(node: Node, path: ParameterPath, text: str, variable: str) -> bool:
    """Return whether the parameter `text` at `path` has `variable` in its code, and not only in a string or comment."""
    if language := get_code_language(node, path):
        sources = [text] if language == "javascript" else []
    elif is_expression(text) or is_template(path):
        sources = [f"({part.text}\n)" for part in split_expression(text) if part.is_code]
    else:
        return False
    return any(
        syntax_node.type == "identifier" and syntax_node.text == variable.encode()
        for source in sources
        for syntax_node in javascript.walk_tree(javascript.parse_source(source).root_node)
    )
