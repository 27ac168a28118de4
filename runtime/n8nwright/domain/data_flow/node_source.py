"""Parse the parameters of one node for data flow: its expressions, its program and the fields that they read."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from n8nwright.common.json_values import JsonObject, ParameterPath, get_value_at, iter_strings
from n8nwright.domain import javascript
from n8nwright.domain.data_flow.locations import EXPRESSION_VARIABLES, InputVariables, Locator
from n8nwright.domain.data_flow.reads import Read, build_locator, list_script_reads, parse_field_name, parse_plain_read
from n8nwright.domain.data_flow.shapes import EACH_ELEMENT
from n8nwright.domain.validation.node_context import NodeContext
from n8nwright.domain.workflow.expressions import get_code_language, is_expression, is_template, split_expression
from n8nwright.domain.workflow.model import BASE, STICKY_NOTE
lazy from n8nwright.domain.data_flow.python_reads import list_python_reads

_EXISTENCE_OPERATIONS = ("exists", "notExists", "empty", "notEmpty", "isEmpty", "isNotEmpty")
# The parameters that name fields of the input, by node type: the path, in which `*` is each entry of a list, whether
# the value is a comma-separated list, and the input that it refers to.
_SPLIT_OUT = [("fieldToSplitOut", True, None), ("fieldsToInclude", True, None)]
_AGGREGATE = [("fieldsToAggregate.fieldToAggregate.*.fieldToAggregate", False, None)]
_SUMMARIZE = [("fieldsToSummarize.values.*.field", False, None), ("fieldsToSplitBy", True, None)]
_SORT = [("sortFieldsUi.sortField.*.fieldName", False, None)]
_MATCH = [("mergeByFields.values.*.field1", False, 0), ("mergeByFields.values.*.field2", False, 1)]
_FIELD_NAME_PARAMETERS: dict[str, list[tuple[str, bool, int | None]]] = {
    f"{BASE}splitOut": [*_SPLIT_OUT],
    f"{BASE}aggregate": [*_AGGREGATE, ("fieldsToInclude", True, None)],
    f"{BASE}summarize": [*_SUMMARIZE],
    f"{BASE}sort": [*_SORT],
    f"{BASE}itemLists": [*_SPLIT_OUT, *_AGGREGATE, *_SUMMARIZE, *_SORT, ("fieldsToCompare", True, None)],
    f"{BASE}removeDuplicates": [("fieldsToCompare", True, None)],
    f"{BASE}merge": [*_MATCH, ("fieldsToMatchString", True, 0), ("fieldsToMatchString", True, 1)],
    f"{BASE}compareDatasets": [*_MATCH],
    f"{BASE}renameKeys": [("keys.key.*.currentKey", False, None)],
    f"{BASE}set": [("includeFields", True, None)],
    f"{BASE}convertToFile": [("sourceProperty", False, None)],
}


def get_literal(value: object) -> str | None:
    """Return the text of the string parameter `value`, or None if it is computed or not a string."""
    if not isinstance(value, str):
        return None
    return (None if "{{" in value else value[1:]) if is_expression(value) else value


def split_names(value: object) -> list[str] | None:
    """Return the names in the comma-separated parameter `value`, or None if it is computed."""
    text = get_literal("" if value is None else value)
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _has_variable(value: object) -> bool:
    """Return whether a string in `value` may refer to one of n8n's variables."""
    if isinstance(value, str):
        return "$" in value
    return any(map(_has_variable, value.values() if isinstance(value, dict) else value if type(value) is list else ()))


