"""Helpers for the management tool tests: a mock driven by n8n's OpenAPI document, and contract checks on a real n8n."""

import base64
import json
import re
from functools import cache, cached_property

import httpx

from n8nwright.codegen.management import read_management
from n8nwright.codegen.overlay import strip_parameter_names
from n8nwright.server.catalog_versions import build_catalog
from n8nwright.server.tool_catalog import ToolFilter
from tests.support.mcp_client import Agent
from tests.support.openapi import SPEC_DIRECTORY, check_request, check_response, find_path_template, load_extract
from tests.support.rest_client import (
    build_linear_workflow,
    build_node,
    build_webhook_node,
    generate_unique_name,
    wait_until,
)

TOKEN = "Bearer k3Jx9QpL2vN8wR5tY7uZ"
_SAMPLE_UUID = "0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f"
_SAMPLES_BY_FORMAT = {
    "date-time": "2026-01-01T00:00:00.000Z",
    "email": "a@example.com",
    "uuid": _SAMPLE_UUID,
    "uri": "https://example.invalid/",
}
# Known mismatches between n8n's responses and its OpenAPI document, as patterns for the operation and for
# openapi-core's error.
_COMMON_SPEC_MISMATCHES = [
    ("POST /audit", r"^\$: \[\] is not of type"),
    ("DELETE /data-tables/.*/rows/delete", "'dryRunState': 'after'"),
    ("PUT /.*/transfer|PATCH /users/.*/role", "Unknown response http status: 204"),
    ("POST /users", "Unknown response http status: 201"),
    # An execution with the status "new", which may belong to a concurrent test, has no start time yet.
    ("GET /executions.*", r"\.startedAt: None"),
    ("GET /users.*", r"\.(firstName|lastName): None"),
]
# The schema both requires and forbids `data`, so no response is valid.
_DELETE_CREDENTIAL_MISMATCH = ("DELETE /credentials/{id}", "'data' is a required|write-only")
_SPEC_MISMATCHES_BY_VERSION = {
    "2.27.4": [
        _DELETE_CREDENTIAL_MISMATCH,
        ("GET /credentials", "is a required property"),
        (r"\w+ /workflows.*", r"\.description: None"),
        (r"\w+ /executions.*", r"\.(id|workflowId|retryOf|retrySuccessId): '\w+' is not of type 'number'"),
    ],
    "2.34.6": [_DELETE_CREDENTIAL_MISMATCH],
}


@cache
def load_management_spec():
    """Return the parsed spec of the management tools."""
    return read_management(SPEC_DIRECTORY, [])


@cache
def get_management_tools(version, toolset="all"):
    """Return the management tools of `toolset` for n8n `version`, by name."""
    tools = build_catalog(ToolFilter([toolset]), version)["tools"]
    return {tool["name"]: tool for tool in tools if tool["name"].startswith("n8n_")}


def generate_sample(schema, include_optional=True, name=""):
    """Return a value that matches `schema`, with optional fields only if `include_optional` is true."""
    if choices := schema.get("oneOf") or [variant for variant in schema.get("anyOf", ()) if "type" in variant]:
        return generate_sample(choices[0], include_optional, name)
    if "allOf" in schema:
        return {
            key: value for part in schema["allOf"] for key, value in generate_sample(part, include_optional).items()
        }
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type", "object" if "properties" in schema else "string"):
        case "object":
            return {
                key: generate_sample(field, include_optional, key)
                for key, field in schema.get("properties", {}).items()
                if (include_optional and not field.get("writeOnly")) or key in schema.get("required", ())
            }
        case "array":
            return [generate_sample(schema.get("items", {}), include_optional, name)]
        case "integer" | "number":
            return max(schema.get("minimum", 1), 1)
        case "boolean":
            return False
    if schema.get("description") == "ISO time.":
        return _SAMPLES_BY_FORMAT["date-time"]
    by_name = {"email": "a@example.com", "commitSha": "a" * 40, "executionId": "1", "userId": _SAMPLE_UUID}
    if re.search("url$|endpoint$|^dsn$", name, re.IGNORECASE):
        return _SAMPLES_BY_FORMAT["uri"]
    return (
        _SAMPLES_BY_FORMAT.get(schema.get("format"))
        or by_name.get(name)
        or "abcdefghijklmnop"[: schema.get("maxLength")]
    )


