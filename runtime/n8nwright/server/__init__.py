"""The MCP server: its transports, and the dispatch of tool calls."""
