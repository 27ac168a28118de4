"""The OAuth 2.1 authorization server, with which each user calls the tools with their own n8n API key."""
