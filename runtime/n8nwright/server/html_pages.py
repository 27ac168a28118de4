"""Render the HTML pages on which a user enters a secret. They load nothing and run no script."""

import html
from string.templatelib import Template
from urllib.parse import parse_qsl

from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from n8nwright.errors import N8nwrightError

# The limit for the body of a form or of an OAuth request.
_MAX_BODY_BYTES = 16_384
_HEADERS = {
    # `form-action` is omitted, because browsers also apply it to the redirect to the OAuth client.
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    # The page's URL identifies a pending request.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { margin: 2rem auto; max-width: 34rem; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; line-height: 1.3 }
dl, fieldset { border: 1px solid #8886; border-radius: .5rem; margin: 1rem 0; padding: .75rem 1rem }
dt, small { color: light-dark(#555, #bbb); font-size: .875rem }
dd { margin: 0 0 .5rem }
label, small { display: block }
label { margin-top: .5rem }
input[type=password], input[type=text] { box-sizing: border-box; font: inherit; padding: .5rem; width: 100% }
button { border: 1px solid #888; border-radius: .4rem; font: inherit; margin: 1rem .5rem 0 0; padding: .5rem 1.5rem }
button:first-of-type { background: #1d4ed8; border-color: #1d4ed8; color: white }
[role=alert] { border-left: 4px solid #dc2626; background: #dc262620; padding: .5rem 1rem }
"""


class FormError(N8nwrightError):
    """A submitted form was refused. The page shows the message, with the HTTP status `status`."""

    def __init__(self, message: str, status: int = 400) -> None:
        """Store `message` and `status`."""
        super().__init__(message)
        self.status = status


def render_html(template: Template) -> str:
    """Return `template` as HTML. Interpolated values are escaped, unless they are templates themselves."""
    return "".join(
        part
        if isinstance(part, str)
        else render_html(part.value)
        if isinstance(part.value, Template)
        else html.escape(str(part.value))
        for part in template
    )


def build_page(title: str, content: Template, error: FormError | None = None) -> HTMLResponse:
    """Return a page with the heading `title`, the message `error` if there is one, and `content`."""
    alert = t'<p role="alert">{error}</p>' if error else t""
    page = t"""<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>
<style>{Template(_STYLE)}</style><main><h1>{title}</h1>{alert}{content}</main></html>"""
    return HTMLResponse(render_html(page).encode(errors="replace"), error.status if error else 200, _HEADERS)


def build_routes_app(routes: list[Route]) -> ASGIApp:
    """Return an application that serves `routes`, and refuses a body beyond `_MAX_BODY_BYTES`."""
    return RequestBodyLimitMiddleware(Starlette(routes=routes), _MAX_BODY_BYTES)


async def read_form(request: Request) -> dict[str, str]:
    """Return the fields of the URL-encoded form in the body of `request`."""
    return dict(parse_qsl((await request.body()).decode(errors="replace")))
