"""Render Python expressions for the `request` and `reply` of a tool that is declared entirely in YAML."""

import re

from n8nwright.codegen.spec import Request


def render_value_expression(template: object) -> str:
    """Render `template` as an expression over `provided` (the arguments by public name) and `response_body`."""
    if isinstance(template, dict):
        return "{" + ", ".join(f"{key!r}: {render_value_expression(value)}" for key, value in template.items()) + "}"
    if isinstance(template, list):
        return "[" + ", ".join(map(render_value_expression, template)) + "]"
    if isinstance(template, str) and template.startswith("$."):
        return "response_body" + "".join(f"[{key!r}]" for key in template[2:].split(".") if key)
    if isinstance(template, str) and template.startswith("$"):
        return f"provided.get({template[1:]!r})"
    return repr(template)


def render_request_arguments(request: Request) -> str:
    """Render the argument list of the public API call that sends `request`."""
    path_values = [f"provided[{parameter!r}]" for parameter in re.findall(r"{(\w+)}", request.path)]
    template = repr(re.sub(r"{\w+}", "{}", request.path))
    arguments = [repr(request.method), f"build_path({template}, {', '.join(path_values)})" if path_values else template]
    if request.query:
        arguments.append(f"query={render_value_expression(request.query)}")
    if isinstance(request.body, dict):
        arguments.append(f"body=drop_none_values({render_value_expression(request.body)})")
    elif request.body is not None:
        arguments.append(f"body={render_value_expression(request.body)}")
    return ", ".join(arguments)
