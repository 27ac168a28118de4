"""Check and time a round trip: back up 200 real workflows, apply them to an empty n8n, and compare a second backup.

The benchmark starts one n8n per supported version. The newest is the source. Each is a target, with an API key only
and with a login. No workflow is published or executed. The results are in docs/benchmarks/backup.md.
"""

import argparse
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks import other_servers
from benchmarks.speed.report import print_heading, print_row
from n8nwright.cli.sandbox import Sandbox
from tests.support.backups import read_files
from tests.support.corpus import load_corpus
from tests.support.instances import VERSIONS
from tests.support.mcp_client import build_environment
from tests.support.rest_client import RestClient

WORKFLOW_COUNT = 200
COLUMNS = ("To", "Files that differ", "Changes left", "Published", "apply (s)", "Second apply (s)", "backup (s)")


@contextmanager
def start_sandbox(version, directory):
    """Start n8n `version` in `directory`, yield its connection details, and stop it on exit."""
    sandbox = Sandbox(version, directory, other_servers.print_progress)
    try:
        yield sandbox.start(0)
    finally:
        sandbox.stop(force=True)


def delete_all_resources(rest_client):
    """Delete all workflows, tags and data tables."""
    for resource_type in ("workflows", "tags", "data-tables"):
        while resources := rest_client.request_public_api("GET", f"/{resource_type}")["data"]:
            for resource in resources:
                rest_client.request_public_api("DELETE", f"/{resource_type}/{resource['id']}")


def import_corpus(rest_client):
    """Create `WORKFLOW_COUNT` corpus workflows through the editor API, which stores every field.

    They keep their original IDs, so that sub-workflow calls between them stay valid.
    """
    tag_ids, used_ids, count = {}, set(), 0
    for record in load_corpus("workflows"):
        workflow = record["workflow"]
        tag_names = {tag["name"] for tag in workflow.get("tags") or () if isinstance(tag, dict)}
        for name in tag_names - tag_ids.keys():
            tag_ids[name] = rest_client.request_public_api("POST", "/tags", {"name": name})["id"]
        body = {key: workflow[key] for key in ("nodes", "connections", "settings") if workflow.get(key) is not None}
        body |= {"name": workflow["name"][:128], "tags": [tag_ids[name] for name in tag_names]}
        if isinstance(workflow.get("id"), str) and workflow["id"] not in used_ids:
            body["id"] = workflow["id"]
        try:
            used_ids.add(rest_client.request_editor_api("POST", "/workflows", body)["id"])
        except AssertionError as error:
            other_servers.print_progress(f"n8n rejected {record['id']}: {error}"[:200])
        else:
            if (count := count + 1) == WORKFLOW_COUNT:
                return


def run_cli(instance, login, *arguments):
    """Run n8nwright with `arguments`, and return its stdout and the elapsed seconds."""
    start_time = time.perf_counter()
    command = [sys.executable, "-m", "n8nwright", *arguments]
    process = subprocess.run(command, env=build_environment(instance, login), capture_output=True, encoding="utf-8")
    if process.returncode:
        other_servers.print_progress(process.stderr[process.stderr.find("Error:") :])
    return process.stdout, time.perf_counter() - start_time


def check_round_trip(source_directory, copy_directory, instance, login):
    """Apply `source_directory`, back up to `copy_directory`, print a table row, and return whether the round trip was
    lossless.
    """
    rest_client = RestClient(instance)
    delete_all_resources(rest_client)
    _, apply_seconds = run_cli(instance, login, "apply", source_directory, "--yes")
    dry_run_output, dry_run_seconds = run_cli(instance, login, "apply", source_directory, "--dry-run")
    _, backup_seconds = run_cli(instance, login, "backup", copy_directory)
    published_count = len(rest_client.request_public_api("GET", "/workflows", active="true")["data"])
    before, after = read_files(source_directory), read_files(copy_directory)
    differing = sorted(name for name in before | after if before.get(name) != after.get(name))
    change_count = len(re.findall(r"(?m)^  (?:create|update) ", dry_run_output))
    target = f"{instance.version}, {'login' if login else 'key'}"
    print_row(
        target,
        f"{len(differing)} of {len(before)}",
        str(change_count),
        str(published_count),
        apply_seconds,
        dry_run_seconds,
        backup_seconds,
    )
    for name in differing:
        other_servers.print_progress(f"{name} differs")
    return dry_run_output.startswith("Nothing to change") and not differing and not published_count


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.backup", description=__doc__)
    parser.add_argument("--output-directory", type=Path, help="new directory for the backups (default: temporary)")
    parser.add_argument(
        "--n8n", action="append", choices=VERSIONS, help="apply only to this release; repeatable (default: all)"
    )
    parser.add_argument("--source-directory", type=Path, help="apply this backup instead of making one of the corpus")
    options, results = parser.parse_args(), []
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = options.output_directory or Path(temporary_directory)
        source_directory = options.source_directory or directory / "original"
        for version in options.n8n or VERSIONS:
            with start_sandbox(version, Path(temporary_directory, version)) as instance:
                if not (results or options.source_directory):
                    import_corpus(RestClient(instance))
                    other_servers.print_progress(run_cli(instance, False, "backup", source_directory)[0])
                if not results:
                    print_heading("Round trip", *COLUMNS)
                for auth_mode, login in (("key", False), ("login", True)):
                    copy_directory = directory / f"{version}-{auth_mode}"
                    results.append(check_round_trip(source_directory, copy_directory, instance, login))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
