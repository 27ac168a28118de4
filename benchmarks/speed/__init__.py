"""Latency and memory benchmarks, interleaved with n8n's built-in server, n8n-mcp and direct REST calls.

They cover start-up, every default and management tool, large inputs, concurrent callers, and a restart of n8n during
writes. docs/benchmarks/speed.md describes the method.
"""
