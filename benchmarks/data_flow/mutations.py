"""Inject data-flow mistakes into real workflows.

This module does not use the validator. It finds reads with regular expressions, and takes a field to come from a node
if that node's parameters spell its name or if the node type always outputs it. Whether the node's output can be
inferred plays no part.
"""

import copy
import random
import re
import string
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from n8nwright.common.json_values import get_value_at, iter_strings
from n8nwright.domain.workflow.model import BASE, MAIN, iter_connections

_READ = re.compile(
    r"""(?P<root>\$json|\$input\.(?:item|first\(\))\.json|\$\((?P<quote>['"])(?P<node>[^'"\\]+)(?P=quote)\)"""
    r"""\.(?:item|first\(\)|last\(\))\.json)"""
    r"""(?:\.(?P<name>[A-Za-z_]\w*+)(?!\()|\[['"](?P<key>[^'"\\]+)['"]\])(?:\.(?P<child>[A-Za-z_]\w*+)(?!\())?"""
)
# A read beside one of these is optional, and must not be reported.
_GUARD = re.compile(r"\?|\|\||&&|\$if|\bif\s*\(|typeof|[eE]mpty|undefined|null|//|!\$|\.\.\.")
_FIELD_NAME_KEYS = ("fieldToSplitOut", "fieldToAggregate", "fieldName", "field", "fieldsToSplitBy", "sourceProperty")
_LIST_TYPES = ("splitOut", "aggregate", "sort", "summarize", "convertToFile")
_ROUTING_TYPES = ("if", "switch", "filter", "noOp", "limit")
_DEFINING_TYPES = ("set", "code", "formTrigger", "form", "executeWorkflowTrigger", "html", "aggregate")
_STANDARD_FIELDS = {
    "agent": ("output",),
    "chainLlm": ("text", "output"),
    "informationExtractor": ("output",),
    "webhook": ("body", "query", "headers"),
    "chatTrigger": ("chatInput", "sessionId"),
}
_REPLACING_TYPES = ("agent", "chainLlm", "openAi", "httpRequest", "slack", "gmail", "telegram", "aggregate")
_APP_NODES = (
    ("slack", 2.3, {"select": "channel", "channelId": {"__rl": True, "mode": "id", "value": "C01"}, "text": "Done"}),
    ("gmail", 2.1, {"sendTo": "team@example.com", "subject": "Done", "message": "Done"}),
    ("telegram", 1.2, {"chatId": "1", "text": "Done"}),
    ("emailSend", 2.1, {"fromEmail": "a@example.com", "toEmail": "b@example.com", "subject": "Done"}),
    ("httpRequest", 4.2, {"method": "POST", "url": "https://example.com/notify"}),
    ("discord", 2, {"authentication": "webhook", "content": "Done"}),
    ("twilio", 1, {"from": "+15550100", "to": "+15550101", "message": "Done"}),
    ("trello", 1, {"listId": "1", "name": "Done"}),
    ("microsoftOutlook", 2, {"toRecipients": "team@example.com", "subject": "Done", "bodyContent": "Done"}),
    ("todoist", 2, {"project": {"__rl": True, "mode": "id", "value": "1"}, "content": "Done"}),
)


class Site(NamedTuple):
    """A read of the field `name` from the node `source`, in the string at `path` of the node `reader`."""

    reader: dict
    path: tuple
    # None for a field-name parameter.
    match: re.Match | None
    name: str
    source: dict


def get_short_type(node):
    """Return the type of `node` without its package."""
    return node["type"].rpartition(".")[2]


def contains_name(node, name):
    """Return whether the parameters of `node` have the word `name`, other than in a read."""
    pattern = re.compile(rf"(?<![\w.$]){re.escape(name)}(?!\w)|\.{re.escape(name)}\s*=[^=]")
    is_code = get_short_type(node) == "code"
    return any(
        pattern.search(_READ.sub("", text)) if is_code else text.removeprefix("=").split(".")[0] == name
        for path, text in iter_strings(node.get("parameters"))
        if path[-1] not in ("type", "id", "value", "fieldType")
    )


def defines_field(node, name):
    """Return whether the workflow itself says that `node` outputs the field `name`."""
    short_type = get_short_type(node)
    return name in _STANDARD_FIELDS.get(short_type, ()) or (short_type in _DEFINING_TYPES and contains_name(node, name))


