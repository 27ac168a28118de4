"""Build workflows, and call n8n's REST APIs directly to set up tests and verify the effects of tools."""

import time
import uuid
from dataclasses import replace
from itertools import pairwise

import httpx


def generate_unique_name(prefix="t"):
    """Return `prefix` followed by 12 random hexadecimal digits."""
    return f"{prefix}{uuid.uuid4().hex[:12]}"


def build_node(name, type, version=1, parameters=None, **fields):
    """Return a node. A `type` without a package name is in n8n-nodes-base."""
    full_type = type if "." in type else f"n8n-nodes-base.{type}"
    return {
        "id": str(uuid.uuid4()),
        "name": name,
        "type": full_type,
        "typeVersion": version,
        "position": [0, 0],
        "parameters": parameters or {},
        **fields,
    }


def build_webhook_node(name="Hook", **parameters):
    """Return a POST Webhook node with a unique path."""
    return build_node(
        name,
        "webhook",
        2,
        {"path": generate_unique_name("hook"), "httpMethod": "POST", **parameters},
        webhookId=str(uuid.uuid4()),
    )


def build_set_node(name, **values):
    """Return a Set node that assigns `values` as string fields."""
    assignments = [{"id": key, "name": key, "value": value, "type": "string"} for key, value in values.items()]
    return build_node(name, "set", 3.4, {"assignments": {"assignments": assignments}})


def build_code_node(name, source):
    """Return a Code node that runs the JavaScript `source`."""
    return build_node(name, "code", 2, {"jsCode": source})


def build_linear_workflow(*nodes, **fields):
    """Return a workflow in which each of `nodes` is connected to the next."""
    connections = {
        source["name"]: {"main": [[{"node": target["name"], "type": "main", "index": 0}]]}
        for source, target in pairwise(nodes)
    }
    positioned_nodes = [{**node, "position": [224 * index, 0]} for index, node in enumerate(nodes)]
    return {"name": generate_unique_name("Test "), "nodes": positioned_nodes, "connections": connections, **fields}


def wait_until(predicate, timeout_seconds=30):
    """Poll `predicate` and return its first truthy result. Fail after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := predicate()):
        assert time.monotonic() < deadline, f"The predicate was still false after timeout_seconds={timeout_seconds}"
        time.sleep(0.05)
    return value


class RestClient:
    """A client for the public API and the editor API of a test instance."""

    def __init__(self, instance):
        self.url = instance.url
        self.http = httpx.Client(
            base_url=instance.url, timeout=60, trust_env=False, limits=httpx.Limits(keepalive_expiry=2)
        )
        self._key = {"X-N8N-API-KEY": instance.api_key}
        login = self.http.post(
            "/rest/login", json={"emailOrLdapLoginId": instance.email, "password": instance.password}
        )
        self._cookie = {"Cookie": f"n8n-auth={login.cookies['n8n-auth']}"}
        self.http.cookies.clear()

    def request_public_api(self, method, path, body=None, **query):
        """Send a public API request, assert that it succeeds, and return the parsed body."""
        return self._parse_response(
            self.http.request(method, f"/api/v1{path}", json=body, params=query, headers=self._key)
        )

    def request_editor_api(self, method, path, body=None, **query):
        """Send an editor API request, assert that it succeeds, and return the body's `data`."""
        return self._parse_response(
            self.http.request(method, f"/rest{path}", json=body, params=query, headers=self._cookie)
        )["data"]

    def create_workflow(self, workflow, available=True, publish=False):
        """Create `workflow` through the editor API, which stores every field, and return its ID.

        `available` sets `availableInMCP`. If `publish` is true, publish it and wait until its webhooks are registered.
        """
        settings = {"executionOrder": "v1", "availableInMCP": available, **workflow.get("settings", {})}
        workflow_id = self.request_editor_api("POST", "/workflows", {**workflow, "settings": settings})["id"]
        if publish:
            self.request_public_api("POST", f"/workflows/{workflow_id}/activate")
            for webhook_node in (node for node in workflow["nodes"] if node["type"] == "n8n-nodes-base.webhook"):
                wait_until(lambda node=webhook_node: self.is_path_registered(f"/webhook/{node['parameters']['path']}"))
        return workflow_id

    def delete_workflow(self, workflow_id):
        """Unpublish and delete the workflow. n8n responds with 409 until it is fully unpublished."""
        self.request_public_api("POST", f"/workflows/{workflow_id}/deactivate")
        wait_until(lambda: self.http.delete(f"/api/v1/workflows/{workflow_id}", headers=self._key).is_success, 120)

    def get_workflow(self, workflow_id):
        """Return the stored workflow without `triggerCount`, which n8n updates asynchronously after a publish."""
        stored = self.request_public_api("GET", f"/workflows/{workflow_id}")
        return {key: value for key, value in stored.items() if key != "triggerCount"}

    def is_path_registered(self, path):
        """Return whether n8n has a webhook registered at `path`."""
        return "," in self.http.options(path, headers={"Origin": self.url}).headers.get(
            "Access-Control-Allow-Methods", ""
        )

    def wait_for_execution(self, execution_id):
        """Wait until the execution is no longer new or running, and return it with its data."""
        wait_until(
            lambda: self.request_public_api("GET", f"/executions/{execution_id}")["status"] not in ("new", "running")
        )
        return self.request_public_api("GET", f"/executions/{execution_id}", includeData="true")

    def create_credential(self, type, data, name=None):
        """Create and return a credential of `type` with `data`."""
        return self.request_public_api(
            "POST", "/credentials", {"name": name or generate_unique_name("credential "), "type": type, "data": data}
        )

    def create_member(self, instance):
        """Create a user with the member role, and return a copy of `instance` with that user's credentials."""
        member = replace(instance, email=f"{generate_unique_name()}@example.com", password="Member-passw0rd")
        [invitation] = self.request_editor_api(
            "POST", "/invitations", [{"email": member.email, "role": "global:member"}]
        )
        token = httpx.URL(invitation["user"]["inviteAcceptUrl"]).params["token"]
        acceptance = {"token": token, "firstName": "Test", "lastName": "Member", "password": member.password}
        self._parse_response(self.http.post("/rest/invitations/accept", json=acceptance))
        self.http.cookies.clear()
        member_client = RestClient(member)
        key_request = {
            "label": "test",
            "expiresAt": None,
            "scopes": member_client.request_editor_api("GET", "/api-keys/scopes"),
        }
        return replace(member, api_key=member_client.request_editor_api("POST", "/api-keys", key_request)["rawApiKey"])

    def _parse_response(self, response):
        assert response.is_success, f"{response.request.url}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None
