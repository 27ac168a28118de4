"""Loopback and in-memory servers that stand in for n8n, npm and other services."""
