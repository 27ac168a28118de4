"""Report what n8n 2 blocks unless its operator allows it: environment variables and modules."""

import re
from collections.abc import Iterator

from n8nwright.common.json_values import ParameterPath, format_value_list
from n8nwright.domain import javascript
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import graph_rule, reports_no_error
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.findings import Finding

_ENVIRONMENT_READ = re.compile(r"""(?<![\w$.])\$env\??(?:\.(\w+)|\[)""")
_REQUIRE_CALL = re.compile(r"""(?<![\w$.])require\(\s*['"]([\w@:./-]{1,80})['"]""")
_PYTHON_IMPORT = re.compile(r"^[ \t]*(?:from (\w+)[\w.]* import |import (\w+))", re.MULTILINE)
_ADVICE = {
    "$env": "Use a credential or a Set node, or have the operator set N8N_BLOCK_ENV_ACCESS_IN_NODE=false.",
    "require()": "Use a node such as Crypto or HTTP Request, or have the operator list the modules in "
    "NODE_FUNCTION_ALLOW_BUILTIN or NODE_FUNCTION_ALLOW_EXTERNAL.",
    "Python imports": "Have the operator list the modules in N8N_RUNNERS_STDLIB_ALLOW or N8N_RUNNERS_EXTERNAL_ALLOW.",
}


def _iter_blocked_uses(context: NodeContext, path: ParameterPath, text: str) -> Iterator[tuple[str, str]]:
    """Yield the key in `_ADVICE` and the variable or module name of each blocked use in the parameter `text`."""
    language = get_code_language(context.node, path)
    if language == "python":
        yield from (("Python imports", match[1] or match[2]) for match in _PYTHON_IMPORT.finditer(text))
        return
    # The LangChain Code node has its own list of allowed modules.
    if language and path[0] != "code":
        yield from (("require()", match[1]) for match in javascript.find_in_code(_REQUIRE_CALL, text))
    if language or is_expression(text) or is_template(path):
        for source in [text] if language else [part.text for part in split_expression(text) if part.is_code]:
            yield from (("$env", match[1] or "[...]") for match in javascript.find_in_code(_ENVIRONMENT_READ, source))


@graph_rule
@reports_no_error
def check_blocked_features(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report each blocked feature once, on the first node that uses it."""
    uses: dict[str, list[tuple[NodeContext, ParameterPath, str]]] = {}
    for context in graph.nodes:
        for path, text, _ in () if context.is_disabled else context.texts:
            if "$env" in text or "require(" in text or "import " in text:
                for feature, name in _iter_blocked_uses(context, path, text):
                    uses.setdefault(feature, []).append((context, path, name))
    for feature, entries in uses.items():
        context, path, _ = entries[0]
        names = format_value_list([name for _, _, name in entries], 6)
        message = f"n8n blocks {feature} by default, and the workflow uses: {names}. {_ADVICE[feature]}"
        yield context.create_finding("setup", "blocked_by_default", message, path)
