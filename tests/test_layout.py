"""Check the structural rules that an import contract cannot express."""

import ast
import inspect
from pathlib import Path

import yaml

from n8nwright.n8n.client import N8nClient

ROOT = Path(__file__).parents[1]
HAND_WRITTEN_DIRECTORIES = ("benchmarks", "codegen", "docs", "packaging", "runtime", "spec", "tests")
# The guideline is 20. The margin lets a change add a file before its directory is split.
MAX_FILE_COUNT = 22


def test_no_directory_exceeds_max_file_count():
    file_counts = {
        directory.relative_to(ROOT).as_posix(): len(file_names)
        for name in HAND_WRITTEN_DIRECTORIES
        for directory, _, file_names in (ROOT / name).walk()
        if directory.name != "__pycache__"
    }
    assert {path: count for path, count in file_counts.items() if count > MAX_FILE_COUNT} == {}


def test_hand_written_tools_do_not_use_request_methods_of_client():
    """A direct request would bypass `AccessPolicy`."""
    request_methods = {
        name
        for name, member in vars(N8nClient).items()
        if inspect.iscoroutinefunction(member) or inspect.isasyncgenfunction(member)
    }
    # `AccessPolicy` has a method of the same name, and n8n's version is not restricted.
    forbidden_attributes = request_methods - {"get_version"} | {"transport", "session"}
    assert {"request_public_api", "request_editor_api", "list_all"} < forbidden_attributes
    usages = [
        f"{path.relative_to(ROOT)}:{node.lineno}: {node.attr}"
        for path in (ROOT / "runtime" / "n8nwright" / "tools").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in forbidden_attributes
    ]
    assert usages == []


def test_declared_requests_do_not_address_workflows_or_executions():
    """The handler that is generated from a `request:` has no access check."""
    request_paths = [
        tool["request"]["path"]
        for path in (ROOT / "spec" / "tools").glob("*.yaml")
        for tool in yaml.safe_load(path.read_bytes())["tools"]
        if "request" in tool
    ]
    assert request_paths
    assert [path for path in request_paths if path.startswith(("/workflows", "/executions"))] == []
