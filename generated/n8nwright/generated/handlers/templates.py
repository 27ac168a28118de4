"""Made from spec/ by `nox -s generate`. Do not edit."""

from typing import Any

from n8nwright.generated.inputs import templates as inputs
from n8nwright.generated.outputs import templates as outputs
from n8nwright.tools import templates
from n8nwright.tools.binding import Binding, Handler

search_templates: Handler[inputs.SearchTemplatesInput, outputs.SearchTemplatesOutput] = templates.search_templates

BINDINGS: dict[str, Binding[Any, Any]] = {
    "search_templates": Binding(inputs.SearchTemplatesInput, outputs.SearchTemplatesOutput, search_templates),
}
