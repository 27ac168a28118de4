"""Generate random workflows of core nodes that run on n8n, and compare their inferred shapes with the real items."""

import json
import random
from collections import Counter

from n8nwright.domain.data_flow.shapes import EACH_ELEMENT
from n8nwright.domain.validation.graph import WorkflowGraph
from n8nwright.domain.workflow.model import Connection, insert_connection
from tests.support.rest_client import build_node, build_webhook_node, generate_unique_name, wait_until

NAMES = ("alpha", "beta", "rows", "user", "first name", "total")
PATHS = (*NAMES, "user.id", "user.tags", "rows[0]", "alpha.deep.er")
RECORD = "{alpha: 'a', beta: 2, rows: [{id: 1, sku: 'x'}, {id: 2}], user: {id: 7, tags: ['t', 'u']}}"
EXPRESSIONS = (
    *("$json", "$json.user", "$json.rows", "$json.alpha", "$json['first name']", "$input.first().json.beta", RECORD),
    *("[1, 2]", "'a' + 1", "1 + 2", "{...$json.user, extra: true}", "$json.rows ?? []", "$json.beta ? {a: 1} : 'no'"),
)
# In these programs, KEY is a field name and VALUE an expression.
ALL_ITEMS_PROGRAMS = (
    f"return [{{json: {RECORD}}}, {{json: {{KEY: VALUE}}}}];",
    "return {KEY: VALUE, n: items.length};",
    "return $input.all().map(item => ({json: {...item.json, KEY: VALUE}}));",
    "return items.map(({json}) => ({KEY: json.user ?? null, copy: json}));",
    "for (const item of $input.all()) { item.json[KEY] = 1; } return $input.all();",
    "items.forEach(item => { delete item.json[KEY]; item.json.seen = {at: 1}; item.json.seen.by = 'x'; });"
    " return items;",
    "const out = []; for (const {json} of items) { const row = {KEY: VALUE}; row.more = 1; out.push({json: row}); }"
    " return out;",
    "const row = {a: 1}; for (const key of ['p', 'q']) row[key] = key; return [{json: row}];",
    "function mark(target) { target.marked = true; } const row = {KEY: {}}; mark(row); mark(row[KEY]); return [row];",
    "const row = {a: 1}; Object.assign(row, $json); return [{json: row}];",
    "let row = {a: 1}; if (items.length > 1) row = {KEY: VALUE}; return [{json: row}];",
    "const build = n => ({json: {n, KEY: [n]}}); return [1, 2].map(build).filter(item => item.json.n);",
    "const groups = {}; for (const item of items) (groups.all ??= []).push(item.json); return [{json: groups}];",
    "const out = []; function add(list) { list.push({json: {added: 1}}); } add(out); out.push({json: {a: 1}});"
    " return out;",
    "const rows = [{id: 1}]; const found = rows.find(row => row.id); found.hit = true; return rows;",
    "const row = {n: 1}; const index = new Map([['k', row]]); index.get('k').late = 1; return [row];",
    "const row = {n: 1, list: [], rest: {}}; row.n++; const {list} = row; list.push({x: 1}); return [row];",
    "const {alpha, ...rest} = $json; return [{json: {...rest, ...(alpha && {alpha})}}];",
    "return [{json: {KEY: 1}, binary: {file: {data: 'aGk=', mimeType: 'text/plain'}}}];",
    "try { return [{json: JSON.parse('{\"parsed\": 1}')}]; } catch (error) { return [{json: {error: 1}}]; }",
    "return items.flatMap(item => [{json: {KEY: 1}}, {json: item.json}]).slice(0, 4);",
)
EACH_ITEM_PROGRAMS = (
    "$input.item.json[KEY] = 5; return $input.item;",
    "$json.added = 'x'; return $json;",
    "return {json: {KEY: VALUE}};",
    "if ($itemIndex % 2) throw new Error('odd'); return {...$json, KEY: 1};",
)


