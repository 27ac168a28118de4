"""Full-text search over the node catalog."""
