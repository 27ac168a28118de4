"""Load the dynamic options of a node's list parameter.

n8n queries the service with a real credential, and some nodes take the URL from a parameter or from a pagination
token. Text from the caller is therefore never used for either: only values that the node description or the service
itself offers are forwarded.
"""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace

from n8nwright.common.json_values import JsonObject, drop_none_values, format_value_preview
from n8nwright.common.text_matching import format_suggestion, matches_query
from n8nwright.domain.node_catalog.dynamic_options import (
    DynamicOptionsSource,
    get_dynamic_options_source,
    list_dynamic_options_sources,
)
from n8nwright.domain.node_catalog.parameters import (
    Field,
    get_parameter_values,
    is_generic_credential,
    list_credential_keys,
    resolve_node_parameters,
)
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.model import Node
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.api import credentials, projects
from n8nwright.n8n.client import N8nClient
from n8nwright.services.context import Context

_PAGE_SIZE = 100
_MAX_PAGES = 20


@dataclass(frozen=True)
class OptionsQuery:
    """The list parameter `method_name` of a node type, and the values with which its options are loaded."""

    node_type: str
    method_name: str
    version: float | None = None
    credential_id: str | None = None
    project_id: str | None = None
    node_parameters: JsonObject = field(default_factory=dict)
    filter_text: str | None = None
    pagination_token: str | None = None


@dataclass(frozen=True)
class OptionsPage:
    """One page of options, as the service returned them."""

    options: list[JsonObject]
    next_token: str | None = None
    # The names in `OptionsQuery.node_parameters` that were not sent.
    omitted_names: Sequence[str] = ()


@dataclass
class _OptionLoader:
    """Loads the options of one node's list parameters through the editor API."""

    n8n: N8nClient
    description: JsonObject
    node: Node
    project_id: str | None
    credentials: JsonObject = field(default_factory=dict)

    async def iter_pages(
        self, source: DynamicOptionsSource, filter_text: str | None
    ) -> AsyncIterator[tuple[list[JsonObject], bool]]:
        """Yield each page of the options of `source` that match `filter_text`, and whether another page follows."""
        body = {
            "nodeTypeAndVersion": {"name": self.node["type"], "version": self.node["typeVersion"]},
            "path": f"parameters.{source.path}",
            "methodName": source.method,
            "loadOptions": source.routing,
            "currentNodeParameters": resolve_node_parameters(self.description, self.node),
            "credentials": self.credentials,
            "projectId": self.project_id,
            "filter": filter_text if source.is_search else None,
        }
        route = "resource-locator-results" if source.is_search else "options"
        for _ in range(_MAX_PAGES):
            response = await self.n8n.request_editor_api(
                "POST", f"/dynamic-node-parameters/{route}", body=drop_none_values(body)
            )
            token = response.get("paginationToken") if source.is_search else None
            options = (response.get("results") if source.is_search else response) or []
            # Many lists ignore the filter, so it is applied here too.
            options = [
                option
                for option in options
                if matches_query(f"{option.get('name')} {option.get('value')}", filter_text)
            ]
            for start in range(0, len(options) or 1, _PAGE_SIZE):
                yield options[start : start + _PAGE_SIZE], bool(token) or start + _PAGE_SIZE < len(options)
            if not token:
                return
            body["paginationToken"] = str(token)

    async def resolve_option(self, source: DynamicOptionsSource, argument: object) -> object:
        """Return the service's own value for the option that `argument` selects.

        Raise if `source` has no such option.
        """
        selection = argument if isinstance(argument, dict) else {"value": argument}
        for filter_text in (None, str(selection.get("cachedResultName") or selection.get("value"))):
            async for page, _ in self.iter_pages(source, filter_text):
                for option in page:
                    if str(option["value"]) == str(selection.get("value")) and not is_expression(option["value"]):
                        return (
                            {"__rl": True, "mode": "list", "value": option["value"]}
                            if source.is_search
                            else option["value"]
                        )
        raise N8nwrightError(
            f"currentNodeParameters.{source.path} must be a `value` that this tool lists for {source.path}, "
            f"not {format_value_preview(selection.get('value'))}."
        )


