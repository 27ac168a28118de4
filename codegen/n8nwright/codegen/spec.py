"""Read spec/tools/*.yaml into typed objects. Errors are collected, so that one run reports them all."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError
from pydantic.alias_generators import to_pascal

from n8nwright.codegen.schemas import FieldSchema, SpecModel

_DRY_RUN = FieldSchema(type="boolean", doc="Change nothing, and return the request as a curl command.")
_DRY_RUN_REPLY = {
    "dryRun": FieldSchema(type="boolean", doc="True when nothing was changed. The other fields are then left out."),
    "curl": FieldSchema(doc="On a dry run, the first request that would change something."),
}
_TRUNCATED = FieldSchema(doc="Present when the reply was cut: what is missing, and how to get it.")


class Request(SpecModel):
    """A call to n8n's public API. `{name}` in the path and `$name` as a value refer to an argument."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str
    query: dict[str, Any] = {}
    body: Any = None


class Tool(SpecModel):
    """The specification of one tool."""

    name: str
    description: str
    notes: list[str] = []
    # The first n8n release whose own MCP server has this tool.
    since: str | None = None
    # Other names that a call may use, each with an n8n release that uses it.
    aliases: dict[str, str] = {}
    # False for a tool that can be called, but is omitted from tools/list.
    listed: bool = True
    # Tools whose effect this one also has. A --deny pattern that matches one of them turns this one off too.
    denied_with: list[str] = []
    risk: Literal["read", "write", "destructive"]
    idempotent: bool = False
    open_world: bool = False
    # True for a read tool that usually sends no request to n8n. Its calls have priority in a busy server.
    offline: bool = False
    input: dict[str, FieldSchema] = {}
    output: dict[str, FieldSchema] = {}
    # The output field that is the whole text content. By default, the text is the output as JSON.
    text: str | None = None
    # The structured content of a tool error. `$error` is its message, and `$workflowId` that argument.
    failure: dict[str, Any] | None = None
    # How to get what a truncated reply omits.
    truncation_hint: str = "Ask for less at a time."
    # False for a tool whose reply holds nothing from the instance or the caller, such as a guide.
    redacted: bool = True
    # `module.function` under n8nwright.tools. The alternative is `request` with `reply`.
    handler: str | None = None
    request: Request | None = None
    # `module.function` under n8nwright.tools, each awaited with the arguments before the request.
    checks: list[str] = []
    # The output of a declared tool. `$name` is an argument, `$.a.b` a part of n8n's response, and `$.` all of it.
    reply: Any = None

    @property
    def input_schema(self) -> FieldSchema:
        """Return the schema of the arguments, with `dryRun` for a tool that writes."""
        extra = {} if self.risk == "read" else {"dryRun": _DRY_RUN}
        return FieldSchema(name=f"{to_pascal(self.name)}Input", fields={**self.input, **extra})

    @property
    def output_schema(self) -> FieldSchema:
        """Return the schema of the handler's return value."""
        return FieldSchema(name=f"{to_pascal(self.name)}Output", fields=self.output)

    @property
    def reply_schema(self) -> FieldSchema:
        """Return the schema of the handler's output, plus the fields that the server may add or substitute."""
        fields = self.output
        if self.risk != "read":
            optional = {key: field.model_copy(update={"required": False}) for key, field in fields.items()}
            fields = {**optional, **_DRY_RUN_REPLY}
        return FieldSchema(fields={**fields, "truncated": _TRUNCATED})

    def iter_errors(self) -> Iterator[str]:
        """Yield a message for each inconsistency in this specification."""
        if (self.handler is None) == (self.request is None):
            yield "needs either `handler` or `request`"
        if self.text and self.text not in self.output:
            yield f"`text` names no output field: {self.text}"
        path_parameters = re.findall(r"{(\w+)}", self.request.path) if self.request else []
        yield from (
            f"the path has no argument for {parameter}" for parameter in path_parameters if parameter not in self.input
        )


class Toolset(SpecModel):
    """One toolset: a file of spec/tools, and its input, output and handler modules in generated/."""

    name: str
    title: str
    default: bool = True
    # Holds YAML anchors.
    shared: dict[str, Any] = Field(default={}, exclude=True)
    tools: list[Tool]


def read_toolsets(spec_directory: Path, errors: list[str]) -> list[Toolset]:
    """Return the toolsets of spec/tools, and append each problem to `errors`."""
    toolsets = []
    for path in sorted((spec_directory / "tools").glob("*.yaml")):
        try:
            document = yaml.safe_load(path.read_text(encoding="utf-8"))
            toolsets.append(Toolset.model_validate({"name": path.stem, **document}))
        except yaml.YAMLError as error:
            errors.append(f"{path.name}: {error}")
        except ValidationError as error:
            errors += format_validation_errors(path.name, error)
    errors += [
        f"{tool.name}: {message}" for toolset in toolsets for tool in toolset.tools for message in tool.iter_errors()
    ]
    return toolsets


def format_validation_errors(file: str, error: ValidationError) -> list[str]:
    """Return one message for each error in a pydantic `error`, prefixed with `file`."""
    return [f"{file}: {'.'.join(map(str, detail['loc']))}: {detail['msg']}" for detail in error.errors()]


def find_duplicate_names(toolsets: list[Toolset]) -> list[str]:
    """Return a message for each tool name or alias that is defined more than once."""
    names = Counter(name for toolset in toolsets for tool in toolset.tools for name in (tool.name, *tool.aliases))
    return [f"{name}: described {count} times" for name, count in names.items() if count > 1]
