"""Tests of the node catalog and its file format."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from n8nwright.domain.node_catalog.build import build_from_instance
from n8nwright.domain.node_catalog.catalog import CHECKSUM_FIELD, Catalog, CorruptCatalogError, compute_checksum
from n8nwright.domain.workflow.model import BASE
from tests.support.catalog import WIDGET_NODE_TYPE, build_small_catalog, load_catalog
from tests.support.rest_client import wait_until

SLACK = f"{BASE}slack"


def test_describe_each_version_returns_its_description(catalog):
    assert catalog.list_versions(SLACK)[:3] == [1, 2, 2.1]
    assert catalog.get_description(SLACK, 1)["version"] == 1
    assert catalog.get_description(SLACK, 2.0) is catalog.get_description(SLACK, 2.1) is catalog.get_description(SLACK)
    assert catalog.get_description(SLACK, 99) is None


def test_catalog_unknown_type_has_no_versions_or_description(catalog):
    assert catalog.list_versions("n8n-nodes-acme.widget") == []
    assert catalog.get_description("n8n-nodes-acme.widget") is None


def test_default_version_with_higher_version_matches_editor(catalog):
    assert catalog.list_versions(f"{BASE}kafka") == [1, 2]
    assert catalog.get_default_version(f"{BASE}kafka") == 1


def test_output_schema_node_and_tool_variant_use_nearest_version(catalog):
    schema = catalog.get_output_schema(SLACK, 2.1, "message", "post")
    assert "channel" in schema["properties"]
    assert catalog.get_output_schema(f"{SLACK}Tool", 2.1, "message", "post") == schema
    assert catalog.get_output_schema(SLACK, 2.1, "message", "unheardOf") is None


def test_describe_concurrent_cache_eviction_returns_correct_descriptions(catalog):
    names = list(catalog.get_type_names())
    with ThreadPoolExecutor(8) as pool:
        assert [description["name"] for description in pool.map(catalog.get_description, names)] == names


def test_catalog_file_truncated_after_opening_stays_readable(tmp_path):
    catalog = build_small_catalog(tmp_path, [WIDGET_NODE_TYPE])
    (tmp_path / "catalog.sqlite").write_bytes(b"")
    assert catalog.get_description(WIDGET_NODE_TYPE["name"]) == WIDGET_NODE_TYPE


def test_catalog_corrupt_file_is_rejected(tmp_path):
    build_small_catalog(tmp_path, [WIDGET_NODE_TYPE])
    path = tmp_path / "catalog.sqlite"
    content = path.read_bytes()
    flipped = (
        content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :]
        for offset in range(0, len(content), 997)
    )
    for corrupt_content in (b"", content[:-1], b"<html>", *flipped):
        path.write_bytes(corrupt_content)
        with pytest.raises(CorruptCatalogError):
            Catalog(path)


def test_catalog_other_format_version_is_rejected(tmp_path):
    build_small_catalog(tmp_path, [WIDGET_NODE_TYPE])
    path = tmp_path / "catalog.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 1")
    content = bytearray(path.read_bytes())
    content[CHECKSUM_FIELD] = compute_checksum(content)
    path.write_bytes(content)
    with pytest.raises(CorruptCatalogError, match="another format"):
        Catalog(path)


def extract_structure(description):
    """Return the parts of `description` that determine what a node accepts, without the text of tool variants."""
    keys = ("name", "type", "required", "displayOptions", "noDataExpression")
    properties = [
        [*map(prop.get, keys), [option.get("value") for option in prop.get("options", ())]]
        + ([] if prop["name"] in {"toolDescription", "descriptionType", "message"} else [prop])
        for prop in description["properties"]
    ]
    ports = [
        [port if isinstance(port, str) else (port["type"], port.get("required"), port.get("filter")) for port in side]
        for side in (description["inputs"], description["outputs"])
    ]
    return sorted(properties, key=lambda prop: prop[0]), ports, description.get("credentials")


def test_catalog_from_npm_equals_instance_catalog(instance, tmp_path):
    login = {"emailOrLdapLoginId": instance.email, "password": instance.password}
    cookie = httpx.post(f"{instance.url}/rest/login", json=login, timeout=60).headers["set-cookie"].partition(";")[0]

    def download_node_types():
        """Return the file's content, or False if it is incomplete: n8n serves it while still writing it."""
        content = httpx.get(f"{instance.url}/types/nodes.json", headers={"cookie": cookie}, timeout=60).content
        return content.rstrip().endswith(b"\n]") and content

    (tmp_path / "nodes.json").write_bytes(wait_until(download_node_types))
    build_from_instance(tmp_path / "catalog.sqlite", instance.version, "fingerprint", tmp_path / "nodes.json")
    instance_catalog, npm_catalog = Catalog(tmp_path / "catalog.sqlite"), load_catalog(instance.version)

    assert instance_catalog.from_instance and not npm_catalog.from_instance
    disabled_by_default = {f"{BASE}{name}" for name in ("executeCommand", "executeCommandTool", "localFileTrigger")}
    assert set(npm_catalog.get_type_names()) ^ set(instance_catalog.get_type_names()) <= disabled_by_default
    for name in instance_catalog.get_type_names():
        assert npm_catalog.list_versions(name) == instance_catalog.list_versions(name)
        assert extract_structure(npm_catalog.get_description(name)) == extract_structure(
            instance_catalog.get_description(name)
        ), name
    assert "__CUSTOM_API_CALL__" not in json.dumps(instance_catalog.get_description(SLACK))