class NodeSource:
    """The parameters of one node. Each expression and program is parsed once, when it is first needed."""

    def __init__(self, context: NodeContext, expressions: dict[str, Locator | None]) -> None:
        """Wrap `context`. `expressions` caches parsed expressions by their code, for all nodes of a workflow."""
        self.context = context
        self._expressions = expressions
        self._programs: dict[str, Locator | None] = {}
        self._resolved: JsonObject = {}
        provided = context.node.get("parameters")
        self._provided: JsonObject = provided if isinstance(provided, dict) else {}

    @cached_property
    def parameters(self) -> JsonObject:
        """Return the parameters that are in effect, with their defaults."""
        names = self.context.values.fields.by_name if self.context.is_known else self._provided
        return {name: value for name in names if (value := self._resolve_parameter(name)) is not None}

    def _resolve_parameter(self, name: str) -> Any:
        """Return the effective value of the top-level parameter `name`. Most nodes need only a few of them."""
        if not self.context.is_known:
            return self._provided.get(name)
        if name not in self._resolved:
            values = self.context.values
            value = values.resolve_parameter(name)
            # A column mapping is hidden until the user picks the table, which a draft may leave for later.
            if value is None and name == "columns":
                is_mapping = any(field.type == "resourceMapper" for field in values.fields.by_name.get(name, ()))
                value = self._provided.get(name) if is_mapping else None
            self._resolved[name] = value
        return self._resolved[name]

    def get_parameter(self, path: str, default: Any = None) -> Any:
        """Return the parameter at the dot-separated `path`, or `default` if it has no value."""
        name, *keys = path.split(".")
        value = self._resolve_parameter(name)
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return default if value is None else value

    def list_entries(self, path: str) -> list[JsonObject] | None:
        """Return the objects in the list parameter at `path`, or None if it is not such a list."""
        entries = self.get_parameter(path, [])
        return entries if isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries) else None

    @property
    def uses_dot_notation(self) -> bool:
        """Return whether a dot in one of the node's field names selects a nested field."""
        return not self.get_parameter("options.disableDotNotation") and self.get_parameter("options.dotNotation", True)

    def parse_expression(self, code: str) -> Locator | None:
        """Return the locator for `code`, the text between {{ and }}, or None if it does not parse."""
        if code not in self._expressions:
            tree = javascript.parse_source(f"({code.rstrip().removesuffix(';')}\n)")
            self._expressions[code] = build_locator(tree, EXPRESSION_VARIABLES)
        return self._expressions[code]

    def parse_program(self, source: str) -> Locator | None:
        """Return the locator for the node's JavaScript program `source`, or None if it does not parse."""
        if source not in self._programs:
            self._programs[source] = build_locator(self.context.parse_program(source), self._get_program_variables())
        return self._programs[source]

    def _get_program_variables(self) -> InputVariables:
        if self.context.type == f"{BASE}functionItem":
            return {**EXPRESSION_VARIABLES, "item": (EACH_ELEMENT, "json")}
        if self.get_parameter("mode") == "runOnceForEachItem":
            return {**EXPRESSION_VARIABLES, "item": (EACH_ELEMENT,)}
        return {**EXPRESSION_VARIABLES, "items": ()}

    @cached_property
    def reads(self) -> list[Read]:
        """Return the reads in the node's active parameters."""
        if self.context.type == STICKY_NOTE:
            return []
        try:
            return [*self._iter_script_reads(), *self._iter_field_name_reads()]
        except RecursionError:
            return []

    def _iter_script_reads(self) -> Iterator[Read]:
        for name, provided in self._provided.items():
            is_program = get_code_language(self.context.node, (name,))
            if not (is_program or _has_variable(provided)) or self._is_ignored(name):
                continue
            value = self._resolve_parameter(name)
            if isinstance(value, dict) and value.get("mappingMode") == "autoMapInputData":
                continue
            for path, text in iter_strings(value, (name,)):
                if language := get_code_language(self.context.node, path):
                    # In a tool's code, the input is the model's arguments.
                    reads = [] if is_expression(text) else self._list_program_reads(path, text, language)
                    yield from (read for read in reads if read.source or not self.context.is_subnode)
                elif (
                    "{{" in text and (is_expression(text) or is_template(path)) and "cachedResult" not in str(path[-1])
                ):
                    yield from self._iter_expression_reads(path, text)

    def _list_program_reads(self, path: ParameterPath, source: str, language: str) -> list[Read]:
        if language == "python":
            return list_python_reads(source, path)
        locator = self.parse_program(source)
        return list_script_reads(locator, path, is_program=True) if locator else []

    def _is_ignored(self, name: str) -> bool:
        """Return whether the parameter `name` only displays the expression of an input that n8n selects itself."""
        return (name == "text" and self.get_parameter("promptType", "define") != "define") or (
            name == "sessionKey" and self.get_parameter("sessionIdType") == "fromInput"
        )

    def _iter_expression_reads(self, path: ParameterPath, text: str) -> Iterator[Read]:
        is_tested = False
        if path[-1] in ("leftValue", "rightValue", "value1") and len(path) > 1:
            condition = get_value_at(self._resolve_parameter(str(path[0])), path[1:-1])
            operator = condition["operator"] if isinstance(condition.get("operator"), dict) else condition
            if path[-1] == "rightValue" and operator.get("singleValue"):
                return
            is_tested = operator.get("operation") in _EXISTENCE_OPERATIONS
        for part in split_expression(text):
            if not part.is_code or "$" not in part.text:
                continue
            if plain_read := parse_plain_read(part.text, path):
                reads = [plain_read]
            else:
                locator = self.parse_expression(part.text)
                reads = list_script_reads(locator, path, is_program=False) if locator else []
            for read in reads:
                yield read._replace(guarded_length=len(read.path)) if is_tested else read

    def _iter_field_name_reads(self) -> Iterator[Read]:
        for pattern, is_list, input_index in _FIELD_NAME_PARAMETERS.get(self.context.type, ()):
            list_path, _, key = pattern.rpartition(".*.")
            entries = (self.list_entries(list_path) or []) if list_path else [self.parameters]
            for index, entry in enumerate(entries):
                path: ParameterPath = (*list_path.split("."), index, key) if list_path else (key,)
                for name in (split_names(entry.get(key)) or []) if is_list else [get_literal(entry.get(key))]:
                    if key == "fieldToSplitOut" and name:
                        name = name.removeprefix("$json.")
                    if name and name != "$binary" and "{{" not in name and "__PLACEHOLDER" not in name:
                        field_path = parse_field_name(name, uses_dot_notation=self.uses_dot_notation)
                        yield Read(path, None, "json", field_path, "field_name", input_index=input_index)
