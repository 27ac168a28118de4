"""Build the secret Webhook node that starts a trigger's cases, and the request body that carries a case."""

import json
import re
import secrets
import uuid
from collections import defaultdict
from collections.abc import Sequence

from n8nwright.common.json_values import JsonObject, drop_none_values
from n8nwright.domain.workflow.model import BASE, Node, index_nodes_by_name
from n8nwright.domain.workflow.triggers import CHAT_TRIGGER, FORM_TRIGGER, RESPOND, WEBHOOK
from n8nwright.domain.workflow_tests.cases import MockRun, Mocks, WorkflowCase
from n8nwright.domain.workflow_tests.graph import find_reachable_nodes
from n8nwright.domain.workflow_tests.helper_nodes import build_node, format_helper_name
from n8nwright.domain.workflow_tests.plan import WorkflowPlan

# A workflow can respond with any status. This header distinguishes its response from a refusal by n8n or a proxy.
RESPONSE_HEADER = "x-n8nwright-test"
_RESPONSE_PARAMETERS = ("responseMode", "responseCode", "responseData", "responseBinaryPropertyName")
_RESPONSE_OPTIONS = {"responseCode", "responseData", "responseHeaders", "responseContentType", "responsePropertyName"}
_RESPONSE_OPTIONS |= {"noResponseBody"}


def build_entry_node(plan: WorkflowPlan, trigger: Node) -> Node:
    """Return a Webhook node with a random path, which responds as `trigger` does."""
    parameters = get_response_parameters(plan, trigger) or {
        "responseMode": "responseNode" if _has_respond_node(plan, trigger) else "onReceived"
    }
    parameters = add_response_header({**parameters, "path": secrets.token_hex(24), "httpMethod": "POST"})
    # Version 1 has the status code as a parameter, and later versions as an option.
    version = 1 if trigger["type"] == WEBHOOK and trigger["typeVersion"] < 2 else 2
    entry = build_node(trigger, format_helper_name(trigger["name"], "entry"), "webhook", version, parameters)
    return {**entry, "webhookId": str(uuid.uuid4())}


def get_response_parameters(plan: WorkflowPlan, trigger: Node) -> JsonObject | None:
    """Return the Webhook parameters that reproduce the response of `trigger`, or None if there are none."""
    parameters = trigger.get("parameters") or {}
    options = parameters.get("options") or {}
    if trigger["type"] == CHAT_TRIGGER:
        has_response = options.get("responseMode") == "responseNode" and _has_respond_node(plan, trigger)
        return {"responseMode": "responseNode"} if has_response else None
    mode = parameters.get("responseMode", "onReceived")
    if mode not in {"onReceived", "lastNode", "responseNode"}:
        return None
    # n8n refuses every request to a trigger whose mode does not fit the presence of a Respond to Webhook node.
    if (mode == "responseNode") != _has_respond_node(plan, trigger):
        return None
    if trigger["type"] == WEBHOOK:
        return {
            "responseMode": mode,
            **{key: parameters[key] for key in _RESPONSE_PARAMETERS if key in parameters},
            "options": {key: options[key] for key in _RESPONSE_OPTIONS if key in options},
        }
    if trigger["type"] != FORM_TRIGGER or any(
        node["type"] == f"{BASE}form" for node in _list_successors(plan, trigger)
    ):
        return None
    if mode == "onReceived":
        headers = {"entries": [{"name": "content-type", "value": "application/json"}]}
        return {"responseMode": mode, "options": {"responseData": '{"status":200}', "responseHeaders": headers}}
    return {"responseMode": mode, "responseData": "noData"}


def add_response_header(parameters: JsonObject) -> JsonObject:
    """Return the `parameters` of a Webhook or Respond to Webhook node with `RESPONSE_HEADER` added."""
    options = parameters.get("options") or {}
    entries = [*((options.get("responseHeaders") or {}).get("entries") or ()), {"name": RESPONSE_HEADER, "value": "1"}]
    return {**parameters, "options": {**options, "responseHeaders": {"entries": entries}}}


def _has_respond_node(plan: WorkflowPlan, trigger: Node) -> bool:
    return any(
        node["type"] == RESPOND and node["name"] not in plan.mocked_nodes for node in _list_successors(plan, trigger)
    )


def _list_successors(plan: WorkflowPlan, trigger: Node) -> list[Node]:
    nodes = index_nodes_by_name(plan.workflow)
    names = find_reachable_nodes(plan.workflow, trigger["name"]) & nodes.keys()
    return [nodes[name] for name in names if not nodes[name].get("disabled")]


def encode_case(plan: WorkflowPlan, case: WorkflowCase, case_id: int) -> bytes:
    """Return the request body for `case`. Its parts are JSON strings, so that each node parses only its own."""
    trigger_outputs = case.trigger_output.outputs if case.trigger_output else None
    common_fields = {"id": case_id, "isStrict": case.is_strict, "now": case.now_milliseconds}
    payload = _build_payload(plan, case.mocks, common_fields)
    return json.dumps({**payload, "trigger": json.dumps(trigger_outputs)}).encode()


def _build_payload(plan: WorkflowPlan, mocks: Mocks, common_fields: JsonObject) -> JsonObject:
    return {
        **common_fields,
        "prefix": plan.prefix,
        "maxRunCount": max(map(len, mocks.values()), default=0),
        "mocks": [_encode_runs(mocks[name]) if mocks.get(name) else None for name in plan.mocked_nodes],
        "calls": [
            {
                call_key: json.dumps(_build_payload(sub_plan, sub_mocks, common_fields))
                for call_key, sub_mocks in _group_mocks_by_call(name, mocks).items()
            }
            for name, sub_plan in plan.calls.items()
        ],
    }


def _encode_runs(runs: Sequence[MockRun]) -> str:
    return json.dumps(
        [
            drop_none_values(
                {"outputs": run.outputs, "error": run.error, "inputs": run.inputs, "isPerItem": run.is_per_item or None}
            )
            for run in runs
        ]
    )


def _group_mocks_by_call(call_name: str, mocks: Mocks) -> dict[str, Mocks]:
    """Return the mocks of the sub-workflow of `call_name` by call: `any`, `RUN` or `RUN:ITEM`."""
    pattern = re.compile(rf"{re.escape(call_name)}(?:\[(\d+)\])?(?:\[(\d+)\])?/(.*)", re.DOTALL)
    groups: dict[str, dict[str, Sequence[MockRun]]] = defaultdict(dict, any={})
    for key, runs in mocks.items():
        if match := pattern.fullmatch(key):
            groups[":".join(filter(None, match.group(1, 2))) or "any"][match[3]] = runs
    return {call_key: groups["any"] | group for call_key, group in groups.items()}
