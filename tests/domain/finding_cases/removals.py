"""Cases for the codes about n8n 3."""

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.validation.validator import check_workflow
from tests.domain.validation.builders import build_chain, build_node
from tests.domain.validation.test_removals import build_fallback_catalog

GMAIL_WORKFLOW = build_chain(build_node("Mail", "gmailTrigger"), start=False)


def build_upgrade_case(node):
    """Return a case that applies `upgradeNodes` to a workflow with only `node`."""
    return lambda _: apply_operations(build_chain(node, start=False), [{"type": "upgradeNodes"}]).findings


CASES = [
    ("manual_upgrade", build_upgrade_case(build_node("Old", "orbit"))),
    ("upgrade_difference", build_upgrade_case(build_node("Old", "interval"))),
    ("changed_in_n8n3", lambda catalog: check_workflow(GMAIL_WORKFLOW, build_fallback_catalog(catalog, "3.0.0"))),
    ("removed_in_n8n3", build_chain(build_node("Old", "function"))),
]