class WorkflowSites:
    """The required reads of one workflow."""

    def __init__(self, workflow):
        self.workflow = workflow
        self.nodes = {node["name"]: node for node in workflow["nodes"]}
        self.incoming = defaultdict(list)
        for connection in iter_connections(workflow):
            if connection.source in self.nodes:
                self.incoming[connection.target, connection.type].append(connection)

    def find_predecessor(self, node):
        """Return the only node that feeds `node`, skipping those that just route items, or None."""
        for _ in self.nodes:
            connections = self.incoming[node["name"], MAIN]
            if len(connections) != 1 or (node := self.nodes[connections[0].source]).get("disabled"):
                return None
            if get_short_type(node) not in _ROUTING_TYPES:
                return node
        return None

    @cached_property
    def sites(self):
        """Return the reads that have no default value or existence check beside them."""
        sites = []
        for reader in self.nodes.values():
            if reader.get("disabled") or get_short_type(reader) == "stickyNote":
                continue
            predecessor = self.find_predecessor(reader)
            for path, text in iter_strings(reader.get("parameters")):
                if get_short_type(reader) in _LIST_TYPES and path[-1] in _FIELD_NAME_KEYS:
                    if predecessor and re.fullmatch(r"\w+", text):
                        sites.append(Site(reader, path, None, text, predecessor))
                elif path == ("jsCode",) or (text.startswith("=") and not _is_existence_check(reader, path)):
                    for match in _READ.finditer(text):
                        source = self.nodes.get(match["node"]) if match["node"] else predecessor
                        if source and not source.get("disabled") and _is_required(text, match, path == ("jsCode",)):
                            sites.append(Site(reader, path, match, match["name"] or match["key"], source))
        return sites


def _is_existence_check(node, path):
    container = get_value_at(node["parameters"], path[:-1])
    return path[-1] in ("leftValue", "rightValue", "value1") and re.search(
        "xists|mpty", str(container.get("operator", container.get("operation")))
    )


def _is_required(text, match, is_code):
    opening, closing = ("\n", "\n") if is_code else ("{{", "}}")
    start, end = text.rfind(opening, 0, match.start()), text.find(closing, match.end())
    if is_code:
        is_assigned = re.match(r"\s*=[^=]", text[match.end() :])
        line = text[start + 1 : end if end >= 0 else None]
        # The check may also be on the variable that receives the value.
        variable = re.match(r"\s*(?:const|let|var)\s+(\w+)\s*=", line)
        check = variable and rf"(?:!|typeof |if \(|isArray\(){variable[1]}\b|\b{variable[1]}(?:\.\w+)*\s*(?:\?|\|\||&&)"
        return not is_assigned and not _GUARD.search(line) and not (check and re.search(check, text))
    return start >= 0 and end >= 0 and "}}" not in text[start : match.start()] and not _GUARD.search(text[start:end])


def misspell(name, generator):
    """Return `name` with one letter dropped, doubled, replaced or swapped, or in another case or number."""
    index = generator.randrange(1, len(name))
    candidates = [
        name[:index] + name[index + 1 :],
        name[:index] + name[index] + name[index:],
        name[:index] + generator.choice(string.ascii_lowercase) + name[index + 1 :],
        name[: index - 1] + name[index] + name[index - 1] + name[index + 1 :],
        name[0].swapcase() + name[1:],
        name.removesuffix("s") if name.endswith("s") else f"{name}s",
    ]
    return generator.choice([candidate for candidate in candidates if candidate != name and not candidate[0].isdigit()])


def _replace_span(site, span, replacement):
    container = get_value_at(site.reader["parameters"], site.path[:-1])
    text = container[site.path[-1]]
    container[site.path[-1]] = text[: span[0]] + replacement + text[span[1] :]


def _misspell_field(site, _workflow, generator):
    span = site.match.span("name" if site.match["name"] else "key") if site.match else (0, len(site.name))
    _replace_span(site, span, misspell(site.name, generator))


def _misspell_child(site, _workflow, generator):
    _replace_span(site, site.match.span("child"), misspell(site.match["child"], generator))


def _drop_first_segment(site, _workflow, _generator):
    _replace_span(site, (site.match.end("root"), site.match.start("child") - 1), "")


def _use_other_reply_field(site, _workflow, generator):
    names = [name for name in ("output", "text", "response", "message", "content", "result") if name != site.name]
    _replace_span(site, site.match.span("name" if site.match["name"] else "key"), generator.choice(names))


def _read_from_input(site, _workflow, _generator):
    _replace_span(site, site.match.span("root"), "$json")


def _insert_before_reader(site, workflow, short_type, version, parameters):
    node = {"name": "Inserted", "type": BASE + short_type, "typeVersion": version, "parameters": parameters}
    workflow["nodes"].append({**node, "position": [0, 0]})
    for outputs in workflow["connections"].values():
        for targets in outputs.get(MAIN) or ():
            for target in targets or ():
                if target["node"] == site.reader["name"]:
                    target["node"] = "Inserted"
    workflow["connections"]["Inserted"] = {MAIN: [[{"node": site.reader["name"], "type": MAIN, "index": 0}]]}


def _insert_app_node(site, workflow, generator):
    _insert_before_reader(site, workflow, *generator.choice(_APP_NODES))


def _insert_aggregate(site, workflow, _generator):
    _insert_before_reader(site, workflow, "aggregate", 1, {"aggregate": "aggregateAllItemData"})


def _list_assignments(node):
    assignments = node.get("parameters", {}).get("assignments") if get_short_type(node) == "set" else None
    return assignments.get("assignments", []) if isinstance(assignments, dict) else []


def _is_assigned(site):
    return any(entry.get("name") == site.name for entry in _list_assignments(site.source))


