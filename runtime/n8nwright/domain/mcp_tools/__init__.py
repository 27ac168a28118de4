"""Build and inspect workflows that are MCP servers: an MCP Server Trigger with tool nodes."""
