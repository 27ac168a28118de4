"""Benchmarks of n8nwright's accuracy, latency and reply sizes."""