def _rename_assignment(site, _workflow, generator):
    new_name = generator.choice([f"{site.name}_value", f"new_{site.name}", "renamed"])
    for entry in _list_assignments(site.source):
        if entry.get("name") == site.name:
            entry["name"] = new_name


def _remove_assignment(site, _workflow, _generator):
    entries = _list_assignments(site.source)
    entries[:] = [entry for entry in entries if entry.get("name") != site.name]


def _exclude_other_fields(site, _workflow, _generator):
    site.source["parameters"]["includeOtherFields"] = False


def _is_input_read(site):
    return site.match and not site.match["node"] and site.path != ("jsCode",)


def _is_defined(site, *short_types):
    has_type = not short_types or get_short_type(site.source) in short_types
    return has_type and len(site.name) > 1 and defines_field(site.source, site.name)


def _is_parsed_field(site, sites):
    if not (site.match and site.name == "output" and len(site.match["child"] or "") > 1):
        return False
    return bool(sites.incoming[site.source["name"], "ai_outputParser"]) and site.source["parameters"].get(
        "hasOutputParser"
    )


def _is_replaced_reference(site, sites):
    predecessor = sites.find_predecessor(site.reader)
    return (
        site.match
        and site.match["node"]
        and _is_defined(site)
        and predecessor
        and predecessor is not site.source
        and get_short_type(predecessor) in _REPLACING_TYPES
        # These may output the same field, so that `$json` would be right.
        and not defines_field(predecessor, site.name)
        and not (predecessor.get("onError") or predecessor.get("continueOnFail"))
        and "download" not in str(predecessor["parameters"])
        and "'file'" not in str(predecessor["parameters"])
    )


class Mutation(NamedTuple):
    """A kind of mistake: where it applies, and how it changes the workflow."""

    applies: Callable
    mutate: Callable
    # Whether the mistake is an edit, which is validated against the workflow before it.
    is_edit: bool = False


MUTATIONS = {
    "typo_after_set": Mutation(lambda site, _: _is_input_read(site) and _is_defined(site, "set"), _misspell_field),
    "typo_after_code": Mutation(lambda site, _: _is_input_read(site) and _is_defined(site, "code"), _misspell_field),
    "typo_in_node_reference": Mutation(
        lambda site, _: site.match and site.match["node"] and _is_defined(site), _misspell_field
    ),
    "typo_in_trigger_field": Mutation(
        lambda site, _: site.match and _is_defined(site, "formTrigger", "executeWorkflowTrigger", "chatTrigger"),
        _misspell_field,
    ),
    "typo_in_code": Mutation(lambda site, _: site.path == ("jsCode",) and _is_defined(site), _misspell_field),
    "typo_in_field_name": Mutation(lambda site, _: not site.match and _is_defined(site), _misspell_field),
    "typo_in_parsed_field": Mutation(_is_parsed_field, _misspell_child),
    "wrong_agent_field": Mutation(
        lambda site, _: site.match and _is_defined(site, "agent", "chainLlm"), _use_other_reply_field
    ),
    "missing_output_level": Mutation(_is_parsed_field, _drop_first_segment),
    "missing_body_level": Mutation(
        lambda site, _: site.match and site.match["child"] and _is_defined(site, "webhook"), _drop_first_segment
    ),
    "inserted_app_node": Mutation(lambda site, _: _is_input_read(site) and _is_defined(site), _insert_app_node),
    "inserted_aggregate": Mutation(lambda site, _: _is_input_read(site) and site.name != "data", _insert_aggregate),
    "input_for_reference": Mutation(_is_replaced_reference, _read_from_input),
    "other_fields_excluded": Mutation(
        lambda site, _: (
            get_short_type(site.source) == "set"
            and site.source["parameters"].get("includeOtherFields") is True
            and not contains_name(site.source, site.name)
        ),
        _exclude_other_fields,
    ),
    "renamed_field": Mutation(lambda site, _: _is_assigned(site), _rename_assignment, is_edit=True),
    "removed_field": Mutation(lambda site, _: _is_assigned(site), _remove_assignment, is_edit=True),
    # Most of these follow a service's response, which only a recorded execution can describe.
    "typo_after_any_node": Mutation(lambda site, _: len(site.name) > 1, _misspell_field),
}


def generate_mutants(workflows, seed, count):
    """Yield up to `count` mutants of each kind, each from another one of `workflows`, a dict by ID."""
    indexed = {workflow_id: WorkflowSites(workflow) for workflow_id, workflow in workflows.items()}
    for kind, mutation in MUTATIONS.items():
        generator = random.Random(f"{seed} {kind}")
        remaining_count = count
        for workflow_id in generator.sample(list(indexed), len(indexed)):
            sites = indexed[workflow_id]
            if remaining_count and (candidates := [site for site in sites.sites if mutation.applies(site, sites)]):
                workflow, site = copy.deepcopy((sites.workflow, generator.choice(candidates)))
                mutation.mutate(site, workflow, generator)
                remaining_count -= 1
                yield {
                    "kind": kind,
                    "base": workflow_id,
                    "node": site.reader["name"],
                    "workflow": workflow,
                    "site": site,
                }
