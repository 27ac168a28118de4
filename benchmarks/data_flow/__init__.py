"""Measure the data-flow rules: injected mistakes, agreement with real executions, and scaling."""
