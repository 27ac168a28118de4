"""Saved tests: case files that `n8nwright test` records, runs and updates."""
