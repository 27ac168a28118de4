"""Load the labelled queries, and rank the expected node in a search reply."""

import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

from n8nwright.domain.workflow.model import BASE, LANGCHAIN


def load_query_sets():
    """Return the query sets by name. Each maps a query to the expected node types."""
    return tomllib.loads(Path(__file__).with_name("queries.toml").read_text(encoding="utf-8"))


def get_rank(node_types, expected):
    """Return the 1-based rank of the first of `node_types` that matches a pattern in `expected`, or infinity."""
    patterns = [name.replace("lc:", LANGCHAIN) if ":" in name else BASE + name for name in expected.split()]
    matching_ranks = (
        position
        for position, name in enumerate(node_types, 1)
        if any(fnmatchcase(name, pattern) for pattern in patterns)
    )
    return next(matching_ranks, float("inf"))


def parse_n8nwright_ids(text):
    """Return the node types in a search reply of n8nwright."""
    return re.findall(r"^(\S+) v\d", text, re.MULTILINE)
