"""Determine from an execution's data why it failed or ended early."""
