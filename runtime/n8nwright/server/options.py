"""The options that the operator sets at server start. No tool argument can change them."""

from dataclasses import dataclass, field

from n8nwright.common.connection import InstanceConfig
from n8nwright.errors import N8nwrightError, NotConfiguredError
from n8nwright.server.tool_catalog import ToolFilter


@dataclass(frozen=True)
class ServerOptions:
    """The instance, tool filter and access policy of one server."""

    # The instance configuration, or the error that tools that need an instance raise.
    config: InstanceConfig | N8nwrightError = field(default_factory=NotConfiguredError)
    tool_filter: ToolFilter = field(default_factory=ToolFilter)
    all_workflows: bool = False
