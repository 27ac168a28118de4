"""Add an n8n release to the spec: `python -m n8nwright.codegen.bump SOURCE`, in the checkout's root."""

import asyncio
import re
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
import httpx
import yaml

from n8nwright.codegen.management import list_operations
from n8nwright.codegen.openapi_extracts import load_yaml, read_extract, read_versions, render_extract
from n8nwright.codegen.overlay import strip_parameter_names
from n8nwright.codegen.render import read_spec, render_files, write_files
from n8nwright.codegen.schemas import Schema
from n8nwright.common.connection import InstanceConfig
from n8nwright.common.json_values import iter_strings
from n8nwright.common.nodejs import run_npm
from n8nwright.errors import N8nwrightError
from n8nwright.n8n.client import N8nClient, parse_version

_VERSION = re.compile(r"(?:v|n8n@)?([0-9]+\.[0-9]+\.[0-9]+)")
_OPENAPI_ARCHIVE_PATH = "package/dist/public-api/v1/openapi.yml"
_OPENAPI_SUFFIXES = (".yml", ".yaml", ".json")
_report_progress = partial(click.echo, err=True)


@click.command()
@click.argument("source")
@click.option("--version", help="The n8n release that an OpenAPI file describes, such as 3.6.5.")
def main(source: str, version: str | None) -> None:
    """Add a release's extract, regenerate, and print what changes for callers.

    SOURCE is an instance's URL, the path or URL of an OpenAPI file, or a version before 3, which is fetched from npm.
    """
    try:
        version, document = fetch_openapi_document(source, version)
        add_version(Path.cwd(), version, document)
    except N8nwrightError as error:
        raise click.ClickException(str(error)) from error
    print_change_report(Path.cwd(), version)


def fetch_openapi_document(source: str, file_version: str | None = None) -> tuple[str, Schema]:
    """Return the n8n version and OpenAPI document for `source`. An OpenAPI file needs its release as `file_version`."""
    if Path(source).is_file() or source.partition("?")[0].lower().endswith(_OPENAPI_SUFFIXES):
        # `info.version` of the document is the version of the API, not of n8n.
        if not (version_match := _VERSION.fullmatch(file_version or "")):
            raise N8nwrightError("An OpenAPI file does not name its n8n release. Add it whole, as in --version 3.6.5.")
        return version_match[1], _read_openapi_file(source)
    if file_version:
        raise N8nwrightError(f"--version is only for an OpenAPI file, and {source!r} is not one.")
    if version_match := _VERSION.fullmatch(source):
        version, document = version_match[1], None
    elif re.fullmatch(r"v?[0-9]+(\.[0-9]+)?|[a-z]+", source):
        raise N8nwrightError(
            f"Give a whole version, such as 2.41.1, an instance's URL or an OpenAPI file, and not {source!r}."
        )
    else:
        version, document = asyncio.run(_fetch_from_instance(source))
    if not document and parse_version(version) >= (3,):
        raise N8nwrightError(
            f"n8n {version} has no npm package. Give the URL of an instance that serves /api/v1/openapi.yml, or that "
            f"file with --version {version}."
        )
    return version, document or _fetch_from_npm(version)


def _read_openapi_file(source: str) -> Schema:
    try:
        if source.startswith(("http://", "https://")):
            content = httpx.get(source, follow_redirects=True, timeout=60).raise_for_status().content
        else:
            content = Path(source).read_bytes()
    except (OSError, httpx.HTTPError) as error:
        raise N8nwrightError(f"{source} cannot be read: {error}") from error
    if not (document := _parse_openapi_document(content)):
        raise N8nwrightError(f"{source} is not an OpenAPI document in YAML or JSON.")
    for path, text in iter_strings(document):
        if path[-1] == "$ref" and not text.startswith("#/"):
            raise N8nwrightError(f"{source} refers to another file, {text}. Bundle it into one file first.")
    return document


def _parse_openapi_document(content: bytes) -> Schema | None:
    with suppress(yaml.YAMLError):
        if isinstance(document := load_yaml(content), dict) and document.keys() >= {"openapi", "paths"}:
            return document
    return None


async def _fetch_from_instance(url: str) -> tuple[str, Schema | None]:
    """Return the version and OpenAPI document of the instance at `url`. Neither request needs an API key.

    The document is None for an n8n that is installed below a dot directory, which cannot serve it.
    """
    n8n = N8nClient(InstanceConfig(url, "unused"))
    try:
        if not (version := _VERSION.fullmatch(await n8n.get_version() or "")):
            raise N8nwrightError(f"{n8n.url} does not report its n8n version. Check the URL, or give the version.")
        response = await n8n.transport.send_read(n8n.transport.build_request("GET", "/api/v1/openapi.yml"))
    finally:
        await n8n.close()
    return version[1], _parse_openapi_document(response.content)


def _fetch_from_npm(version: str) -> Schema:
    _report_progress(f"Fetching n8n {version} through npm")
    with tempfile.TemporaryDirectory() as directory:
        run_npm(["pack", f"n8n@{version}", "--ignore-scripts", "--loglevel=error"], Path(directory), _report_progress)
        with tarfile.open(next(Path(directory).glob("*.tgz"))) as package:
            if _OPENAPI_ARCHIVE_PATH not in package.getnames() or not (
                member := package.extractfile(_OPENAPI_ARCHIVE_PATH)
            ):
                raise N8nwrightError(
                    f"The package of n8n {version} has no {_OPENAPI_ARCHIVE_PATH}. Give the URL of such an instance."
                )
            document: Schema = load_yaml(member.read())
    return document


def add_version(root: Path, version: str, document: Schema) -> None:
    """Add the extract of `version` and regenerate. If the resulting spec is invalid, restore it and raise."""
    versions_file, extract_file = root / "spec/versions.txt", root / "spec/openapi" / f"{version}.yaml"
    original_contents = {path: path.read_bytes() for path in (versions_file, extract_file) if path.exists()}
    versions = sorted({*read_versions(root / "spec"), version}, key=parse_version)
    extract_file.write_bytes(render_extract(document, version).encode())
    versions_file.write_bytes("".join(f"{known_version}\n" for known_version in versions).encode())
    try:
        files = render_files(root)
    except BaseException:
        extract_file.unlink()
        for path, content in original_contents.items():
            path.write_bytes(content)
        raise
    write_files(root, files)


def print_change_report(root: Path, version: str) -> None:
    """Print the operations and tools that differ between `version` and the adjacent release."""
    spec = root / "spec"
    versions = read_versions(spec)
    adjacent_versions = versions[max(versions.index(version) - 1, 0) :][:2]
    old, new = adjacent_versions[0], adjacent_versions[-1]
    before, after = (
        {strip_parameter_names(key): key for key in list_operations(read_extract(spec, compared_version))}
        for compared_version in (old, new)
    )
    click.echo(f"n8n {version} is in the spec. From {old} to {new}, operations go from {len(before)} to {len(after)}.")
    for sign, operations, other_operations in (("+", after, before), ("-", before, after)):
        for key in (key for normalized_key, key in operations.items() if normalized_key not in other_operations):
            click.echo(f"{sign} {key}")
    click.echo()
    # Use a subprocess, because this process imported generated/ before it was rewritten.
    command = [sys.executable, "-m", "n8nwright", "tools", "--diff", old, new]
    click.echo(subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout)
    if pending := read_spec(spec)[1].pending:
        click.echo("## Withheld until spec/management.yaml is edited\n")
        for key, reason in pending.items():
            click.echo(f"- `{key}`: {reason}")


if __name__ == "__main__":
    main()
