"""Build the copy in which a workflow test runs, and interpret its executions. Nothing here contacts n8n."""
