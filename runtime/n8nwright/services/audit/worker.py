"""Inspect workflows in a child process, which is not limited by the parent's GIL.

Parent and child exchange pickles on the child's stdin and stdout. The child exits when either pipe is closed, so it
does not outlive a killed parent, as a worker of `ProcessPoolExecutor` would.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from n8nwright import __version__
from n8nwright.domain.audit.inspection import inspect_workflow
from n8nwright.domain.audit.model import WorkflowRecord
from n8nwright.domain.node_catalog.catalog import Catalog
from n8nwright.domain.workflow.model import Workflow


class InspectionWorker:
    """A child process that one thread at a time can use. Any thread can close it."""

    def __init__(self, catalog: Catalog) -> None:
        """Start a process that will inspect with `catalog`, or raise `OSError`."""
        self._unsent_catalog: Catalog | None = catalog
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, __version__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def iter_records(self, workflows: list[Workflow], known_secrets: list[str]) -> Iterator[WorkflowRecord]:
        """Yield the record of each of `workflows`. The worker is unusable unless all of them are read."""
        assert self.process.stdin
        assert self.process.stdout
        # Pickling all workflows in one step would hold the GIL for too long.
        request = self._unsent_catalog, known_secrets, [pickle.dumps(workflow) for workflow in workflows]
        self._unsent_catalog = None
        self.process.stdin.write(pickle.dumps(request))
        self.process.stdin.flush()
        for _ in workflows:
            yield pickle.load(self.process.stdout)

    def close(self) -> None:
        """Kill the process, close its pipes and wait for its exit."""
        # Closing stdin fails if it still has buffered data.
        with suppress(OSError), self.process:
            self.process.kill()


def _serve_requests() -> None:
    requests, responses, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    catalog = None
    gc.freeze()
    while True:
        sent_catalog, known_secrets, pickled_workflows = pickle.load(requests)
        catalog = catalog or sent_catalog
        for workflow in map(pickle.loads, pickled_workflows):
            pickle.dump(inspect_workflow(workflow, catalog, known_secrets), responses)
            responses.flush()


# The versions differ if the package was upgraded while the parent was running.
if __name__ == "__main__" and sys.argv[1:] == [__version__]:
    with suppress(EOFError):
        _serve_requests()
