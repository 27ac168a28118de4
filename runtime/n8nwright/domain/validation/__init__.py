"""The workflow validator: the graph that it analyzes, its rules and its finding codes."""
