"""Check the tools of an agent."""

from collections.abc import Iterator

from n8nwright.common.json_values import format_value_preview
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.mcp_tool_schemas import iter_name_collisions
from n8nwright.domain.validation.registry import graph_rule
from n8nwright.domain.workflow.findings import Finding, Severity
from n8nwright.domain.workflow.model import LANGCHAIN


@graph_rule
def check_agent_tool_names(graph: WorkflowGraph) -> Iterator[Finding]:
    """Report tools of one agent whose node names map to the same tool name."""
    for agent in graph.iter_nodes_of_type(f"{LANGCHAIN}agent", f"{LANGCHAIN}agentTool"):
        # Before version 1.5, only some agent types fail.
        severity: Severity = "error" if agent.version >= 1.5 else "warning"
        for tool, other_tool, name in iter_name_collisions(graph, agent.name):
            message = (
                f"This and '{other_tool.name}' both become the tool {format_value_preview(name, 70)}, so "
                f"'{agent.name}' fails."
            )
            yield tool.create_finding(severity, "duplicate_tool", f"{message} Give them distinct ASCII names.")
