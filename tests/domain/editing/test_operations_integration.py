"""Test on a real n8n that an edited workflow executes, and that redaction covers every secret in its execution."""

import json
from uuid import uuid4

import httpx

from n8nwright.domain.editing.operations import apply_operations
from n8nwright.domain.redaction import redact_secrets
from n8nwright.domain.workflow.model import BASE
from tests.support.rest_client import wait_until
from tests.support.workflows.edits import SECRET, build_add_node_operation, build_operation


def build_add_set_node_operation(name, **values):
    fields = [{"id": key, "name": key, "type": "string", "value": value} for key, value in values.items()]
    return build_add_node_operation(
        name, type=f"{BASE}set", typeVersion=3.4, parameters={"assignments": {"assignments": fields}}
    )


def test_workflow_with_renamed_node_executes_and_execution_is_redacted(instance):
    path = str(uuid4())
    webhook_parameters = {"path": path, "httpMethod": "POST", "responseMode": "lastNode"}
    code = f"const token = '{SECRET}'; return [{{json: {{text: $json.text + $(`A`).first().json.x + token.length}}}}]"
    operations = [
        build_add_node_operation(
            "Hook", type=f"{BASE}webhook", typeVersion=2, webhookId=path, parameters=webhook_parameters
        ),
        build_add_set_node_operation("A", x="a", apiKey=SECRET, resume="={{ $execution.resumeUrl }}"),
        build_add_set_node_operation(
            "B", text="={{ $('A').item.json.x }}{{ $node.A.json.x }}{{ $items('A')[0].json.x }}"
        ),
        build_add_node_operation("C", type=f"{BASE}code", typeVersion=2, parameters={"jsCode": code}),
        *(
            build_operation("addConnection", source=source, target=target)
            for source, target in [("Hook", "A"), "AB", "BC"]
        ),
        *(build_operation("setNodePosition", nodeName=name, position=[0, 0]) for name in ("Hook", *"ABC")),
        build_operation("renameNode", oldName="A", newName='It\'s "}}" ${x} \\ 表'),
    ]
    workflow = apply_operations({"name": f"Rename {path}", "settings": {}}, operations).workflow
    with httpx.Client(base_url=instance.url, timeout=60, trust_env=False) as client:
        auth_headers = {"X-N8N-API-KEY": instance.api_key}
        workflow_id = client.post("/api/v1/workflows", json=workflow, headers=auth_headers).json()["id"]
        url = f"/api/v1/workflows/{workflow_id}"

        def call_webhook():
            headers = {"Authorization": f"Bearer {SECRET}", "Cookie": f"session={SECRET}"}
            response = client.post(f"/webhook/{path}?token={SECRET}", json={"password": SECRET}, headers=headers)
            return response.status_code != 404 and response.json()

        def list_executions():
            query = {"workflowId": workflow_id, "includeData": True, "status": "success"}
            return client.get("/api/v1/executions", params=query, headers=auth_headers).json()["data"]

        try:
            client.post(f"{url}/activate", headers=auth_headers).raise_for_status()
            assert wait_until(call_webhook) == {"text": f"aaaa{len(SECRET)}"}
            execution = wait_until(list_executions)[0]
        finally:
            client.post(f"{url}/deactivate", headers=auth_headers)
            wait_until(lambda: client.delete(url, headers=auth_headers).is_success)
    for secret in (SECRET, execution["data"]["resumeToken"]):
        assert secret in json.dumps(execution)
        assert secret not in json.dumps(redact_secrets(execution))
