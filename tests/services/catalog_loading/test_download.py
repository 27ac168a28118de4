"""Tests of downloading and caching node catalogs."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from n8nwright.errors import N8nwrightError
from n8nwright.services.catalog_loading import download
from n8nwright.services.catalog_loading.download import (
    CatalogUnavailableError,
    InstanceKey,
    build_instance_catalog,
    load_npm_catalog,
    open_cached_instance_catalog,
)
from tests.support.catalog import WIDGET_NODE_TYPE
from tests.support.servers.fake_npm import AI_PACKAGE, BASE_PACKAGE, FakeNpm


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("N8NWRIGHT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def npm(monkeypatch):
    monkeypatch.setattr(download, "run_npm", fake := FakeNpm())
    fake.manifests["7.0.0"] = {BASE_PACKAGE: "7.0.1", "express": "^5"}
    fake.versions[BASE_PACKAGE] = ["7.0.1"]
    return fake


def fetch_catalog(version="7.0.0"):
    return load_npm_catalog(version, progress=print)


def test_catalog_from_npm_concurrent_callers_download_manifest_version_once(npm):
    with ThreadPoolExecutor(4) as pool:
        catalogs = list(pool.map(fetch_catalog, ["7.0.0"] * 4))
    assert npm.packed == ["n8n-nodes-base@7.0.1"]
    for catalog in catalogs:
        assert set(catalog.get_type_names()) == {"n8n-nodes-base.widget", "n8n-nodes-base.widgetTool"}


def test_catalog_from_npm_corrupt_cache_is_rebuilt_once(npm, cache_directory):
    fetch_catalog()
    [path] = cache_directory.glob("catalogs/*.sqlite")
    path.write_bytes(path.read_bytes()[:5000])
    assert fetch_catalog().n8n_version == fetch_catalog().n8n_version == "7.0.0"
    assert len(npm.packed) == 2


def test_catalog_from_npm_unwritable_cache_returns_catalog(npm, cache_directory):
    # root ignores permissions, so a file at the directory's path makes the cache unwritable.
    cache_directory.write_bytes(b"")
    assert fetch_catalog().list_versions("n8n-nodes-base.widget") == [1, 2]


@pytest.mark.parametrize("version", ["", "latest", "^2.0.0", "../2.0.0", "2.0.0\n", "2.0.0 & dir", "2.0.0-a.tgz"])
def test_catalog_from_npm_inexact_version_downloads_nothing(npm, version):
    with pytest.raises(N8nwrightError, match="not a release of n8n,"):
        fetch_catalog(version)
    npm.manifests["7.0.0"][BASE_PACKAGE] = version
    npm.versions[BASE_PACKAGE] = [version]
    with pytest.raises(CatalogUnavailableError):
        fetch_catalog()
    assert npm.packed == []


def test_catalog_from_instance_new_fingerprint_replaces_cached_file(tmp_path, cache_directory):
    download_path = tmp_path / "nodes.json"
    old_key, new_key = InstanceKey("https://n8n.example", "-1"), InstanceKey("https://n8n.example", 'W/"2"')
    assert open_cached_instance_catalog(old_key) is None
    for key, name in ((old_key, "acme.old"), (new_key, "acme.new")):
        download_path.write_text(json.dumps([WIDGET_NODE_TYPE | {"name": name}]), encoding="utf-8")
        assert list(build_instance_catalog(key, "7.0.0", download_path, print).get_type_names()) == [name]
    assert open_cached_instance_catalog(old_key) is None
    assert open_cached_instance_catalog(new_key).from_instance
    assert len(list(cache_directory.glob("catalogs/*.sqlite"))) == 1


@pytest.mark.parametrize("content", ["<html>Sign in</html>", '{"status": "error"}', '[{"name": "cut'])
def test_catalog_from_instance_invalid_download_is_rejected_and_not_cached(tmp_path, content):
    (tmp_path / "nodes.json").write_text(content, encoding="utf-8")
    key = InstanceKey("https://n8n.example", "1")
    with pytest.raises(N8nwrightError, match="could not be made into a catalog"):
        build_instance_catalog(key, "7.0.0", tmp_path / "nodes.json", print)
    assert open_cached_instance_catalog(key) is None


def test_catalog_from_npm_without_n8n_package_uses_highest_patch_up_to_own(npm):
    npm.versions = {BASE_PACKAGE: ["3.5.4", "3.5.5", "3.5.7", "3.6.0"], AI_PACKAGE: ["3.4.2", "3.5.6", "3.5.6-rc.1"]}
    catalog = fetch_catalog("3.5.6")
    assert npm.packed == [f"{BASE_PACKAGE}@3.5.5", f"{AI_PACKAGE}@3.5.6"]
    assert (catalog.n8n_version, catalog.fallback_note) == ("3.5.6", None)


def test_catalog_from_npm_with_pinned_package_missing_uses_same_minor(npm):
    npm.manifests["2.41.3"] = {BASE_PACKAGE: "2.41.2", AI_PACKAGE: "2.41.2"}
    npm.versions = {BASE_PACKAGE: ["2.41.2"], AI_PACKAGE: ["2.41.1"]}
    assert fetch_catalog("2.41.3").fallback_note is None
    assert npm.packed == [f"{BASE_PACKAGE}@2.41.2", f"{AI_PACKAGE}@2.41.1"]


@pytest.mark.parametrize("failure_attribute", ["missing_tarballs", "empty_tarballs"])
def test_catalog_from_npm_with_unusable_tarball_uses_next_release_until_fixed(npm, failure_attribute):
    npm.publish("2.41.1", "3.5.0", "3.7.2")
    getattr(npm, failure_attribute).add(f"{AI_PACKAGE}@3.7.2")
    assert "catalog of n8n 3.5.0 for n8n 3.7.9" in fetch_catalog("3.7.9").fallback_note
    getattr(npm, failure_attribute).clear()
    assert fetch_catalog("3.7.9").fallback_note is None


def test_catalog_from_npm_without_ai_package_returns_partial_fallback_until_fixed(npm):
    npm.versions = {BASE_PACKAGE: ["3.7.2"]}
    assert "without the AI nodes" in fetch_catalog("3.7.9").fallback_note
    npm.publish("3.7.2")
    assert fetch_catalog("3.7.9").fallback_note is None


def test_catalog_from_npm_offline_returns_nearest_valid_cached_catalog(npm, cache_directory):
    npm.publish("2.27.4", "2.40.0", "2.41.1")
    for version in ("2.27.4", "2.40.0", "2.41.1"):
        fetch_catalog(version)
    next(cache_directory.glob("catalogs/n8n-2.41.1*.sqlite")).write_bytes(b"damaged")
    npm.error_code, npm.call_count = "ECONNREFUSED", 0
    message = fetch_catalog("3.7.9").fallback_note
    assert "catalog of n8n 2.40.0 for n8n 3.7.9" in message
    assert "cannot be reached" in message
    assert npm.call_count == 1
