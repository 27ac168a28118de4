"""Read a template library. It has its own HTTP client, which knows nothing of the n8n instance."""

import asyncio
import json
import os
from typing import Any

import httpx
from pydantic import BaseModel, ValidationError
from pydantic.alias_generators import to_camel

from n8nwright import __version__, limits
from n8nwright.common.connection import strip_quotes
from n8nwright.common.json_values import JsonObject, format_path
from n8nwright.errors import LimitExceededError, N8nwrightError

URL_VARIABLE = "N8NWRIGHT_TEMPLATES_URL"
_DEFAULT_URL = "https://api.n8n.io/api"
_TIMEOUT_SECONDS = 20


class _LibraryModel(BaseModel, alias_generator=to_camel):
    """A part of a response. Fields that are not declared are dropped."""


class Author(_LibraryModel):
    """The user who published a template."""

    name: str | None = None
    username: str | None = None


class TemplateEntry(_LibraryModel):
    """The metadata of a template in the library."""

    id: int
    name: str
    description: str | None = None
    total_views: int | None = None
    user: Author | None = None
    nodes: list[JsonObject] | None = None

    @property
    def author_name(self) -> str:
        """Return the author's name or user name, or "unknown"."""
        return (self.user and (self.user.name or self.user.username)) or "unknown"


class SearchPage(_LibraryModel):
    """One page of search results."""

    total_workflows: int
    workflows: list[TemplateEntry]


class TemplateGraph(_LibraryModel):
    """The nodes and connections of a template. Its settings, pin data and static data are dropped."""

    nodes: list[JsonObject]
    connections: JsonObject | None = None


class Template(TemplateEntry):
    """A template with its graph."""

    workflow: TemplateGraph


class _TemplateResponse(_LibraryModel):
    workflow: Template


async def search_templates(query: str, page: int, row_count: int) -> SearchPage:
    """Return page number `page` of the templates that match `query`, with `row_count` on each page."""
    return await _fetch_model(SearchPage, "/templates/search", {"search": query, "page": page, "rows": row_count})


async def fetch_template(template_id: int) -> Template:
    """Return the template `template_id`."""
    not_found_message = f"The template library has no template {template_id}. search_templates lists the IDs."
    return (
        await _fetch_model(_TemplateResponse, f"/templates/workflows/{template_id}", {}, not_found_message)
    ).workflow


async def _fetch_model[Model: BaseModel](
    model: type[Model], path: str, query: dict[str, Any], not_found_message: str = ""
) -> Model:
    base_url = (strip_quotes(os.environ.get(URL_VARIABLE, "")) or _DEFAULT_URL).rstrip("/")
    if not base_url.startswith(("http://", "https://")):
        raise N8nwrightError(f"{URL_VARIABLE} must be an http:// or https:// URL, such as {_DEFAULT_URL}.")
    try:
        return model.model_validate(json.loads(await _download_body(base_url + path, query)))
    except ValidationError as error:
        cause = f"sent an unexpected value at {format_path(error.errors()[0]['loc']) or 'the top level'}"
    except ValueError, RecursionError:
        cause = "did not send JSON"
    except httpx.HTTPStatusError as error:
        if error.response.status_code == 404 and not_found_message:
            raise N8nwrightError(not_found_message) from error
        cause = f"responded with {error.response.status_code} for {path}"
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError) as error:
        cause = f"cannot be reached ({type(error).__name__})"
    raise N8nwrightError(f"The template library {cause}. The operator sets its address with {URL_VARIABLE}.")


async def _download_body(url: str, query: dict[str, Any]) -> bytearray:
    headers = {"User-Agent": f"n8nwright/{__version__}", "Accept": "application/json"}
    async with (
        asyncio.timeout(_TIMEOUT_SECONDS),
        httpx.AsyncClient(timeout=None) as client,
        client.stream("GET", url, params=query, headers=headers) as response,
    ):
        body = bytearray()
        async for chunk in response.raise_for_status().aiter_bytes():
            body += chunk
            if len(body) > limits.MAX_REQUEST_BYTES:
                size = limits.MAX_REQUEST_BYTES // limits.MEGABYTE
                raise LimitExceededError(
                    f"The template library sent more than {size} MB.", limit=limits.MAX_REQUEST_BYTES
                )
        return body
