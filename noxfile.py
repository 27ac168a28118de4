"""Development tasks. `nox` without arguments runs the sessions that CI runs."""

import nox

nox.options.sessions = ["lint", "tests", "conformance"]
nox.options.reuse_existing_virtualenvs = True


def run_module(session: nox.Session, *arguments: str) -> None:
    """Run `python -m` with `arguments` in the session's environment."""
    session.run("python", "-m", *arguments)


def install_project(session: nox.Session) -> None:
    """Install the project with its development dependencies, unless nox runs without a virtual environment."""
    if session.venv_backend != "none":
        session.install("--quiet", "--editable", ".[dev]")


@nox.session
def lint(session: nox.Session) -> None:
    """Run ruff, import-linter and mypy, and check that generated/ is up to date."""
    install_project(session)
    run_module(session, "ruff", "check")
    run_module(session, "ruff", "format", "--check")
    run_module(session, "n8nwright.codegen", "--check")
    session.run("lint-imports")
    run_module(session, "mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the offline and live tests, installing and starting each supported n8n version."""
    install_project(session)
    run_module(session, "pytest", "--numprocesses=3", "--dist=loadgroup", *session.posargs)


@nox.session
def quick(session: nox.Session) -> None:
    """Run the tests that need no running n8n."""
    install_project(session)
    run_module(session, "pytest", "--numprocesses=2", "-m", "not live", *session.posargs)


@nox.session
def generate(session: nox.Session) -> None:
    """Rewrite generated/ and the tool reference from spec/."""
    install_project(session)
    run_module(session, "n8nwright.codegen")


@nox.session
def add_n8n_version(session: nox.Session) -> None:
    """Add an n8n release to the spec: `nox -s add_n8n_version -- VERSION_OR_URL`."""
    install_project(session)
    run_module(session, "n8nwright.codegen.bump", *session.posargs)


@nox.session
def accuracy(session: nox.Session) -> None:
    """Measure the validator's detection rate on injected errors and its false positives on real workflows."""
    install_project(session)
    run_module(session, "benchmarks.accuracy", *session.posargs)


@nox.session
def bench_tokens(session: nox.Session) -> None:
    """Measure the calls and bytes of common jobs, compared with other MCP servers for n8n."""
    install_project(session)
    run_module(session, "benchmarks.jobs", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure latency and memory, compared with other MCP servers for n8n."""
    install_project(session)
    run_module(session, "benchmarks.speed", *session.posargs)


@nox.session
def bench_index(session: nox.Session) -> None:
    """Measure searches among 2,000 workflows, compared with n8n's built-in server."""
    install_project(session)
    run_module(session, "benchmarks.workflow_index", *session.posargs)


@nox.session
def bench_tests(session: nox.Session) -> None:
    """Check replays against real runs (`differential`), or time test cases against the built-in server (`speed`)."""
    install_project(session)
    run_module(session, "benchmarks.workflow_tests", *(session.posargs or ["differential"]))


@nox.session
def bench_audit(session: nox.Session) -> None:
    """Measure the time and memory of an audit of thousands of workflows, and the latency of other calls."""
    install_project(session)
    run_module(session, "benchmarks.audit", *session.posargs)


@nox.session
def bench_replace(session: nox.Session) -> None:
    """Measure a replace across 200 workflows, compared with the bare REST calls."""
    install_project(session)
    run_module(session, "benchmarks.bulk_replace", *session.posargs)


@nox.session
def bench_redaction(session: nox.Session) -> None:
    """Measure the false negative and false positive rates of secret redaction."""
    install_project(session)
    run_module(session, "benchmarks.redaction", *session.posargs)


@nox.session
def bench_migrations(session: nox.Session) -> None:
    """Measure the share of real workflows that `upgradeNodes` makes ready for n8n 3."""
    install_project(session)
    run_module(session, "benchmarks.migrations", *session.posargs)


@nox.session
def bench_retries(session: nox.Session) -> None:
    """Measure a retry of 500 failed runs, compared with the bare REST calls."""
    install_project(session)
    run_module(session, "benchmarks.retries", *session.posargs)


@nox.session
def roundtrip(session: nox.Session) -> None:
    """Check that a backup of 200 real workflows, applied to an empty n8n, produces an equal backup."""
    install_project(session)
    run_module(session, "benchmarks.backup", *session.posargs)


@nox.session
def conformance(session: nox.Session) -> None:
    """Run the MCP project's conformance suite, Inspector and TypeScript clients, from npm. It needs no n8n."""
    install_project(session)
    run_module(session, "pytest", "-m", "conformance", "tests/conformance", *session.posargs)


@nox.session
def bundle(session: nox.Session) -> None:
    """Build the .mcpb bundle in dist/."""
    install_project(session)
    run_module(session, "n8nwright.codegen.bundle", *session.posargs)


@nox.session
def hosts(session: nox.Session) -> None:
    """Test the MCP App in Chromium, and each way to install the last commit."""
    install_project(session)
    if session.venv_backend != "none":
        session.install("--quiet", "uv", "pipx")
    run_module(session, "pytest", "-m", "hosts", "tests/hosts", *session.posargs)


@nox.session
def sign_in(session: nox.Session) -> None:
    """Sign in as two n8n users with the official TypeScript clients, through the consent page in Chromium."""
    install_project(session)
    run_module(session, "pytest", "-m", "sign_in", "tests/sign_in", *session.posargs)


@nox.session
def bench_oauth(session: nox.Session) -> None:
    """Measure what OAuth adds to a call under 50 signed-in callers."""
    install_project(session)
    run_module(session, "benchmarks.oauth", *session.posargs)


@nox.session
def tests_serial(session: nox.Session) -> None:
    """Run the tests that change a whole n8n instance, one at a time."""
    install_project(session)
    run_module(session, "pytest", "-m", "serial", *session.posargs)


@nox.session
def cluster(session: nox.Session) -> None:
    """Run tool tests through nginx and two replicas, on n8n in queue mode with Postgres, Redis and two workers."""
    install_project(session)
    run_module(session, "tests.cluster.run", *session.posargs)
