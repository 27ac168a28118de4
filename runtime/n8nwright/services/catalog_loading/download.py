"""Build and cache a node catalog, from n8n's npm packages or from an instance's node list.

Every function here blocks, so call it in a thread.
"""

import json
import logging
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from n8nwright.common.connection import hash_instance_url
from n8nwright.common.nodejs import NpmError, ProgressCallback, run_npm
from n8nwright.common.paths import get_shared_cache_dir, write_atomically
from n8nwright.domain.node_catalog.catalog import FORMAT_VERSION, Catalog, CorruptCatalogError
from n8nwright.domain.workflow.model import BASE, LANGCHAIN
from n8nwright.errors import N8nwrightError
from n8nwright.services.catalog_loading.package_versions import (
    PackageVersions,
    filter_stable_versions,
    match_packages,
    rank_versions,
)

logger = logging.getLogger(__name__)

_PACKAGES = (BASE.removesuffix("."), LANGCHAIN.removesuffix("."))
# npm would take anything looser as a range, a tag, a URL or a path.
_RELEASE = re.compile(
    r"\d{1,6}\.\d{1,6}\.\d{1,6}(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?(?<!\.tgz)(?<!\.tar)(?<!\.gz)", re.A | re.I
)
_LOGIN_HINT = "With N8N_EMAIL and N8N_PASSWORD set, the nodes are read from the instance instead."
_VIEW_TIMEOUT_SECONDS = 60
_PACK_TIMEOUT_SECONDS = 300
_BUILD_TIMEOUT_SECONDS = 300
_MAX_FALLBACK_DOWNLOADS = 3
_NOT_IN_REGISTRY = "the npm registry does not have the node packages"


class CatalogUnavailableError(N8nwrightError):
    """No catalog is cached, and none could be downloaded for `n8n_version` because of `reason`."""

    def __init__(self, n8n_version: str, reason: str) -> None:
        """Store `n8n_version` and `reason`, and build the message."""
        super().__init__(
            f"No node catalog is available for n8n {n8n_version}: {reason}. Try again in a minute. {_LOGIN_HINT}"
        )
        self.n8n_version = n8n_version
        self.reason = reason


class CatalogBuildError(N8nwrightError):
    """The downloaded node descriptions could not be converted because of `cause`."""

    def __init__(self, cause: str) -> None:
        """Store `cause` and build the message."""
        super().__init__(f"The node descriptions could not be made into a catalog ({cause}).")
        self.cause = cause


class InstanceKey(NamedTuple):
    """The cache key of an instance's node catalog."""

    instance_url: str
    # Any text that changes when the instance's nodes do.
    fingerprint: str


def load_npm_catalog(n8n_version: str, progress: ProgressCallback) -> Catalog:
    """Return the catalog of `n8n_version`, or else the nearest in the registry or the cache, marked as a fallback.

    A release whose own catalog is cached needs no network.
    """
    _check_release("n8n", n8n_version)
    if catalog := _open_catalog(_get_release_file(n8n_version), None):
        return catalog
    reason = _NOT_IN_REGISTRY
    try:
        catalog = _download_nearest_catalog(n8n_version, progress)
    except (N8nwrightError, OSError) as error:
        reason = str(error).rstrip(".")
    if not (catalog := catalog or open_nearest_cached_catalog(n8n_version)):
        raise CatalogUnavailableError(n8n_version, reason)
    if note := set_fallback_note(catalog, n8n_version, reason).fallback_note:
        progress(note)
    return catalog


def open_nearest_cached_catalog(n8n_version: str) -> Catalog | None:
    """Open the undamaged catalog in the cache whose release is nearest to `n8n_version`."""
    versions = rank_versions(n8n_version, _list_cached_versions(), {})
    return next(filter(None, (_open_catalog(_get_release_file(version), None) for version in versions)), None)


