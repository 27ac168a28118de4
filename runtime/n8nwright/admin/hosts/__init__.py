"""Locate each MCP host's configuration and manage n8nwright's server entry in it."""
