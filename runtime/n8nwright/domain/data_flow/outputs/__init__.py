"""Compute the output shapes of each node type from its parameters and its input shapes."""