def set_fallback_note(catalog: Catalog, n8n_version: str, reason: str) -> Catalog:
    """Set the `fallback_note` of `catalog`, which is None if it is the complete catalog of `n8n_version`."""
    has_ai_nodes = catalog.from_instance or any(name.startswith(LANGCHAIN) for name in catalog.get_type_names())
    catalog.fallback_note, catalog.target_version = None, n8n_version
    if catalog.n8n_version != n8n_version or not has_ai_nodes:
        catalog.fallback_note = (
            f"Using the node catalog of n8n {catalog.n8n_version}{'' if has_ai_nodes else ' without the AI nodes'} "
            f"for n8n {n8n_version}: {reason}. Nodes that it lacks are not checked."
        )
    return catalog


def is_release(version: str) -> bool:
    """Return whether `version` names exactly one release."""
    return len(version) <= 64 and bool(_RELEASE.fullmatch(version))


def open_cached_instance_catalog(key: InstanceKey) -> Catalog | None:
    """Return the cached catalog of the instance in `key`, or None if it is missing or its fingerprint differs."""
    return _open_catalog(_get_instance_file(key), key.fingerprint)


def build_instance_catalog(key: InstanceKey, n8n_version: str, nodes_json: Path, progress: ProgressCallback) -> Catalog:
    """Build a catalog from `nodes_json`, the instance's /types/nodes.json, replacing its previous catalog."""

    def build_catalog(target: Path) -> None:
        _run_builder([str(target), n8n_version, "instance", key.fingerprint, str(nodes_json)], progress)

    return _open_or_build(_get_instance_file(key), key.fingerprint, build_catalog)


def _get_instance_file(key: InstanceKey) -> Path:
    return _get_cache_file(f"instance-{hash_instance_url(key.instance_url)}")


def _get_release_file(n8n_version: str) -> Path:
    return _get_cache_file(f"n8n-{n8n_version}")


def _list_cached_versions() -> list[str]:
    pattern = _get_release_file("*")
    prefix, suffix = pattern.name.split("*")
    names = (path.name for path in pattern.parent.glob(pattern.name))
    return filter_stable_versions(name.removeprefix(prefix).removesuffix(suffix) for name in names)


def _get_cache_file(name: str) -> Path:
    # With the format in the name, two releases of n8nwright can share a cache.
    return get_shared_cache_dir() / "catalogs" / f"{name}.v{FORMAT_VERSION}.sqlite"


def _open_catalog(path: Path, fingerprint: str | None) -> Catalog | None:
    with suppress(CorruptCatalogError):
        if (catalog := Catalog(path)).fingerprint == fingerprint:
            return catalog
    return None


def _open_or_build(path: Path, fingerprint: str | None, build: Callable[[Path], None]) -> Catalog:
    if catalog := _open_catalog(path, fingerprint):
        return catalog
    # If the cache is read-only or full, this process still works, and the next start downloads again.
    with ExitStack() as stack:
        # After the timeout this process builds its own copy, and the write is atomic.
        with suppress(OSError, Timeout):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=_PACK_TIMEOUT_SECONDS))
        if catalog := _open_catalog(path, fingerprint):
            return catalog
        built_path = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
        build(built_path)
        with suppress(OSError):
            write_atomically(path, built_path.read_bytes())
        return Catalog(built_path)


def _download_nearest_catalog(n8n_version: str, progress: ProgressCallback) -> Catalog | None:
    """Try the packages in n8n's manifest, then those of its minor version, then the nearest other releases."""
    progress(f"Looking up the node packages of n8n {n8n_version} with npm")
    if (exact := _fetch_manifest_packages(n8n_version, progress)) and (
        catalog := _download_catalog(_get_release_file(n8n_version), n8n_version, exact, progress)
    ):
        return catalog
    available = {package: _fetch_versions(package, progress) for package in _PACKAGES}
    if catalog := _download_first_available(n8n_version, available, "n8n", _list_cached_versions(), progress):
        return catalog
    # A mirror may have no AI package at all. The file name keeps such a catalog from passing as a complete one.
    return _download_first_available(n8n_version, {_PACKAGES[0]: available[_PACKAGES[0]]}, "base", [], progress)


