"""Builders of small nodes and workflows for the validation rule tests."""

from n8nwright.domain.workflow.model import BASE, LANGCHAIN, Connection, insert_connection

TYPE_VERSIONS = {"set": 3.4, "httpRequest": 4.2, "code": 2, "if": 2.2, "filter": 2.2, "switch": 3.2, "merge": 3.2}
TYPE_VERSIONS |= {"webhook": 2, "splitInBatches": 3, "scheduleTrigger": 1.2, "respondToWebhook": 1.4, "slack": 2.3}
TYPE_VERSIONS |= {"googleSheets": 4.5, "httpRequestTool": 4.2, "@agent": 3, "@lmChatOpenAi": 1.2, "@mcpTrigger": 2}
URL = "https://example.com"


def build_node(node_name, node_type, settings=None, /, **parameters):
    """Return a node named `node_name`. A `node_type` that starts with `@`, such as `@agent`, is a LangChain type."""
    full_type = (
        LANGCHAIN + node_type[1:] if node_type[0] == "@" else node_type if "." in node_type else BASE + node_type
    )
    fields = {
        "name": node_name,
        "type": full_type,
        "typeVersion": TYPE_VERSIONS.get(node_type, 1),
        "parameters": parameters,
    }
    return fields | (settings or {})


def build_chain(*nodes, extra=(), links=(), start=True):
    """Return a workflow that connects `nodes` in sequence, after a manual trigger if `start` is true.

    `extra` and `links` are additional nodes and connections.
    """
    sequence = [build_node("Start", "manualTrigger")] * start + list(nodes)
    connections = {}
    for connection in [
        *((source["name"], target["name"]) for source, target in zip(sequence, sequence[1:], strict=False)),  # noqa: RUF007
        *links,
    ]:
        insert_connection(connections, Connection(*connection))
    return {"name": "Test", "nodes": [*sequence, *extra], "connections": connections}


def build_webhook_chain(*nodes, mode="lastNode", **options):
    """Return a workflow that connects `nodes` in sequence after a webhook whose response mode is `mode`."""
    return build_chain(build_node("Hook", "webhook", responseMode=mode), *nodes, start=False, **options)


def add_stale_connection_entry(workflow):
    """Return a copy of `workflow` with an empty connection entry for a nonexistent node."""
    return workflow | {"connections": workflow["connections"] | {"Gone": {"main": [[]]}}}


def build_set_node(value, type="string", name="Set"):
    """Return a Set node that assigns `value` to the field `x`."""
    return build_node(name, "set", assignments={"assignments": [{"name": "x", "type": type, "value": value}]})


def build_filter(type="string", operation="equals", left="={{ 'a' }}", right="a", **operator):
    """Return a filter parameter with one strictly typed condition."""
    condition = {"leftValue": left, "rightValue": right, "operator": {"type": type, "operation": operation, **operator}}
    return {"combinator": "and", "conditions": [condition], "options": {"typeValidation": "strict", "version": 2}}


def build_code_node(source, **parameters):
    """Return a Code node that runs the JavaScript `source`."""
    return build_node("Code", "code", jsCode=source, **parameters)


def build_request_node(**parameters):
    """Return an HTTP Request node named Get."""
    return build_node("Get", "httpRequest", **{"url": URL} | parameters)


def build_subworkflow_trigger(**parameters):
    """Return an Execute Workflow Trigger node named Called."""
    return build_node("Called", "executeWorkflowTrigger", {"typeVersion": 1.1}, **parameters)


def build_cron_trigger(cron_expression):
    """Return a Schedule Trigger node for `cron_expression`."""
    return build_node(
        "Clock", "scheduleTrigger", rule={"interval": [{"field": "cronExpression", "expression": cron_expression}]}
    )


def build_agent_workflow(*tools):
    """Return a workflow with an agent, its model and `tools`."""
    links = [("Model", "Agent", "ai_languageModel"), *((tool["name"], "Agent", "ai_tool") for tool in tools)]
    return build_chain(build_node("Agent", "@agent"), extra=[build_node("Model", "@lmChatOpenAi"), *tools], links=links)


def build_agent_workflow_with_http_tools(*names):
    """Return an agent workflow with one HTTP Request tool for each of `names`."""
    return build_agent_workflow(*(build_node(name, "httpRequestTool", url=URL) for name in names))


def summarize_findings(findings):
    """Return the severity, code and node name of each of `findings`, except `missing_credential`."""
    return [
        (finding.severity, finding.code, finding.node_name)
        for finding in findings
        if finding.code != "missing_credential"
    ]
