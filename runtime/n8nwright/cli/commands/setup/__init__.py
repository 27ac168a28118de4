"""Commands that connect n8nwright to an n8n instance, an MCP host or a shell."""
