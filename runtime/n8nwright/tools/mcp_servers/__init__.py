"""The handlers of spec/tools/mcp_servers.yaml."""
