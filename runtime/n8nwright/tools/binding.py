"""Bind the generated input and output types of a tool to its handler."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter

from n8nwright.services.context import Context


class Arguments(BaseModel):
    """The base class of all generated input models."""

    # Building is deferred because a toolset has many models and a call needs only one.
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False, protected_namespaces=())

    def dump_provided(self) -> dict[str, Any]:
        """Return the arguments that the caller provided, keyed by their schema names, without defaults."""
        return self.model_dump(by_alias=True, exclude_unset=True)


type Handler[Input: Arguments, Output] = Callable[[Context, Input], Awaitable[Output]]


class Binding[Input: Arguments, Output]:
    """The input model, output type and handler of one tool."""

    def __init__(self, arguments: type[Input], output: type[Output], handler: Handler[Input, Output]) -> None:
        """Store the input model `arguments`, the type `output` and `handler`."""
        self.arguments = arguments
        self.handler = handler
        self._output_type = output

    @cached_property
    def output(self) -> TypeAdapter[Output]:
        """Return the adapter for the output type, built on first use."""
        return TypeAdapter(self._output_type)
