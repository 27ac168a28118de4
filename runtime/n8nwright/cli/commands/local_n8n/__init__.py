"""Commands that run a local n8n instance."""
