"""An in-memory n8n for `httpx.MockTransport`: the public API of the newest release, on the free edition.

It stores resources and has no workflow engine. An execution has the node outputs that the test supplies. IDs are
sequential and timestamps are constant, so that a test can compare whole replies.
"""

import base64
import json
from collections import Counter
from copy import deepcopy
from typing import NamedTuple

import httpx
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule

from n8nwright.generated.versions import NEWEST
from tests.support import openapi

URL = "http://n8n.test"
TIMESTAMP = "2026-01-01T00:00:00.000Z"
PROJECT_ID = "project1"
WEBHOOK_TYPE = "n8n-nodes-base.webhook"

_USER_ID = "user1"
_API_PREFIX = "/api/v1"
_TIMESTAMPS = {"createdAt": TIMESTAMP, "updatedAt": TIMESTAMP}
_PROJECT = {
    "id": PROJECT_ID,
    "name": "Owner <owner@example.com>",
    "type": "personal",
    "icon": None,
    "description": None,
    "customTelemetryTags": [],
    "creatorId": _USER_ID,
    **_TIMESTAMPS,
}
_GRAPH_FIELDS = ("nodes", "connections", "nodeGroups")
_EXECUTION_DATA_FIELDS = ("data", "workflowData")
_ROUTES = Map()


def _encode_base64_json(value):
    return base64.b64encode(json.dumps(value).encode()).decode()


API_KEY = f"header.{_encode_base64_json({'sub': _USER_ID, 'aud': 'public-api'}).rstrip('=')}.signature"


class Exchange(NamedTuple):
    """A recorded request and its response. `path` excludes /api/v1."""

    method: str
    path: str
    query: dict
    body: object
    request: httpx.Request
    response: httpx.Response


class _ResponseError(Exception):
    def __init__(self, status, message):
        self.response = httpx.Response(status, json={"message": message})


def _register_route(method, path, status=200):
    """Return a decorator that registers a handler `(self, query, body, **path_values)` for a public API route."""

    def register_handler(handler):
        _ROUTES.add(Rule(_API_PREFIX + path, methods=[method], endpoint=(handler, status)))
        return handler

    return register_handler


def _get_resource(resources, resource_id):
    if resource_id not in resources:
        raise _ResponseError(404, "Not Found")
    return resources[resource_id]


def _omit_fields(resource, fields):
    return {key: value for key, value in resource.items() if key not in fields}


def _decode_cursor(query):
    return json.loads(base64.b64decode(query["cursor"])) if "cursor" in query else {}


def _build_page(entries, query):
    entries, cursor = list(entries), _decode_cursor(query)
    offset, limit = cursor.get("offset", 0), int(cursor.get("limit", query.get("limit", 100)))
    next_cursor = _encode_base64_json({"offset": offset + limit, "limit": limit})
    return {
        "data": entries[offset : offset + limit],
        "nextCursor": next_cursor if offset + limit < len(entries) else None,
    }


