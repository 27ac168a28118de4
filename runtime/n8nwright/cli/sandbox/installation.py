"""Install an n8n release from npm into the cache."""

import json
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from n8nwright.common import nodejs, paths
from n8nwright.common.nodejs import ProgressCallback
from n8nwright.errors import N8nwrightError
from n8nwright.n8n import capabilities

RELEASE_PATTERN = re.compile(r"(?:v|n8n@)?([0-9]+\.[0-9]+\.[0-9]+)")
# Older releases download xlsx from a CDN. This is the registry package that newer releases use instead.
_MANIFEST = {"private": True, "overrides": {"xlsx": "npm:@e965/xlsx@0.20.3"}}
_SQLITE_BINDING = Path("build", "Release", "node_sqlite3.node")


@dataclass(frozen=True)
class Installation:
    """The directories of an installed n8n package and of the Node.js that runs it."""

    node_home: Path
    package: Path


def parse_release_number(version: str) -> str:
    """Return `version` as `MAJOR.MINOR.PATCH`, without a `v` or `n8n@` prefix.

    Raise `N8nwrightError` if it is invalid.
    """
    if not (match := RELEASE_PATTERN.fullmatch(version.strip())):
        raise N8nwrightError(f"{version!r} is not an n8n release. Give all three numbers, as in 2.27.4.")
    return match[1]


def install(version: str, progress: ProgressCallback) -> Installation:
    """Install n8n `version` into the cache unless it is already there, and return its directories."""
    version = parse_release_number(version)
    node_major = nodejs.NODE_MAJOR if capabilities.runs_on_latest_nodejs(version) else 24
    node_home = nodejs.ensure_node_installed(progress, node_major)
    directory = paths.get_cache_dir().resolve() / f"n8n-{version}"

    def install_packages() -> None:
        _require_compiler()
        progress(f"Installing n8n {version} into {directory}. This takes a few minutes, once.")
        _download_packages(version, directory, node_home, progress)
        _install_sqlite_binding(directory / "node_modules" / "sqlite3", node_home, progress)

    nodejs.install_once(directory, f"n8n {version}", install_packages, progress)
    return Installation(node_home, directory / "node_modules" / "n8n")


def _require_compiler() -> None:
    """Raise `N8nwrightError` before the long download if build tools are missing.

    On Windows, node-gyp locates Visual Studio.
    """
    if sys.platform == "win32":
        return
    required_programs = ["make", (os.environ.get("CC") or "cc").split()[0], (os.environ.get("CXX") or "g++").split()[0]]
    if missing := [program for program in required_programs if not shutil.which(program)]:
        raise N8nwrightError(
            f"n8n's SQLite module has to be compiled, and PATH has no {', '.join(missing)}. Install a C++ compiler "
            "and make (Debian, Ubuntu: `apt install build-essential`; macOS: `xcode-select --install`) and try again."
        )


def _download_packages(version: str, directory: Path, node_home: Path, progress: ProgressCallback) -> None:
    (directory / "package.json").write_text(json.dumps(_MANIFEST), encoding="utf-8")
    # Install scripts would run the code of two thousand packages, and fetch binaries from outside the registry.
    arguments = ["install", f"n8n@{version}", "--ignore-scripts", "--no-audit", "--no-fund"]
    command = [*nodejs.build_npm_command(node_home), *arguments]
    nodejs.run_step(
        f"Downloading n8n {version}", command, directory, nodejs.build_node_environment(node_home), progress
    )


def _install_sqlite_binding(package: Path, node_home: Path, progress: ProgressCallback) -> None:
    """Compile sqlite3, the only module that requires it. n8n releases with the same sqlite3 version share one build."""
    version = json.loads((package / "package.json").read_bytes())["version"]
    build_cache_directory = node_home.with_name(f"sqlite3-{version}")

    def compile_binding() -> None:
        progress("Compiling SQLite")
        node_gyp = nodejs.get_npm_package_directory(node_home) / "node_modules" / "node-gyp" / "bin" / "node-gyp.js"
        command = [str(nodejs.get_node_executable(node_home)), str(node_gyp), "rebuild", "--jobs=max"]
        nodejs.run_step("Compiling SQLite", command, package, _build_environment(node_home), progress)
        shutil.copy(package / _SQLITE_BINDING, build_cache_directory)

    nodejs.install_once(build_cache_directory, "SQLite", compile_binding, progress)
    (package / _SQLITE_BINDING).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(build_cache_directory / _SQLITE_BINDING.name, package / _SQLITE_BINDING)


def _build_environment(node_home: Path) -> dict[str, str]:
    environment = {**nodejs.build_node_environment(node_home), "npm_config_python": sys.executable}
    if sys.platform != "win32":
        # Use the headers of the installed Node.js, so that none are downloaded. -O1 compiles much faster than -O3.
        environment |= {"npm_config_nodedir": str(node_home), "CPATH": str(node_home / "include"), "CFLAGS": "-O1"}
    return environment
