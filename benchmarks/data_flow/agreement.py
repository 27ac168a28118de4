"""Compare inferred shapes with the items of generated workflows that run on a real n8n."""

import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from benchmarks.backup import start_sandbox
from tests.support.instances import VERSIONS, InstancePool
from tests.support.rest_client import RestClient
from tests.support.workflows.generated_workflows import WorkflowGenerator, compare_shapes, run_workflow
from tests.support.workflows.service_workflows import run_service_workflow

NODE_COUNT = 40


def report_agreement(catalog, seeds):
    """Run a workflow for each of `seeds` on each n8n release, print mismatches, and return whether there are none."""
    mismatch_count = 0
    for version in VERSIONS:
        with tempfile.TemporaryDirectory() as directory:
            running = InstancePool(Path(directory), None).external_instances.get(version)
            with nullcontext(running) if running else start_sandbox(version, Path(directory)) as instance:
                workflows = [WorkflowGenerator(seed).build_workflow(NODE_COUNT) for seed in seeds]
                with ThreadPoolExecutor(4) as executor:
                    runs = list(executor.map(partial(run_workflow, RestClient(instance)), workflows))
                service_run = run_service_workflow(RestClient(instance))
        mismatch_count += _report_runs(f"n8n {version}, core nodes", zip(workflows, runs, strict=True), catalog)
        mismatch_count += _report_runs(f"n8n {version}, AI, HTTP, form and chat nodes", [service_run], catalog)
    return mismatch_count == 0


def _report_runs(label, runs, catalog):
    """Print the mismatches and totals of `runs`, pairs of a workflow and its `runData`. Return the mismatch count."""
    totals = Counter()
    for index, (workflow, run_data) in enumerate(runs):
        mismatches, counts = compare_shapes(workflow, run_data, catalog)
        totals.update(counts, workflows=1, mismatches=len(mismatches))
        for mismatch in mismatches:
            print(f"Workflow {index}: {mismatch}")
    print(f"{label}: " + ", ".join(f"{name} {count}" for name, count in totals.items()))
    return totals["mismatches"]
