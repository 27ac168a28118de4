"""Provide the guides that an agent reads before it builds a workflow."""
