"""Run Node.js and npm, from the user's PATH or from a private conda-forge installation."""

import math
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
lazy import asyncio

lazy import psutil
lazy import rattler
lazy from filelock import FileLock, Timeout

from n8nwright.common import paths
from n8nwright.errors import N8nwrightError

ProgressCallback = Callable[[str], None]

NODE_MAJOR = 26
_HEARTBEAT_SECONDS = 15
_MAX_QUOTED_LINES = 15
_CONDA_TIMEOUT_SECONDS = 900
# npm 10 and later print "npm error", earlier versions "npm ERR!".
_NPM_ERROR_LINE = re.compile(r"^npm (?:error|ERR!)(?: code (\w{1,40})$)?", re.MULTILINE)
# A mirror responds with 403 for a package that its policy blocks.
_MISSING_PACKAGE_CODES = "E403|E404|ETARGET|ENOVERSIONS"
_NPM_CAUSES = {
    _MISSING_PACKAGE_CODES: "the npm registry does not serve that package or version",
    "E401|ENEEDAUTH": "the npm registry requires a valid login",
    r"E429|E5\d\d": "the npm registry is unavailable",
    "ECONN.*|ENOTFOUND|EAI_AGAIN|E.*UNREACH|.*TIME.*OUT|ENOTCACHED": "the npm registry cannot be reached",
    ".*CERT.*|.*SIGNATURE": "the npm registry's TLS certificate is not trusted",
    "ENOSPC": "the disk is full",
    "EACCES|EPERM|EROFS": "npm cannot write to its cache or working directory",
}


class StepError(N8nwrightError):
    """The program of the step `name` exited with a non-zero `exit_code`."""

    def __init__(self, name: str, exit_code: int, message: str) -> None:
        """Store the step's `name` and its `exit_code`."""
        super().__init__(message)
        self.name = name
        self.exit_code = exit_code


class NpmError(StepError):
    """npm failed with its error `code`, if it printed one. The message never quotes npm's output."""

    def __init__(self, name: str, exit_code: int, code: str | None) -> None:
        """Build the message from the cause that npm's error `code` indicates."""
        causes = (cause for pattern, cause in _NPM_CAUSES.items() if re.fullmatch(pattern, code or ""))
        cause = next(causes, "run `npm doctor` to check npm's configuration")
        super().__init__(name, exit_code, f"{name} failed ({code or f'exit code {exit_code}'}): {cause}.")
        self.code = code
        self.is_package_missing = bool(re.fullmatch(_MISSING_PACKAGE_CODES, code or ""))


def run_npm(args: list[str], cwd: Path, progress: ProgressCallback, timeout_seconds: float = 300) -> str:
    """Run npm with `args` in `cwd` and return its standard output.

    The npm on PATH is preferred. The private npm reads the same registry and proxy settings.
    """
    if npm := shutil.which("npm"):
        command, environment = [npm], dict(os.environ)
    else:
        try:
            node_home = ensure_node_installed(progress)
        except (N8nwrightError, OSError) as error:
            raise N8nwrightError(f"npm is not on PATH, and installing a private copy failed: {error}") from error
        command, environment = build_npm_command(node_home), build_node_environment(node_home)
    try:
        return run_step(f"npm {args[0]}", [*command, *args], cwd, environment, progress, timeout_seconds)
    except NpmError:
        raise
    except StepError as error:
        raise NpmError(error.name, error.exit_code, None) from None


def ensure_node_installed(progress: ProgressCallback, major: int = NODE_MAJOR) -> Path:
    """Return the directory of the private Node.js `major`, installing it on first use."""
    directory, name = paths.get_shared_cache_dir().resolve() / f"node-{major}", f"Node {major}"
    install_once(directory, name, lambda: install_from_conda(name, [f"nodejs={major}"], directory, progress), progress)
    return directory


def get_node_executable(node_home: Path) -> Path:
    """Return the path of the `node` executable in `node_home`."""
    return node_home / "node.exe" if sys.platform == "win32" else node_home / "bin" / "node"


