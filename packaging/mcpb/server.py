"""The entry point of the .mcpb bundle, which runs `n8nwright serve`."""

import sys

from n8nwright.cli.main import main

sys.argv.insert(1, "serve")
main()