async def load_options(context: Context, query: OptionsQuery) -> OptionsPage:
    """Return the page of options that `query` selects, loaded with a stored credential."""
    n8n, node_type = context.n8n, query.node_type
    n8n.require_login("only n8n's editor API loads the choices of a list")
    page_number = _parse_page_number(query.pagination_token)
    catalog = await context.get_catalog()
    if not (versions := catalog.list_versions(node_type)):
        raise N8nwrightError(
            f"There is no node type {node_type}.{format_suggestion(node_type, catalog.get_type_names())}"
        )
    version = query.version or catalog.get_default_version(node_type)
    if not (description := catalog.get_description(node_type, version)):
        raise N8nwrightError(
            f"{node_type} has no version {version:g}. It has these versions: {', '.join(map(str, versions))}."
        )
    node: Node = {"type": node_type, "typeVersion": version, "parameters": {}}
    loader = _OptionLoader(n8n, description, node, await _resolve_project_id(n8n, query.project_id))
    pending_parameters = dict(query.node_parameters)
    declared = get_parameter_values(description, node).fields.declared
    for name in list(pending_parameters):
        if any(_is_fixed_choice(declaration, pending_parameters[name]) for declaration in declared.get(name, ())):
            loader.node["parameters"][name] = pending_parameters.pop(name)
    await _set_credential(loader, query.credential_id)
    sources = list_dynamic_options_sources(get_parameter_values(description, node))
    if not (requested_source := next((source for source in sources if source.has_name(query.method_name)), None)):
        names = ", ".join(dict.fromkeys(source.path for source in sources)) or "none"
        raise N8nwrightError(f"{node_type} has no list '{query.method_name}'. Its lists: {names}.")
    # A list is declared after those that it depends on.
    for name in [name for name in declared if name in pending_parameters and name != requested_source.path]:
        visible_field = get_parameter_values(description, node).get_visible_field(name) or declared[name][0]
        value = (
            pending_parameters[name].get("value")
            if isinstance(pending_parameters[name], dict)
            else pending_parameters[name]
        )
        if (
            isinstance(value, str | int)
            and value != ""
            and (dependency_source := get_dynamic_options_source(visible_field))
        ):
            loader.node["parameters"][name] = await loader.resolve_option(
                dependency_source, pending_parameters.pop(name)
            )
    page = await _load_page(loader, requested_source, query.filter_text, page_number)
    return replace(page, omitted_names=[name for name in pending_parameters if name != requested_source.path])


def _parse_page_number(token: str | None) -> int:
    """Return the page number in `token`, or 0 if `token` is None."""
    if token is None:
        return 0
    if not (token.isascii() and token.isdecimal() and len(token) < 5):
        raise N8nwrightError(
            f"paginationToken must be the one that the previous page gave, not {format_value_preview(token)}."
        )
    return int(token)


async def _load_page(
    loader: _OptionLoader, source: DynamicOptionsSource, filter_text: str | None, skipped_pages: int
) -> OptionsPage:
    """Return the first non-empty page of `source` after `skipped_pages` pages."""
    page_number, has_more = 0, False
    async for page, has_more in loader.iter_pages(source, filter_text):
        page_number += 1
        if page_number > skipped_pages and page:
            return OptionsPage(page, str(page_number) if has_more else None)
    if has_more:
        raise N8nwrightError(f"The list has more than the {_MAX_PAGES} pages that are read. Narrow `filter`.")
    return OptionsPage([])


def _is_fixed_choice(declared: Field, value: object) -> bool:
    return (
        isinstance(value, bool)
        if declared.type == "boolean"
        else declared.type == "options" and value in declared.option_values
    )


async def _resolve_project_id(n8n: N8nClient, project_id: str | None) -> str | None:
    personal_project_id = await projects.resolve_project_id(n8n, projects.PERSONAL)
    if project_id in {None, projects.PERSONAL, personal_project_id}:
        return personal_project_id
    if not any(
        (project["id"], project["type"]) == (project_id, "team") for project in await projects.list_projects(n8n)
    ):
        raise N8nwrightError(
            f"{project_id} is neither the user's own project nor a team project. search_projects has the ids."
        )
    return project_id


async def _set_credential(loader: _OptionLoader, credential_id: str | None) -> None:
    """Set `credential_id` on `loader`, along with the parameter that enables its type, such as `authentication`."""
    description, node = loader.description, loader.node
    entries = {entry["name"]: entry for entry in description.get("credentials") or ()}
    if not credential_id:
        if any(key.required for key in list_credential_keys(description, node)):
            raise N8nwrightError(
                f"Give the credentialId of a {' or '.join(entries)} credential. list_credentials has them."
            )
        return
    usable = await credentials.list_project_credentials(loader.n8n, loader.project_id)
    if not (credential := next((candidate for candidate in usable if candidate["id"] == credential_id), None)):
        raise N8nwrightError(f"The project has no credential {credential_id}. list_credentials has the ids.")
    if (credential_type := credential["type"]) not in entries:
        raise N8nwrightError(
            f"{node['type']} takes no {credential_type} credential. It takes: {', '.join(entries) or 'none'}."
        )
    if is_generic_credential(credential_type):
        raise N8nwrightError(
            f"A {credential_type} credential can be for any service, so this tool does not send it to the node's."
        )
    for name, choices in ((entries[credential_type].get("displayOptions") or {}).get("show") or {}).items():
        if name[0] != "@" and node["parameters"].get(name) not in choices:
            node["parameters"][name.lstrip("/")] = choices[0]
    loader.credentials = {credential_type: {"id": credential["id"], "name": credential["name"]}}
