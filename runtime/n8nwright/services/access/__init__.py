"""The access policy, which enforces n8n's "Available in MCP" setting for every tool."""