def _download_first_available(
    n8n_version: str, available: PackageVersions, file_prefix: str, cached: list[str], progress: ProgressCallback
) -> Catalog | None:
    attempted: list[dict[str, str]] = []
    for version in [n8n_version, *rank_versions(n8n_version, cached, available)]:
        path = _get_cache_file(f"{file_prefix}-{version}")
        if catalog := _open_catalog(path, None):
            return catalog
        packages = match_packages(version, available)
        if packages and packages not in attempted and len(attempted) <= _MAX_FALLBACK_DOWNLOADS:
            attempted.append(packages)
            if catalog := _download_catalog(path, version, packages, progress):
                return catalog
    return None


def _download_catalog(
    path: Path, n8n_version: str, packages: dict[str, str], progress: ProgressCallback
) -> Catalog | None:
    """Return None if the registry lacks a tarball of `packages`, or one holds no readable node descriptions."""

    def build_catalog(target: Path) -> None:
        progress(f"Downloading the node descriptions of n8n {n8n_version} with npm")
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            specifiers = [f"{package}@{version}" for package, version in packages.items()]
            arguments = ["pack", "--ignore-scripts", "--loglevel=error", *specifiers]
            run_npm(arguments, directory, progress, _PACK_TIMEOUT_SECONDS)
            _run_builder([str(target), n8n_version, "npm", *map(str, sorted(directory.glob("*.tgz")))], progress)

    try:
        return _open_or_build(path, None, build_catalog)
    except NpmError as error:
        if not error.is_package_missing:
            raise
    except CatalogBuildError as error:
        logger.warning("n8n %s: %s", n8n_version, error)
    return None


def _fetch_manifest_packages(n8n_version: str, progress: ProgressCallback) -> dict[str, str]:
    """Return the node packages that the `n8n` package pins. n8n 3 is not published as that package."""
    dependencies = _fetch_field(f"n8n@{n8n_version}", "dependencies", progress)
    if not isinstance(dependencies, dict):
        return {}
    packages = {name: str(dependencies[name]) for name in _PACKAGES if name in dependencies}
    return packages if all(map(is_release, packages.values())) else {}


def _fetch_versions(package: str, progress: ProgressCallback) -> list[str]:
    versions = _fetch_field(package, "versions", progress)
    # npm prints a list of one version as a string.
    return filter_stable_versions(versions if isinstance(versions, list) else [versions])


def _fetch_field(specifier: str, field: str, progress: ProgressCallback) -> object:
    """Return `field` of the package's manifest, or None if the registry does not have `specifier`."""
    try:
        with tempfile.TemporaryDirectory() as directory:
            output = run_npm(["view", specifier, field, "--json"], Path(directory), progress, _VIEW_TIMEOUT_SECONDS)
        return json.loads(output or "null")
    except NpmError as error:
        if not error.is_package_missing:
            raise
        return None
    except ValueError as error:
        raise N8nwrightError(f"npm view {specifier} did not print JSON") from error


def _check_release(package: str, version: str) -> None:
    if not is_release(version):
        raise N8nwrightError(f"{version[:64]!r} is not a release of {package}, such as 2.27.4. {_LOGIN_HINT}")


def _run_builder(arguments: list[str], progress: ProgressCallback) -> None:
    progress("Building the node catalog")
    # -P keeps the working directory off the import path. Our own stdin and stdout may be carrying MCP.
    command = [sys.executable, "-P", "-m", "n8nwright.domain.node_catalog.build", *arguments]
    try:
        process = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_BUILD_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise N8nwrightError(f"building the catalog timed out after {_BUILD_TIMEOUT_SECONDS} s") from error
    if process.returncode < 0:
        raise N8nwrightError(f"building the catalog was terminated by signal {-process.returncode}")
    if process.returncode:
        raise CatalogBuildError(process.stderr.strip().rpartition("\n")[2] or f"exit status {process.returncode}")
