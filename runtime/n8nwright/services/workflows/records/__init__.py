"""Local records of what n8n does not store about a workflow, such as who saved its draft."""
