"""`n8nwright render`: draw a workflow, a diff or an execution as SVG."""

import re
from pathlib import Path

import click

from n8nwright.cli.options import profile_option, resolve_instance_config
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.workflow_files import decode_text, read_limited_file
lazy from n8nwright.cli.progress import run_with_admin_client
lazy from n8nwright.domain.rendering.scene import Scene, build_diff_scene, build_workflow_scene
lazy from n8nwright.domain.rendering.source import read_workflow_source
lazy from n8nwright.domain.rendering.svg import Theme, render_svg
lazy from n8nwright.domain.workflow.model import Workflow
lazy from n8nwright.n8n.client import N8nClient
lazy from n8nwright.services import scenes
lazy from n8nwright.services.access.policy import AccessPolicy


@click.command("render")
@click.argument("source", metavar="FILE_OR_ID")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.svg",
    help="The file to write.  [default: standard output]",
)
@click.option(
    "--from",
    "baseline",
    metavar="FILE_OR_VERSION",
    help="Mark the changes since this file or, for a workflow id, since this version id or 'published'.",
)
@click.option("--execution", "execution_id", metavar="ID", help="Draw this execution of the workflow.")
@click.option(
    "--theme",
    type=click.Choice(["auto", "light", "dark"]),
    default="auto",
    show_default=True,
    help="'auto' follows the viewer's color scheme.",
)
@profile_option
def command(
    source: str, output: Path | None, baseline: str | None, execution_id: str | None, theme: Theme, profile: str | None
) -> None:
    """Draw a workflow, its changes or one of its executions as SVG. A JSON or SDK file needs no n8n.

    \b
    Examples:
      n8nwright render order.json -o order.svg
      n8nwright render 4XkD2mPq9sLw --from published -o pending.svg
      n8nwright render 4XkD2mPq9sLw --execution 709 -o failure.svg
    """
    if baseline and execution_id:
        raise click.UsageError("--from and --execution cannot be combined.")
    if output and output.suffix.lower() != ".svg":
        raise click.UsageError(f"--output must end in .svg, and is {output}.")

    async def load_scene(n8n: N8nClient) -> Scene:
        # Like the other operator commands, this one is not limited to workflows that are "Available in MCP".
        access = AccessPolicy(n8n, all_workflows=True)
        if execution_id:
            return await scenes.load_execution_scene(access, execution_id, source)
        return await scenes.load_workflow_scene(access, source, baseline)

    if re.fullmatch(r"[\w-]+", source) and not Path(source).is_file():
        scene = run_with_admin_client(resolve_instance_config(profile), load_scene)
    elif not Path(source).exists():
        raise click.UsageError(f"{source!r} is neither a file nor a workflow id. The id is in the workflow's URL.")
    elif execution_id:
        raise click.UsageError(f"--execution needs a workflow id, not the file {source}.")
    elif baseline:
        scene = build_diff_scene(_read_file(baseline), _read_file(source), f"Changes since {Path(baseline).name}")
    else:
        scene = build_workflow_scene(_read_file(source))
    svg = render_svg(scene, theme)
    if output:
        output.write_text(f"{svg}\n", encoding="utf-8")
    else:
        click.echo(svg)


def _read_file(path: str) -> Workflow:
    try:
        return read_workflow_source(decode_text(read_limited_file(Path(path))))
    except (N8nwrightError, UnicodeDecodeError) as error:
        raise N8nwrightError(f"{path} cannot be rendered: {error}") from error
