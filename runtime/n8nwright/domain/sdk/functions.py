"""Implement the SDK's global functions, such as `workflow()`, `node()` and `expr()`."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from n8nwright.common.json_values import JsonObject
from n8nwright.common.placeholders import format_placeholder
from n8nwright.domain.javascript import quote_string
from n8nwright.domain.sdk.elements import (
    IF,
    LOOP,
    MAX_NAME_LENGTH,
    SWITCH,
    Branches,
    Chain,
    Credential,
    NodeRole,
    NodeValue,
    WorkflowValue,
    get_last_node,
)
from n8nwright.domain.sdk.interpreter_state import ENTRY_BYTES, InterpreterState, ProgramError, check_node_count
from n8nwright.domain.sdk.methods import SdkMethods
from n8nwright.domain.sdk.serialization import CONFIG_KEYS, report_dropped_keys
from n8nwright.domain.sdk.values import (
    UNDEFINED,
    convert_to_string,
    describe_value,
    is_nullish,
    is_number,
    normalize_number,
    stringify_json,
)
from n8nwright.domain.workflow.model import BASE, STICKY_NOTE

# A program may use these names for its own constants as well.
SUBNODE_FUNCTIONS = (
    "languageModel",
    "memory",
    "tool",
    "outputParser",
    "embedding",
    "embeddings",
    "vectorStore",
    "retriever",
    "documentLoader",
    "textSplitter",
    "reranker",
)
_SPEC_KEYS = frozenset(("type", "version", "config", "output"))
_NOTE_PARAMETERS = ("color", "width", "height")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_NODE_ACRONYMS = re.compile("Http|Api|Url|Id|Json|Xml|Sql|Ssh|Ftp|Aws|Gcp")
_SUBNODE_ACRONYMS = re.compile("^Ll?m|Api")


def _get_default_name(node_type: str, role: str) -> str:
    """Derive a node name from `node_type`, such as "HTTP Request" from `httpRequest`."""
    words = _WORD_START.sub(" ", node_type.rpartition(".")[2])
    acronyms = _SUBNODE_ACRONYMS if role == "subnode" else _NODE_ACRONYMS
    return acronyms.sub(lambda match: match[0].upper(), words[:1].upper() + words[1:])


def _require_string(value: Any, usage: str) -> str:
    if not isinstance(value, str):
        raise ProgramError(f"Expected a string, not {describe_value(value)}. Write {usage}.")
    return value


def _format_string_literal(text: str) -> str:
    """Quote `text` with the first quote character that it does not contain."""
    return quote_string(
        text, next((quote_character for quote_character in "'\"" if quote_character not in text), "`")
    ).replace("}}", "}\\}")


class SdkFunctions:
    """The SDK's global functions. Each receives its arguments padded with `undefined`."""

    def __init__(self, state: InterpreterState, methods: SdkMethods) -> None:
        """Build the table of functions, which share `state` and `methods`."""
        self._state = state
        self._methods = methods
        self.declared_nodes: list[NodeValue] = []
        self.by_name: dict[str, Callable[..., Any]] = {
            "workflow": self._create_workflow,
            "node": partial(self._create_node, "node", None, "node"),
            "trigger": partial(self._create_node, "trigger", None, "trigger"),
            "ifElse": partial(self._create_node, "ifElse", IF, "node"),
            "switchCase": partial(self._create_node, "switchCase", SWITCH, "node"),
            "merge": partial(self._create_node, "merge", f"{BASE}merge", "node"),
            **{name: partial(self._create_node, name, None, "subnode") for name in SUBNODE_FUNCTIONS},
            "splitInBatches": self._create_loop,
            "nextBatch": self._get_loop_node,
            "sticky": self._create_sticky_note,
            "newCredential": self._create_credential,
            "placeholder": lambda hint, *_: format_placeholder(
                _require_string(hint, "placeholder('what the user fills in')")
            ),
            "expr": lambda text, *_: "=" + _require_string(text, "expr('{{ $json.field }}')").removeprefix("="),
            "nodeJson": self._build_node_json_expression,
            "fromAi": self._build_from_ai_expression,
        }

    def _create_workflow(self, identifier: Any, name: Any, options: Any, *_: Any) -> WorkflowValue:
        usage = "workflow('an-id', 'A name', { optional: 'settings' }).add(start).to(next)"
        _require_string(identifier, usage)
        options = {} if is_nullish(options) else options
        if not isinstance(options, dict) or "nodes" in options or "connections" in options:
            raise ProgramError(f"The third argument holds settings only. Write {usage}.")
        settings = options.get("settings")
        top_level_settings = {key: value for key, value in options.items() if key != "settings"}
        self._state.charge_bytes(len(options) * ENTRY_BYTES)
        self._state.charge_copy(settings)
        return WorkflowValue(
            _require_string(name, usage),
            top_level_settings | (settings if isinstance(settings, dict) else {}),
            self._state.offset,
        )

    def _register_node(self, node_value: NodeValue) -> NodeValue:
        if len(node_value.name) > MAX_NAME_LENGTH:
            raise ProgramError(
                f"A node's name can have at most {MAX_NAME_LENGTH} characters, not {len(node_value.name)}. Put long "
                "text in notes."
            )
        self.declared_nodes.append(node_value)
        check_node_count(len(self.declared_nodes))
        self._state.charge_bytes(len(node_value.config) * ENTRY_BYTES + len(node_value.name) + len(node_value.type))
        return node_value

    def _create_node(self, function_name: str, fixed_type: str | None, role: NodeRole, spec: Any, *_: Any) -> NodeValue:
        fields = spec if isinstance(spec, dict) else {}
        node_type, config = fixed_type or fields.get("type"), fields.get("config")
        config = {} if is_nullish(config) else config
        if not (isinstance(spec, dict) and node_type and isinstance(node_type, str) and isinstance(config, dict)):
            type_example = (
                "" if fixed_type else f"type: {quote_string(spec[:80] if isinstance(spec, str) else '...')}, "
            )
            raise ProgramError(
                f"{function_name}() takes one object. Write "
                f"{function_name}({{ {type_example}version: 1, config: {{ name: '...', parameters: {{ ... }} }} }})."
            )
        name = config.get("name")
        if is_nullish(name):
            name = _get_default_name(node_type, role)
        if not name or not isinstance(name, str):
            raise ProgramError("A node's config.name must be a string that is not empty.")
        if not spec.keys() <= _SPEC_KEYS:
            fixes_by_key = dict.fromkeys(CONFIG_KEYS, "Move it into config.") | {"typeVersion": "Call it version."}
            intended_name = spec["name"] if isinstance(spec.get("name"), str) else name
            report_dropped_keys(
                self._state, spec, _SPEC_KEYS, fixes_by_key, f"{function_name}()", intended_name, self._state.offset
            )
        version = self._parse_version(spec, name)
        return self._register_node(NodeValue(node_type, version, name, dict(config), self._state.offset, role))

    def _parse_version(self, spec: JsonObject, name: str) -> int | float:
        version: Any = spec.get("version")
        if is_number(version) and abs(version) < 1e9:
            return version  # type: ignore[no-any-return]
        if isinstance(version, str) and (digits := re.search(r"[0-9]{1,9}(\.[0-9]+)?", version)):
            return normalize_number(float(digits[0]))
        if "typeVersion" not in spec:
            message = "The node has no version, so it gets the oldest, 1. Add the version that get_node_types shows."
            self._state.add_finding("missing_version", "warning", message, name)
        return 1

    def _create_loop(self, spec: Any, named_branches: Any, *_: Any) -> Branches:
        is_existing_node = isinstance(spec, NodeValue) and spec.type == LOOP
        loop = self._methods.create_branches(
            spec if is_existing_node else self._create_node("splitInBatches", LOOP, "loop", spec)
        )
        if isinstance(named_branches, dict):
            self._methods.call_method(loop, "onDone", [named_branches.get("done")])
            self._methods.call_method(loop, "onEachBatch", [named_branches.get("each")])
        return loop

    def _get_loop_node(self, loop: Any, *_: Any) -> NodeValue | Chain:
        if not isinstance(loop, NodeValue | Chain | Branches):
            raise ProgramError(f"nextBatch() needs what splitInBatches() gave, not {describe_value(loop)}.")
        return loop.node_value if isinstance(loop, Branches) else loop

    def _create_sticky_note(self, content: Any, enclosed_nodes: Any, options: Any, *_: Any) -> NodeValue:
        usage = "sticky('## Text', [nodes, to, surround], { color: 4 })"
        if not isinstance(enclosed_nodes, list) and not is_nullish(enclosed_nodes):
            enclosed_nodes, options = [], enclosed_nodes
        options = options if isinstance(options, dict) else {}
        enclosed_nodes = enclosed_nodes if isinstance(enclosed_nodes, list) else []
        self._state.charge_bytes((len(enclosed_nodes) + len(options)) * ENTRY_BYTES)
        config = {key: options[key] for key in ("id", "position") if key in options}
        config["parameters"] = {"content": _require_string(content, usage)} | {
            key: options[key] for key in _NOTE_PARAMETERS if key in options
        }
        name = (
            _require_string(options["name"], usage)
            if options.get("name") and options["name"] is not UNDEFINED
            else "Sticky Note"
        )
        anchors = [get_last_node(item) for item in enclosed_nodes if isinstance(item, NodeValue | Chain | Branches)]
        return self._register_node(NodeValue(STICKY_NOTE, 1, name, config, self._state.offset, "sticky", anchors))

    def _create_credential(self, name: Any, identifier: Any, *_: Any) -> Credential:
        self._state.charge_copy(identifier)
        name = (
            ""
            if is_nullish(name)
            else _require_string(name, "newCredential('Name') or newCredential('Name', 'its id')")
        )
        return Credential(name, None if is_nullish(identifier) else convert_to_string(identifier))

    def _build_node_json_expression(self, node: Any, path: Any, *_: Any) -> str:
        usage = "nodeJson(node, 'body.field')"
        self._state.charge_copy(path)
        name = (
            get_last_node(node).name if isinstance(node, NodeValue | Chain | Branches) else _require_string(node, usage)
        )
        fields = [
            _require_string(field, usage).strip()
            for field in (path if isinstance(path, list) else _require_string(path, usage).split("."))
        ]
        if not (name and fields and all(fields)):
            raise ProgramError(f"The node and each field of the path need a name. Write {usage}.")
        self._state.charge_bytes(len(name) + len(fields) * ENTRY_BYTES)
        access = "".join(
            f".{field}"
            if re.fullmatch(r"[A-Za-z_$][\w$]*", field, re.A)
            else f"[{json.dumps(field, ensure_ascii=False)}]"
            for field in fields
        )
        return "={{ " + f"$({quote_string(name)}).item.json{access}".replace("}}", "}\\}") + " }}"

    def _build_from_ai_expression(self, key: Any, description: Any, argument_type: Any, default: Any, *_: Any) -> str:
        usage = "fromAi('key', 'description', 'string', optionalDefault)"
        key = re.sub(r"[^a-zA-Z0-9-]+", "_", _require_string(key, usage)).strip("_")[:64] or "param"
        argument_type = "string" if argument_type is UNDEFINED else _require_string(argument_type, usage)
        arguments = [
            _format_string_literal(key),
            _format_string_literal("" if is_nullish(description) else _require_string(description, usage)),
            _format_string_literal(argument_type),
        ]
        if default is not UNDEFINED:
            self._state.charge_copy(default)
            arguments.append(
                _format_string_literal(default)
                if isinstance(default, str)
                else convert_to_string(stringify_json(default, ""))
            )
        elif argument_type == "string":
            del arguments[1 if description is UNDEFINED else 2 :]
        call = ", ".join(arguments)
        self._state.charge_bytes(len(call))
        return f"={{{{ /*n8n-auto-generated-fromAI-override*/ $fromAI({call}) }}}}"