def generate_arguments(tool):
    """Return sample arguments that match the input schema of `tool`."""
    arguments = generate_sample(tool["inputSchema"])
    for name in ("dryRun", "cursor"):
        arguments.pop(name, None)
    if "auth" in arguments:  # `auth` has two variants, which the tool's schema merges into one object.
        arguments["auth"] = {"authType": "token", "username": "a", "password": "b"}
    return arguments


def mock_from_openapi(version, transform=lambda exchange, response_body: response_body):
    """Return a proxy action that mocks a fully licensed n8n `version`. `transform` may rewrite each response body."""

    def handle_request(call):
        exchange = call.exchange
        if exchange.target == "/":
            tag = base64.b64encode(json.dumps({"release": f"n8n@{version}"}).encode()).decode()
            return call.reply(httpx.Response(200, html=f'<meta name="n8n:config:sentry" content="{tag}">'))
        if not find_path_template(version, exchange.method, exchange.target):
            return call.reply(httpx.Response(404, json={"message": "not found"}))
        responses = _get_documented_responses(version, exchange.method, exchange.target)
        status = min(responses)
        if not (content := responses[status].get("content")):
            return call.reply(httpx.Response(201 if status == "201" else 204))
        response_body = generate_sample(content["application/json"]["schema"])
        if isinstance(response_body, dict) and "nextCursor" in response_body:
            response_body["nextCursor"] = None
        return call.reply(httpx.Response(int(status), json=transform(exchange, response_body)))

    return handle_request


def assert_exchange_matches_spec(version, exchange):
    """Assert that `exchange` matches the OpenAPI document of `version`, except for the known mismatches.

    An error response is checked only if its status is documented.
    """
    method, target, status = exchange.method, exchange.target, exchange.status
    check_request(version, method, target, json.loads(exchange.body) if exchange.body else None)
    # A GET request that was sent concurrently with a failed check may have no response yet.
    if status is None and method == "GET":
        return
    if status >= 300 and str(status) not in _get_documented_responses(version, method, target):
        return
    try:
        check_response(
            version, method, target, status, json.loads(exchange.response_body) if exchange.response_body else None
        )
    except AssertionError as error:
        key = f"{method} {find_path_template(version, method, target)}"
        mismatches = [*_COMMON_SPEC_MISMATCHES, *_SPEC_MISMATCHES_BY_VERSION.get(version, ())]
        known_patterns = [error_pattern for operation, error_pattern in mismatches if re.fullmatch(operation, key)]
        messages = str(error).partition(f"n8n {version}: ")[2].split("; ")
        unknown = [message for message in messages if not any(re.search(known, message) for known in known_patterns)]
        assert not unknown, f"The response to {method} {target} does not match n8n {version}: {'; '.join(unknown)}"


def _get_documented_responses(version, method, target):
    return load_extract(version)["paths"][find_path_template(version, method, target)][method.lower()]["responses"]


class RecordingAgent(Agent):
    """An agent behind a recording proxy. `statuses` maps each tool to the HTTP statuses of its own REST operation."""

    def __init__(self, agent, proxy, version, statuses):
        super().__init__(agent.portal, agent.client)
        self.proxy, self.version, self.statuses = proxy, version, statuses

    def has_tool(self, name):
        """Return whether this n8n version supports the management tool `name`."""
        return self.version in load_management_spec().operations[name].releases

    def call_for_result(self, name, /, **arguments):
        """Call the tool `name`, record the status of its REST operation, and return the result."""
        start = len(self.proxy.exchanges)
        result = super().call_for_result(name, **arguments)
        if name in load_management_spec().operations and self.has_tool(name):
            # A renamed route stays available, so the route of any release counts.
            own_routes = {
                strip_parameter_names(release.key)
                for release in load_management_spec().operations[name].releases.values()
            }
            for exchange in self.proxy.exchanges[start:]:
                if (
                    strip_parameter_names(
                        f"{exchange.method} {find_path_template(self.version, exchange.method, exchange.target)}"
                    )
                    in own_routes
                ):
                    self.statuses.setdefault(name, set()).add(exchange.status)
        return result

    def fetch_all_pages(self, name, /, **arguments):
        """Return the entries of all pages of the tool `name`."""
        entries = []
        while True:
            page = self.call(name, **arguments)
            entries += page["data"]
            if not (cursor := page["nextCursor"]):
                return entries
            arguments["cursor"] = cursor

    def list_write_requests(self):
        """Return the recorded exchanges whose method is not GET or OPTIONS."""
        return [exchange for exchange in self.proxy.exchanges if exchange.method not in {"GET", "OPTIONS"}]

    def assert_exchanges_match_spec(self):
        """Assert that every recorded public API exchange matches the OpenAPI document."""
        errors = []
        for exchange in (exchange for exchange in self.proxy.exchanges if exchange.target.startswith("/api/v1/")):
            try:
                assert_exchange_matches_spec(self.version, exchange)
            except AssertionError as error:
                errors.append(str(error))
        assert not errors, "\n".join(errors)


