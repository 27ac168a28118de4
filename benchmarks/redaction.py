"""Measure both error rates of redaction: python -m benchmarks.redaction [--revision REV] [--failures]"""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import string
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from n8nwright.domain.redaction import redact_secrets

_ALPHANUMERIC = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _ALPHANUMERIC,
    "b": _ALPHANUMERIC + "+/",
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "u": string.ascii_uppercase + string.digits,
}
_TEXT_PARAMETERS = {"url": "url", "code": "jsCode", "note": "content", "command": "command"}
# A secret counts as leaked if this many consecutive characters of it remain.
_FRAGMENT_LENGTH = 8


class Case(NamedTuple):
    """A labelled value and the document that contains it."""

    template: str
    is_secret: bool
    is_held_out: bool
    value: str
    document: dict[str, object]


def load_cases() -> Iterator[Case]:
    """Yield every case. The SHA-256 of its template assigns it to the tuning half or the held-out half."""
    labels = tomllib.loads(Path(__file__).with_name("redaction_cases.toml").read_text(encoding="utf-8"))
    for label, locations in labels.items():
        for location, templates in locations.items():
            for template in templates.splitlines():
                yield _build_case(template, location, label == "secret")


def _build_case(template: str, location: str, is_secret: bool) -> Case:
    generator = random.Random(template)
    expanded = re.sub(
        r"@([abdhlu])(\d+)@", lambda match: "".join(generator.choices(_ALPHABETS[match[1]], k=int(match[2]))), template
    ).replace("↵", "\n")
    value = expanded[expanded.index("«") + 1 : expanded.index("»")]
    text = re.sub("[«»]", "", expanded)
    name, text = (_TEXT_PARAMETERS[location], text) if location in _TEXT_PARAMETERS else text.split(" => ", 1)
    document: dict[str, object] = {"parameters": {name: text}}
    if location == "header":
        document = _build_request_node(name, text)
    elif location in ("run_data", "echo"):
        literal_secret = value if is_secret else "".join(generator.choices(_ALPHANUMERIC, k=24))
        document = {
            "data": {"resultData": {"runData": {"Get": [{"data": {"main": [[{"json": {name: text}}]]}}]}}},
            "workflowData": {"nodes": [_build_request_node("X-Api-Key", literal_secret)] if location == "echo" else []},
        }
    return Case(template, is_secret, hashlib.sha256(template.encode()).digest()[0] % 2 == 1, value, document)


def _build_request_node(name: str, value: str) -> dict[str, object]:
    return {"parameters": {"headerParameters": {"parameters": [{"name": name, "value": value}]}}}


def is_misclassified(case: Case) -> bool:
    """Return whether a fragment of a secret remains, or the document of an ordinary value changes at all."""
    redacted = redact_secrets(case.document)
    if not case.is_secret:
        # The workflow of an execution may contain a literal secret that is not the labelled value.
        return redacted.get("data", redacted) != case.document.get("data", case.document)
    text = json.dumps(redacted, ensure_ascii=False)
    starts = range(max(1, len(case.value) - _FRAGMENT_LENGTH + 1))
    return any(case.value[start : start + _FRAGMENT_LENGTH] in text for start in starts)


def print_rates(should_list_failures: bool) -> None:
    """Print both error rates of each half. Failures are listed for the tuning half only."""
    cases = list(load_cases())
    for half, is_held_out in (("tuning", False), ("held-out", True)):
        for error, is_secret in (("secrets shown", True), ("ordinary values redacted", False)):
            selected = [case for case in cases if (case.is_held_out, case.is_secret) == (is_held_out, is_secret)]
            failures = list(filter(is_misclassified, selected))
            print(f"{half}: {error}: {len(failures)} of {len(selected)} ({len(failures) / len(selected):.1%})")
            if should_list_failures and not is_held_out:
                print("".join(f"    {case.template}\n" for case in failures), end="")


def measure_revision(revision: str) -> None:
    """Run this benchmark against the runtime of a Git revision."""
    with tempfile.TemporaryDirectory() as directory:
        archive = Path(directory, "runtime.tar")
        subprocess.run(["git", "archive", "--output", archive, revision, "runtime"], check=True)
        shutil.unpack_archive(archive, directory)
        environment = {**os.environ, "PYTHONPATH": str(Path(directory, "runtime"))}
        subprocess.run([sys.executable, "-m", "benchmarks.redaction"], env=environment, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--revision", help="measure this Git revision instead of the working tree")
    parser.add_argument("--failures", action="store_true", help="list the failures of the tuning half")
    arguments = parser.parse_args()
    if arguments.revision:
        measure_revision(arguments.revision)
    else:
        print_rates(arguments.failures)
