"""Render a workflow, a diff or an execution as SVG: `scene` selects the content, and `svg` draws it."""