class WorkflowGenerator:
    """Builds one workflow from a seed. Each node reads from a random earlier output."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.nodes = [build_webhook_node(responseMode="onReceived")]
        self.connections = {}
        self.outputs = [("Hook", 0)]

    def build_workflow(self, node_count):
        """Return a workflow with about `node_count` nodes."""
        self.outputs = [(self._add_node(("code", 2, {"jsCode": f"return [{RECORD}, {RECORD}];"}), ("Hook", 0)), 0)]
        while len(self.nodes) < node_count:
            self.random.choices([self._add_transform, self._add_merge, self._add_loop], [12, 2, 1])[0]()
        return {"name": generate_unique_name("shapes "), "nodes": self.nodes, "connections": self.connections}

    def _add_node(self, definition, *sources, **settings):
        name = f"{definition[0]} {len(self.nodes)}"
        self.nodes.append(build_node(name, *definition, **settings))
        for input_index, (source, output_index) in enumerate(sources):
            insert_connection(self.connections, Connection(source, name, "main", output_index, input_index))
        return name

    def _pick_output(self):
        return self.random.choice(self.outputs[-3:] if self.random.random() < 0.6 else self.outputs)

    def _pick_names(self, choices=PATHS):
        return self.random.sample(choices, self.random.randint(1, 3))

    def _pick_flag(self):
        return self.random.random() < 0.3

    def _add_transform(self):
        builders = (
            [self._build_set] * 4 + [self._build_code] * 4 + [self._build_list_node] * 4 + [self._build_other] * 2
        )
        definition = self.random.choice(builders)()
        on_error = self.random.choices(["continueErrorOutput", "continueRegularOutput"], [5, 1])[0]
        name = self._add_node(definition, self._pick_output(), onError=on_error)
        self.outputs.append((name, 0))
        if on_error == "continueErrorOutput" and self._pick_flag():
            self._add_node(("noOp", 1, {}), (name, 1))

    def _add_merge(self):
        parameters = self.random.choice(
            [
                {"mode": "append"},
                {"mode": "combine", "combineBy": "combineByPosition"},
                {"mode": "combine", "combineBy": "combineByPosition", "options": {"includeUnpaired": True}},
                {"mode": "combine", "fieldsToMatchString": "beta", "joinMode": "keepEverything"},
                {"mode": "chooseBranch", "useDataOfInput": self.random.randint(1, 2)},
            ]
        )
        sources = (self._pick_output(), self._pick_output())
        self.outputs.append((self._add_node(("merge", 3, parameters), *sources, onError="continueErrorOutput"), 0))

    def _add_loop(self):
        loop = self._add_node(("splitInBatches", 3, {"batchSize": 2}), self._pick_output())
        body = self._add_node(self._build_set(), (loop, 1), onError="continueRegularOutput")
        insert_connection(self.connections, Connection(body, loop))
        self.outputs.append((loop, 0))

    def _build_set(self):
        choose = self.random.choice
        include = choose(["all", "all", "selected", "except"])
        parameters = {
            "includeOtherFields": self.random.random() < 0.6,
            "include": include,
            "includeFields" if include == "selected" else "excludeFields": ", ".join(self._pick_names()),
            "options": {"dotNotation": False} if self._pick_flag() else {},
        }
        if self._pick_flag():
            text = choose(
                [
                    f"={{{{ {RECORD.replace('}}', '} }')} }}}}",
                    '={"a.b": {{ 1 }}, "k{{ 2 }}": "x"}',
                    '{"user": {"a": []}}',
                ]
            )
            return "set", 3.4, {**parameters, "mode": "raw", "jsonOutput": text}
        values = [("string", f"={{{{ {choose(EXPRESSIONS).replace('}}', '} }')} }}}}"), ("number", "=1{{ 2 }}")]
        values += [("object", "={{ $json }}"), ("object", '{"id": 1}'), ("array", "={{ [{id: 1}, {sku: 2}] }}")]
        # A nested assignment into an object that Set took from its input also changes the earlier node's items.
        names = self._pick_names(NAMES if include == "selected" else PATHS)
        if set(names) - set(NAMES):
            values.remove(("object", "={{ $json }}"))
        assignments = [
            {"id": name, "name": name, **dict(zip(("type", "value"), choose(values), strict=True))} for name in names
        ]
        return "set", 3.4, {**parameters, "assignments": {"assignments": assignments}}

    def _build_code(self):
        is_per_item = self._pick_flag()
        program = self.random.choice(EACH_ITEM_PROGRAMS if is_per_item else ALL_ITEMS_PROGRAMS)
        value = self.random.choice([text for text in EXPRESSIONS if "first()" not in text])
        # n8n omits a field whose value is undefined.
        source = program.replace("KEY", json.dumps(self.random.choice(NAMES))).replace("VALUE", f"({value}) ?? null")
        return "code", 2, {"jsCode": source, "mode": "runOnceForEachItem" if is_per_item else "runOnceForAllItems"}

    def _build_list_node(self):
        choose, names = self.random.choice, self._pick_names()
        options = {"disableDotNotation": True} if self._pick_flag() else {}
        split_out = {
            "fieldToSplitOut": choose(["rows", "rows", "user", "user.tags", "alpha", "rows, user.tags"]),
            "include": choose(["noOtherFields", "allOtherFields", "selectedOtherFields"]),
            "fieldsToInclude": ", ".join(names),
            "options": options | ({"destinationFieldName": "part"} if self._pick_flag() else {}),
        }
        aggregated = [
            {"fieldToAggregate": name, "renameField": self._pick_flag(), "outputFieldName": f"all.{index}x"}
            for index, name in enumerate(names)
        ]
        summaries = [
            {"aggregation": choose(["append", "count", "countUnique", "sum", "max", "concatenate"]), "field": name}
            for name in names
        ]
        include = choose(["allFields", "specifiedFields", "allFieldsExcept"])
        return choose(
            [
                ("splitOut", 1, split_out),
                ("splitOut", 1, split_out),
                (
                    "aggregate",
                    1,
                    {
                        "fieldsToAggregate": {"fieldToAggregate": aggregated},
                        "options": options | {"mergeLists": self._pick_flag()},
                    },
                ),
                (
                    "aggregate",
                    1,
                    {
                        "aggregate": "aggregateAllItemData",
                        "include": include,
                        "fieldsToInclude": "alpha, user",
                        "fieldsToExclude": "rows",
                    },
                ),
                (
                    "summarize",
                    1.1,
                    {
                        "fieldsToSummarize": {"values": summaries},
                        "fieldsToSplitBy": choose(["", "beta", "user.id"]),
                        "options": options,
                    },
                ),
            ]
        )

    def _build_other(self):
        name = self.random.choice(PATHS)
        renames = [{"currentKey": key, "newKey": self.random.choice(PATHS)} for key in self._pick_names()]
        extraction = {"dataPropertyName": "alpha", "extractionValues": {"values": [{"key": name, "cssSelector": "p"}]}}
        return self.random.choice(
            [
                ("renameKeys", 1, {"keys": {"key": renames}}),
                ("renameKeys", 1, {"keys": {"key": renames}}),
                ("limit", 1, {"maxItems": 2}),
                ("removeDuplicates", 2, {"compare": "selectedFields", "fieldsToCompare": "beta"}),
                ("dateTime", 2, {"outputFieldName": name, "options": {"includeInputFields": self._pick_flag()}}),
                ("crypto", 1, {"value": "x", "dataPropertyName": name}),
                ("markdown", 1, {"mode": "markdownToHtml", "markdown": "# a", "destinationKey": name}),
                ("html", 1.2, {"operation": "convertToHtmlTable"}),
                ("html", 1.2, {"operation": "extractHtmlContent", **extraction}),
                ("convertToFile", 1.1, {"operation": "toJson", "binaryPropertyName": "file"}),
                ("extractFromFile", 1, {"operation": "text", "binaryPropertyName": "file", "destinationKey": name}),
                (
                    "set",
                    2,
                    {
                        "keepOnlySet": self._pick_flag(),
                        "values": {"string": [{"name": name, "value": "={{ $json.user ?? null }}"}]},
                    },
                ),
            ]
        )


def run_workflow(rest_client, workflow):
    """Publish `workflow`, call its webhook once, delete it, and return the `runData` of the execution."""
    workflow_id = rest_client.create_workflow(workflow, publish=True)
    try:
        rest_client.http.post(f"/webhook/{workflow['nodes'][0]['parameters']['path']}", json={"sent": 1})
        [execution] = wait_until(
            lambda: rest_client.request_public_api("GET", "/executions", workflowId=workflow_id)["data"], 120
        )
        return rest_client.wait_for_execution(execution["id"])["data"]["resultData"]["runData"]
    finally:
        rest_client.delete_workflow(workflow_id)


def iter_mismatches(shape, value, counts, path=()):
    """Yield each way in which `value` contradicts `shape`. `counts` receives the number of compared closed fields."""
    types = {"object": dict, "array": list, "string": str, "number": int | float, "boolean": bool}
    if value is None:
        return
    if shape.type != "any" and not isinstance(value, types.get(shape.type, ())):
        yield f"{path} is {type(value).__name__}, not {shape.type}"
    elif isinstance(value, list) and shape.element:
        for element in value:
            yield from iter_mismatches(shape.element, element, counts, (*path, EACH_ELEMENT))
    elif isinstance(value, dict):
        counts["closed fields"] += len(value) if shape.is_closed else 0
        for name, child in value.items():
            if name in shape.fields:
                yield from iter_mismatches(shape.fields[name], child, counts, (*path, name))
            elif shape.is_closed:
                yield f"{path} has the unlisted field {name!r}"
        if shape.is_closed and (missing := shape.fields.keys() - shape.optional - value.keys()):
            yield f"{path} lacks the required fields {sorted(missing)}"


def compare_shapes(workflow, run_data, catalog):
    """Return the mismatches between the shapes of `workflow` and its real items, and counts of what was compared."""
    graph = WorkflowGraph(workflow, catalog)
    flow, mismatches, counts = graph.data_flow, {}, Counter()
    # If a node fails as a whole, n8n passes its input to the first output, even if the node has an error output.
    failed = [graph.nodes_by_name[name] for name, runs in run_data.items() if any(run.get("error") for run in runs)]
    for name, context in graph.nodes_by_name.items():
        if any(node is context or graph.has_path(node, context) for node in failed):
            counts["nodes skipped after a failure"] += name in run_data
            continue
        for run in run_data.get(name, ()):
            for output_index, items in enumerate(run.get("data", {}).get("main", ())):
                shape = flow.get_output(name, output_index)
                counts["closed outputs" if shape.json.is_closed else "open outputs"] += bool(items)
                for item in items or ():
                    binary = dict.fromkeys(item.get("binary") or ())
                    for message in (
                        *iter_mismatches(shape.json, item["json"], counts, ("json",)),
                        *iter_mismatches(shape.binary, binary, counts, ("binary",)),
                    ):
                        mismatches.setdefault(name, f"{name}, output {output_index}: {message}")
    return list(mismatches.values()), counts
