"""Rules for mistakes that n8n accepts when it saves a workflow, and that take effect when the workflow runs."""
