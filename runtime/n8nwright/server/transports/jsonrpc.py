"""Parse one JSON-RPC message within the size limits, for both transports.

An error response carries the request's ID.
"""

import re
from typing import Any

import mcp_types as types
import pydantic_core
from pydantic import ValidationError

from n8nwright import limits

# The number of bytes at each end of a message that are searched for its ID.
ID_SEARCH_BYTES = 1024

_ID = rb'"id"\s*:\s*(-?\d{1,18}|"(?:[^"\\]|\\.)*")'
_STRING_MEMBER = rb'"\w+"\s*:\s*"[^"\\]*"'
# `params` is the only member that is not a scalar, so the ID is either before it or after it.
_ID_FIRST = re.compile(rb"\s*\{\s*(?:%b\s*,\s*)*%b\s*," % (_STRING_MEMBER, _ID))
_ID_LAST = re.compile(rb",\s*%b(?:\s*,\s*%b)*\s*\}\s*\Z" % (_ID, _STRING_MEMBER))


class InvalidMessageError(Exception):
    """A message is invalid. `response` is the JSON-RPC error to send."""

    def __init__(self, code: int, message: str, head: bytes = b"", tail: bytes = b"") -> None:
        """Build the error response, with the request ID from the message's `head` or `tail`."""
        super().__init__(message)
        error = types.ErrorData(code=code, message=message)
        self.response = types.JSONRPCError(jsonrpc="2.0", id=_extract_request_id(head, tail), error=error)


class MessageTooLargeError(InvalidMessageError):
    """A message exceeds the request size limit."""

    def __init__(self, head: bytes = b"", tail: bytes = b"") -> None:
        """Build the error response, with the request ID from the message's `head` or `tail`."""
        limit = f"{limits.MAX_REQUEST_BYTES // limits.MEGABYTE} MB"
        message = f"The request is larger than the limit of {limit}, so nothing was done. Send it in smaller parts."
        super().__init__(types.INVALID_REQUEST, message, head, tail)


def decode_json(raw_message: bytes) -> Any:
    """Parse `raw_message` as JSON, or raise `InvalidMessageError`."""
    try:
        return pydantic_core.from_json(raw_message)
    except ValueError as error:
        # The parser's recursion limit equals the nesting limit.
        cause = (
            f"is nested deeper than the limit of {limits.MAX_NESTING_DEPTH} levels"
            if "recursion limit" in str(error)
            else f"is not valid JSON in UTF-8 ({error})"
        )
        raise InvalidMessageError(
            types.PARSE_ERROR, f"The request {cause}, so nothing was done.", raw_message, raw_message
        ) from error


def parse_message(raw_message: bytes) -> types.JSONRPCMessage:
    """Parse `raw_message` as one JSON-RPC message, or raise `InvalidMessageError`."""
    decoded = decode_json(raw_message)
    try:
        match decoded:
            case {"method": str(method), "id": _} if not method.startswith("notifications/"):
                # Validated against the union, a request with an invalid ID would pass as a notification and get no
                # response.
                return types.JSONRPCRequest.model_validate(decoded, by_name=False)
        return types.jsonrpc_message_adapter.validate_python(decoded, by_name=False)
    except ValidationError as error:
        raise InvalidMessageError(
            types.INVALID_REQUEST, "This is not one JSON-RPC 2.0 message.", raw_message, raw_message
        ) from error


def serialize_message(message: types.JSONRPCMessage) -> bytes:
    """Return `message` as JSON in UTF-8."""
    return message.model_dump_json(by_alias=True, exclude_unset=True).encode()


def _extract_request_id(head: bytes, tail: bytes) -> types.RequestId | None:
    id_match = _ID_FIRST.match(head[:ID_SEARCH_BYTES]) or _ID_LAST.search(tail[-ID_SEARCH_BYTES:])
    try:
        request_id: types.RequestId | None = pydantic_core.from_json(id_match[1]) if id_match else None
    except ValueError:
        return None
    return request_id
