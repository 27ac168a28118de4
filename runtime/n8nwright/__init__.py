"""An MCP server with which an AI agent builds, tests, runs, debugs and manages n8n workflows."""

import pkgutil

# In a checkout, the generated and codegen subpackages are in sibling directories.
__path__ = pkgutil.extend_path(__path__, __name__)
__version__ = "0.2.0"
