"""Sample workflows and workflow generators."""
