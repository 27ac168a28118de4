"""The audit checks that read one node. Each yields the detail text of a finding."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import format_path
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.expressions import get_code_language, split_expression
from n8nwright.domain.workflow.model import MAIN, Node, Workflow

_SQL_PARAMETERS = ("query", "sqlQuery")
_INPUT_VARIABLE = re.compile(r"\$(?:(?:json|input|node|items?|data|binary|from[Aa][Ii])\b|\()")
# One call whose result is a number, which cannot change the structure of a query.
_NUMERIC_CONVERSION = re.compile(r"\s*(?:Number|parseInt|parseFloat|Math\.\w+)\((?:[^()]|\([^()]*+\))*+\)\s*")
_TLS_SWITCHES = ("allowUnauthorizedCerts", "ignoreSSL", "insecureSSL")
_TLS_BYPASS_CODE = re.compile(
    r"""rejectUnauthorized["']?\s*:\s*false|skipSslCertificateValidation["']?\s*:\s*true"""
    r"""|NODE_TLS_REJECT_UNAUTHORIZED["'\]]*\s*=\s*["']?0"""
)


def iter_sql_inputs(node: Node, catalog: Catalog) -> Iterator[str]:
    """Yield the first expression of each SQL parameter of `node` that inserts item data or a model's argument."""
    for name in _SQL_PARAMETERS:
        query = node["parameters"].get(name)
        if not isinstance(query, str) or "{{" not in query:
            continue
        context = NodeContext(node, 0, catalog)
        field = context.values.get_visible_field(name) if context.is_known else None
        if field and field.type_options.get("editor") == "sqlEditor":
            for part in split_expression(query):
                if part.is_code and _INPUT_VARIABLE.search(part.text) and not _NUMERIC_CONVERSION.fullmatch(part.text):
                    yield f"{name} contains {{{{ {' '.join(part.text.split())} }}}}"
                    break


def iter_tls_bypasses(node: Node) -> Iterator[str]:
    """Yield each option or piece of code with which `node` accepts an invalid certificate."""
    parameters = node["parameters"]
    for prefix in ((), ("options",), ("requestOptions",)):
        options = parameters.get(prefix[0]) if prefix else parameters
        for name in _TLS_SWITCHES if isinstance(options, dict) else ():
            if options.get(name) is True:
                yield f"{format_path((*prefix, name))} is on"
    for name, value in parameters.items():
        if isinstance(value, str) and get_code_language(node, (name,)) and (match := _TLS_BYPASS_CODE.search(value)):
            yield f"{name} contains {match[0]}"


def iter_unconnected_error_outputs(node: Node, workflow: Workflow, catalog: Catalog) -> Iterator[str]:
    """Yield a detail if `node` sends failed items to an error output that leads nowhere, so that the run succeeds."""
    if node.get("onError") != "continueErrorOutput":
        return
    if ports := (NodeContext(node, 0, catalog).outputs or {}).get(MAIN):
        outputs = (workflow["connections"].get(node["name"]) or {}).get(MAIN) or []
        if not any(outputs[ports.port_count :]):
            yield "its error output is not connected"
