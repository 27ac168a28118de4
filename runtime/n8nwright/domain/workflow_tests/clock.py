"""Make a workflow read the current time from its case, so that the case gives the same result on every day."""

import re
from dataclasses import replace

from n8nwright.common.json_values import JsonObject, ParameterPath, iter_strings, replace_values
from n8nwright.domain import javascript
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.model import BASE, Node
from n8nwright.domain.workflow_tests.copy_builder import format_case_access
from n8nwright.domain.workflow_tests.graph import find_subnode_names
from n8nwright.domain.workflow_tests.plan import WorkflowPlan

# TIME is the case's time in milliseconds, and NOW the same as a Luxon DateTime.
_REPLACEMENTS = {
    r"(?<![\w$.])\$now\b": "NOW",
    r"(?<![\w$.])\$today\b": "NOW.startOf('day')",
    r"\bDateTime\.(?:now|local)\(\s*\)": "NOW",
    r"\bDateTime\.utc\(\s*\)": "NOW.toUTC()",
    r"\bDate\.now\(\s*\)": "Number(TIME)",
    r"\bnew\s+Date\b(?:\s*\(\s*\)|(?!\s*\())": "new Date(TIME)",
    r"(?<![\w$.])moment\(\s*\)": "moment(TIME)",
    r"\.diffNow\(\s*\)": ".diff(NOW)",
    r"\.diffNow\(": ".diff(NOW, ",
    r"\.diffToNow\(\s*\)": ".diffTo(NOW)",
    r"\.diffToNow\(": ".diffTo(NOW, ",
    r"\.toRelative\(\s*\)": ".toRelative({base: NOW})",
    # The receiver of this method becomes the first argument of `_IS_IN_LAST`.
    r"\??\.isInLast\(": ", ",
}
_CLOCK_READ = re.compile("|".join(f"({pattern})" for pattern in _REPLACEMENTS))
_IS_IN_LAST = (
    "((date, amount = 0, unit = 'minutes') => date && "
    "NOW.minus(amount, unit).toMillis() <= date.toDateTime().toMillis() && date.toDateTime().toMillis() <= TIME)("
)
_JAVASCRIPT_NODE_TYPES = {BASE + name for name in ("code", "aiTransform", "function", "functionItem")}
# Precedes a program, on its first line. The program gets a scope of its own, since it may declare `$` or `DateTime`.
# After many reads the clock advances, so that a loop that waits for a time ends.
_PROGRAM_PREFIX = (
    "const n8nwrightStart = TIME, n8nwrightNow = NOW; let n8nwrightReadCount = 0; "
    "const n8nwrightTime = () => n8nwrightStart + Math.max(0, ++n8nwrightReadCount - 1e5); "
    "return await (async () => { "
)
_PYTHON_CLOCK_READ = re.compile(r"\b(?:utcnow|now|today|time|time_ns)\(|\b_(?:now|today)\b")


def has_unfreezable_clock(node: Node) -> bool:
    """Return whether `node` reads the time in a way that `freeze_clock` cannot rewrite, so that it needs a mock."""
    parameters = node.get("parameters") or {}
    if node["type"] == f"{BASE}dateTime":
        return bool(node["typeVersion"] >= 2 and parameters.get("operation", "getCurrentDate") == "getCurrentDate")
    is_python = str(parameters.get("language")).startswith("python")
    return is_python and bool(_PYTHON_CLOCK_READ.search(str(parameters.get("pythonCode"))))


def freeze_clock(plan: WorkflowPlan) -> WorkflowPlan:
    """Return `plan` with expressions and JavaScript that read `WorkflowCase.now_milliseconds` instead of the clock."""
    if not plan.trigger_names:
        return plan
    time_source = f"{format_case_access(plan)}.now"
    now_source = f"DateTime.fromMillis({time_source}).setZone($now.zoneName)"
    subnode_names = find_subnode_names(plan.workflow)

    def rewrite_text(node: Node, path: ParameterPath, text: str) -> str:
        if language := get_code_language(node, path):
            if language != "javascript" or node["type"] not in _JAVASCRIPT_NODE_TYPES:
                return text
            program = _replace_clock_reads(text, "n8nwrightTime()", "n8nwrightNow")
            program_prefix = _fill_template(_PROGRAM_PREFIX, time_source, now_source)
            return text if program == text else f"{program_prefix}{program}\n}})();"
        prefix = "" if is_expression(text) else "="
        if prefix and not is_template(path):
            return text
        text = prefix + text
        for part in reversed([part for part in split_expression(text) if part.is_code]):
            code = _replace_clock_reads(text[part.start : part.end], time_source, now_source)
            text = text[: part.start] + code + text[part.end :]
        return text.removeprefix(prefix)

    def rewrite_node(node: Node) -> Node:
        if node["name"] in subnode_names or node["name"] in plan.mocked_nodes:  # It does not run.
            return node
        parameters: JsonObject = node.get("parameters") or {}
        texts = {
            path: rewrite_text(node, path, text) for path, text in iter_strings(parameters) if _CLOCK_READ.search(text)
        }
        return {**node, "parameters": replace_values(parameters, texts)}

    mocked_nodes = {
        name: replace(
            mocked, expressions={path: rewrite_text({}, path, text) for path, text in mocked.expressions.items()}
        )
        for name, mocked in plan.mocked_nodes.items()
    }
    return replace(
        plan,
        workflow={**plan.workflow, "nodes": list(map(rewrite_node, plan.workflow["nodes"]))},
        mocked_nodes=mocked_nodes,
        calls={name: freeze_clock(sub_plan) for name, sub_plan in plan.calls.items()},
    )


def _replace_clock_reads(code: str, time_source: str, now_source: str) -> str:
    templates, edits, root = list(_REPLACEMENTS.values()), [], None
    for match in javascript.find_in_code(_CLOCK_READ, code):
        if match[0].endswith(".isInLast("):
            root = root or javascript.parse_source(code).root_node
            member = javascript.get_token_at(root, code, match.end() - 2).parent
            if not member or member.type != "member_expression":
                continue
            receiver_start = match.end() - 1 - len(javascript.get_node_text(member))
            edits.append((receiver_start, receiver_start, _IS_IN_LAST))
        edits.append((match.start(), match.end(), templates[(match.lastindex or 1) - 1]))
    for start, end, template in sorted(edits, reverse=True):
        code = code[:start] + _fill_template(template, time_source, now_source) + code[end:]
    return code


def _fill_template(template: str, time_source: str, now_source: str) -> str:
    return re.sub("TIME|NOW", lambda match: time_source if match[0] == "TIME" else now_source, template)
