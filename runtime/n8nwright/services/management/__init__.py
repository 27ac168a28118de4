"""The use cases and access checks of the management operations."""
