"""Offline checks of workflows for an audit."""
