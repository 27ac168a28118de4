"""Rewrite the nodes that n8n 3 removes. `upgrade.py` is the entry point, and each migration is one function."""
