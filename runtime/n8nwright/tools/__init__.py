"""Implement the tool handlers that are not generated from the spec."""
