"""The stdio and HTTP transports of the MCP server."""
