"""Use cases that start, retry, search and diagnose executions, with their safety checks."""
