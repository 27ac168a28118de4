"""Retry failed executions in bulk, and determine which failures a retry has recovered."""
