"""Compare n8nwright's graphs with those of n8n's SDK, on the programs that the SDK generates for n8n-mcp's public
templates.

python -m benchmarks.sdk_agreement [--half 0|1]
"""

import argparse
from collections import Counter

from benchmarks import other_servers
from benchmarks.templates import load_templates, query_node_script
from n8nwright.domain.sdk.program import read_program
from tests.domain.sdk.graphs import is_valid, normalize_graph

# The SDK version that n8n 2.41.1 depends on.
SDK_VERSION = "0.34.0"


def compare_graphs(code, sdk_workflow):
    """Return a label for how n8nwright's result for `code` compares with `sdk_workflow`, which is None if the SDK
    rejected it.
    """
    result = read_program(code)
    if sdk_workflow is None:
        return "only n8n rejects" if is_valid(result) else "same"
    if not is_valid(result):
        return f"only n8nwright rejects, with {result.findings[0].code}"
    return "same" if normalize_graph(result.workflow) == normalize_graph(sdk_workflow) else "another graph"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", type=int, choices=(0, 1), help="only the templates with even or odd ids")
    workflows = load_templates(parser.parse_args().half)
    sdk = other_servers.install_npm_package("@n8n/workflow-sdk", SDK_VERSION)
    counts = Counter()
    for template_id, response in zip(workflows, query_node_script("n8n_sdk.cjs", sdk, workflows.values()), strict=True):
        if response["code"]:
            counts[result := compare_graphs(response["code"], response["graph"])] += 1
            if result != "same":
                print(template_id, result)
    for result, count in counts.most_common():
        print(f"{result}: {count}/{counts.total()} ({count / counts.total():.1%})")


if __name__ == "__main__":
    main()
