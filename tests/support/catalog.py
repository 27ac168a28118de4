"""Node catalogs for tests. Real ones are downloaded and cached by the product's own code."""

from functools import cache

from n8nwright.domain.node_catalog.build import write_catalog
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.node_catalog.operation_selection import OperationSelection
from n8nwright.domain.node_catalog.typescript.definitions import TypeRequest
from n8nwright.services.catalog_loading.download import load_npm_catalog

# A fictional community node type.
WIDGET_NODE_TYPE = {
    "name": "n8n-nodes-acme.widget",
    "displayName": "Widget",
    "description": "Turns things",
    "version": [1, 2],
    "group": ["transform"],
    "inputs": ["main"],
    "outputs": ["main"],
    "properties": [
        {
            "name": "operation",
            "displayName": "Operation",
            "type": "options",
            "default": "spin",
            "options": [{"name": "Spin", "value": "spin"}, {"name": "Stop", "value": "stop"}],
        },
        {
            "name": "turn-rate",
            "displayName": "Turn Rate",
            "description": "How <b>quickly</b> it goes\nround and round",
            "type": "options",
            "default": "fast",
            "options": [{"name": "Slow */ and steady", "value": "it's\n"}, {"name": "Fast", "value": "fast"}],
            "displayOptions": {"show": {"operation": ["spin"]}},
        },
    ],
}


def build_small_catalog(directory, nodes):
    """Write a catalog that has only `nodes` to `directory`, and return it."""
    write_catalog(directory / "catalog.sqlite", "7.0.0", nodes, fingerprint="1")
    return Catalog(directory / "catalog.sqlite")


@cache
def load_catalog(version="2.41.1"):
    """Return the node catalog of n8n `version`."""
    catalog = load_npm_catalog(version, progress=lambda message: None)
    assert catalog.fallback_note is None
    return catalog


def iter_type_requests(catalog, all_versions=False):
    """Yield a `get_node_types` request for each operation of each node type."""
    for name in catalog.get_type_names():
        for version in catalog.list_versions(name) if all_versions else [catalog.get_default_version(name)]:
            for selection, _ in OperationSelection(catalog.get_description(name, version), version).iter_operations():
                yield TypeRequest(name, str(version) if all_versions else None, **selection.selected)
