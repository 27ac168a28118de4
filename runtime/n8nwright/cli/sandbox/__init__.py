"""Run a local n8n instance for experiments, the demo, the tests and the benchmarks."""

from n8nwright.cli.sandbox.installation import install
from n8nwright.cli.sandbox.lifecycle import Sandbox
from n8nwright.cli.sandbox.ports import find_free_port
from n8nwright.cli.sandbox.state import SandboxDetails

__all__ = ["Sandbox", "SandboxDetails", "find_free_port", "free_port", "install"]

# The name that release 0.1.1 documents.
free_port = find_free_port
