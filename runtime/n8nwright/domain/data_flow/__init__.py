"""Infer the shape of the items on each connection of a workflow, and find the fields that its nodes read."""
