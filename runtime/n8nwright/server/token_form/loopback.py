"""Serve the token form on a loopback port, for a server that has no HTTP transport."""

import asyncio

from n8nwright.common.connection import InstanceConfig
lazy from n8nwright.server.html_pages import build_routes_app
lazy from n8nwright.server.token_form.page import TokenFormPage
lazy from n8nwright.server.transports.http import create_web_server, open_listener


class LoopbackTokenForm:
    """A web server that starts when the first link is needed, and ends with the process."""

    def __init__(self, config: InstanceConfig) -> None:
        """Store tokens for the instance in `config`."""
        self._config = config
        self._page: TokenFormPage | None = None

    def create_link(self, workflow_id: str) -> str:
        """Return the link with which the user can store the token of `workflow_id`."""
        if not self._page:
            listener = open_listener("127.0.0.1", 0)
            self._base_url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._page = TokenFormPage(self._config)
            server = create_web_server(build_routes_app([self._page.route]))
            self._server_task = asyncio.create_task(server.serve([listener]))
        return self._page.create_link(self._base_url, workflow_id)
