"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import n8n_log_streaming as inputs
from n8nwright.n8n.operations import Operation, Route
from n8nwright.tools.binding import Binding
from n8nwright.tools.management import boundaries, procedures
from n8nwright.tools.management.calls import bind

BINDINGS: dict[str, Binding[Any, Any]] = {
    "n8n_log_streaming_event_types": bind(
        inputs.N8NLogStreamingEventTypesInput,
        Operation(
            "n8n_log_streaming_event_types",
            {
                "2.41.1": Route("GET /settings/log-streaming/event-types"),
            },
            is_list=True,
            plan="the Enterprise plan",
        ),
    ),
    "n8n_log_streaming_list": bind(
        inputs.N8NLogStreamingListInput,
        Operation(
            "n8n_log_streaming_list",
            {
                "2.41.1": Route("GET /settings/log-streaming/destinations"),
            },
            is_list=True,
            plan="the Enterprise plan",
            secrets=["dsn", "jsonHeaders", "jsonQuery", "value"],
        ),
    ),
    "n8n_log_streaming_create": bind(
        inputs.N8NLogStreamingCreateInput,
        Operation(
            "n8n_log_streaming_create",
            {
                "2.41.1": Route(
                    "POST /settings/log-streaming/destinations",
                    body={
                        "label": "label",
                        "enabled": "enabled",
                        "subscribedEvents": "subscribedEvents",
                        "anonymizeAuditMessages": "anonymizeAuditMessages",
                        "circuitBreaker": "circuitBreaker",
                        "type": "type",
                        "url": "url",
                        "method": "method",
                        "sendHeaders": "sendHeaders",
                        "specifyHeaders": "specifyHeaders",
                        "headerParameters": "headerParameters",
                        "jsonHeaders": "jsonHeaders",
                        "sendQuery": "sendQuery",
                        "specifyQuery": "specifyQuery",
                        "queryParameters": "queryParameters",
                        "jsonQuery": "jsonQuery",
                        "options": "options",
                        "host": "host",
                        "port": "port",
                        "protocol": "protocol",
                        "facility": "facility",
                        "app_name": "app_name",
                        "tlsCa": "tlsCa",
                        "dsn": "dsn",
                    },
                ),
            },
            writes=True,
            plan="the Enterprise plan",
            secrets=["dsn", "jsonHeaders", "jsonQuery", "value"],
        ),
        boundary=boundaries.whole_instance,
    ),
    "n8n_log_streaming_get": bind(
        inputs.N8NLogStreamingGetInput,
        Operation(
            "n8n_log_streaming_get",
            {
                "2.41.1": Route("GET /settings/log-streaming/destinations/{destinationId}"),
            },
            plan="the Enterprise plan",
            secrets=["dsn", "jsonHeaders", "jsonQuery", "value"],
        ),
    ),
    "n8n_log_streaming_update": bind(
        inputs.N8NLogStreamingUpdateInput,
        Operation(
            "n8n_log_streaming_update",
            {
                "2.41.1": Route(
                    "PUT /settings/log-streaming/destinations/{destinationId}",
                    body={
                        "label": "label",
                        "enabled": "enabled",
                        "subscribedEvents": "subscribedEvents",
                        "anonymizeAuditMessages": "anonymizeAuditMessages",
                        "circuitBreaker": "circuitBreaker",
                        "type": "type",
                        "url": "url",
                        "method": "method",
                        "sendHeaders": "sendHeaders",
                        "specifyHeaders": "specifyHeaders",
                        "headerParameters": "headerParameters",
                        "jsonHeaders": "jsonHeaders",
                        "sendQuery": "sendQuery",
                        "specifyQuery": "specifyQuery",
                        "queryParameters": "queryParameters",
                        "jsonQuery": "jsonQuery",
                        "options": "options",
                        "host": "host",
                        "port": "port",
                        "protocol": "protocol",
                        "facility": "facility",
                        "app_name": "app_name",
                        "tlsCa": "tlsCa",
                        "dsn": "dsn",
                    },
                ),
            },
            writes=True,
            plan="the Enterprise plan",
            secrets=["dsn", "jsonHeaders", "jsonQuery", "value"],
        ),
        boundary=boundaries.whole_instance,
        through=procedures.merge,
    ),
    "n8n_log_streaming_delete": bind(
        inputs.N8NLogStreamingDeleteInput,
        Operation(
            "n8n_log_streaming_delete",
            {
                "2.41.1": Route("DELETE /settings/log-streaming/destinations/{destinationId}"),
            },
            writes=True,
            plan="the Enterprise plan",
            secrets=["dsn", "jsonHeaders", "jsonQuery", "value"],
        ),
    ),
    "n8n_log_streaming_test": bind(
        inputs.N8NLogStreamingTestInput,
        Operation(
            "n8n_log_streaming_test",
            {
                "2.41.1": Route("POST /settings/log-streaming/destinations/{destinationId}/test"),
            },
            writes=True,
            plan="the Enterprise plan",
        ),
    ),
}
