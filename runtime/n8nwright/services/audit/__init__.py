"""Audit the workflows of an instance."""
