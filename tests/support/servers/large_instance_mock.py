"""A mock n8n with more workflows than a shared instance should hold. It serves only the workflow index's requests."""

import base64
import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count

import httpx

from tests.support.rest_client import build_linear_workflow, build_set_node
from tests.support.servers.proxy import start_proxy


class LargeInstanceMock:
    """A mock n8n that serves `workflows` from memory."""

    api_key, email, password = "crowded-key", "owner@example.com", "crowded-password"

    def __init__(self, proxy):
        self.proxy, self.url = proxy, proxy.url
        self.workflows = {}
        self.can_list = True
        self._clock = count()
        proxy.add_rule(None, "", self._handle_request, times=None)

    def add(self, number, **fields):
        """Add the workflow numbered `number`, with `fields` overriding the defaults."""
        workflow_id = f"w{number:04}"
        self.workflows[workflow_id] = {
            **build_linear_workflow(build_set_node("Set", mark=f"mark-{number}.")),
            "id": workflow_id,
            "name": f"Workflow {number}",
            "description": f"About {number}.",
            "settings": {"availableInMCP": True},
            "isArchived": False,
            "activeVersionId": None,
            "versionId": "v",
            "createdAt": self._next_timestamp(),
        }
        self.save(workflow_id, **fields)

    def save(self, workflow_id, **fields):
        """Update a workflow with `fields`, and advance its `updatedAt`."""
        self.workflows[workflow_id] |= {**fields, "updatedAt": self._next_timestamp()}

    def pop_request_summary(self):
        """Return the number of public API list requests and the IDs fetched individually since the previous call."""
        paths = [httpx.URL(exchange.target).path for exchange in self.proxy.exchanges if exchange.method == "GET"]
        self.proxy.exchanges.clear()
        fetched_ids = sorted(path.rpartition("/")[2] for path in paths if "/workflows/" in path)
        return paths.count("/api/v1/workflows"), fetched_ids

    def _next_timestamp(self):
        return (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(self._clock))).isoformat()

    def _handle_request(self, call):
        url = httpx.URL(call.exchange.target)
        is_editor = url.path.startswith("/rest")
        parts = url.path.removeprefix("/rest").removeprefix("/api/v1").strip("/").split("/")
        if parts == ["login"]:
            return call.reply(httpx.Response(200, json={"data": {}}, headers={"Set-Cookie": "n8n-auth=token"}))
        if parts == ["workflows"] and not self.can_list:
            return call.reply(httpx.Response(403, json={"message": "Forbidden"}))
        if parts == ["workflows"]:
            response_body = (self._build_editor_page if is_editor else self._build_public_page)(url.params)
            etag = f'W/"{hash(json.dumps(response_body))}"'
            if call.exchange.headers.get("if-none-match") == etag:
                return call.reply(httpx.Response(304))
            return call.reply(httpx.Response(200, json=response_body, headers={"ETag": etag}))
        if parts[0] != "workflows" or parts[1] not in self.workflows:
            return call.reply(httpx.Response(404, json={"message": "Not Found"}))
        if parts[2:] == ["archive"]:
            self.save(parts[1], isArchived=True)
        workflow = self.workflows[parts[1]]
        return call.reply(httpx.Response(200, json={"data": workflow} if is_editor else workflow))

    def _build_public_page(self, query):
        offset = json.loads(base64.b64decode(query["cursor"]))["offset"] if "cursor" in query else 0
        end = offset + int(query["limit"])
        cursor = base64.b64encode(json.dumps({"limit": int(query["limit"]), "offset": end}).encode()).decode()
        page = [_omit_fields(workflow, "description") for workflow in list(self.workflows.values())[offset:end]]
        return {"data": page, "nextCursor": cursor if end < len(self.workflows) else None}

    def _build_editor_page(self, query):
        workflows = sorted(self.workflows.values(), key=lambda workflow: workflow["updatedAt"], reverse=True)
        page = workflows[: int(query.get("take", len(workflows)))]
        return {"count": len(workflows), "data": [_omit_fields(workflow, "nodes", "connections") for workflow in page]}


def _omit_fields(workflow, *fields):
    return {key: value for key, value in workflow.items() if key not in fields}


@contextmanager
def start_large_instance_mock(workflow_count):
    """Yield a `LargeInstanceMock` with `workflow_count` workflows."""
    with start_proxy() as proxy:
        n8n = LargeInstanceMock(proxy)
        for number in range(workflow_count):
            n8n.add(number)
        yield n8n