class ResourceFactory:
    """A factory of workflows, executions, tags and users on a real n8n, which `clear` deletes."""

    def __init__(self, rest_client):
        self.rest_client, self.created_paths = rest_client, []

    def create_workflow(self, workflow, **options):
        """Create `workflow` and return its ID."""
        self.created_paths.append(
            f"/workflows/{(workflow_id := self.rest_client.create_workflow(workflow, **options))}"
        )
        return workflow_id

    @cached_property
    def shared_workflow_id(self):
        """Return the ID of a minimal workflow, which is created on first use."""
        return self.create_workflow(build_linear_workflow(build_webhook_node()))

    def create_execution(self, workflow, status, **options):
        """Publish and trigger `workflow`, and return its ID and the execution's ID once that has `status`."""
        workflow_id = self.create_workflow(workflow, publish=True, **options)
        self.rest_client.http.post(
            f"/webhook/{workflow['nodes'][0]['parameters']['path']}", headers={"Authorization": TOKEN}
        )
        # The public API of n8n 2.27.4 does not list waiting executions.
        execution_filter = json.dumps({"workflowId": workflow_id, "status": [status]})
        executions = wait_until(
            lambda: self.rest_client.request_editor_api("GET", "/executions", filter=execution_filter)["results"]
        )
        return workflow_id, executions[0]["id"]

    def create_tag(self, name):
        """Create the tag `name` and return its ID."""
        self.created_paths.append(
            f"/tags/{(tag_id := self.rest_client.request_public_api('POST', '/tags', {'name': name})['id'])}"
        )
        return tag_id

    def create_user(self, invitation=None):
        """Invite a user unless `invitation` is set,
        and return the user with their personal project's ID as `project`.
        """
        user = (
            invitation
            or self.rest_client.request_public_api(
                "POST", "/users", [{"email": f"{generate_unique_name()}@example.com"}]
            )[0]
        )["user"]
        self.created_paths.append(f"/users/{user['id']}")
        projects = self.rest_client.request_editor_api("GET", "/projects")
        return {**user, "project": next(project["id"] for project in projects if project["creatorId"] == user["id"])}

    def clear(self, api_key):
        """Delete every created resource, using `api_key`."""

        def send_request(method, path):
            return self.rest_client.http.request(
                method, f"/api/v1{path}", headers={"X-N8N-API-KEY": api_key}
            ).status_code

        for path in self.created_paths:
            if send_request("DELETE", path) == 409:
                send_request("POST", f"{path}/deactivate")
                wait_until(lambda path=path: send_request("DELETE", path) != 409)


def build_waiting_workflow():
    """Return a webhook workflow that waits for an hour."""
    return build_linear_workflow(
        build_webhook_node(),
        build_node("Wait", "wait", 1.1, {"amount": 1, "unit": "hours"}, webhookId=generate_unique_name()),
    )


def build_failing_workflow(*following_nodes):
    """Return a webhook workflow that fails before it reaches `following_nodes`."""
    return build_linear_workflow(
        build_webhook_node(), build_node("Fail", "stopAndError", 1, {"errorMessage": "no"}), *following_nodes
    )
