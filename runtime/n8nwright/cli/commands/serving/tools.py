"""`n8nwright tools`: print the tool catalog, or its changes between two n8n releases."""

import json
from collections.abc import Iterator
from typing import IO, Any

import click

from n8nwright.cli.options import build_tool_filter, tool_filter_options
lazy from n8nwright.server import catalog_versions
lazy from n8nwright.server.tool_catalog import ToolCatalog


@click.command("tools")
@click.option(
    "-o", "--output", type=click.File("w", encoding="utf-8", atomic=True), default="-", help="Write to this file."
)
@click.option("--n8n", "version", metavar="VERSION", help="The catalog as it is for this n8n release.")
@click.option("--diff", nargs=2, metavar="OLD NEW", help="What changes between two n8n releases.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["json", "markdown"]),
    help="JSON by default, and for --diff Markdown.",
)
@tool_filter_options
def command(
    output: IO[str], version: str | None, diff: tuple[str, str] | None, output_format: str | None, **filter_options: Any
) -> None:
    """Print the tool catalog. With --n8n or --diff, it has every toolset unless you choose some.

    \b
    Examples:
      n8nwright tools -o tools.json
      n8nwright tools --n8n 2.27.4 --format markdown
      n8nwright tools --diff 2.27.4 2.41.1
    """
    if version and diff:
        raise click.UsageError("Give --n8n or --diff, not both.")
    document: dict[str, Any]
    if version or diff:
        filter_options["toolsets"] = filter_options["toolsets"] or ("all",)
        tool_filter = build_tool_filter(**filter_options)
        if diff:
            old_version, new_version = map(catalog_versions.resolve_spec_version, diff)
            document = {
                "old": old_version,
                "new": new_version,
                "changes": [
                    change._asdict() for change in catalog_versions.diff_catalogs(tool_filter, old_version, new_version)
                ],
            }
        else:
            document = catalog_versions.build_catalog(tool_filter, str(version))
    else:
        document = {"tools": [tool.listing for tool in ToolCatalog(build_tool_filter(**filter_options)).tools]}
    if output_format == "json" or not (output_format or diff):
        output.write(json.dumps(document, indent=2, ensure_ascii=False) + "\n")
    else:
        output.write("\n".join(_render_changes_page(document) if diff else _render_catalog_page(document)) + "\n")


def _render_changes_page(document: dict[str, Any]) -> Iterator[str]:
    changes = document["changes"]
    yield f"# Tools from n8n {document['old']} to {document['new']}\n"
    yield f"{len(changes)} changes, {sum(change['breaking'] for change in changes)} of them breaking."
    for change_type in ("removed", "changed", "added"):
        if matching_changes := [change for change in changes if change["kind"] == change_type]:
            yield f"\n## {change_type.capitalize()}\n"
            for change in sorted(matching_changes, key=lambda change: not change["breaking"]):
                detail = change["detail"] and f": {change['detail']}"
                yield f"- {'BREAKING ' * change['breaking']}`{change['tool']}`{detail}"


def _render_catalog_page(document: dict[str, Any]) -> Iterator[str]:
    yield "# n8nwright tools"
    if "n8nVersion" in document:
        yield "\nCatalog {catalogVersion}, for n8n {n8nVersion} as described by {describedBy}.".format_map(document)
    for tool in document["tools"]:
        hints, schema = tool["annotations"], tool["inputSchema"]
        risk = "read" if hints["readOnlyHint"] else "destructive" if hints["destructiveHint"] else "write"
        origin = " Toolset: {toolset}. Since n8n {since}.".format_map(tool) if "since" in tool else ""
        yield f"\n## {tool['name']}\n\n{tool['description']}\n\nRisk: {risk}.{origin}"
        if schema["properties"]:
            yield "\n| Argument | Type | Meaning |\n|---|---|---|"
        for name, field in schema["properties"].items():
            type_label = " / ".join(map(str, field.get("enum", ()))) or field.get("type", "any")
            description = field.get("description", "").replace("|", "\\|")
            yield f"| `{name}` | {type_label}{', required' * (name in schema.get('required', ()))} | {description} |"
