"""Use cases for MCP servers inside n8n."""
