"""Rewrite the nodes that n8n 3 removes, on an instance or in files."""
