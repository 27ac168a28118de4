"""Check for values that the user must supply: placeholders, and secrets that belong in credentials."""

from collections.abc import Iterator

from n8nwright.common.json_values import format_value_list
from n8nwright.common.placeholders import INFORMAL_PLACEHOLDER, PLACEHOLDER_HINT, PLACEHOLDER_PREFIX
from n8nwright.domain.node_catalog.parameters import GENERIC_CREDENTIALS
from n8nwright.domain.redaction import find_hardcoded_secret_paths, has_redaction_marker
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule, reports_no_error
from n8nwright.domain.workflow.findings import Finding


@node_rule()
@reports_no_error
def check_placeholders(context: NodeContext) -> Iterator[Finding]:
    """Report each parameter that contains a placeholder or a redaction marker."""
    for path, text, _ in context.texts:
        if PLACEHOLDER_PREFIX in text:
            start = text.index(PLACEHOLDER_PREFIX)
            hint = PLACEHOLDER_HINT.match(text, start, start + 330)
            yield context.create_finding("setup", "placeholder", f"Fill in: {hint[1] if hint else 'a value'}", path)
        elif has_redaction_marker(text):
            yield context.create_finding("setup", "placeholder", "Fill in: secret", path)
        elif "YOUR_" in text and (match := INFORMAL_PLACEHOLDER.search(text)):
            yield context.create_finding("setup", "placeholder", f"Fill in: {match[0][:80]}", path)


@node_rule()
@reports_no_error
def check_hardcoded_secrets(context: NodeContext) -> Iterator[Finding]:
    """Report each parameter that contains a hardcoded secret."""
    for path in find_hardcoded_secret_paths(context.values.provided) if context.texts else ():
        yield context.create_warning("typed_secret", "A secret is typed here. Keep it in a credential.", path)


@node_rule()
def check_credential_type(context: NodeContext) -> Iterator[Finding]:
    """Report a credential type parameter that is empty or invalid."""
    for name in ("nodeCredentialType", "genericAuthType"):
        field, selected_type = context.values.get_visible_field(name), context.values.get_value(name)
        if not field or field.type != "credentialsSelect":
            continue
        if not selected_type:
            yield context.create_finding("setup", "missing_credential", "Choose a type of credential.", (name,))
        elif name == "genericAuthType" and not str(selected_type).startswith(
            ("http", "oAuth", "=", PLACEHOLDER_PREFIX)
        ):
            yield context.create_warning(
                "invalid_option", f"Use one of: {format_value_list(GENERIC_CREDENTIALS)}.", (name,)
            )
