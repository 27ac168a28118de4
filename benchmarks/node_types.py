"""Benchmark `get_node_types` over the whole catalog: python -m benchmarks.node_types [--sample N]

The benchmark times each request, compiles all output with tsc, and compares the sizes of a seeded sample with those of
n8n's built-in server.
"""

import argparse
import asyncio
import dataclasses
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import other_servers
from n8nwright.domain.node_catalog.typescript.definitions import render_node_types
from n8nwright.services.catalog_loading.download import load_npm_catalog
from tests.support.catalog import iter_type_requests

TYPESCRIPT_VERSION = "5.9.3"
REQUESTS_PER_FILE = 50


def time_request(catalog, request):
    """Return the CPU milliseconds that `request` takes."""
    start_time = time.process_time()
    render_node_types(catalog, [request])
    return (time.process_time() - start_time) * 1000


def compile_definitions(catalog, requests):
    """Compile the definitions for `requests` with `tsc --strict`, and raise if that fails."""
    tsc = other_servers.install_npm_package("typescript", TYPESCRIPT_VERSION) / "bin" / "tsc"
    with tempfile.TemporaryDirectory() as directory:
        for start in range(0, len(requests), REQUESTS_PER_FILE):
            reply = render_node_types(catalog, requests[start : start + REQUESTS_PER_FILE])
            Path(directory, f"reply{start}.ts").write_text(reply, encoding="utf-8")
        Path(directory, "tsconfig.json").write_text('{"compilerOptions": {"strict": true, "noEmit": true}}', "utf-8")
        subprocess.run([other_servers.get_node_executable(), tsc, "--project", directory], check=True)


async def compare_sizes(catalog, n8n, requests):
    """Return n8nwright's and the built-in server's byte counts for each request for which the latter returns a
    definition.
    """
    sizes = {}
    async with other_servers.connect_built_in_server(n8n) as client:
        for request in requests:
            fields = {name: value for name, value in dataclasses.asdict(request).items() if value}
            fields["nodeId"] = fields.pop("node_id")
            result = await client.call_tool("get_node_types", {"nodeIds": [fields]})
            built_in_definitions = (result.structured_content or {}).get("definitions", "")
            if "```typescript" in built_in_definitions:
                sizes[request] = len(render_node_types(catalog, [request]).encode()), len(built_in_definitions.encode())
    return sizes


def main(sample_size):
    n8n = other_servers.load_first_instance()
    catalog = load_npm_catalog(n8n["version"] if n8n else "2.41.1", other_servers.print_progress)
    requests = list(iter_type_requests(catalog))
    times = sorted(time_request(catalog, request) for request in requests)
    print(f"{len(requests)} requests: median {statistics.median(times):.2f} ms, 99% {times[-len(times) // 100]:.2f} ms")
    all_versions = list(iter_type_requests(catalog, all_versions=True))
    compile_definitions(catalog, all_versions)
    print(f"tsc --strict accepts the definitions of all {len(all_versions)} requests, old versions included")
    if not n8n:
        return other_servers.print_progress("N8NWRIGHT_TEST_INSTANCES is not set, so n8n's built-in server is left out")

    # Sample one request per node, so that nodes with a hundred operations do not outweigh the core nodes.
    generator = random.Random(0)
    by_node = {request.node_id: request for request in generator.sample(requests, len(requests))}
    sizes = asyncio.run(
        compare_sizes(catalog, n8n, generator.sample(list(by_node.values()), min(sample_size, len(by_node))))
    )
    n8nwright_bytes, built_in_bytes = (sum(column) for column in zip(*sizes.values(), strict=True))
    ratios = sorted(
        (n8nwright_size / built_in_size, request.node_id) for request, (n8nwright_size, built_in_size) in sizes.items()
    )
    print(
        f"{len(sizes)} nodes: {n8nwright_bytes:,} bytes against the built-in's {built_in_bytes:,} "
        f"({n8nwright_bytes / built_in_bytes:.0%})"
    )
    print(f"At most half for {sum(ratio <= 0.5 for ratio, _ in ratios) / len(ratios):.1%} of them. The largest shares:")
    print(*(f"  {ratio:.0%} {name}" for ratio, name in ratios[-12:]), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=1000, help="number of nodes whose reply sizes are compared")
    main(parser.parse_args().sample)
