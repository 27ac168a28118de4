"""Provide the handler that all management tools share."""

from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.errors import ApiError
from n8nwright.n8n.api import operations
from n8nwright.n8n.api.operations import Operation
from n8nwright.services.context import Context
from n8nwright.services.management.calls import AccessCheck, OperationCall, Procedure, send_request
from n8nwright.tools.binding import Arguments, Binding
from n8nwright.tools.management import pagination


def bind_operation[Input: Arguments](
    model: type[Input],
    operation: Operation,
    access_check: AccessCheck | None = None,
    override: Procedure = send_request,
) -> Binding[Input, JsonObject]:
    """Return the tool binding for `operation`, which runs `override` inside `access_check` and paginates lists."""

    async def handle_call(context: Context, arguments: Input) -> JsonObject:
        async def run_operation(request_arguments: JsonObject) -> JsonObject:
            call = OperationCall(context, operation, request_arguments)
            try:
                return _build_reply(operation, await (access_check(call, override) if access_check else override(call)))
            except ApiError as error:
                raise operations.translate_api_error(operation, error) from None

        call_arguments = {**operation.defaults, **arguments.dump_provided()}
        call_arguments.pop("dryRun", None)
        return await (
            pagination.build_page(run_operation, call_arguments, context.n8n.secrets)
            if operation.is_list
            else run_operation(call_arguments)
        )

    return Binding(model, dict[str, Any], handle_call)


def _build_reply(operation: Operation, response: Any) -> JsonObject:
    if isinstance(response, list):
        return {"data": operations.mask_fields(response, operation.secrets)}
    if not isinstance(response, dict):
        return {"success": response is not False}
    if operation.is_list:
        return {**response, "data": operations.mask_fields(response.get("data"), operation.secrets)}
    selected_fields = {key: response[key] for key in operation.response_fields or response if key in response}
    return dict(operations.mask_fields(selected_fields, operation.secrets))
