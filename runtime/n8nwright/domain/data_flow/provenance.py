"""Find the earlier node that still had a field, the node that dropped it, and the expression that reaches it."""

from collections import defaultdict
from functools import cached_property
from typing import Literal, NamedTuple

from n8nwright.domain import javascript
from n8nwright.domain.data_flow.inference import DataFlow
from n8nwright.domain.data_flow.lookup import find_misspelled_field, find_unresolved_segment
from n8nwright.domain.data_flow.reads import format_field_path
from n8nwright.domain.data_flow.shapes import FieldPath, has_field
from n8nwright.domain.workflow.model import BASE

# After these nodes an item derives from several earlier ones, so `.item` is ambiguous.
_GROUPING_TYPES = {f"{BASE}aggregate", f"{BASE}summarize"}
# The number of nodes that are examined for a nested field.
_MAX_CANDIDATES = 16


class FieldOrigin(NamedTuple):
    """An earlier node whose output has a field."""

    provider: str
    # The node after `provider` whose output no longer has the field, or None if the reader follows it directly.
    lost_at: str | None
    # The JavaScript that reads the field from `provider`, such as `$('Prepare').item.json.parcel`.
    expression: str


class FieldIndex:
    """The nodes that output each field. A set of nodes is a bitmask over their topological ranks."""

    def __init__(self, flow: DataFlow) -> None:
        """Index the outputs of all nodes of `flow`."""
        self._flow = flow
        self._providers: defaultdict[tuple[str, str], int] = defaultdict(int)
        self._ancestors: dict[str, int] = {}
        # For a node that passes its only connection's items on, the first node that output those items.
        self._producers: dict[str, str] = {}
        # The nodes that each output of each node is connected to.
        self._targets: defaultdict[str, defaultdict[int, int]] = defaultdict(lambda: defaultdict(int))
        self._grouping_mask = 0
        for rank, name in enumerate(flow.order):
            context, bit = flow.graph.nodes_by_name[name], 1 << rank
            connections = flow.list_main_connections(name)
            predecessors = [connection.source for connection in connections]
            if context.is_subnode:
                predecessors = [connection.target for connection in flow.graph.outgoing[name]]
            # Connections that close a loop are left out, so that an origin always precedes its reader.
            self._ancestors[name] = 0
            for predecessor in predecessors:
                if flow.ranks[predecessor] < rank:
                    self._ancestors[name] |= self._ancestors[predecessor] | 1 << flow.ranks[predecessor]
            for connection in connections:
                if flow.ranks[connection.source] < rank:
                    self._targets[connection.source][connection.source_index] |= bit
            outputs = flow.list_outputs(name)
            if len(connections) == 1 and outputs and outputs[0] is flow.get_input(name):
                self._producers[name] = self._producers.get(predecessors[0], predecessors[0])
            if context.type in _GROUPING_TYPES:
                self._grouping_mask |= bit
            for output in {id(output): output for output in outputs}.values():
                for part, shape in zip(("json", "binary"), output, strict=True):
                    for field_name in shape.fields:
                        self._providers[part, field_name] |= bit

    @cached_property
    def assumed_names(self) -> set[str]:
        """Return the names that some node reads from an open object which lists no similar field."""
        names = set()
        for node_name in self._flow.order:
            for read in self._flow.list_reads(node_name):
                unresolved = find_unresolved_segment(self._flow.get_read_shape(node_name, read), read.path)
                if unresolved and unresolved.reason == "unlisted":
                    name = str(read.path[unresolved.segment_index])
                    if name not in names and not find_misspelled_field(name, unresolved.parent):
                        names.add(name)
        return names

    def is_upstream(self, first_name: str, second_name: str) -> bool:
        """Return whether the node `first_name` precedes `second_name`, other than by a loop's earlier iteration."""
        return bool(self._ancestors[second_name] >> self._flow.ranks[first_name] & 1)

    def find_origin(
        self, reader_name: str, path: FieldPath, part: Literal["json", "binary"] = "json", *, known_length: int = 1
    ) -> FieldOrigin | None:
        """Return the nearest node before `reader_name` whose output has the first `known_length` segments of `path`."""
        flow = self._flow
        upstream_mask = self._ancestors[reader_name]
        candidates = self._providers.get((part, str(path[0])), 0) & upstream_mask if path else 0
        for _ in range(_MAX_CANDIDATES):
            if not candidates:
                break
            rank = candidates.bit_length() - 1
            candidates ^= 1 << rank
            upstream_name = flow.order[rank]
            if successor := self._find_successor(upstream_name, reader_name, path[:known_length], part):
                provider = self._producers.get(upstream_name, upstream_name)
                selector = "first()" if (self._grouping_mask & upstream_mask) >> rank + 1 else "item"
                expression = f"$({javascript.quote_string(provider)}).{selector}.{part}{format_field_path(path)}"
                return FieldOrigin(provider, None if successor == reader_name else successor, expression)
        return None

    def _find_successor(self, upstream_name: str, reader_name: str, path: FieldPath, part: str) -> str | None:
        """Return a node on the way to `reader_name` that receives the field at `path` from `upstream_name`."""
        flow = self._flow
        for output_index, target_mask in self._targets[upstream_name].items():
            if has_field(getattr(flow.get_output(upstream_name, output_index), part), path):
                if earlier_targets := target_mask & self._ancestors[reader_name]:
                    return flow.order[earlier_targets.bit_length() - 1]
                if target_mask >> flow.ranks[reader_name] & 1:
                    return reader_name
        return None
