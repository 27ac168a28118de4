"""Tests of adding an n8n release to the spec, and of its OpenAPI extract."""

import base64
import json
import runpy

import pytest
import yaml
from click.testing import CliRunner
from openapi_core import OpenAPI

from n8nwright.codegen import bump
from n8nwright.codegen.openapi_extracts import read_extract, render_extract
from n8nwright.codegen.render import read_spec
from n8nwright.errors import N8nwrightError
from n8nwright.generated.versions import VERSIONS
from tests.support.checkout import UPSTREAM_TEXT, build_openapi_document, read_files, run_module
from tests.support.openapi import SPEC_DIRECTORY, load_extract
from tests.support.servers import proxy as faults


def build_query_parameter(name):
    return {"name": name, "in": "query", "schema": {"type": "string"}}


def test_add_release_from_instance_regenerates_and_prints_changes(checkout):
    document = build_openapi_document()
    paths, note_schema = document["paths"], document["components"]["schemas"]["note"]
    paths["/notes/{noteKey}"] = path_item = paths.pop("/notes/{id}")
    path_item["parameters"][0]["name"] = "noteKey"
    paths["/notes/purge"] = {"post": path_item.pop("delete")}
    path_item["get"]["parameters"] = [build_query_parameter("language")]
    note_schema["required"] = ["title"]
    tag = base64.b64encode(b'{"release": "n8n@1.10.0"}').decode()
    with faults.start_proxy() as instance:
        instance.add_rule("GET", "openapi.yml", faults.respond_with(200, text=yaml.safe_dump(document)))
        instance.add_rule("GET", "/", faults.respond_with(200, html=f'<meta name="n8n:config:sentry" content="{tag}">'))
        result = run_module(checkout, "n8nwright.codegen.bump", instance.url)
    assert result.returncode == 0, result.stderr
    for line in (
        "+ POST /notes/purge",
        "- DELETE /notes/{id}",
        "3 changes, 2 of them breaking.",
        "- BREAKING `n8n_notes_delete`",
        "- BREAKING `n8n_notes_create`: argument title is now required",
        "- `n8n_notes_get`: argument language is new",
        "- `POST /notes/purge`: spec/management.yaml does not describe it yet.",
    ):
        assert line in result.stdout.splitlines(), result.stdout
    assert (checkout / "spec/versions.txt").read_text(encoding="utf-8").split() == ["1.0.0", "1.10.0"]
    assert b"POST /notes/purge" in read_files(checkout)["docs/reference/management-tools.md"]
    assert not [name for name, content in read_files(checkout).items() if UPSTREAM_TEXT.encode() in content]
    OpenAPI.from_dict(read_extract(checkout / "spec", "1.10.0"))


def test_add_release_3_from_file_keeps_installable_release_as_default(checkout, tmp_path_factory):
    file = tmp_path_factory.mktemp("source") / "openapi.json"
    file.write_text(json.dumps(build_openapi_document()), encoding="utf-8")
    bump.add_version(checkout, *bump.fetch_openapi_document(str(file), "3.6.5"))
    versions = runpy.run_path(str(checkout / "generated/n8nwright/generated/versions.py"))
    assert (versions["VERSIONS"], versions["NEWEST"]) == (["1.0.0", "3.6.5"], "1.0.0")


def test_fetch_openapi_document_file_url_returns_document():
    document = build_openapi_document()
    with faults.start_proxy() as server:
        server.add_rule("GET", "/api.yml", faults.respond_with(200, text=yaml.safe_dump(document)))
        assert bump.fetch_openapi_document(f"{server.url}/api.yml", "n8n@3.6.5") == ("3.6.5", document)


@pytest.mark.parametrize(
    ("content", "version", "cause"),
    [
        ("openapi: 3.0.0\npaths: {}", None, "--version 3.6.5"),
        ("<html>", "3.6.5", "not an OpenAPI document"),
        ("openapi: 3.0.0\npaths: {/tags: {$ref: ./tags.yml}}", "3.6.5", "another file, ./tags.yml"),
        (None, "3.6.5", "cannot be read"),
    ],
)
def test_fetch_openapi_document_unusable_file_names_cause(tmp_path, content, version, cause):
    if content:
        (tmp_path / "api.yml").write_text(content, encoding="utf-8")
    with pytest.raises(N8nwrightError, match=cause):
        bump.fetch_openapi_document(str(tmp_path / "api.yml"), version)


def test_fetch_openapi_document_bare_version_3_is_refused():
    with pytest.raises(N8nwrightError, match="has no npm package"):
        bump.fetch_openapi_document("3.6.5")


def test_add_release_unsafe_or_ambiguous_tool_is_pending(checkout):
    document = build_openapi_document()
    path_item = document["paths"]["/notes/{id}"]
    path_item["get"]["parameters"], path_item["put"]["parameters"] = (
        [build_query_parameter("includeWorkflows")],
        [build_query_parameter("dryRun")],
    )
    path_item["delete"]["responses"] = {"200": {"content": {"application/gzip": {}}}}
    bump.add_version(checkout, "1.1.0", document)
    management = read_spec(checkout / "spec")[1]
    assert list(management.operations) == ["n8n_notes_create"]
    for method, reason in (("GET", "no `accessCheck`"), ("PUT", "needs `rename`"), ("DELETE", "not JSON")):
        assert reason in management.pending[f"{method} /notes/{{noteId}}"]


def test_add_release_failure_leaves_checkout_unchanged(checkout):
    before, document = read_files(checkout), build_openapi_document()
    del document["paths"]["/notes"]
    with pytest.raises(N8nwrightError, match="no release has this operation"):
        bump.add_version(checkout, "1.0.0", document)
    with faults.start_proxy() as empty_server:
        for source, cause in (
            ("2.41", "whole version"),
            ("latest", "whole version"),
            (empty_server.url, "does not report"),
        ):
            result = CliRunner().invoke(bump.main, [source])
            assert (result.exit_code, cause in result.output) == (1, True), result.output
    assert read_files(checkout) == before


def test_extract_from_npm_package_equals_committed_extract():
    version, document = bump.fetch_openapi_document("2.34.6")
    assert render_extract(document, version).encode() == (SPEC_DIRECTORY / "openapi/2.34.6.yaml").read_bytes()


@pytest.mark.parametrize("version", VERSIONS)
def test_extract_each_version_has_no_prose(version):
    def find_sentences(value):
        if isinstance(value, dict | list):
            return [
                text
                for child in (value.values() if isinstance(value, dict) else value)
                for text in find_sentences(child)
            ]
        return [value] if isinstance(value, str) and value.count(" ") > 2 else []

    assert find_sentences(load_extract(version)) == []
