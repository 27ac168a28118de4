"""A cluster for the tool tests: n8n in queue mode, and two n8nwright replicas behind nginx."""
