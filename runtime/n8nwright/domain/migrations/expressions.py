"""Convert parameter values to JavaScript, for migrations that move them into code or into another expression."""

import json
import re

from n8nwright.domain.migrations.migration import ManualUpgradeError
from n8nwright.domain.workflow.expressions import is_expression, split_expression

_STRING = r"""(?:'[^'\\]*'|"[^"\\]*")"""
# Other methods may be n8n's extensions, which exist only in expressions.
_PROPERTY_CHAIN = re.compile(
    rf"\s*(?:\$json|\$node|\$\({_STRING}\)(?:\.(?:first|last)\(\))?)(?:\??\.\w+|\[(?:{_STRING}|\d+)\])*\s*"
)


def is_property_chain(code: str) -> bool:
    """Return whether the expression `code` only reads a field, so that it means the same in a Code node."""
    return bool(_PROPERTY_CHAIN.fullmatch(code))


def convert_to_javascript(name: str, value: object) -> str:
    """Return JavaScript for the `value` of the parameter `name`, or raise if its expression does more than read."""
    if not is_expression(value):
        return json.dumps(value)
    parts = split_expression(str(value))
    if not all(is_property_chain(part.text) for part in parts if part.is_code):
        raise ManualUpgradeError(f"Only a Code node has the same behavior, and `{name}` cannot be converted to code.")
    operands = [part.text.strip() if part.is_code else json.dumps(part.text) for part in parts]
    return operands[0] if len(operands) == 1 else f"[{', '.join(operands)}].join('')"
