"""The application's directories, and atomic file writes.

During a call of a signed-in user, the cache, data and state directories are that user's own, so a new kind of file is
private by default. Call these functions at each use, never at import. A test lists the users of the shared directories.
"""

import hashlib
import os
import tempfile
from pathlib import Path

from platformdirs import PlatformDirs

from n8nwright.common.current_user import current_user

_DIRS = PlatformDirs("n8nwright", appauthor=False)


def get_cache_dir() -> Path:
    """Return the current user's directory for data that can be downloaded again."""
    return _get_user_subdirectory("cache") or get_shared_cache_dir()


def get_config_dir() -> Path:
    """Return the directory for the operator's configuration files."""
    return _get_home_subdirectory("config") or _DIRS.user_config_path


def get_data_dir() -> Path:
    """Return the current user's directory for persistent data."""
    return _get_user_subdirectory("data") or _get_home_subdirectory("data") or _DIRS.user_data_path


def get_state_dir() -> Path:
    """Return the current user's directory for runtime state."""
    return _get_user_subdirectory("state") or get_shared_state_dir()


def get_shared_cache_dir() -> Path:
    """Return the cache directory that all signed-in users share. N8NWRIGHT_CACHE_DIR overrides it."""
    return Path(os.environ.get("N8NWRIGHT_CACHE_DIR") or _DIRS.user_cache_path)


def get_shared_state_dir() -> Path:
    """Return the state directory that all signed-in users share, for locks, logs and records of sent requests."""
    return _get_home_subdirectory("state") or _DIRS.user_state_path


def _get_user_subdirectory(name: str) -> Path | None:
    """Return the subdirectory `name` of the signed-in user's directory, or None if there is no such user."""
    user = current_user.get()
    return get_shared_state_dir() / "users" / user.directory_name / name if user else None


def _get_home_subdirectory(name: str) -> Path | None:
    """Return the subdirectory `name` of N8NWRIGHT_HOME, or None if that variable is unset.

    N8NWRIGHT_HOME holds everything but the cache.
    """
    home = os.environ.get("N8NWRIGHT_HOME")
    return Path(home, name) if home else None


def hash_file_name(key: str) -> str:
    """Return a file name for `key`, which may have any characters and length, also on a case-insensitive volume."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]


def write_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write `content` to `path` so that readers never see a partial file. The default `mode` is owner-only."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    temporary_path = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        temporary_path.chmod(mode)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
