"""Commands that serve, list or call MCP tools, and manage access to them."""
