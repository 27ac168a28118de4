"""Create a checkout with a minimal spec, on which the code generator runs in about a second."""

import os
import shutil
import subprocess
import sys

from n8nwright.codegen.bump import add_version
from tests.support.openapi import SPEC_DIRECTORY

ROOT = SPEC_DIRECTORY.parent
UPSTREAM_TEXT = "Words of n8n's own."
GREETING_TOOLSET = """
title: Greeting
tools:
  - name: greet
    description: Greet someone.
    risk: read
    handler: greeting.greet
    input: {name: {required: true}}
    output: {text: {required: true}}
"""
OVERLAY = """
toolsets:
  notes:
    title: Notes
    operations:
      POST /notes: {verb: create, risk: write, description: Create a note.}
      GET /notes/{noteId}: {verb: get, risk: read, description: One note.}
      PUT /notes/{noteId}: {verb: update, risk: write, description: Change a note.}
      DELETE /notes/{noteId}: {verb: delete, risk: destructive, description: Delete a note.}
"""


def build_openapi_document():
    """Return the OpenAPI document of a fictional release, which a test may modify."""
    note_content = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/note"}}}}
    fields = {
        "title": {"type": "string", "example": UPSTREAM_TEXT},
        "description": {"type": "string", "description": UPSTREAM_TEXT},
    }

    def build_operation(**overrides):
        return {
            "summary": UPSTREAM_TEXT,
            "responses": {"200": {"description": UPSTREAM_TEXT, **note_content}},
            **overrides,
        }

    path_parameter = {
        "name": "id",
        "in": "path",
        "required": True,
        "description": UPSTREAM_TEXT,
        "schema": {"type": "string"},
    }
    return {
        "openapi": "3.0.0",
        "info": {"title": UPSTREAM_TEXT, "version": "1"},
        "components": {"schemas": {"note": {"type": "object", "title": UPSTREAM_TEXT, "properties": fields}}},
        "paths": {
            "/notes": {"post": build_operation(requestBody=note_content)},
            "/notes/{id}": {
                "parameters": [path_parameter],
                "get": build_operation(),
                "put": build_operation(),
                "delete": build_operation(),
            },
        },
    }


def make_checkout(root):
    """Create the minimal checkout in `root`, and return `root`."""
    for directory in ("spec/tools", "spec/openapi"):
        (root / directory).mkdir(parents=True)
    shutil.copy(ROOT / "pyproject.toml", root)
    shutil.copy(ROOT / "spec/removals.yaml", root / "spec")
    for name, text in {"tools/greeting.yaml": GREETING_TOOLSET, "management.yaml": OVERLAY, "versions.txt": ""}.items():
        (root / "spec" / name).write_text(text, encoding="utf-8")
    add_version(root, "1.0.0", build_openapi_document())
    return root


def run_module(root, module, *arguments, **environment):
    """Run `module` in the checkout `root`, using its generated code instead of the installed package's."""
    environment = {**os.environ, "PYTHONPATH": str(root / "generated"), "PYTHONDONTWRITEBYTECODE": "1", **environment}
    command = [sys.executable, "-m", module, *arguments]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, encoding="utf-8")


def read_files(root):
    """Return the content of every file under `root`, by relative path."""
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}
