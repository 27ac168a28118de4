"""Calls on large inputs, each of which could block the server's event loop."""

from benchmarks.speed import cases, inputs
from n8nwright.domain.sdk.code_generator import generate_program

_NODE_COUNT = 2_000
_CODE_BYTES = 500_000
_ITEM_COUNT = 50_000


def iter_slow_calls(instance, random):
    """Yield a description of each input, and the tool, arguments and expected reply of a call on it."""
    waiting_code = "await new Promise((resolve) => setTimeout(resolve, 1000)); return [{}];"
    waiting_workflow = instance.create_workflow(inputs.build_linear_workflow([("code", 2, {"jsCode": waiting_code})]))
    yield "which waits 1 s", ("test_workflow", {"workflowId": waiting_workflow["id"], "pinData": {}}, "success")
    workflows = {
        f"{_NODE_COUNT:,} nodes": inputs.generate_workflow(random, _NODE_COUNT),
        f"a Code node of {_CODE_BYTES // 1000} KB": _generate_large_code_workflow(random),
    }
    for description, workflow in workflows.items():
        for detail, call in _iter_workflow_calls(instance, workflow):
            yield f"{description}{detail}", call
    execution = cases.get_large_execution(instance, _ITEM_COUNT)
    ids, description = cases.get_execution_ids(execution), f"{_ITEM_COUNT // 1000} MB"
    yield description, ("get_execution", {**ids, "includeData": True}, "example.com")
    yield description, ("n8n_executions_get", {"executionId": ids["executionId"], "includeData": True}, "finished")
    yield description, ("diagnose_execution", ids, execution["executionId"])
    yield description, ("prepare_test_pin_data", {"workflowId": execution["id"]}, "Start")


def _generate_large_code_workflow(random):
    lines, size = ["const totals = [];"], 0
    while size < _CODE_BYTES:
        field, label = inputs.generate_word(random), inputs.generate_sentence(random, 3)
        lines.append(f"totals.push({{ label: '{label}', value: {{ {field}: {len(lines)} }}.{field} * 2 }});")
        size += len(lines[-1]) + 1
    code = "\n".join([*lines, "return [{ json: { count: totals.length } }];"])
    return inputs.build_linear_workflow([("code", 2, {"jsCode": code})])


def _iter_workflow_calls(instance, workflow):
    """Yield the calls that validate, create, read, edit and compare `workflow`."""
    code = generate_program(workflow)
    yield "", ("validate_workflow", {"code": code}, r'"valid": ?true')
    yield "", ("create_workflow_from_code", {"code": code, "name": workflow["name"]}, workflow["name"])
    stored = instance.create_workflow(workflow)
    target, last_node = {"workflowId": stored["id"]}, workflow["nodes"][-1]
    for view in ("full", "outline", "code"):
        yield f", {view} view", ("get_workflow_details", {**target, "view": view}, workflow["name"])
    code_node = next(node for node in reversed(workflow["nodes"]) if "jsCode" in node["parameters"])
    parameters = {"jsCode": f"// Edited\n{code_node['parameters']['jsCode']}"}
    edit = {"type": "updateNodeParameters", "nodeName": code_node["name"], "parameters": parameters}
    yield "", ("update_workflow", {**target, "operations": [edit]}, stored["id"])
    replacement = {"find": "// Edited", "replace": "// Replaced", "workflowIds": [stored["id"]]}
    yield "", ("replace_in_workflows", replacement, stored["id"])
    version_id = instance.request_public_api("GET", f"/workflows/{stored['id']}")["versionId"]
    versions = {"fromVersionId": stored["versionId"], "toVersionId": version_id}
    yield "", ("get_workflow_versions_diff", {**target, **versions}, code_node["name"])
    yield "", ("restore_workflow_version", {**target, "versionId": stored["versionId"]}, stored["id"])
    yield "", ("find_usages", {"nodeType": last_node["type"], "name": workflow["name"]}, workflow["name"])
    yield "", ("audit_workflows", {"workflowIds": [stored["id"]]}, "")
    yield "", ("prepare_test_pin_data", target, "Start")
    yield "", ("test_workflow", {**target, "pinData": {}}, "status")
