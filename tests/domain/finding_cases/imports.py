"""Cases for the codes of workflows that come from another instance."""

from n8nwright.services.editing.imported_fields import iter_missing_references

WORKFLOW = {"nodes": [], "settings": {"errorWorkflow": "gone"}}
CASES = [("unknown_reference", lambda _: list(iter_missing_references(WORKFLOW, {"gone"})))]
