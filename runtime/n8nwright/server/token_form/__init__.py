"""The form on which a user enters the token of an MCP server, so that the agent never sees it."""
