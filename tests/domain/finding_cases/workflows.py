"""Cases for the codes of the validation rules, including those that test_rules.py checks in detail."""

from n8nwright import limits
from n8nwright.domain.validation.validator import check_node
from tests.domain.validation.builders import (
    build_chain,
    build_code_node,
    build_filter,
    build_node,
    build_request_node,
    build_set_node,
    build_webhook_chain,
)
from tests.domain.validation.test_rules import FINDING_CASES, NEXT_NODE

MEMORY_NODE = build_node("Memory", "@memoryBufferWindow", {"typeVersion": 1.3})


def build_webhook_agent_workflow(connection_type, *subnodes):
    """Return a workflow of a webhook and an agent that has `subnodes` on its `connection_type` input."""
    connections = [(subnode["name"], "Agent", connection_type) for subnode in subnodes]
    return build_webhook_chain(build_node("Agent", "@agent"), extra=subnodes, links=connections)


def build_schedule_workflow(timezone="UTC", **interval):
    """Return a workflow in `timezone` whose Schedule Trigger has one rule, `interval`."""
    trigger = build_node("Clock", "scheduleTrigger", rule={"interval": [interval]})
    return build_chain(trigger, start=False) | {"settings": {"timezone": timezone}}


CASES = [
    *((expected.split()[1], workflow) for expected, _, workflow in FINDING_CASES),
    ("duplicate_id", build_chain(NEXT_NODE | {"id": "1"}, build_request_node() | {"id": "1"})),
    ("duplicate_trigger", build_chain(extra=[build_node("Second", "manualTrigger")])),
    ("duplicate_webhook", build_chain(extra=[build_node(name, "webhook", path="orders") for name in "AB"])),
    ("endless_loop", build_chain(NEXT_NODE, build_set_node("a"), links=[("Set", "Next")])),
    ("expression_in_code", build_chain(build_code_node("return [{json: {a: '{{ $json.query }}'}}]"))),
    ("extra_equals", build_chain(build_set_node("=={{ $json.a }}"))),
    ("from_ai_outside_tool", build_chain(build_set_node("={{ $fromAI('city') }}"))),
    ("lost_field", build_webhook_chain(build_set_node("a"), build_code_node("return [{json: $json.query}]"))),
    ("invalid_condition", build_chain(build_node("If", "if", conditions=build_filter(left="status", right="paid")))),
    ("invalid_schedule", build_schedule_workflow(field="days", triggerAtHour=25)),
    ("invalid_timezone", build_schedule_workflow("Mars/Olympus")),
    ("malformed_workflow", {"nodes": [1], "connections": {}}),
    ("missing_credential", build_chain(build_node("Post", "slack"))),
    ("missing_session", build_webhook_agent_workflow("ai_memory", MEMORY_NODE)),
    ("missing_version", build_chain({"name": "Set", "type": "n8n-nodes-base.set", "parameters": {}})),
    ("nonstandard_timezone", build_schedule_workflow("PST")),
    ("out_of_range", build_chain(build_request_node(options={"timeout": -1}))),
    ("too_many_nodes", build_chain(extra=[build_node(f"N{index}", "noOp") for index in range(limits.MAX_NODES)])),
    ("too_many_subnodes", build_webhook_agent_workflow("ai_memory", MEMORY_NODE, MEMORY_NODE | {"name": "Second"})),
    ("unknown_setting", build_chain(build_request_node() | {"retryOnFial": True})),
    ("unknown_subnode", lambda catalog: check_node(build_node("Agent", "@agent"), catalog, subnodes={"brain": {}})),
    (
        "unused_subnode",
        build_webhook_agent_workflow("ai_outputParser", build_node("Parser", "@outputParserStructured")),
    ),
    ("wrong_link_type", build_webhook_agent_workflow("ai_memory", build_node("Model", "@lmChatOpenAi"))),
]
