"""Parse and interpret the Workflow SDK language without executing it."""
