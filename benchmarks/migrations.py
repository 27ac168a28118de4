"""Upgrade the corpus and template workflows that use something which n8n 3 removes, and count the outcomes.

python -m benchmarks.migrations [--limit N] [--list]
"""

import argparse
from collections import Counter

from benchmarks.templates import load_templates
from n8nwright.domain.migrations.upgrade import upgrade_nodes
from n8nwright.domain.validation.validator import check_edit
from n8nwright.domain.workflow.removals import find_removals
from tests.support.catalog import load_catalog
from tests.support.corpus import load_corpus


def report_outcomes(label, workflows, catalog, verbose):
    """Upgrade the `workflows` that have a removal, print their outcomes under `label`, and return the counts."""
    counts, reasons, nodes_left = Counter(), Counter(), Counter()
    for workflow_id, workflow in workflows:
        if not find_removals(workflow):
            continue
        result = upgrade_nodes(workflow)
        is_complete = not find_removals(result.workflow)
        new_findings, _ = check_edit(workflow, result.workflow, catalog, {})
        is_clean = is_complete and not new_findings
        counts.update(
            affected=1,
            nothing_removed=is_complete,
            no_new_finding=is_clean,
            no_note=is_clean and not any(node.note for node in result.upgraded),
            new_error=any(finding.severity == "error" for finding in new_findings),
        )
        reasons.update({node.reason[:110] for node in result.skipped})
        types_by_name = {node.get("name"): node["type"].rpartition(".")[2] for node in workflow["nodes"]}
        nodes_left.update({types_by_name[node.name] for node in result.skipped})
        for finding in new_findings if verbose else ():
            print(workflow_id, finding.severity, finding)
    print(f"{label}: {dict(counts)}")
    print(f"  Workflows by the type of a node that is left: {dict(nodes_left.most_common())}")
    for reason, workflow_count in reasons.most_common() if verbose else ():
        print(f"  {workflow_count:3} {reason}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, help="read only this many workflows of each data set")
    parser.add_argument("--list", action="store_true", help="print the new findings, and why nodes were skipped")
    options = parser.parse_args()
    data_sets = {
        "Corpus": [(record["id"], record["workflow"]) for record in load_corpus("workflows")],
        "Templates": list(load_templates().items()),
    }
    total = Counter()
    for label, workflows in data_sets.items():
        total += report_outcomes(label, workflows[: options.limit], load_catalog(), options.list)
    share = total["no_new_finding"] / max(total["affected"], 1)
    print(f"Nothing removed and no new finding: {total['no_new_finding']} of {total['affected']} ({share:.1%})")


if __name__ == "__main__":
    main()
