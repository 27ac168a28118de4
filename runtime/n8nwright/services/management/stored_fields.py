"""Update some fields of an object that n8n can only replace as a whole."""

from typing import Any

from n8nwright.domain.redaction import restore_secrets
from n8nwright.n8n.api import operations
from n8nwright.services.management.calls import OperationCall, send_request


async def merge_stored_fields(call: OperationCall) -> Any:
    """Send the request with stored values for omitted or redacted arguments, since n8n replaces the whole object."""
    route, _ = await operations.select_route(call.n8n, call.operation, call.arguments)
    stored_object = await call.n8n.request_public_api("GET", route.build_target(call.arguments))
    stored_arguments = {
        argument_name: stored_object[api_field]
        for argument_name, api_field in (route.body or {}).items()
        if api_field in stored_object
    }
    masked_fields = operations.mask_fields(stored_arguments, call.operation.secrets)
    changes = {
        key: value for key, value in call.arguments.items() if key not in masked_fields or value != masked_fields[key]
    }
    changes = restore_secrets(changes, stored_arguments, call.n8n.secrets)
    return await send_request(call.with_arguments(stored_arguments | changes))
