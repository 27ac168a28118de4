"""Run the validator on n8n-mcp's public templates, and cross-check each error with n8n's own library.

python -m benchmarks.templates [--half 0|1] [--corpus] [--seeds 2 3 4] [--list] [--sample 60]
"""

import argparse
import base64
import gzip
import json
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks import other_servers
from benchmarks.accuracy import collect_findings, generate_mutants, report_mutants, report_unmodified_workflows
from benchmarks.data_flow.detection import report_data_flow_findings, report_field_mutants
from n8nwright.domain.workflow.model import STICKY_NOTE
from tests.support.catalog import load_catalog
from tests.support.corpus import load_corpus

# The n8n-workflow version that n8n 2.41.1 depends on.
LIBRARY_VERSION = "2.41.0"
# The n8n check that can confirm each finding code. Other codes can be confirmed only by an execution.
CHECKS = {
    "missing_required": "parameters",
    "invalid_value": "parameters",
    "expression_syntax": "expression",
    "unbalanced_braces": "expression",
    "code_syntax": "code",
    "duplicate_name": "structure",
    "duplicate_id": "structure",
    "missing_node": "structure",
}


def load_templates(half=None):
    """Return the templates by ID, except paid ones, which ship without parameters."""
    file = other_servers.install_n8n_mcp() / "data" / "nodes.db"
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as database:
        rows = database.execute("SELECT id, workflow_json_compressed FROM templates ORDER BY id").fetchall()
    workflows = {
        workflow_id: json.loads(gzip.decompress(base64.b64decode(compressed)))
        for workflow_id, compressed in rows
        if half in (None, workflow_id % 2)
    }
    return {
        workflow_id: workflow
        for workflow_id, workflow in workflows.items()
        if any(node.get("parameters") for node in workflow["nodes"] if node.get("type") != STICKY_NOTE)
    }


def query_node_script(script, package, requests):
    """Send each of `requests` as a JSON line to the Node.js `script` in this directory,
    and yield its JSON responses.
    """
    command = [other_servers.get_node_executable(), Path(__file__).with_name(script), package]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        for request in requests:
            print(json.dumps(request), file=process.stdin, flush=True)
            yield json.loads(process.stdout.readline())


def iter_n8n_failures(workflows, catalog):
    """Yield, for each workflow, the set of (check, node name) pairs that fail in n8n's library."""
    requests = (
        {
            "workflow": workflow,
            "descriptions": [
                catalog.get_description(node["type"], node.get("typeVersion")) for node in workflow["nodes"]
            ],
        }
        for workflow in workflows
    )
    for pairs in query_node_script(
        "n8n_library.cjs", other_servers.install_npm_package("n8n-workflow", LIBRARY_VERSION), requests
    ):
        yield {tuple(pair) for pair in pairs}


def is_verifiable(finding):
    """Return whether n8n's library has a check that can confirm `finding`."""
    # A Code node's `jsCode` is not declared as required, so a missing value fails only at execution time.
    return finding.code in CHECKS and (finding.code, finding.parameter_path) != ("missing_required", "jsCode")


def report_errors(workflows, findings_by_id, catalog, verbose):
    """Print how many of the validator's errors n8n's library confirms."""
    errors = {
        workflow_id: [finding for finding in findings if finding.severity == "error"]
        for workflow_id, findings in findings_by_id.items()
    }
    errors = {workflow_id: findings for workflow_id, findings in errors.items() if findings}
    outcomes, unconfirmed = Counter(), {}
    for workflow_id, n8n_failures in zip(errors, iter_n8n_failures(map(workflows.get, errors), catalog), strict=True):
        checked = [(CHECKS[finding.code], finding) for finding in errors[workflow_id] if is_verifiable(finding)]
        denied = [
            finding for check, finding in checked if not {(check, finding.node_name), (check, None)} & n8n_failures
        ]
        outcomes.update(confirmed=len(checked) - len(denied), denied=len(denied))
        for finding in denied:
            print("n8n's library does not confirm", workflow_id, finding)
        if len(denied) == len(checked):
            unconfirmed[workflow_id] = errors[workflow_id]
    print(f"Errors confirmed by n8n-workflow: {outcomes['confirmed']} of {outcomes.total()}")
    print(
        f"Invalid, with no error so confirmed: {len(unconfirmed)}/{len(findings_by_id)} "
        f"({len(unconfirmed) / len(findings_by_id):.1%})"
    )
    codes = Counter(code for findings in unconfirmed.values() for code in {finding.code for finding in findings})
    print("  " + ", ".join(f"{code} {code_count}" for code, code_count in codes.most_common()))
    for workflow_id, findings in unconfirmed.items() if verbose else ():
        print(*(f"{workflow_id} {finding}" for finding in findings), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", type=int, choices=(0, 1), help="only the templates with even or odd ids")
    parser.add_argument("--corpus", action="store_true", help="validate the corpus instead of the templates")
    parser.add_argument("--list", action="store_true", help="print the errors of workflows with no confirmed error")
    parser.add_argument("--seeds", type=int, nargs="+", help="also validate mutants generated from these seeds")
    parser.add_argument("--sample", type=int, default=0, help="print this many random field and run-time findings")
    options = parser.parse_args()
    if options.corpus:
        workflows = {record["id"]: record["workflow"] for record in load_corpus("workflows")}
    else:
        workflows = load_templates(options.half)
    catalog = load_catalog()
    findings_by_id = {workflow_id: collect_findings(workflow, catalog) for workflow_id, workflow in workflows.items()}
    report_unmodified_workflows(findings_by_id, verbose=False)
    report_errors(workflows, findings_by_id, catalog, options.list)
    report_data_flow_findings(findings_by_id, options.sample, options.seeds[0] if options.seeds else 1)
    if options.seeds:
        # The generator takes only well-formed workflows.
        is_well_formed = {"malformed_workflow", "missing_version", "unknown_version"}.isdisjoint
        records = [
            {"id": str(workflow_id), "workflow": workflow}
            for workflow_id, workflow in workflows.items()
            if is_well_formed(finding.code for finding in findings_by_id[workflow_id])
        ]
        findings_by_string_id = {str(workflow_id): findings for workflow_id, findings in findings_by_id.items()}
        report_mutants(generate_mutants(records, options.seeds), findings_by_string_id, catalog, options.list)
        well_formed = {record["id"]: record["workflow"] for record in records}
        report_field_mutants(well_formed, findings_by_string_id, catalog, options.seeds, options.list)


if __name__ == "__main__":
    main()
