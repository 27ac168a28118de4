"""One module for each resource of n8n's REST APIs."""
