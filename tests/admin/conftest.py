"""Fixtures for a user with an empty home directory and a keyring, and a mock of the n8n routes that `login` needs."""

import os
import shutil
from pathlib import Path

import keyring
import pytest
from click.testing import CliRunner

from n8nwright.admin.profiles.store import get_profiles_path
from n8nwright.cli.main import cli
from n8nwright.common.paths import get_cache_dir
from tests.admin.file_keyring import FileKeyring
from tests.support.servers.proxy import respond_with, start_proxy

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "admin" / "samples"


@pytest.fixture(autouse=True)
def home(clean_environment, tmp_path):
    """Yield an empty home directory, which is also the working directory, with a file-based keyring."""
    # Restored afterwards, so that variables that a command sets do not leak into other tests.
    original_environment = dict(os.environ)
    os.environ["N8NWRIGHT_CACHE_DIR"] = str(get_cache_dir())
    home = tmp_path / "home"
    home.mkdir()
    for name in [
        name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "COPILOT_", "OPENCODE_"))
    ]:
        del os.environ[name]
    os.environ.update(
        HOME=str(home),
        USERPROFILE=str(home),
        APPDATA=str(home / "AppData" / "Roaming"),
        LOCALAPPDATA=str(home / "AppData" / "Local"),
        PYTHON_KEYRING_BACKEND=f"{FileKeyring.__module__}.FileKeyring",
        PYTHONPATH=str(ROOT),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.setattr(keyring.core, "_keyring_backend", FileKeyring())
        yield home
    os.environ.clear()
    os.environ.update(original_environment)


@pytest.fixture
def run_cli():
    """Return a function that runs the CLI in this process, asserts its exit code and returns its output."""

    def run_cli(*arguments, stdin=None, exit_code=0):
        result = CliRunner().invoke(
            cli, [str(argument) for argument in arguments], stdin, catch_exceptions=False, prog_name="n8nwright"
        )
        assert result.exit_code == exit_code, result.output
        assert "failed with an unexpected" not in result.output
        return result.output

    return run_cli


@pytest.fixture
def mock_n8n():
    """Yield a mock n8n server without routes."""
    with start_proxy() as mock:
        yield mock


@pytest.fixture
def add_login_routes():
    """Return a function that makes a mock accept any API key and login. Earlier rules take precedence."""

    def add_login_routes(mock):
        mock.add_rule("GET", "/api/v1/workflows", respond_with(200, json={"data": []}), None)
        mock.add_rule(
            "POST", "/rest/login", respond_with(200, json={}, headers={"Set-Cookie": "n8n-auth=fresh-cookie"}), None
        )
        mock.add_rule("GET", "/rest/projects/personal", respond_with(200, json={"data": {"id": "p"}}), None)
        return mock

    return add_login_routes


@pytest.fixture
def sample_profiles():
    """Install the sample profiles and their secrets, and return the path of profiles.toml."""
    get_profiles_path().parent.mkdir(parents=True)
    shutil.copy(SAMPLES / "profiles-format-1.toml", get_profiles_path())
    secrets = (SAMPLES / "keyring-format-1.json").read_text(encoding="utf-8")
    FileKeyring().set_password("n8nwright", "prod@https://n8n.example.com/automation", secrets)
    return get_profiles_path()
