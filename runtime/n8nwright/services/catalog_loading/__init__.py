"""Obtain the node catalog of an n8n release, from the instance, the cache or npm."""
