"""The import-linter contract type that pyproject.toml uses for the layers."""

import grimp
from importlinter.contracts.layers import LayersContract

import n8nwright


class AllDirectoriesLayersContract(LayersContract):
    """A layers contract whose layers may be in runtime/, generated/ or codegen/."""

    def check(self, graph, verbose):
        """Check the layers against a graph of all three source directories, since `graph` covers only runtime/."""
        # grimp finds modules through the package's `ModuleSpec`, which `pkgutil.extend_path` does not update.
        n8nwright.__spec__.submodule_search_locations = n8nwright.__path__
        return super().check(grimp.build_graph("n8nwright", cache_dir=None), verbose)
