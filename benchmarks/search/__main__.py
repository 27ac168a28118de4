"""Measure how often `search_nodes` finds the expected node, compared with n8n-mcp and n8n's built-in server.

python -m benchmarks.search [--n8nwright-only]
"""

import argparse
import asyncio
import json
import re
import statistics
import time
from contextlib import AsyncExitStack

from benchmarks import other_servers
from benchmarks.search.scoring import get_rank, load_query_sets, parse_n8nwright_ids
from n8nwright.domain.node_catalog.search.results import search_nodes
from n8nwright.services.catalog_loading.download import load_npm_catalog


def parse_built_in_ids(text):
    """Return the node types in a search reply of n8n's built-in server."""
    return re.findall(r"^- (\S+\.\w+)", text, re.MULTILINE)


def parse_n8n_mcp_ids(text):
    """Return the node types in a search reply of n8n-mcp."""
    return [result["workflowNodeType"] for result in json.loads(text).get("results", ())]


async def measure_search(search, parse_ids, queries, show_misses):
    """Return table cells with the top-1 and top-3 accuracy, mean reply size and median latency of `search`."""
    ranks, sizes, times = [], [], []
    for query in queries:
        await search(query)
    for query, expected in queries.items():
        start_time = time.perf_counter()
        text = await search(query)
        times.append(time.perf_counter() - start_time)
        sizes.append(len(text.encode()))
        ranks.append(get_rank(parse_ids(text), expected))
        if show_misses and ranks[-1] > 1:
            print(f"  {query!r}: expected {expected}, got", *(name.rpartition(".")[2] for name in parse_ids(text)))
    top_1, top_3 = (sum(position <= limit for position in ranks) / len(ranks) for limit in (1, 3))
    return f"{top_1:.1%} | {top_3:.1%} | {statistics.mean(sizes):,.0f} | {statistics.median(times) * 1000:.2f}"


async def main(arguments):
    n8n = other_servers.load_first_instance()
    catalog = load_npm_catalog(n8n["version"] if n8n else "2.41.1", other_servers.print_progress)

    async def search_in_process(query):
        return search_nodes(catalog, [query])

    def make_search_function(client, to_arguments):
        async def search(query):
            return other_servers.get_reply_text(await client.call_tool("search_nodes", to_arguments(query)))

        return search

    async with AsyncExitStack() as stack:
        servers = {"n8nwright (in process)": (search_in_process, parse_n8nwright_ids)}
        if not arguments.n8nwright_only:
            client = await stack.enter_async_context(other_servers.connect_n8n_mcp())
            servers["n8n-mcp"] = make_search_function(client, lambda query: {"query": query}), parse_n8n_mcp_ids
            if n8n:
                client = await stack.enter_async_context(other_servers.connect_built_in_server(n8n))
                servers["built-in"] = (
                    make_search_function(client, lambda query: {"queries": [query]}),
                    parse_built_in_ids,
                )
            else:
                other_servers.print_progress(
                    "N8NWRIGHT_TEST_INSTANCES is not set, so n8n's built-in server is left out"
                )
        print("| Queries | Server | First | In the first three | Mean bytes | Median ms |\n|---|---|---|---|---|---|")
        for name, queries in load_query_sets().items():
            for server, (search, parse_ids) in servers.items():
                figures = await measure_search(
                    search, parse_ids, queries, arguments.misses and search is search_in_process
                )
                print(f"| {name} ({len(queries)}) | {server} | {figures} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n8nwright-only", action="store_true", help="skip the other servers")
    parser.add_argument("--misses", action="store_true", help="list the queries whose first result is wrong")
    asyncio.run(main(parser.parse_args()))
