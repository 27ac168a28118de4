"""Render the files of the Claude Code plugin and the manifest of the .mcpb bundle, from one description."""

import json
import tomllib
from pathlib import Path
from typing import Any

from n8nwright import __version__
from n8nwright.domain.guides.procedures import PROCEDURES, read_procedure

BUNDLE_DIRECTORY = Path("packaging/mcpb")
_SKILLS_DIRECTORY = Path("packaging/skills")
_AUTHOR = {"name": "The n8nwright contributors"}
_USER_CONFIG = {
    "url": {
        "type": "string",
        "title": "n8n URL",
        "description": "The address of your n8n, such as https://n8n.example.com",
        "required": True,
    },
    "api_key": {
        "type": "string",
        "title": "n8n API key",
        "description": "Create one in n8n under Settings > n8n API",
        "required": True,
        "sensitive": True,
    },
}
_ENVIRONMENT = {"N8N_URL": "${user_config.url}", "N8N_API_KEY": "${user_config.api_key}"}


def render_package_files(root: Path) -> dict[Path, str]:
    """Return the content of each generated packaging file, keyed by its path relative to the checkout `root`."""
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    name, description = project["name"], project["description"]
    python_version = project["requires-python"].removeprefix(">=")
    metadata = {
        "name": name,
        "version": __version__,
        "description": description,
        "author": _AUTHOR,
        "license": project["license"],
    }
    # `uv tool run` keeps the environment in uv's cache, and writes nothing to the plugin's directory.
    plugin_arguments = ["tool", "run", "--python", python_version, "--from", "${CLAUDE_PLUGIN_ROOT}", name, "serve"]
    bundle_arguments = ["run", "--directory", "${__dirname}", "server.py"]
    documents: dict[Path, dict[str, Any]] = {
        Path(".claude-plugin/plugin.json"): {
            **metadata,
            "skills": f"./{_SKILLS_DIRECTORY.as_posix()}",
            "userConfig": _USER_CONFIG,
            # The server's name is short, because hosts limit the length of mcp__plugin_PLUGIN_SERVER__TOOL.
            "mcpServers": {"n8n": {"command": "uv", "args": plugin_arguments, "env": _ENVIRONMENT}},
        },
        Path(".claude-plugin/marketplace.json"): {
            "name": name,
            "description": description,
            "owner": _AUTHOR,
            "plugins": [{"name": name, "description": description, "source": "./"}],
        },
        BUNDLE_DIRECTORY / "manifest.json": {
            "manifest_version": "0.4",
            **metadata,
            "server": {
                "type": "uv",
                "entry_point": "server.py",
                "mcp_config": {"command": "uv", "args": bundle_arguments, "env": _ENVIRONMENT},
            },
            "tools_generated": True,
            "prompts_generated": True,
            "user_config": _USER_CONFIG,
        },
    }
    return {
        **{path: f"{json.dumps(document, indent=2)}\n" for path, document in documents.items()},
        **{_SKILLS_DIRECTORY / procedure / "SKILL.md": _render_skill(procedure) for procedure in PROCEDURES},
    }


def _render_skill(name: str) -> str:
    return (
        "---\n# Made from domain/guides/steps/ by `nox -s generate`. Do not edit.\n"
        f"name: {name}\ndescription: {json.dumps(PROCEDURES[name])}\n---\n\n"
        f"Use the tools of the n8nwright MCP server.\n\n{read_procedure(name)}"
    )
