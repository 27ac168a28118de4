"""Check that triggers are consistent with downstream nodes and with each other."""

from collections.abc import Iterator

from n8nwright.common.placeholders import PLACEHOLDER_PREFIX
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.expressions import is_expression
from n8nwright.domain.workflow.findings import Finding
from n8nwright.domain.workflow.model import BASE
from n8nwright.domain.workflow.triggers import CHAT_TRIGGER, FORM_TRIGGER, RESPOND, WEBHOOK

_WAIT, _FORM = f"{BASE}wait", f"{BASE}form"


@graph_rule
def check_responses(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report a response mode that does not match the Respond to Webhook or Form nodes that follow the trigger."""
    responders = [context for context in graph.nodes if context.type == RESPOND]
    # A Wait node that resumes on a request responds to it with the Respond node that follows it.
    wait_mask = graph.build_mask(
        wait for wait in graph.iter_nodes_of_type(_WAIT) if wait.values.get_value("responseMode") == "responseNode"
    )
    responded_mask, responded_without_wait_mask = 0, 0
    for responder in responders:
        responded_mask |= graph.get_ancestor_mask(responder)
        if not graph.get_ancestor_mask(responder) & wait_mask:
            responded_without_wait_mask |= graph.get_ancestor_mask(responder)

    for trigger in graph.iter_nodes_of_type(WEBHOOK, FORM_TRIGGER):
        mode, path, trigger_mask = (
            trigger.values.get_value("responseMode"),
            ("responseMode",),
            graph.build_mask([trigger]),
        )
        if is_expression(mode):
            continue
        if trigger.type == FORM_TRIGGER and trigger.version > 2.1:
            if responded_mask & trigger_mask:
                message = (
                    "Respond to Webhook cannot follow a Form Trigger. End with a Form node, operation 'completion'."
                )
                yield trigger.create_error("response_mismatch", message)
        elif mode == "responseNode" and not responded_mask & trigger_mask:
            message = "No Respond to Webhook node follows. Add one, or set this to 'lastNode' or 'onReceived'."
            create_finding = trigger.create_error if graph.outgoing[trigger.name] else trigger.create_warning
            yield create_finding("response_mismatch", message, path)
        elif mode not in ("responseNode", "streaming") and responded_without_wait_mask & trigger_mask:
            repair = (
                trigger.create_parameter_repair(path, "responseNode")
                if "responseMode" not in trigger.values.provided
                else None
            )
            yield trigger.create_error(
                "response_mismatch", "Set it to 'responseNode': a Respond to Webhook node follows.", path, repair
            )

    request_types = (WEBHOOK, FORM_TRIGGER, _WAIT, CHAT_TRIGGER)
    yield from _check_required_ancestor(graph, RESPOND, request_types, "a Webhook")
    yield from _check_required_ancestor(graph, _FORM, (FORM_TRIGGER,), "a Form Trigger")


def _check_required_ancestor(
    graph: WorkflowGraph, node_type: str, ancestor_types: tuple[str, ...], ancestor_description: str
) -> Iterator[Finding]:
    if contexts := list(graph.iter_nodes_of_type(node_type)):
        ancestor_mask = graph.build_mask(
            context for context in graph.nodes if context.type in ancestor_types or not context.is_known
        )
        for context in contexts:
            if context.name in graph.reachable and not graph.get_ancestor_mask(context) & ancestor_mask:
                # The first version of Respond to Webhook passes its items on.
                create_finding = (
                    context.create_warning if node_type == RESPOND and context.version < 1.1 else context.create_error
                )
                yield create_finding(
                    "response_mismatch",
                    f"Works only after {ancestor_description}. Start with one, or remove this node.",
                )


@graph_rule
def check_webhook_paths(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report Webhook nodes that have the same method and path."""
    names_by_route: dict[tuple[str, str], str] = {}
    for webhook in graph.iter_nodes_of_type(WEBHOOK):
        path, methods = webhook.values.get_value("path"), webhook.values.get_value("httpMethod")
        # n8n puts the node's own webhookId before a path with a :parameter.
        if not path or not isinstance(path, str) or is_expression(path) or ":" in path or PLACEHOLDER_PREFIX in path:
            continue
        for method in methods if isinstance(methods, list) else [methods]:
            first_name = names_by_route.setdefault((str(method), path.strip("/")), webhook.name)
            if first_name != webhook.name:
                yield webhook.create_warning(
                    "duplicate_webhook", f"'{first_name}' has the same method and path.", ("path",)
                )
