"""Shared test setup: an isolated environment, deterministic property tests, the node catalog and real n8n instances."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from n8nwright.generated.versions import NEWEST
from tests.support.instances import VERSIONS, InstancePool

USER_VARIABLE_PATTERN = re.compile(r"N8N_|N8NWRIGHT_(?!TEST_|CACHE_DIR$)")
OPT_IN_MARKERS = ("conformance", "hosts", "serial", "sign_in")
INSTANCE_POOL_KEY = pytest.StashKey[InstancePool]()

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def isolate_environment(patch, directory):
    """Patch the environment so that no test reaches the developer's n8n, profiles or keyring."""
    for name in filter(USER_VARIABLE_PATTERN.match, list(os.environ)):
        patch.delenv(name)
    patch.setenv("N8NWRIGHT_HOME", tempfile.mkdtemp(prefix="home-", dir=directory))
    # Not a URL, so that no test reaches the public template library.
    patch.setenv("N8NWRIGHT_TEMPLATES_URL", "unavailable")
    patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


def pytest_configure(config):
    # Each pytest-xdist worker has its own pool, so no two tests ever use one instance at the same time.
    instances = InstancePool(Path(tempfile.mkdtemp(prefix="n8nwright-tests-")), os.getpid())
    config.add_cleanup(lambda: shutil.rmtree(instances.directory, ignore_errors=True))
    config.add_cleanup(instances.stop_all)
    config.stash[INSTANCE_POOL_KEY] = instances
    # Isolate collection too, and fixtures with a wider scope than one test.
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    isolate_environment(patch, instances.directory)


def get_required_versions(item):
    """Return the n8n versions that the test `item` needs."""
    versions = {NEWEST} if "newest_instance" in item.fixturenames else set()
    if "instance" in item.fixturenames and hasattr(item, "callspec"):
        versions |= {version for version in VERSIONS if version == item.callspec.params.get("instance")}
    return versions


def deselect_opt_in_tests(config, items):
    """Remove from `items` the tests with an opt-in marker that the `-m` expression does not name.

    A default expression in `addopts` would not do: `-m live` would replace it and select the serial tests.
    """
    markers = [marker for marker in OPT_IN_MARKERS if marker not in config.option.markexpr]
    deselected = [item for item in items if any(map(item.get_closest_marker, markers))]
    config.hook.pytest_deselected(items=deselected)
    items[:] = [item for item in items if item not in deselected]


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    deselect_opt_in_tests(config, items)
    for item in filter(get_required_versions, items):
        item.add_marker(pytest.mark.live)
    yield
    # The offline tests run while n8n is installed and started.
    items.sort(key=lambda item: item.get_closest_marker("live") is not None)


def pytest_collection_finish(session):
    if not session.config.option.collectonly:
        for version in set().union(*map(get_required_versions, session.items)):
            session.config.stash[INSTANCE_POOL_KEY].prepare(version)


@pytest.fixture(autouse=True)
def clean_environment(pytestconfig):
    """Give each test an isolated environment and an empty N8NWRIGHT_HOME."""
    with pytest.MonkeyPatch.context() as patch:
        isolate_environment(patch, pytestconfig.stash[INSTANCE_POOL_KEY].directory)
        yield


@pytest.fixture(scope="session")
def catalog():
    """Return the node catalog of the default n8n version."""
    from tests.support.catalog import load_catalog

    return load_catalog()


@pytest.fixture(scope="session", params=VERSIONS)
def instance(request):
    """Return an instance of each supported n8n version.

    Later tests reuse it, so a test may modify only what it creates.
    """
    return request.config.stash[INSTANCE_POOL_KEY].get(request.param)


@pytest.fixture(scope="session")
def newest_instance(pytestconfig):
    """Return the shared instance of the newest supported n8n version."""
    return pytestconfig.stash[INSTANCE_POOL_KEY].get(NEWEST)
