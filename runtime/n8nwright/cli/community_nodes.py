"""Load an instance's node catalog on demand, for SDK files that use the error output of a community node."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import click

from n8nwright.admin.backup.sources import CatalogLoader
from n8nwright.cli.progress import run_with_admin_context
from n8nwright.common.connection import InstanceConfig
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.services.context import Context


def build_catalog_loader(get_instance_config: Callable[[], InstanceConfig | None]) -> CatalogLoader:
    """Return a loader that fetches the instance's catalog at most once, and warns of each type that it lacks."""
    reported_types: set[str] = set()

    @cache
    def fetch_catalog() -> Catalog | None:
        # Only the editor API lists community nodes.
        if not (instance_config := get_instance_config()) or not instance_config.has_login:
            return None
        # The caller may be inside an event loop, where no second one can run.
        with ThreadPoolExecutor(1) as executor:
            return executor.submit(run_with_admin_context, instance_config, Context.get_catalog).result()

    def load_catalog(node_types: set[str]) -> Catalog | None:
        catalog = fetch_catalog()
        for node_type in sorted(node_types - reported_types):
            if not (catalog and catalog.list_versions(node_type)):
                click.echo(
                    f"warning: the outputs of {node_type!r} are unknown, so .onError() is connected to output 1. If it "
                    "has several outputs, write .output(index), or set the editor login of an n8n that has the node.",
                    err=True,
                )
        reported_types.update(node_types)
        return catalog

    return load_catalog
