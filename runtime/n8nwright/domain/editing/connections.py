"""Implement the operations on connections. An output keeps its index when other outputs become empty."""

from collections.abc import Callable
from copy import deepcopy

from n8nwright.common.json_values import JsonObject
from n8nwright.common.text_matching import format_suggestion
from n8nwright.domain.editing.batch import EditBatch
from n8nwright.domain.workflow.model import MAIN, Connection, insert_connection, iter_connections
from n8nwright.errors import N8nwrightError

_AI_TYPE_SUFFIXES = (
    "agent chain document embedding languageModel memory outputParser reranker retriever textSplitter tool"
)
_CONNECTION_TYPES = {
    MAIN,
    "ai_vectorStore",
    *(f"ai_{connection_type}" for connection_type in _AI_TYPE_SUFFIXES.split()),
}
# Limited because each output with a lower index is stored as an empty list.
_MAX_PORT_INDEX = 1000


def add_connection(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `addConnection`. A connection that already exists is not duplicated."""
    connection = _parse_connection(operation)
    batch.get_node(connection.source)
    batch.get_node(connection.target)
    if connection.type not in _CONNECTION_TYPES and all(
        connection.type != existing.type for existing in iter_connections(batch.workflow)
    ):
        hint = (
            format_suggestion(connection.type, _CONNECTION_TYPES)
            or f" The types are {', '.join(sorted(_CONNECTION_TYPES))}."
        )
        raise N8nwrightError(
            f"'{connection.type}' is not a valid connectionType.{hint} An output is chosen with sourceIndex."
        )
    if not all(0 <= index <= _MAX_PORT_INDEX for index in (connection.source_index, connection.target_index)):
        raise N8nwrightError(
            f"sourceIndex and targetIndex count outputs and inputs, from 0 to at most {_MAX_PORT_INDEX}, but are "
            f"{connection.source_index} and {connection.target_index}."
        )
    _insert_connection(batch, connection)


def remove_connection(batch: EditBatch, operation: JsonObject) -> None:
    """Apply `removeConnection`, or raise an error that suggests similar connections."""
    connection = _parse_connection(operation)
    # A connection to a missing node can be removed too, so the names are checked only to explain a failure.
    if connection not in list_outgoing_connections(batch, connection.source):
        batch.get_node(connection.source)
        batch.get_node(connection.target)
        similar_connections = [
            existing
            for existing in iter_connections(batch.workflow)
            if {existing.source, existing.target} == {*connection[:2]}
        ]
        hint = " or ".join(map(_format_arguments, similar_connections[:3]))
        raise N8nwrightError(
            f"there is no connection with {_format_arguments(connection)}. "
            + (f"Did you mean {hint}?" if hint else "Those nodes are not connected.")
        )
    _retarget_connections(
        batch, connection.source, lambda existing: None if existing == connection else existing.target
    )


def list_outgoing_connections(batch: EditBatch, source: str) -> list[Connection]:
    """Return the connections that start at the node named `source`."""
    return list(iter_connections({"connections": {source: batch.connections.get(source)}}))


def redirect_connections(batch: EditBatch, name: str, new_name: str | None) -> None:
    """Move all connections of node `name` to `new_name`, or remove them if `new_name` is None."""
    for source in {connection.source for connection in iter_connections(batch.workflow) if connection.target == name}:
        _retarget_connections(
            batch, source, lambda connection: new_name if connection.target == name else connection.target
        )
    if new_name is not None and new_name in batch.connections:
        for connection in list_outgoing_connections(batch, name):
            _insert_connection(batch, connection._replace(source=new_name))
    elif new_name is not None and name in batch.connections:
        batch.connections[new_name] = batch.connections[name]
    batch.connections.pop(name, None)


def _insert_connection(batch: EditBatch, connection: Connection) -> None:
    if connection not in list_outgoing_connections(batch, connection.source):
        outputs_by_type = batch.connections[connection.source] = deepcopy(
            batch.connections.get(connection.source) or {}
        )
        outputs_by_type[connection.type] = outputs_by_type.get(connection.type) or []
        insert_connection(batch.connections, connection)


def _retarget_connections(batch: EditBatch, source: str, get_target: Callable[[Connection], str | None]) -> None:
    """Point each connection of `source` at the result of `get_target`, and remove entries that become empty."""
    outputs_by_type = dict(batch.connections[source])
    for connection_type, outputs in batch.connections[source].items():
        if not any(outputs or ()):
            continue
        outputs_by_type[connection_type] = [
            entries
            and [
                {**entry, "node": target}
                for entry in entries
                if (
                    target := get_target(
                        Connection(source, entry["node"], connection_type, index, entry.get("index", 0))
                    )
                )
                is not None
            ]
            for index, entries in enumerate(outputs)
        ]
        if not any(outputs_by_type[connection_type]):
            del outputs_by_type[connection_type]
    if outputs_by_type:
        batch.connections[source] = outputs_by_type
    else:
        del batch.connections[source]


def _parse_connection(operation: JsonObject) -> Connection:
    return Connection(
        operation["source"],
        operation["target"],
        operation.get("connectionType") or MAIN,
        operation.get("sourceIndex", 0),
        operation.get("targetIndex", 0),
    )


def _format_arguments(connection: Connection) -> str:
    return (
        f"source '{connection.source}', target '{connection.target}', sourceIndex {connection.source_index}"
        + (f", targetIndex {connection.target_index}" if connection.target_index else "")
        + (f", connectionType '{connection.type}'" if connection.type != MAIN else "")
    )
