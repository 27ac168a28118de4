"""Measure the validator's CPU time on workflows that are hard for shape inference.

python -m benchmarks.data_flow.scaling
"""

import math
import sys
import time

from n8nwright.domain.validation.validator import check_workflow
from n8nwright.domain.workflow.model import Connection, insert_connection
from tests.support.catalog import load_catalog
from tests.support.rest_client import (
    build_code_node,
    build_linear_workflow,
    build_node,
    build_set_node,
    build_webhook_node,
)

SIZES = (10, 200, 500, 1000, 2000)
# The limit for k in `time = size ** k` from 200 to 2,000 nodes: 1 if time is linear, and 2 if quadratic.
MAX_EXPONENT = 1.5


def _build_chain(size, build_step):
    return build_linear_workflow(build_webhook_node("N0"), *map(build_step, range(1, size)))


def _keep_other_fields(node):
    node["parameters"]["includeOtherFields"] = True
    return node


def build_dense_references(size):
    """Return a chain in which each node reads five earlier ones."""

    def build_step(index):
        values = {f"f{part}": f"={{{{ $('N{max(index * part // 5, 1)}').item.json.f0 }}}}" for part in range(5)}
        return build_set_node(f"N{index}", **(values if index > 1 else {"f0": "a"}))

    return _build_chain(size, build_step)


def build_growing_items(size):
    """Return a chain in which each node adds a field to all earlier ones."""
    return _build_chain(
        size, lambda index: _keep_other_fields(build_set_node(f"N{index}", **{f"f{index}": "={{ $json.body }}"}))
    )


def build_nested_items(size):
    """Return a loop in which each node doubles and nests its input, so that the shapes never stop changing."""
    workflow = _build_chain(size, lambda index: build_code_node(f"N{index}", "return {a: $json, b: $json};"))
    insert_connection(workflow["connections"], Connection(f"N{size - 1}", "N1"))
    return workflow


def build_overlapping_loops(size):
    """Return a chain in which every fifth node also connects to the node seven before it."""

    def build_step(index):
        if index % 5 == 0:
            return build_node(f"N{index}", "splitInBatches", 3)
        reference = f"={{{{ $('N{index // 2}').item.json.body }}}}"
        return _keep_other_fields(build_set_node(f"N{index}", **{f"f{index % 40}": reference}))

    workflow = _build_chain(size, build_step)
    for index in range(10, size, 5):
        insert_connection(workflow["connections"], Connection(f"N{index}", f"N{index - 7}", "main", 1))
    return workflow


def build_lost_fields(size):
    """Return a chain in which every node reads a field that was lost at its start, and one that never existed."""
    return _build_chain(
        size, lambda index: build_set_node(f"N{index}", a="={{ $json.body }}", b=f"={{{{ $json.x{index} }}}}")
    )


def build_wide_branches(size):
    """Return a Set whose output goes to half of the nodes, each followed by one that reads a lost field."""
    workflow = _build_chain(2, lambda _: build_set_node("N1", parcel="a"))
    for index in range(2, size, 2):
        workflow["nodes"] += [build_set_node(f"N{index}", a="a"), build_set_node(f"R{index}", b="={{ $json.parcel }}")]
        insert_connection(workflow["connections"], Connection(f"N{index}", f"R{index}"))
        workflow["connections"].setdefault("N1", {"main": [[]]})["main"][0].append(
            {"node": f"N{index}", "type": "main", "index": 0}
        )
    return workflow


BUILDERS = (
    build_wide_branches,
    build_dense_references,
    build_growing_items,
    build_nested_items,
    build_overlapping_loops,
    build_lost_fields,
)


def report_scaling(catalog):
    """Print the least of three CPU times for each workflow and size, and return whether all of them grow linearly."""
    print(f"{'Milliseconds, by nodes':26}" + "".join(f"{size:8}" for size in SIZES) + "  exponent")
    exponents = []
    for build_workflow in BUILDERS:
        times = [min(_measure_milliseconds(build_workflow(size), catalog) for _ in range(3)) for size in SIZES]
        exponents.append(math.log(times[-1] / times[1], SIZES[-1] / SIZES[1]))
        label = build_workflow.__name__.removeprefix("build_")
        print(f"  {label:24}" + "".join(f"{value:8.1f}" for value in times) + f"{exponents[-1]:10.2f}")
    return max(exponents) <= MAX_EXPONENT


def _measure_milliseconds(workflow, catalog):
    start_time = time.process_time()
    check_workflow(workflow, catalog)
    return (time.process_time() - start_time) * 1000


if __name__ == "__main__":
    sys.exit(0 if report_scaling(load_catalog()) else 1)
