"""Measure how many injected data-flow mistakes get a finding, and sample the findings on unmodified workflows."""

import random
import statistics
from collections import Counter, defaultdict

from benchmarks.data_flow.mutations import MUTATIONS, generate_mutants
from n8nwright.domain.validation.codes import load_finding_codes
from n8nwright.domain.validation.validator import check_edit, check_workflow

FIELD_CODES = ("unknown_field", "lost_field")
RUNTIME_CODES = [code for code, entry in load_finding_codes().items() if entry.topic == "Run-time behaviour"]
MUTANTS_PER_KIND = 40
# Reported, but not part of the target.
UNBOUNDED_KIND = "typo_after_any_node"


def is_detected(mutant, original, original_findings, catalog):
    """Return whether the reading node of `mutant` has a field finding that `original` does not have."""
    if MUTATIONS[mutant["kind"]].is_edit:
        findings, _ = check_edit(original, mutant["workflow"], catalog, {})
    else:
        findings = set(check_workflow(mutant["workflow"], catalog)) - set(original_findings)
    return any(finding.code in FIELD_CODES and finding.node_name == mutant["node"] for finding in findings)


def report_field_mutants(workflows, findings_by_id, catalog, seeds, verbose):
    """Print the detection rate for each kind, and return whether it reaches 90% overall and 80% for each kind."""
    detections = defaultdict(list)
    for mutant in (mutant for seed in seeds for mutant in generate_mutants(workflows, seed, MUTANTS_PER_KIND)):
        kind, base, site = mutant["kind"], mutant["base"], mutant["site"]
        detections[kind].append(is_detected(mutant, workflows[base], findings_by_id[base], catalog))
        if verbose and not detections[kind][-1] and kind != UNBOUNDED_KIND:
            print("missed", kind, base, f"{mutant['node']!r} reads {site.name!r} of {site.source['name']!r}")
    for kind, results in detections.items():
        print(f"  {kind:24}{sum(results)}/{len(results)} ({statistics.mean(results):.0%})")
    detections.pop(UNBOUNDED_KIND, None)
    results = [result for kind_results in detections.values() for result in kind_results]
    rate = f"{sum(results)}/{len(results)} ({statistics.mean(results):.1%})"
    print(f"Data-flow mutants caught, without {UNBOUNDED_KIND}: {rate}")
    return statistics.mean(results) >= 0.9 and min(map(statistics.mean, detections.values())) >= 0.8


def report_data_flow_findings(findings_by_id, sample_size, seed):
    """Print the field and run-time findings on unmodified workflows by code, and a random sample to be judged."""
    findings = [
        (workflow_id, finding)
        for workflow_id, workflow_findings in findings_by_id.items()
        for finding in workflow_findings
        if finding.code in (*FIELD_CODES, *RUNTIME_CODES)
    ]
    for label, codes in (("Field", FIELD_CODES), ("Run-time", RUNTIME_CODES)):
        selected = [(workflow_id, finding) for workflow_id, finding in findings if finding.code in codes]
        counts = Counter(finding.code for _, finding in selected)
        error_count = sum(finding.severity == "error" for _, finding in selected)
        print(
            f"{label} findings: {len(selected)}, of which {error_count} errors, in {len(dict(selected))} of "
            f"{len(findings_by_id)} workflows: {dict(counts)}"
        )
    for workflow_id, finding in random.Random(seed).sample(findings, min(sample_size, len(findings))):
        print(workflow_id, finding)
