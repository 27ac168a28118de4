"""Benchmark of the tool calls and reply bytes that common tasks need."""
