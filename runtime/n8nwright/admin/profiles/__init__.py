"""Named connections to n8n instances, and their secrets in the OS keyring."""
