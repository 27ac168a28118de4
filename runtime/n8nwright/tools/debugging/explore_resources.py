"""The handler of `explore_node_resources`."""

from n8nwright.generated.inputs import debugging as inputs
from n8nwright.generated.outputs import debugging as outputs
from n8nwright.services.context import Context
from n8nwright.services.node_options import OptionsQuery, load_options


async def explore_node_resources(
    context: Context, arguments: inputs.ExploreNodeResourcesInput
) -> outputs.ExploreNodeResourcesOutput:
    """Return one page of the options of a node's list parameter, loaded with a stored credential."""
    query = OptionsQuery(
        arguments.node_type,
        arguments.method_name,
        version=arguments.version,
        credential_id=arguments.credential_id,
        project_id=arguments.project_id,
        node_parameters=arguments.current_node_parameters or {},
        filter_text=arguments.filter,
        pagination_token=arguments.pagination_token,
    )
    page = await load_options(context, query)
    output: outputs.ExploreNodeResourcesOutput = {
        "results": [{"name": str(option.get("name")), "value": option.get("value")} for option in page.options]
    }
    if page.next_token:
        output["paginationToken"] = page.next_token
    if omitted_names := page.omitted_names:
        output["note"] = (
            f"Left out, because only listed choices are sent with a credential: {', '.join(omitted_names)}."
        )
    return output
