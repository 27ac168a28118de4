"""Read, validate and edit workflows, without network access or MCP."""
