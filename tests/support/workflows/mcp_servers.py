"""Build MCP server workflows and their resources for tests."""

import json
import uuid
from urllib.parse import parse_qsl, urlsplit

import httpx

from n8nwright.domain.workflow.model import LANGCHAIN
from tests.support.rest_client import build_linear_workflow, build_node, generate_unique_name, wait_until

ESCAPING_TEST_STRINGS = [
    'it\'s "quoted" and `ticked`, (with) a comma)',
    "={{ 6 * 7 }} and {{ $json.a }} }}} \\}} {{",
    "$fromAI('sneaked', 'in') and $FROMAI ( 'open",
    "back\\slash \\\\ \\' \\n ${x} a.constructor\nsecond line\r\n날짜 🙂 \\",
]


def build_subworkflow(inputs, *nodes, **fields):
    """Return a sub-workflow that declares `inputs`. Without `nodes`, it returns its input."""
    values = [{"name": name, "type": type} for name, type in inputs.items()]
    trigger = build_node("Inputs", "executeWorkflowTrigger", 1.1, {"workflowInputs": {"values": values}})
    return build_linear_workflow(trigger, *(nodes or [build_node("Done", "noOp")]), **fields)


def build_call_parameters(workflow_id, **values):
    """Return the node parameters that call the sub-workflow `workflow_id` with `values`."""
    columns = [{"id": key, "displayName": key, "type": "string"} for key in values]
    return {
        "workflowId": {"__rl": True, "mode": "id", "value": workflow_id},
        "workflowInputs": {"mappingMode": "defineBelow", "value": values, "schema": columns},
    }


def build_workflow_tool(name, workflow_id, **values):
    """Return a tool node that calls the sub-workflow `workflow_id` with `values`."""
    return build_node(
        name,
        f"{LANGCHAIN}toolWorkflow",
        2.2,
        {"description": "Looks up.", **build_call_parameters(workflow_id, **values)},
    )


def build_date_tool(name, **parameters):
    """Return a Date & Time tool node that extracts the week of a date."""
    defaults = {"operation": "extractDate", "date": "={{ $fromAI('date', 'Any date') }}", "part": "week"}
    return build_node(name, "dateTimeTool", 2, defaults | parameters)


def build_server_workflow(*tools, credential=None, version=2, path=None):
    """Return an MCP Server Trigger workflow with `tools`, as the editor would create it."""
    trigger = build_node("Server", f"{LANGCHAIN}mcpTrigger", version, {"path": path or generate_unique_name("srv")})
    trigger["webhookId"] = str(uuid.uuid4())
    if credential:
        trigger["parameters"]["authentication"] = "bearerAuth" if "Bearer" in credential["type"] else "headerAuth"
        trigger["credentials"] = {credential["type"]: {"id": credential["id"], "name": credential["name"]}}
    connection = {"ai_tool": [[{"node": "Server", "type": "ai_tool", "index": 0}]]}
    return {
        "name": generate_unique_name("Server "),
        "nodes": [trigger, *tools],
        "connections": {tool["name"]: connection for tool in tools},
    }


def echo_request(call):
    """Respond with the request's path, query and body. This is a proxy action that mocks a data service."""
    target = urlsplit(call.exchange.target)
    request_summary = {"path": target.path, "query": dict(parse_qsl(target.query, keep_blank_values=True))}
    call.reply(httpx.Response(200, json=request_summary | {"sent": json.loads(call.exchange.body or "null")}))


def get_finding_codes(reply):
    """Return the (code, node name) pair of each finding in `reply`."""
    return [(finding["code"], finding.get("nodeName")) for finding in reply["findings"]]


class McpServerFactory:
    """A factory of server workflows and credentials, which `clear` deletes."""

    def __init__(self, rest_client, version):
        self.rest_client, self.version = rest_client, version
        self._workflows, self._credentials = [], []

    def create_workflow(self, workflow, **options):
        """Create `workflow` and return its ID, waiting for its MCP endpoint if it is published."""
        self._workflows.append(workflow_id := self.rest_client.create_workflow(workflow, **options))
        trigger = workflow["nodes"][0]
        if options.get("publish") and trigger["type"].endswith("mcpTrigger"):
            wait_until(lambda: self.rest_client.is_path_registered(f"/mcp/{trigger['parameters']['path']}"))
        return workflow_id

    def create_credential(self, token, header=None):
        """Create and return a bearer credential for `token`, or a header credential if `header` is set."""
        credential_type, data = (
            ("httpHeaderAuth", {"name": header, "value": token}) if header else ("httpBearerAuth", {"token": token})
        )
        self._credentials.append((credential := self.rest_client.create_credential(credential_type, data))["id"])
        return credential

    def create_server(self, agent, *tools, **arguments):
        """Call `create_mcp_server` with `tools`, publishing by default, and return the reply."""
        defaults = (
            {}
            if "workflowId" in arguments
            else {"name": generate_unique_name("Server "), "path": generate_unique_name("srv")}
        )
        reply = agent.call("create_mcp_server", tools=list(tools), **defaults | {"publish": True} | arguments)
        self._workflows += [*reply.get("subworkflowIds", {}).values(), reply["workflowId"]]
        return reply

    def edit_draft(self, workflow_id, mutate):
        """Call `mutate` on the workflow's nodes by name, and save the result as its draft."""
        workflow = self.rest_client.get_workflow(workflow_id)
        mutate({workflow_node["name"]: workflow_node for workflow_node in workflow["nodes"]})
        self.rest_client.request_editor_api(
            "PATCH", f"/workflows/{workflow_id}", {key: workflow[key] for key in ("nodes", "connections")}
        )

    def clear(self):
        """Unpublish and delete the created workflows, then delete the credentials."""
        workflows = [
            self.rest_client.get_workflow(workflow_id) for workflow_id in dict.fromkeys(reversed(self._workflows))
        ]
        for workflow in workflows:
            if workflow["active"]:
                self.rest_client.request_public_api("POST", f"/workflows/{workflow['id']}/deactivate")
            self._credentials += [
                credential["id"]
                for workflow_node in workflow["nodes"]
                for credential in workflow_node.get("credentials", {}).values()
            ]
        for workflow in workflows:
            wait_until(lambda workflow=workflow: self._request_status("DELETE", f"/workflows/{workflow['id']}") != 409)
        for credential_id in set(self._credentials):
            self._request_status("DELETE", f"/credentials/{credential_id}")

    def _request_status(self, method, path):
        return self.rest_client.http.request(method, f"/api/v1{path}", headers=self.rest_client._key).status_code
