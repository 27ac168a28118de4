"""Serve guides and node types. None of these tools needs an n8n instance."""

from functools import partial

from n8nwright.common.concurrency import run_in_thread_if_large
from n8nwright.domain.guides import library
from n8nwright.domain.node_catalog.search import results
from n8nwright.domain.node_catalog.typescript import definitions
from n8nwright.generated.inputs import knowledge as inputs
from n8nwright.generated.outputs import knowledge as outputs
from n8nwright.services.context import Context

# The approximate size of the node descriptions that are read for one query or node type.
_BYTES_PER_LOOKUP = 3_000


async def get_sdk_reference(_: Context, arguments: inputs.GetSdkReferenceInput) -> outputs.GetSdkReferenceOutput:
    """Return the section `arguments.section` of the SDK reference."""
    return {"reference": library.read_sdk_reference(arguments.section)}


async def get_workflow_best_practices(
    _: Context, arguments: inputs.GetWorkflowBestPracticesInput
) -> outputs.GetWorkflowBestPracticesOutput:
    """Return the guide for `arguments.technique`, or all technique names if it is "list"."""
    technique = arguments.technique
    if technique != "list":
        return {
            "technique": technique,
            "message": library.TECHNIQUES[technique],
            "documentation": library.read_best_practices(technique),
        }
    return {
        "technique": technique,
        "message": f"There are {len(library.TECHNIQUES)} techniques.",
        "availableTechniques": [
            {"technique": key, "description": text, "hasDocumentation": True}
            for key, text in library.TECHNIQUES.items()
        ],
    }


async def search_nodes(context: Context, arguments: inputs.SearchNodesInput) -> outputs.SearchNodesOutput:
    """Search the node catalog for each of `arguments.queries`."""
    catalog, queries = await context.get_catalog(), arguments.queries
    return {
        "results": await run_in_thread_if_large(
            len(queries) * _BYTES_PER_LOOKUP, lambda: results.search_nodes(catalog, queries)
        )
    }


async def get_node_types(context: Context, arguments: inputs.GetNodeTypesInput) -> outputs.GetNodeTypesOutput:
    """Return the TypeScript definitions of `arguments.node_ids`."""
    catalog = await context.get_catalog()
    # A caller may give a path, such as `options.pagination`.
    names = frozenset(path.rpartition(".")[2] for path in arguments.expand or ())
    create_request = partial(definitions.TypeRequest, expanded_names=names if arguments.view == "outline" else None)
    requests = [
        create_request(node_id)
        if isinstance(node_id, str)
        else create_request(**{key: value for key, value in node_id if value})
        for node_id in arguments.node_ids
    ]
    return {
        "definitions": await run_in_thread_if_large(
            len(requests) * _BYTES_PER_LOOKUP, lambda: definitions.render_node_types(catalog, requests)
        )
    }
