"""Render node descriptions as TypeScript type definitions."""
