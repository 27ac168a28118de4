"""Measure how many injected errors the validator detects, and how many unmodified workflows it flags.

python -m benchmarks.accuracy [--seeds 2 3 4] [--half 0|1] [--list] [--sample 60] [--live 30]
"""

import argparse
import runpy
import statistics
import sys
import time
from collections import Counter, defaultdict

from benchmarks.data_flow.agreement import report_agreement
from benchmarks.data_flow.cases import report_cases
from benchmarks.data_flow.detection import report_data_flow_findings, report_field_mutants
from benchmarks.data_flow.scaling import report_scaling
from n8nwright.domain.validation.validator import check_workflow
from tests.support.catalog import load_catalog
from tests.support.corpus import SHARED_DIRECTORY, load_corpus

# Warnings that only restate a node's configuration: its type is not built into n8n, or its authentication is "none".
INFORMATIONAL_CODES = ("unchecked_node", "mcp_no_authentication")


def collect_findings(workflow, catalog):
    """Return the validator's findings for `workflow`, except those with the severity `setup`."""
    return [finding for finding in check_workflow(workflow, catalog) if finding.severity != "setup"]


def report_unmodified_workflows(findings_by_id, verbose):
    """Print how many unmodified workflows have errors or warnings, without checking that the findings are correct."""
    for severity in ("error", "warning"):
        codes = Counter(
            code
            for findings in findings_by_id.values()
            for code in {finding.code for finding in findings if finding.severity == severity}
        )
        count = sum(any(finding.severity == severity for finding in findings) for findings in findings_by_id.values())
        print(f"Unmodified with any {severity}: {count}/{len(findings_by_id)} ({count / len(findings_by_id):.1%})")
        print("  " + ", ".join(f"{code} {code_count}" for code, code_count in codes.most_common()))
    count = sum(
        any(finding.severity == "warning" and finding.code not in INFORMATIONAL_CODES for finding in findings)
        for findings in findings_by_id.values()
    )
    print(
        f"  Other than {', '.join(INFORMATIONAL_CODES)}: {count}/{len(findings_by_id)} "
        f"({count / len(findings_by_id):.1%})"
    )
    for workflow_id, findings in findings_by_id.items() if verbose else ():
        for finding in findings:
            print(workflow_id, finding.severity, finding)


def generate_mutants(records, seeds):
    """Return the mutants that the corpus's generator creates from `records` for each of `seeds`."""
    mutate = runpy.run_path(str(SHARED_DIRECTORY / "tools" / "mutate"))["mutants"]
    return [mutant for seed in seeds for mutant in mutate(records, seed)]


def report_mutants(mutants, findings_by_id, catalog, verbose):
    """Print the detection rate per mutation type, and return whether it reaches 95% overall and 85% for each type."""
    detections = defaultdict(list)
    for mutant in mutants:
        new_findings = set(collect_findings(mutant["workflow"], catalog)) - set(findings_by_id[mutant["base"]])
        detections[mutant["kind"]].append(any(finding.node_name == mutant["node"] for finding in new_findings))
        if verbose and not detections[mutant["kind"]][-1]:
            print("missed", mutant["id"], mutant["node"])
    for mutation_type, results in detections.items():
        print(f"  {mutation_type:22}{sum(results)}/{len(results)}")
    all_results = [result for results in detections.values() for result in results]
    print(f"Mutants caught: {sum(all_results)}/{len(all_results)} ({statistics.mean(all_results):.1%})")
    return statistics.mean(all_results) >= 0.95 and min(map(statistics.mean, detections.values())) >= 0.85


def report_speed(records, catalog):
    """Print the validator's CPU time per node."""
    start_time = time.process_time()
    for record in records:
        check_workflow(record["workflow"], catalog)
    node_count = sum(len(record["workflow"]["nodes"]) for record in records)
    print(
        f"CPU time: {(time.process_time() - start_time) / node_count * 1e6:.0f} microseconds a node, over "
        f"{node_count} nodes"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="*", default=[2, 3, 4], help="seeds for mutants in addition to the stored ones"
    )
    parser.add_argument("--half", type=int, choices=(0, 1), help="only the even or the odd lines of the corpus")
    parser.add_argument("--list", action="store_true", help="print each finding and each miss")
    parser.add_argument("--sample", type=int, default=0, help="print this many random field and run-time findings")
    parser.add_argument("--live", type=int, default=0, help="compare shapes with this many generated workflows on n8n")
    options = parser.parse_args()
    if not (SHARED_DIRECTORY / "corpus").is_dir():
        sys.exit(f"The corpus is not in {SHARED_DIRECTORY}.")

    catalog = load_catalog()
    records = load_corpus("workflows") if options.half is None else load_corpus("workflows")[options.half :: 2]
    findings_by_id = {record["id"]: collect_findings(record["workflow"], catalog) for record in records}
    report_unmodified_workflows(findings_by_id, options.list)
    report_speed(records, catalog)
    mutants = [mutant for mutant in load_corpus("mutants") if mutant["base"] in findings_by_id]
    mutants += generate_mutants(records, options.seeds)
    results = [report_mutants(mutants, findings_by_id, catalog, options.list)]
    first_seed = options.seeds[0] if options.seeds else 1
    workflows = {record["id"]: record["workflow"] for record in records}
    report_data_flow_findings(findings_by_id, options.sample, first_seed)
    results.append(report_field_mutants(workflows, findings_by_id, catalog, options.seeds or [1], options.list))
    results.append(report_cases(catalog))
    results.append(report_scaling(catalog))
    if options.live:
        results.append(report_agreement(catalog, range(1000 * first_seed, 1000 * first_seed + options.live)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
