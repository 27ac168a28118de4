"""A loopback relay that presents a real n8n 2 as n8n 3 behind a reverse proxy that rejects OPTIONS requests.

It imitates the documented changes of the public API since 2.41. The texts of its refusals are invented.
"""

import base64
import json
import re
from contextlib import contextmanager
from dataclasses import replace

import httpx

from tests.support.servers.proxy import respond_with, start_proxy

N8N3_VERSION = "3.7.9"
NEW_SETTINGS = ("redactCallerExecutions", "engineType")
_DEPRECATED_TYPES = {"n8n-nodes-base.function", "n8n-nodes-base.functionItem", "@n8n/n8n-nodes-langchain.code"}
_WORKFLOW_PATH = re.compile(r"/api/v1/workflows(?:/([^/]+))?(?:/([^/]+))?")
_DEPENDENCIES_PATH = re.compile(r"/api/v1/((?:workflows|credentials|data-tables)/[^/]+)/dependencies")
_RELEASE_TAG = re.compile(r'(<meta name="n8n:config:sentry" content=")([\w+/=]+)')


def build_version_override_action(version):
    """Return a proxy action that forwards a request and sets the release in the editor page to `version`."""

    def replace_release(match):
        settings = json.loads(base64.b64decode(match[2])) | {"release": f"n8n@{version}"}
        return match[1] + base64.b64encode(json.dumps(settings).encode()).decode()

    def forward_request(call):
        response = call.proxy.send_upstream(call.exchange)
        if call.exchange.target == "/":
            response = httpx.Response(response.status_code, html=_RELEASE_TAG.sub(replace_release, response.text))
        call.reply(response)

    return forward_request


class N8n3Api:
    """The state and request handling that n8n 3's public API adds to that of the upstream n8n 2."""

    def __init__(self, proxy, version):
        self.proxy = proxy
        self.forward_other_request = build_version_override_action(version)
        # Publishing one of these workflows is refused with that `reason`.
        self.review_reason_by_id = {}
        self.new_settings_by_id = {}
        # The listed dependencies and the `inaccessibleCount`, by a resource's path such as `credentials/1`.
        self.dependencies_by_path = {}
        self._results_by_key = {}

    def handle_request(self, call):
        """Reply to `call` as n8n 3 would."""
        if call.exchange.target.startswith("/api/v1/"):
            call.reply(self.execute_request(call.exchange))
        else:
            self.forward_other_request(call)

    def drop_response(self, call):
        """Execute the request, then close the connection without a response."""
        self.execute_request(call.exchange)
        call.close_connection = True

    def execute_request(self, exchange):
        """Return the response to `exchange`, or the stored one if its `Idempotency-Key` has been used."""
        key = exchange.headers.get("idempotency-key") if exchange.method == "POST" else None
        if key is None:
            return self._route_request(exchange)
        if not re.fullmatch(r"[!-~]{1,128}", key):
            return httpx.Response(400, json={"message": "Invalid Idempotency-Key"})
        if key in self._results_by_key:
            body, response = self._results_by_key[key]
            if body != exchange.body:
                return httpx.Response(422, json={"message": "The key was used for another request"})
            return response or httpx.Response(409, json={"message": "The request is still running"})
        self._results_by_key[key] = exchange.body, None
        response = self._route_request(exchange)
        self._results_by_key[key] = exchange.body, response
        if not response.is_success:
            del self._results_by_key[key]
        return response

    def _list_dependencies(self, resource_path, cursor):
        """Return the page at `cursor`, with one dependency."""
        dependencies, hidden_count = self.dependencies_by_path.get(resource_path, ([], 0))
        end = int(cursor or 0) + 1
        page = {"data": dependencies[end - 1 : end], "nextCursor": str(end) if end < len(dependencies) else None}
        return httpx.Response(200, json=page | {"inaccessibleCount": hidden_count})

    def _route_request(self, exchange):
        url = httpx.URL(exchange.target)
        if match := _DEPENDENCIES_PATH.fullmatch(url.path):
            return self._list_dependencies(match[1], url.params.get("cursor"))
        if not (match := _WORKFLOW_PATH.fullmatch(url.path)):
            return self.proxy.send_upstream(exchange)
        workflow_id, action = match.groups()
        if action in ("publish", "activate") and (reason := self.review_reason_by_id.get(workflow_id)):
            version = {"versionId": json.loads(exchange.body)["versionId"]} if reason == "review_required" else {}
            return httpx.Response(409, json={"message": "Conflict", "reason": reason, **version})
        is_save = not action and exchange.method in ("POST", "PUT")
        response = self._save_workflow(exchange, workflow_id) if is_save else self.proxy.send_upstream(exchange)
        if response.status_code != 200:
            return response
        body = response.json()
        for workflow in body.get("data", [body]) if isinstance(body, dict) else ():
            if "settings" in workflow:
                workflow["settings"] = (workflow["settings"] or {}) | self.new_settings_by_id.get(workflow["id"], {})
                workflow["parentFolder"] = None
        return httpx.Response(200, json=body)

    def _save_workflow(self, exchange, workflow_id):
        def send_request(method, target, body=None):
            content = b"" if body is None else json.dumps(body).encode()
            return self.proxy.send_upstream(replace(exchange, method=method, target=target, body=content))

        body = json.loads(exchange.body)
        stored = send_request("GET", f"/api/v1/workflows/{workflow_id}").json() if workflow_id else {}
        for node in body["nodes"]:
            if node["type"] in _DEPRECATED_TYPES and node not in stored.get("nodes", ()):
                return httpx.Response(400, json={"message": f'Node "{node["name"]}" has a deprecated type'})
        new_settings = {name: body["settings"].pop(name) for name in NEW_SETTINGS if name in body["settings"]}
        description = None if workflow_id else body.pop("description", None)
        response = send_request(exchange.method, exchange.target, body)
        if response.is_success:
            workflow_id = response.json()["id"]
            self.new_settings_by_id.setdefault(workflow_id, {}).update(new_settings)
            if description:
                fields = {key: body[key] for key in ("name", "nodes", "connections", "settings")}
                send_request("PUT", f"/api/v1/workflows/{workflow_id}", fields | {"description": description})
                return send_request("GET", f"/api/v1/workflows/{workflow_id}")
        return response


@contextmanager
def relay_as_n8n3(instance, version=N8N3_VERSION):
    """Yield the `Proxy`. Its `instance` is `instance` with the relay's URL and `version`, and `api` its `N8n3Api`."""
    with start_proxy(instance.url) as relay:
        relay.add_rule("OPTIONS", "", respond_with(405, html="<h1>405 Not Allowed</h1>"), times=None)
        relay.api = N8n3Api(relay, version)
        relay.set_default_action(relay.api.handle_request)
        relay.instance = replace(instance, url=relay.url, version=version)
        yield relay