class InMemoryN8n:
    """The state of one n8n instance, and the handler that serves it."""

    def __init__(self):
        self.workflows, self.versions, self.executions = {}, {}, {}
        self.tags, self.credentials, self.tables, self.rows = {}, {}, {}, {}
        self.folders = []
        # The items that each node emits in an execution that a webhook request starts, by node name.
        self.node_outputs = {}
        self.exchanges = []
        self.unsupported_requests = []
        self._id_counts = Counter()

    def handle_request(self, request):
        """Return the response to `request`, and record both."""
        body = json.loads(request.content) if request.content else None
        query = dict(request.url.params)
        try:
            response = self._route_request(request, query, deepcopy(body))
        except _ResponseError as error:
            response = error.response
        path = request.url.path.removeprefix(_API_PREFIX)
        self.exchanges.append(Exchange(request.method, path, query, body, request, response))
        return response

    def list_writes(self):
        """Return the method, path and body of each recorded request that can change state, in order."""
        return [
            (exchange.method, exchange.path, exchange.body)
            for exchange in self.exchanges
            if exchange.method not in {"GET", "OPTIONS"}
        ]

    def list_reads(self):
        """Return the path of each recorded public API read, sorted because reads are concurrent."""
        return sorted(exchange.path for exchange in self._list_api_exchanges() if exchange.method == "GET")

    def check_exchanges(self):
        """Assert that every request was supported, and that each exchange matches n8n's OpenAPI document."""
        assert not self.unsupported_requests, f"InMemoryN8n does not implement {self.unsupported_requests}"
        for exchange in self._list_api_exchanges():
            target, response = exchange.request.url.raw_path.decode(), exchange.response
            openapi.check_request(NEWEST, exchange.method, target, exchange.body)
            if response.is_success:
                body = response.json() if response.content else None
                openapi.check_response(NEWEST, exchange.method, target, response.status_code, body)

    def add_workflow(self, workflow, *, is_published=False):
        """Store `workflow` and return the stored object."""
        stored = self._create_workflow({}, deepcopy(workflow))
        return self._activate_workflow({}, None, stored["id"]) if is_published else stored

    def edit_workflow(self, workflow_id, **fields):
        """Save `fields` to the draft of `workflow_id`, as another user would."""
        self._update_workflow({"publishIfActive": "false"}, deepcopy(fields), workflow_id)

    def add_execution(self, workflow_id, outputs, *, errors=None, traceparent=None):
        """Store a finished execution, whose nodes emitted `outputs` and then raised `errors`, both by node name."""
        workflow = self.workflows[workflow_id]
        results = {
            name: {"executionStatus": "success", "data": {"main": [[{"json": item} for item in items]]}}
            for name, items in outputs.items()
        } | {name: {"executionStatus": "error", "error": {"message": text}} for name, text in (errors or {}).items()}
        run_data, source = {}, []
        for index, (name, result) in enumerate(results.items()):
            run_data[name] = [{"startTime": 0, "executionTime": 0, "executionIndex": index, "source": source, **result}]
            source = [{"previousNode": name}]
        last_name = next(reversed(results))
        result_data = {"runData": run_data, "lastNodeExecuted": last_name}
        if errors:
            result_data["error"] = results[last_name]["error"]
        version = workflow["activeVersion"] or workflow
        execution_id = self._generate_id("")
        self.executions[execution_id] = {
            "id": execution_id,
            "finished": not errors,
            "mode": "webhook",
            "retryOf": None,
            "retrySuccessId": None,
            "status": "error" if errors else "success",
            "createdAt": TIMESTAMP,
            "startedAt": TIMESTAMP,
            "stoppedAt": TIMESTAMP,
            "deletedAt": None,
            "workflowId": workflow_id,
            "waitTill": None,
            "storedAt": "db",
            "tracingContext": traceparent and {"traceparent": traceparent},
            "deduplicationKey": None,
            "jsonSizeBytes": len(json.dumps(result_data)),
            "binaryDataSizeBytes": 0,
            "workflowVersionId": version["versionId"],
            "usedPrivateCredentials": False,
            "data": {"resultData": result_data},
            "workflowData": deepcopy(
                {key: workflow[key] for key in ("id", "name", "settings")}
                | {key: version[key] for key in _GRAPH_FIELDS}
            ),
        }
        return self.executions[execution_id]

    def add_credential(self, name, credential_type):
        """Store a credential in the personal project and return it."""
        return self._create_credential({}, {"name": name, "type": credential_type})

    def add_folder(self, name):
        """Store a top-level folder in the personal project."""
        self.folders.append({"id": self._generate_id("folder"), "name": name, "parentFolderId": None, **_TIMESTAMPS})

    def add_table(self, name, column_types, rows=()):
        """Store a data table with `rows`, and return it. `column_types` maps each column name to its type."""
        columns = [{"name": column, "type": column_type} for column, column_type in column_types.items()]
        table = self._create_table({}, {"name": name, "columns": columns})
        self._insert_rows({}, {"data": rows}, table["id"])
        return table

    def _list_api_exchanges(self):
        return [exchange for exchange in self.exchanges if exchange.request.url.path.startswith(_API_PREFIX)]

    def _generate_id(self, prefix):
        self._id_counts[prefix] += 1
        return f"{prefix}{self._id_counts[prefix]}"

    def _route_request(self, request, query, body):
        path = request.url.path
        if path == "/":
            release = _encode_base64_json({"release": f"n8n@{NEWEST}"})
            return httpx.Response(200, html=f'<meta name="n8n:config:sentry" content="{release}">')
        if path == "/rest/settings":
            return httpx.Response(200, json={"data": {}})
        if path.startswith("/webhook/"):
            return self._handle_webhook(request, path.removeprefix("/webhook/"), query, body)
        if request.headers.get("X-N8N-API-KEY") != API_KEY:
            raise _ResponseError(401, "unauthorized")
        try:
            (handler, status), path_values = _ROUTES.bind("").match(path, request.method)
        except HTTPException:
            self.unsupported_requests.append(f"{request.method} {path}")
            raise _ResponseError(501, "Not implemented") from None
        return httpx.Response(status, json=handler(self, query, body, **path_values))

    def _handle_webhook(self, request, path, query, body):
        triggers_by_method = {
            node["parameters"].get("httpMethod", "GET"): (workflow["id"], node["name"])
            for workflow in self.workflows.values()
            for node in (workflow["activeVersion"] or {"nodes": []})["nodes"]
            if node["type"] == WEBHOOK_TYPE and node["parameters"]["path"] == path
        }
        if request.method == "OPTIONS":
            methods = ", ".join(["OPTIONS", *triggers_by_method])
            return httpx.Response(204, headers={"Access-Control-Allow-Methods": methods})
        if request.method not in triggers_by_method:
            raise _ResponseError(404, f'The requested webhook "{request.method} {path}" is not registered.')
        workflow_id, trigger_name = triggers_by_method[request.method]
        outputs = {trigger_name: [{"query": query, "body": body or {}}], **self.node_outputs}
        self.add_execution(workflow_id, outputs, traceparent=request.headers.get("traceparent"))
        return httpx.Response(200, json={"message": "Workflow was started"})

    @_register_route("GET", "/discover")
    def _get_capabilities(self, query, body):
        operations = (op for item in openapi.load_extract(NEWEST)["paths"].values() for op in item.values())
        scopes = {scope for op in operations for scope in op.get("x-required-scope", "").split(",") if scope}
        return {"data": {"scopes": sorted(scopes), "resources": {}, "filters": {}, "specUrl": "/api/v1/openapi.yml"}}

    @_register_route("GET", "/workflows")
    def _list_workflows(self, query, body):
        matches = (
            _omit_fields(workflow, ["description"])
            | {"shared": [_omit_fields(share, ["project"]) for share in workflow["shared"]]}
            for workflow in self.workflows.values()
            if query.get("name", "").lower() in workflow["name"].lower()
            and query.get("active") in {None, json.dumps(workflow["active"])}
            and query.get("projectId") in {None, PROJECT_ID}
        )
        return _build_page(matches, query)

    @_register_route("POST", "/workflows")
    def _create_workflow(self, query, body):
        workflow_id = self._generate_id("workflow")
        share = {"role": "workflow:owner", "workflowId": workflow_id, "projectId": PROJECT_ID, "project": _PROJECT}
        workflow = self.workflows[workflow_id] = {
            **dict.fromkeys(("description", "staticData", "pinData", "meta", "sourceWorkflowId", "parentFolder")),
            "id": workflow_id,
            "active": False,
            "activeVersionId": None,
            "activeVersion": None,
            "isArchived": False,
            "versionCounter": 1,
            "triggerCount": 0,
            "nodeGroups": [],
            "tags": [],
            "shared": [share | _TIMESTAMPS],
            **_TIMESTAMPS,
            **_omit_fields(body, ["projectId"]),
        }
        self._save_version(workflow)
        return workflow

    def _save_version(self, workflow):
        workflow["versionId"] = self._generate_id("version")
        self.versions.setdefault(workflow["id"], {})[workflow["versionId"]] = {
            "versionId": workflow["versionId"],
            "workflowId": workflow["id"],
            "authors": "Owner",
            "name": None,
            "description": None,
            **_TIMESTAMPS,
            **deepcopy({key: workflow[key] for key in _GRAPH_FIELDS}),
        }

    @_register_route("GET", "/workflows/<workflow_id>")
    def _get_workflow(self, query, body, workflow_id):
        return _get_resource(self.workflows, workflow_id)

    @_register_route("PUT", "/workflows/<workflow_id>")
    def _update_workflow(self, query, body, workflow_id):
        workflow = _get_resource(self.workflows, workflow_id)
        is_graph_changed = any(body[key] != workflow[key] for key in _GRAPH_FIELDS if key in body)
        # n8n merges the settings, and creates a version only for a changed graph.
        workflow |= body | {"settings": workflow["settings"] | body.get("settings", {})}
        workflow["versionCounter"] += 1
        if is_graph_changed:
            self._save_version(workflow)
        if workflow["active"] and query.get("publishIfActive") != "false":
            self._activate_workflow({}, None, workflow_id)
        return workflow

    @_register_route("DELETE", "/workflows/<workflow_id>")
    def _delete_workflow(self, query, body, workflow_id):
        if _get_resource(self.workflows, workflow_id)["active"]:
            raise _ResponseError(409, "Cannot delete a published workflow")
        self.executions = {key: value for key, value in self.executions.items() if value["workflowId"] != workflow_id}
        return self.workflows.pop(workflow_id)

    @_register_route("POST", "/workflows/<workflow_id>/activate")
    @_register_route("POST", "/workflows/<workflow_id>/publish")
    def _activate_workflow(self, query, body, workflow_id):
        workflow = _get_resource(self.workflows, workflow_id)
        version_id = (body or {}).get("versionId") or workflow["versionId"]
        version = _get_resource(self.versions[workflow_id], version_id)
        event = {"id": 1, "workflowId": workflow_id, "versionId": version_id, "event": "activated", "userId": _USER_ID}
        workflow |= {
            "active": True,
            "activeVersionId": version_id,
            "activeVersion": version
            | {"autosaved": False, "workflowPublishHistory": [event | {"createdAt": TIMESTAMP}]},
            "triggerCount": sum(node["type"] == WEBHOOK_TYPE for node in version["nodes"]),
        }
        return workflow

    @_register_route("POST", "/workflows/<workflow_id>/deactivate")
    @_register_route("POST", "/workflows/<workflow_id>/unpublish")
    def _deactivate_workflow(self, query, body, workflow_id):
        workflow = _get_resource(self.workflows, workflow_id)
        workflow |= {"active": False, "activeVersionId": None, "activeVersion": None}
        return workflow

    @_register_route("POST", "/workflows/<workflow_id>/archive")
    def _archive_workflow(self, query, body, workflow_id):
        workflow = self._deactivate_workflow(query, body, workflow_id)
        workflow["isArchived"] = True
        return workflow

    @_register_route("GET", "/workflows/<workflow_id>/history")
    def _list_versions(self, query, body, workflow_id):
        versions = reversed(_get_resource(self.versions, workflow_id).values())
        return _build_page((_omit_fields(version, _GRAPH_FIELDS) for version in versions), query)

    @_register_route("GET", "/workflows/<workflow_id>/versions/<version_id>")
    def _get_version(self, query, body, workflow_id, version_id):
        return _get_resource(_get_resource(self.versions, workflow_id), version_id)

    @_register_route("PUT", "/workflows/<workflow_id>/tags")
    def _set_workflow_tags(self, query, body, workflow_id):
        workflow = _get_resource(self.workflows, workflow_id)
        workflow["tags"] = [_get_resource(self.tags, tag["id"]) for tag in body]
        return workflow["tags"]

    @_register_route("GET", "/tags")
    def _list_tags(self, query, body):
        return _build_page(self.tags.values(), query)

    @_register_route("POST", "/tags", 201)
    def _create_tag(self, query, body):
        tag = {"id": self._generate_id("tag"), "name": body["name"], **_TIMESTAMPS}
        return self.tags.setdefault(tag["id"], tag)

    @_register_route("GET", "/executions")
    def _list_executions(self, query, body):
        cursor = _decode_cursor(query)
        limit = int(cursor.get("limit", query.get("limit", 100)))
        matches = [
            self._get_execution(query, body, execution["id"])
            for execution in reversed(self.executions.values())
            if all(query.get(key) in {None, execution[key]} for key in ("workflowId", "status"))
            and int(execution["id"]) < float(cursor.get("lastId", "inf"))
        ]
        has_more = len(matches) > limit
        next_cursor = _encode_base64_json({"lastId": matches[limit - 1]["id"], "limit": limit}) if has_more else None
        return {"data": matches[:limit], "nextCursor": next_cursor}

    @_register_route("GET", "/executions/<execution_id>")
    def _get_execution(self, query, body, execution_id):
        execution = _get_resource(self.executions, execution_id)
        return execution if query.get("includeData") == "true" else _omit_fields(execution, _EXECUTION_DATA_FIELDS)

    @_register_route("GET", "/executions/<execution_id>/tags")
    def _list_execution_tags(self, query, body, execution_id):
        _get_resource(self.executions, execution_id)
        return []

    @_register_route("GET", "/users/<user_id>")
    def _get_user(self, query, body, user_id):
        user = {"id": _USER_ID, "email": "owner@example.com", "firstName": "Owner", "lastName": "", "isPending": False}
        return _get_resource({_USER_ID: user | {"mfaEnabled": False} | _TIMESTAMPS}, user_id)

    @_register_route("GET", "/credentials")
    def _list_credentials(self, query, body):
        return _build_page(self.credentials.values(), query)

    @_register_route("POST", "/credentials")
    def _create_credential(self, query, body):
        credential = {
            "id": self._generate_id("credential"),
            "name": body["name"],
            "type": body["type"],
            **dict.fromkeys(("isManaged", "isGlobal", "isResolvable", "resolvableAllowFallback"), False),
            "resolverId": None,
            "shared": [{"id": PROJECT_ID, "name": _PROJECT["name"], "role": "credential:owner", **_TIMESTAMPS}],
            **_TIMESTAMPS,
        }
        return self.credentials.setdefault(credential["id"], credential)

    @_register_route("GET", "/projects")
    def _list_projects(self, query, body):
        raise _ResponseError(403, "Your license does not allow for feat:projectRole:admin.")

    @_register_route("GET", "/projects/<project_id>/folders")
    def _list_folders(self, query, body, project_id):
        name = json.loads(query.get("filter", "{}")).get("name", "")
        matches = [folder for folder in self.folders if name.lower() in folder["name"].lower()]
        return {"count": len(matches), "data": matches[: int(query.get("take", 10))]}

    @_register_route("GET", "/data-tables")
    def _list_tables(self, query, body):
        return _build_page(self.tables.values(), query)

    @_register_route("POST", "/data-tables", 201)
    def _create_table(self, query, body):
        table_id = self._generate_id("table")
        table = {"id": table_id, "name": body["name"], "projectId": PROJECT_ID, "columns": [], "sizeBytes": 0}
        self.tables[table_id], self.rows[table_id] = table | _TIMESTAMPS, []
        for column in body["columns"]:
            self._create_column(query, column, table_id)
        return self.tables[table_id]

    @_register_route("GET", "/data-tables/<table_id>")
    def _get_table(self, query, body, table_id):
        return _get_resource(self.tables, table_id)

    @_register_route("PATCH", "/data-tables/<table_id>")
    def _update_table(self, query, body, table_id):
        table = _get_resource(self.tables, table_id)
        table |= body
        return table

    @_register_route("POST", "/data-tables/<table_id>/columns", 201)
    def _create_column(self, query, body, table_id):
        columns = _get_resource(self.tables, table_id)["columns"]
        column_id = self._generate_id("column")
        columns.append({"id": column_id, "dataTableId": table_id, "index": len(columns), **body, **_TIMESTAMPS})
        return columns[-1]

    def _get_column(self, table_id, column_id):
        columns = _get_resource(self.tables, table_id)["columns"]
        return _get_resource({column["id"]: column for column in columns}, column_id)

    @_register_route("PATCH", "/data-tables/<table_id>/columns/<column_id>")
    def _update_column(self, query, body, table_id, column_id):
        column = self._get_column(table_id, column_id)
        column |= body
        return column

    @_register_route("DELETE", "/data-tables/<table_id>/columns/<column_id>", 204)
    def _delete_column(self, query, body, table_id, column_id):
        column = self._get_column(table_id, column_id)
        self.tables[table_id]["columns"].remove(column)

    @_register_route("GET", "/data-tables/<table_id>/rows")
    def _list_rows(self, query, body, table_id):
        # Tests assert `filter` and `sortBy` on the request. They are not applied here.
        return _build_page(_get_resource(self.rows, table_id), query)

    @_register_route("POST", "/data-tables/<table_id>/rows")
    def _insert_rows(self, query, body, table_id):
        rows = _get_resource(self.rows, table_id)
        rows += [{**row, "id": row_id, **_TIMESTAMPS} for row_id, row in enumerate(body["data"], len(rows) + 1)]
        return {"success": True, "insertedRows": len(body["data"])}
