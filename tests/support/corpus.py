"""Load the corpus of real workflows, which is stored outside the repository."""

import gzip
import json
import os
from functools import cache
from pathlib import Path

import pytest

SHARED_DIRECTORY = Path(os.environ.get("N8NWRIGHT_TEST_SHARED") or Path(__file__).resolve().parents[3] / "shared")

needs_corpus = pytest.mark.skipif(not (SHARED_DIRECTORY / "corpus").is_dir(), reason="the corpus is not in ../shared")


@cache
def load_corpus(name):
    """Return the records of the corpus file `name`: `workflows`, `mutants`, `sdk` or `sdk-real`.

    The result is cached and shared between tests, so copy a record before modifying it.
    """
    with gzip.open(SHARED_DIRECTORY / "corpus" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
