"""Run a workflow in a temporary copy in which every node with side effects is replaced."""
