"""Validate SDK code or a saved draft against the node catalog and the workflows and tables that it uses."""

from collections.abc import Callable
from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.node_catalog.catalog import Catalog, EmptyCatalog
from n8nwright.domain.sdk.program import Program
from n8nwright.domain.validation.stored_workflows import check_stored_workflow
from n8nwright.domain.validation.validator import check_code
from n8nwright.domain.workflow.findings import Finding, filter_errors
from n8nwright.domain.workflow.model import Workflow, estimate_size
from n8nwright.services.context import Context
from n8nwright.services.dependencies import load_known_shapes, recheck_with_dependencies


async def validate_with_catalog[Result](
    context: Context, validate: Callable[[Catalog], Result], has_errors: Callable[[Result], bool], size_bytes: int
) -> Result:
    """Run `validate` on an input of `size_bytes`.

    Without a catalog, return only errors, because success would be unproven.
    """
    catalog = await context.get_catalog()
    result = await run_in_thread_if_large(size_bytes, lambda: validate(catalog))
    if isinstance(catalog, EmptyCatalog) and not has_errors(result):
        context.catalog_usage.catalog, context.catalog_usage.is_required = None, True
        return await validate_with_catalog(context, validate, has_errors, size_bytes)
    return result


async def validate_code(context: Context, code: str) -> Program:
    """Return the workflow that `code` builds, with its findings."""
    program = await validate_with_catalog(
        context,
        partial(check_code, code),
        lambda result: bool(filter_errors(result.findings)),
        len(code),
    )
    return await recheck_with_dependencies(context, code, program)


async def validate_draft(context: Context, draft: Workflow) -> list[Finding]:
    """Return the findings of the saved workflow `draft`."""
    known_shapes, dependencies = await load_known_shapes(context.access, draft, await context.get_catalog())
    workflow = {key: draft.get(key) for key in ("nodes", "connections", "settings")}
    findings = await validate_with_catalog(
        context,
        lambda catalog: check_stored_workflow(workflow, catalog, known_shapes, context.n8n.secrets),
        lambda result: bool(filter_errors(result)),
        estimate_size(draft),
    )
    return findings + dependencies.check_inputs(draft)