def get_npm_package_directory(node_home: Path) -> Path:
    """Return the directory of the npm package in `node_home`."""
    return (node_home if sys.platform == "win32" else node_home / "lib") / "node_modules" / "npm"


def build_npm_command(node_home: Path) -> list[str]:
    """Return the command that runs the npm in `node_home`."""
    return [str(get_node_executable(node_home)), str(get_npm_package_directory(node_home) / "bin" / "npm-cli.js")]


def build_node_environment(node_home: Path) -> dict[str, str]:
    """Return the user's environment with the Node.js in `node_home` first on PATH."""
    return {**os.environ, "PATH": os.pathsep.join([str(get_node_executable(node_home).parent), *os.get_exec_path()])}


def install_once(directory: Path, name: str, install: Callable[[], None], progress: ProgressCallback) -> None:
    """Call `install` to populate `directory`, unless an earlier installation completed.

    A concurrent caller waits, and an interrupted installation is restarted.
    """
    completion_marker = directory / ".installed"
    if completion_marker.exists():
        return
    with lock_directory(directory, f"Waiting for another install of {name}", progress):
        if completion_marker.exists():
            return
        if directory.exists():
            shutil.rmtree(directory)
        directory.mkdir()
        install()
        completion_marker.touch()


@contextmanager
def lock_directory(directory: Path, waiting_message: str, progress: ProgressCallback) -> Iterator[None]:
    """Hold a lock file next to `directory`. The operating system releases the lock if this process dies."""
    lock = FileLock(directory.with_name(f"{directory.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress(waiting_message)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def run_step(
    name: str,
    command: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    progress: ProgressCallback,
    timeout_seconds: float = math.inf,
) -> str:
    """Run `command` and return its standard output, or raise `StepError` on a non-zero exit code.

    The child does not inherit stdin or stdout, which may carry MCP messages.
    """
    started_at = time.monotonic()
    try:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise N8nwrightError(f"{name} could not be started: {error}") from error
    with process:
        try:
            while (remaining_seconds := started_at + timeout_seconds - time.monotonic()) > 0:
                try:
                    output, error_output = process.communicate(timeout=min(remaining_seconds, _HEARTBEAT_SECONDS))
                    break
                except subprocess.TimeoutExpired:
                    progress(f"{name}: still running after {time.monotonic() - started_at:.0f} s")
            else:
                raise N8nwrightError(f"{name} timed out after {timeout_seconds:g} s.")
        finally:
            _kill_process_tree(process)
    if not process.returncode:
        return output
    if codes := _NPM_ERROR_LINE.findall(error_output):
        raise NpmError(name, process.returncode, next(filter(None, codes), None))
    lines = [line for line in (error_output or output).splitlines() if not line.startswith("npm ")]
    message = "\n".join([f"{name} failed with exit code {process.returncode}:", *lines[-_MAX_QUOTED_LINES:]])
    raise StepError(name, process.returncode, message)


def _kill_process_tree(process: subprocess.Popen[str]) -> None:
    """Kill `process` and its descendants. npm is often a wrapper script whose child does the work."""
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()


def install_from_conda(name: str, specs: Sequence[str], prefix: Path, progress: ProgressCallback) -> None:
    """Install the conda-forge packages in `specs` into the directory `prefix`."""

    async def install() -> None:
        cache_directory = paths.get_shared_cache_dir().resolve() / "conda"
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=cache_directory / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records, prefix, cache_dir=cache_directory / "packages", execute_link_scripts=False, show_progress=False
        )

    progress(f"Installing {name} from conda-forge into {prefix}")
    try:
        asyncio.run(asyncio.wait_for(install(), _CONDA_TIMEOUT_SECONDS))
    except Exception as error:  # rattler's errors share no base class.
        raise N8nwrightError(
            f"{name} could not be installed from conda-forge: {str(error) or type(error).__name__}. "
            "Check the network, HTTPS_PROXY and SSL_CERT_FILE, and try again."
        ) from error
