"""Print Markdown tables in the format of docs/benchmarks/speed.md."""

import traceback
from contextlib import contextmanager

from benchmarks.other_servers import print_progress

MISSED = "**missed**"
FAILED_LABELS = []


@contextmanager
def record_failure(label):
    """Print an exception and add `label` to `FAILED_LABELS`, so that the remaining rows are still measured."""
    try:
        yield
    except Exception:
        FAILED_LABELS.append(label)
        print_progress(f"Failed: {label}\n{traceback.format_exc(limit=-3)}")


def format_cell(value):
    """Return `value` as the text of a table cell."""
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:.1f}" if abs(value) < 100 else f"{value:,.0f}"


def print_heading(title, *columns):
    """Print `title` and the header of a table with `columns`."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def print_row(*cells):
    """Print `cells` as a table row."""
    print(f"| {' | '.join(map(format_cell, cells))} |", flush=True)


def format_verdict(is_met, ratio=None):
    """Return "met" or `MISSED`, preceded by `ratio` if that is set."""
    label = "met" if is_met else MISSED
    return label if ratio is None else f"{ratio:.2f} {label}"
