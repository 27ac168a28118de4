"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from n8nwright.tools.binding import Arguments


class N8NLogStreamingEventTypesInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    cursor: str | None = None


class N8NLogStreamingListInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    cursor: str | None = None


class N8NLogStreamingCreateCircuitBreaker(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    max_failures: Annotated[int | None, Field(alias="maxFailures")] = None
    failure_window: Annotated[int | None, Field(alias="failureWindow")] = None


class N8NLogStreamingCreateHeaderParametersParametersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    value: Any


class N8NLogStreamingCreateHeaderParameters(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    parameters: list[N8NLogStreamingCreateHeaderParametersParametersItem] | None = None


class N8NLogStreamingCreateQueryParametersParametersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    value: Any


class N8NLogStreamingCreateQueryParameters(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    parameters: list[N8NLogStreamingCreateQueryParametersParametersItem] | None = None


class N8NLogStreamingCreateOptionsRedirectRedirect(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    follow_redirects: Annotated[bool | None, Field(alias="followRedirects")] = None
    max_redirects: Annotated[int | None, Field(alias="maxRedirects")] = None


class N8NLogStreamingCreateOptionsRedirect(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    redirect: N8NLogStreamingCreateOptionsRedirectRedirect | None = None


class N8NLogStreamingCreateOptionsProxyProxy(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    protocol: Literal["https", "http"] | None = None
    host: str | None = None
    port: int | None = None


class N8NLogStreamingCreateOptionsProxy(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    proxy: N8NLogStreamingCreateOptionsProxyProxy | None = None


class N8NLogStreamingCreateOptionsSocket(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    keep_alive: Annotated[bool | None, Field(alias="keepAlive")] = None
    max_sockets: Annotated[int | None, Field(alias="maxSockets")] = None
    max_free_sockets: Annotated[int | None, Field(alias="maxFreeSockets")] = None


class N8NLogStreamingCreateOptions(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    timeout: int | None = None
    allow_unauthorized_certs: Annotated[bool | None, Field(alias="allowUnauthorizedCerts")] = None
    query_parameter_arrays: Annotated[
        Literal["indices", "brackets", "repeat"] | None, Field(alias="queryParameterArrays")
    ] = None
    redirect: N8NLogStreamingCreateOptionsRedirect | None = None
    proxy: N8NLogStreamingCreateOptionsProxy | None = None
    socket: N8NLogStreamingCreateOptionsSocket | None = None


class N8NLogStreamingCreateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    label: str | None = None
    enabled: bool | None = None
    subscribed_events: Annotated[list[str] | None, Field(alias="subscribedEvents")] = None
    anonymize_audit_messages: Annotated[bool | None, Field(alias="anonymizeAuditMessages")] = None
    circuit_breaker: Annotated[N8NLogStreamingCreateCircuitBreaker | None, Field(alias="circuitBreaker")] = None
    type: Literal["webhook", "syslog", "sentry"]
    url: str | None = None
    method: str | None = None
    send_headers: Annotated[bool | None, Field(alias="sendHeaders")] = None
    specify_headers: Annotated[str | None, Field(alias="specifyHeaders")] = None
    header_parameters: Annotated[N8NLogStreamingCreateHeaderParameters | None, Field(alias="headerParameters")] = None
    json_headers: Annotated[str | None, Field(alias="jsonHeaders")] = None
    send_query: Annotated[bool | None, Field(alias="sendQuery")] = None
    specify_query: Annotated[str | None, Field(alias="specifyQuery")] = None
    query_parameters: Annotated[N8NLogStreamingCreateQueryParameters | None, Field(alias="queryParameters")] = None
    json_query: Annotated[str | None, Field(alias="jsonQuery")] = None
    options: N8NLogStreamingCreateOptions | None = None
    host: str | None = None
    port: int | None = None
    protocol: Literal["udp", "tcp", "tls"] | None = None
    facility: Annotated[int | None, Field(ge=0, le=23)] = None
    app_name: str | None = None
    tls_ca: Annotated[str | None, Field(alias="tlsCa")] = None
    dsn: str | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NLogStreamingGetInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    destination_id: Annotated[str, Field(alias="destinationId", min_length=1)]


class N8NLogStreamingUpdateCircuitBreaker(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    max_failures: Annotated[int | None, Field(alias="maxFailures")] = None
    failure_window: Annotated[int | None, Field(alias="failureWindow")] = None


class N8NLogStreamingUpdateHeaderParametersParametersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    value: Any


class N8NLogStreamingUpdateHeaderParameters(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    parameters: list[N8NLogStreamingUpdateHeaderParametersParametersItem] | None = None


class N8NLogStreamingUpdateQueryParametersParametersItem(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    name: str
    value: Any


class N8NLogStreamingUpdateQueryParameters(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    parameters: list[N8NLogStreamingUpdateQueryParametersParametersItem] | None = None


class N8NLogStreamingUpdateOptionsRedirectRedirect(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    follow_redirects: Annotated[bool | None, Field(alias="followRedirects")] = None
    max_redirects: Annotated[int | None, Field(alias="maxRedirects")] = None


class N8NLogStreamingUpdateOptionsRedirect(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    redirect: N8NLogStreamingUpdateOptionsRedirectRedirect | None = None


class N8NLogStreamingUpdateOptionsProxyProxy(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    protocol: Literal["https", "http"] | None = None
    host: str | None = None
    port: int | None = None


class N8NLogStreamingUpdateOptionsProxy(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    proxy: N8NLogStreamingUpdateOptionsProxyProxy | None = None


class N8NLogStreamingUpdateOptionsSocket(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    keep_alive: Annotated[bool | None, Field(alias="keepAlive")] = None
    max_sockets: Annotated[int | None, Field(alias="maxSockets")] = None
    max_free_sockets: Annotated[int | None, Field(alias="maxFreeSockets")] = None


class N8NLogStreamingUpdateOptions(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    timeout: int | None = None
    allow_unauthorized_certs: Annotated[bool | None, Field(alias="allowUnauthorizedCerts")] = None
    query_parameter_arrays: Annotated[
        Literal["indices", "brackets", "repeat"] | None, Field(alias="queryParameterArrays")
    ] = None
    redirect: N8NLogStreamingUpdateOptionsRedirect | None = None
    proxy: N8NLogStreamingUpdateOptionsProxy | None = None
    socket: N8NLogStreamingUpdateOptionsSocket | None = None


class N8NLogStreamingUpdateInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    destination_id: Annotated[str, Field(alias="destinationId", min_length=1)]
    label: str | None = None
    enabled: bool | None = None
    subscribed_events: Annotated[list[str] | None, Field(alias="subscribedEvents")] = None
    anonymize_audit_messages: Annotated[bool | None, Field(alias="anonymizeAuditMessages")] = None
    circuit_breaker: Annotated[N8NLogStreamingUpdateCircuitBreaker | None, Field(alias="circuitBreaker")] = None
    type: Literal["webhook", "syslog", "sentry"] | None = None
    url: str | None = None
    method: str | None = None
    send_headers: Annotated[bool | None, Field(alias="sendHeaders")] = None
    specify_headers: Annotated[str | None, Field(alias="specifyHeaders")] = None
    header_parameters: Annotated[N8NLogStreamingUpdateHeaderParameters | None, Field(alias="headerParameters")] = None
    json_headers: Annotated[str | None, Field(alias="jsonHeaders")] = None
    send_query: Annotated[bool | None, Field(alias="sendQuery")] = None
    specify_query: Annotated[str | None, Field(alias="specifyQuery")] = None
    query_parameters: Annotated[N8NLogStreamingUpdateQueryParameters | None, Field(alias="queryParameters")] = None
    json_query: Annotated[str | None, Field(alias="jsonQuery")] = None
    options: N8NLogStreamingUpdateOptions | None = None
    host: str | None = None
    port: int | None = None
    protocol: Literal["udp", "tcp", "tls"] | None = None
    facility: Annotated[int | None, Field(ge=0, le=23)] = None
    app_name: str | None = None
    tls_ca: Annotated[str | None, Field(alias="tlsCa")] = None
    dsn: str | None = None
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NLogStreamingDeleteInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    destination_id: Annotated[str, Field(alias="destinationId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None


class N8NLogStreamingTestInput(Arguments):
    model_config = ConfigDict(
        extra="forbid",
    )
    destination_id: Annotated[str, Field(alias="destinationId", min_length=1)]
    dry_run: Annotated[bool | None, Field(alias="dryRun")] = None
