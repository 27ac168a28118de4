"""The workflow data model, and the analyses that need only a workflow's JSON."""
