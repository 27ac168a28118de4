"""Validate the `cases` of a call, whose input schema does not repeat the structure of the argument that they vary."""

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import N8nwrightError
from n8nwright.services.context import Context


def validate_cases(context: Context, tool_name: str, argument_name: str, cases: list[JsonObject]) -> list[JsonObject]:
    """Return each of `cases` as a valid value of the argument `argument_name` of the tool `tool_name`."""
    validate_arguments, values = context.require_tool(tool_name), []
    for index, case in enumerate(cases):
        # A caller may put the value under the argument's name.
        is_wrapped = case.keys() == {argument_name} and isinstance(case[argument_name], dict)
        try:
            arguments = validate_arguments(
                {"workflowId": "any", argument_name: case[argument_name] if is_wrapped else case}
            )
        except N8nwrightError as error:
            raise N8nwrightError(f"cases[{index}] must have the form of {argument_name}. {error}") from error
        values.append(arguments[argument_name])
    return values
