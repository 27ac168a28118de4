"""Select what a test runs: the draft, or the published version with an unsaved hotfix."""

from collections.abc import Sequence

from n8nwright.common.json_values import JsonObject
from n8nwright.domain.workflow.model import Workflow
from n8nwright.services.context import Context
from n8nwright.services.editing.update import apply_and_validate_operations
from n8nwright.services.workflows.hotfix import require_published_version


async def load_tested_workflow(context: Context, workflow_id: str, hotfix_operations: Sequence[JsonObject]) -> Workflow:
    """Return the draft of `workflow_id`, or its published version with `hotfix_operations`, if there are any."""
    access = context.access
    draft = await access.get_workflow(workflow_id)
    if not hotfix_operations:
        return draft
    published = require_published_version(draft, "`hotfix`")
    validated = await apply_and_validate_operations(
        access, published, list(hotfix_operations), await context.get_catalog()
    )
    await access.require_accessible_calls(validated.edit.workflow, published)
    return validated.edit.workflow
