"""The entry point of `python -m n8nwright.codegen [--check]`, which runs in the checkout's root."""

from pathlib import Path

import click

from n8nwright.codegen.render import find_stale_files, render_files, render_runtime_pages, write_files
from n8nwright.errors import N8nwrightError


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if a generated file is stale.")
def main(check: bool) -> None:
    """Write the generated files, or check that they are up to date."""
    try:
        files = render_files(Path.cwd())
    except N8nwrightError as error:
        raise click.ClickException(str(error)) from error
    _write_or_check_files(files, check)
    _write_or_check_files(files | render_runtime_pages(Path.cwd()), check)


def _write_or_check_files(files: dict[Path, str], check: bool) -> None:
    if not check:
        write_files(Path.cwd(), files)
    elif stale := find_stale_files(Path.cwd(), files):
        raise click.ClickException(f"Stale: {', '.join(map(str, stale))}. Run `nox -s generate`.")


if __name__ == "__main__":
    main()
