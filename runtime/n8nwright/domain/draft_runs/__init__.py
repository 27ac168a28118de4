"""Rewrite the tool nodes of a draft for a run in a temporary copy."""
