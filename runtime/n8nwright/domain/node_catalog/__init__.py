"""Describe the parameters, inputs and outputs of n8n's node types."""
