"""Check a node's settings and credentials."""

from collections.abc import Iterator

from n8nwright.common.json_values import describe_json_type, format_value_list, format_value_preview
from n8nwright.common.text_matching import find_closest_match
from n8nwright.domain.node_catalog.parameters import list_credential_keys
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.validation.registry import node_rule
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding

_BOOLEAN_SETTINGS = ("disabled", "retryOnFail", "alwaysOutputData", "executeOnce", "continueOnFail", "notesInFlow")
_NUMBER_SETTINGS = ("maxTries", "waitBetweenTries")
_ON_ERROR_VALUES = ("stopWorkflow", "continueRegularOutput", "continueErrorOutput")
NODE_SETTINGS = {*_BOOLEAN_SETTINGS, *_NUMBER_SETTINGS, "onError", "notes", "credentials", "webhookId"}
_NODE_KEYS = NODE_SETTINGS | {"id", "name", "type", "typeVersion", "position", "parameters"}


@node_rule()
def check_settings(context: NodeContext) -> Iterator[Finding]:
    """Report misplaced and misspelled node keys, and settings with invalid values."""
    for key, value in context.node.items():
        if key not in _NODE_KEYS:
            if key in context.values.fields.by_name and key != "color":
                yield context.create_warning("misplaced_key", f"Move {key} into parameters.")
            elif suggestion := find_closest_match(key, _NODE_KEYS - context.node.keys(), 80):
                yield context.create_warning(
                    "unknown_setting", f"No setting {format_value_preview(key)}. Did you mean '{suggestion}'?"
                )
        elif key not in NODE_SETTINGS or value is None:
            continue
        elif key == "onError" and value not in _ON_ERROR_VALUES:
            yield context.create_warning(
                "invalid_setting", f"onError must be one of: {format_value_list(_ON_ERROR_VALUES)}."
            )
        elif key in _BOOLEAN_SETTINGS and not isinstance(value, bool):
            yield context.create_warning(
                "invalid_setting", f"{key} must be true or false, not {describe_json_type(value)}."
            )
        elif key in _NUMBER_SETTINGS and type(value) not in (int, float):
            yield context.create_warning("invalid_setting", f"{key} must be a number, not {describe_json_type(value)}.")


@node_rule()
def check_credentials(context: NodeContext) -> Iterator[Finding]:
    """Report missing credentials, and credentials that the node does not use."""
    credentials = context.node.get("credentials") or {}
    if not credentials and "credentials" not in context.description:
        return
    if not isinstance(credentials, dict):
        yield context.create_error("malformed_workflow", "credentials must be {credentialType: {id, name}}.")
        return
    if not context.needs_warnings:
        return
    accepted_keys = list_credential_keys(context.description, context.node, context.values)
    names = [key.name for key in accepted_keys]
    for name, required in accepted_keys:
        reference = credentials.get(name)
        is_set = isinstance(reference, dict) and (reference.get("id") or reference.get("__aiGatewayManaged"))
        if (required or reference) and not is_set:
            yield context.create_finding("setup", "missing_credential", f"Choose a credential of type {name}.")

    # The editor retains the credential of an earlier selection, which is harmless once the right one is set.
    if credentials.keys() & names or any(
        is_expression(context.values.get_condition_value(key)) for key in ("nodeCredentialType", "genericAuthType")
    ):
        return
    for name in credentials:
        declared = [entry for entry in context.description.get("credentials") or () if entry["name"] == name]
        conditions = (declared[0].get("displayOptions") or {}).get("show", {}) if declared else {}
        if enabling_parameter := next(
            (key for key in conditions if key[0] != "@" and isinstance(conditions[key][0], str)), None
        ):
            hint = f"Set {enabling_parameter} to {format_value_preview(conditions[enabling_parameter][0])}."
        elif names:
            hint = f"It takes {format_value_list(names)}."
        else:
            hint = (
                "Set authentication to match."
                if context.values.get_visible_field("authentication")
                else "It takes none."
            )
        yield context.create_warning(
            "unused_credential", f"The node does not use its {format_value_preview(name)} credential. {hint}"
        )
