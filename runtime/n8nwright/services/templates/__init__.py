"""Search a template library, and create workflows from it."""
