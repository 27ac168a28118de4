"""Register validation rules. A rule is a decorated function in any module of `rules` that yields findings."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from functools import cache

from n8nwright.domain.validation import rules
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.findings import Finding

type NodeRule = Callable[[NodeContext], Iterable[Finding]]
type GraphRule = Callable[[WorkflowGraph], Iterable[Finding]]

_node_rules: list[tuple[tuple[str, ...], NodeRule]] = []
_graph_rules: list[GraphRule] = []
_rules_without_errors: set[object] = set()


def node_rule[Rule: NodeRule](*node_types: str) -> Callable[[Rule], Rule]:
    """Register a rule for each node that the catalog describes, or only for those of `node_types`."""

    def register_rule(rule: Rule) -> Rule:
        _node_rules.append((node_types, rule))
        return rule

    return register_rule


def graph_rule(rule: GraphRule) -> GraphRule:
    """Register `rule` to run once per workflow."""
    _graph_rules.append(rule)
    return rule


def reports_no_error[Rule](rule: Rule) -> Rule:
    """Declare that `rule` yields no error and no repair, so that it is skipped unless `needs_warnings` is true."""
    _rules_without_errors.add(rule)
    return rule


@cache
def import_rules() -> None:
    """Import the modules of `rules`, which registers their rules."""
    for module in pkgutil.walk_packages(rules.__path__, f"{rules.__name__}."):
        importlib.import_module(module.name)


@cache
def get_node_rules(node_type: str, needs_warnings: bool) -> list[NodeRule]:
    """Return the rules that apply to nodes of `node_type`."""
    import_rules()
    return _select_rules([rule for types, rule in _node_rules if not types or node_type in types], needs_warnings)


def get_graph_rules(needs_warnings: bool) -> list[GraphRule]:
    """Return the rules that run once per workflow."""
    import_rules()
    return _select_rules(_graph_rules, needs_warnings)


def _select_rules[Rule](candidates: Iterable[Rule], needs_warnings: bool) -> list[Rule]:
    return [rule for rule in candidates if needs_warnings or rule not in _rules_without_errors]
