"""The use cases that save, publish and copy a workflow, with their safety checks."""
