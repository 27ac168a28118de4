"""Time the tools and commands that read every workflow, on an instance with 10 workflows and then with 200.

This part runs before the others add their workflows.
"""

import json
from contextlib import ExitStack

from benchmarks import other_servers
from benchmarks.speed import inputs, servers
from benchmarks.speed.cases import Call, build_get_requests, register_case
from benchmarks.speed.profiles import collect_profiles
from benchmarks.speed.timing import COLUMNS, print_table

CASES = []
_WORKFLOW_COUNTS = (10, 200)
# One workflow in this many has a change to make or to report.
_CHANGE_INTERVAL = 10
_COMPARISON_COLUMNS = ("login", "all", "built-in", "REST")
_SERVER_COLUMNS = (*_COMPARISON_COLUMNS, "stdio", "HTTP")


def case(name=None, **options):
    """Return a decorator that registers a case for each of `_WORKFLOW_COUNTS`."""
    return register_case(CASES, *_WORKFLOW_COUNTS, name=name, unit="workflows", **options)


def run_benchmark(instance, options):
    """Print the table of the calls that read every workflow."""
    if instance.request_public_api("GET", "/workflows?limit=1")["data"]:
        other_servers.print_progress("Warning: n8n is not empty, so the workflow counts in this table are too low")
    columns = [name for name in COLUMNS if name != "n8n-mcp"]
    with ExitStack() as stack:
        running_servers = servers.start_compared_servers(stack, instance, [*options.without, "n8n-mcp"])
        profile = stack.enter_context(collect_profiles("Profiles of calls on all workflows", instance, options))
        cases = sorted(CASES, key=lambda case: case.size)
        print_table("Calls on all workflows (ms)", cases, columns, instance, running_servers, options, profile)


def fill_instance(instance, random, size):
    """Create 10-node workflows until this part has `size` of them, and return them as they were created."""
    workflows = instance.get_or_create("all workflows", list)
    for index in range(len(workflows), size):
        generate_workflow = inputs.generate_workflow if index % _CHANGE_INTERVAL else inputs.generate_legacy_workflow
        workflows.append(instance.create_workflow(generate_workflow(random, 10)))
    return workflows


def write_changed_exports(instance, random, size):
    """Export all `size` workflows, change a parameter in one of each ten files, and return the directory."""
    directory = instance.create_directory()
    stored = instance.request_public_api("GET", "/workflows?limit=250")["data"]
    workflow_ids = [workflow["id"] for workflow in fill_instance(instance, random, size)]
    for workflow in (workflow for workflow in stored if workflow["id"] in workflow_ids):
        if workflow["id"] in workflow_ids[::_CHANGE_INTERVAL]:
            inputs.set_first_value(workflow, inputs.generate_unique_name())
        (directory / f"{workflow['id']}.json").write_text(json.dumps(workflow), encoding="utf-8")
    return directory


@case()
def search_workflows(instance, random, size):
    name = fill_instance(instance, random, size)[0]["name"].split()[1]
    return Call({"query": name}, name, rest_requests=build_get_requests(f"/workflows?name={name}"))


@case("search_workflows with no match")
def search_without_match(instance, random, size):
    fill_instance(instance, random, size)
    name = inputs.generate_unique_name()
    return Call({"query": name}, r'"data": ?\[\]', rest_requests=build_get_requests(f"/workflows?name={name}"))


@case("search_workflows as an outline of all", skipped_columns=_COMPARISON_COLUMNS)
def list_workflow_outlines(instance, random, size):
    return Call({"view": "outline"}, fill_instance(instance, random, size)[-1]["id"])


@case()
def find_usages(instance, random, size):
    workflow = random.choice(fill_instance(instance, random, size))
    return Call({"text": workflow["nodes"][0]["parameters"]["path"]}, workflow["id"], built_in=None)


@case(skipped_columns=_COMPARISON_COLUMNS)
def audit_workflows(instance, random, size):
    fill_instance(instance, random, size)
    return Call({}, "removed_in_n8n3")


@case(skipped_columns=_COMPARISON_COLUMNS)
def replace_in_workflows(instance, random, size):
    workflows = fill_instance(instance, random, size)[::_CHANGE_INTERVAL]

    def write_marker():
        marker = inputs.generate_unique_name()
        for workflow in workflows:
            inputs.set_first_value(workflow, marker)
            instance.save_workflow(workflow)
        return [marker]

    markers = instance.get_or_create(("markers", size), write_marker)
    markers.append(inputs.generate_unique_name())
    expected = "".join(f"(?=.*{workflow['id']})" for workflow in workflows) + '(?!.*"(skipped|failed)":)'
    return Call({"find": markers[-2], "replace": markers[-1]}, f"(?s)^{expected}")


@case("`audit --html`", skipped_columns=_SERVER_COLUMNS)
def write_audit_report(instance, random, size):
    fill_instance(instance, random, size)
    return Call({}, "removed_in_n8n3", command=("audit", "--html", instance.create_directory() / "report.html"))


@case("`diff`", skipped_columns=_SERVER_COLUMNS)
def diff_exports(instance, random, size):
    expected = rf"(?s)(~ workflow .*?){{{size // _CHANGE_INTERVAL}}}"
    return Call({}, expected, command=("diff", write_changed_exports(instance, random, size)), exit_code=1)


@case("`apply`", skipped_columns=_SERVER_COLUMNS)
def apply_exports(instance, random, size):
    command = "apply", write_changed_exports(instance, random, size), "--yes", "--force"
    return Call({}, rf"(?s)(  update .*?){{{size // _CHANGE_INTERVAL}}}", command=command)
