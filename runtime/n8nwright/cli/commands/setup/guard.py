"""`n8nwright guard`: add permission rules to a host's configuration."""

from pathlib import Path

import click

from n8nwright.cli.commands import list_command_names
from n8nwright.cli.options import config_path_option
from n8nwright.errors import N8nwrightError
lazy from n8nwright.admin.config_files import ConfigDocument
lazy from n8nwright.admin.config_files.files import read_text, replace_text
lazy from n8nwright.admin.config_files.jsonc import JsonDocument
lazy from n8nwright.admin.config_files.toml import TomlDocument
lazy from n8nwright.admin.guard import claude_code, codex, opencode
lazy from n8nwright.admin.guard.policy import GuardPolicy
lazy from n8nwright.admin.hosts.claude_plugins import list_plugin_servers
lazy from n8nwright.admin.hosts.config_paths import find_permissions_file, list_opencode_directories
lazy from n8nwright.admin.hosts.servers import DEFAULT_SERVER_NAME, HostConfig, extract_arguments, validate_server_name


@click.command("guard")
@click.argument("host", type=click.Choice(["claude-code", "codex", "opencode"], case_sensitive=False))
@click.option("--all-writes", is_flag=True, help="Deny every write, instead of asking.")
@click.option("--write", is_flag=True, help="Add the rules to the host's settings, instead of printing them.")
@click.option(
    "--server-name",
    "names",
    multiple=True,
    metavar="NAME",
    help="The server's name in the host. Repeatable.  [default: each that starts n8nwright]",
)
@config_path_option
def command(host: str, all_writes: bool, write: bool, names: tuple[str, ...], config_path: Path | None) -> None:
    """Make a host deny destructive tools, ask before writes and allow reads.

    The rules also keep the agent from running n8nwright in the host's shell to get round them. Rules that the file
    already has stay as they are.

    \b
    Examples:
      n8nwright guard claude-code
      n8nwright guard claude-code --write --config-path .claude/settings.json
      n8nwright guard codex --all-writes --write
    """
    path = config_path or find_permissions_file(host)
    document_class: type[ConfigDocument] = TomlDocument if host == "codex" else JsonDocument
    add_rules = {"claude-code": claude_code, "codex": codex, "opencode": opencode}[host].add_rules
    policy = GuardPolicy(
        list(names) or _find_server_names(host, path) or [DEFAULT_SERVER_NAME], list_command_names(), all_writes
    )
    for name in policy.server_names:
        validate_server_name(name, host)
    document = document_class.open(path) if write else document_class(path)
    if (
        write
        and host == "codex"
        and (missing_servers := set(policy.server_names) - document.get_container(dict, "mcp_servers").keys())
    ):
        # Codex fails to start if a server's table has no command.
        raise N8nwrightError(
            f"{path} has no server '{min(missing_servers)}' to guard. Run `n8nwright host codex enable` first."
        )
    result = add_rules(document, policy)
    rules_file = path.parent / "rules" / "n8nwright.rules"
    existing_rules = read_text(rules_file) if write and host == "codex" else ""
    new_rules = codex.build_shell_rules(policy, existing_rules) if host == "codex" else []

    if not write:
        click.echo(document.render_text(), nl=False)
        if new_rules:
            click.echo("\n# ".join(["", f"For {rules_file}:", *new_rules]))
        click.echo(f"With --write, these are added to {path}.", err=True)
        return
    document.save()
    click.echo(f"Added {result.added_count} rules to {path}, for the server {', '.join(policy.server_names)}.")
    if new_rules:
        replace_text(rules_file, existing_rules, "\n".join([*existing_rules.splitlines(), *new_rules, ""]))
        click.echo(f"Added {len(new_rules)} rules to {rules_file}.")
    for rule, difference in result.weaker_rules.items():
        click.echo(f"Kept your rule for {rule}: {difference}.")


def _find_server_names(host: str, permissions_path: Path) -> list[str]:
    if host == "codex":
        return HostConfig(host, permissions_path).find_entries("serve")
    if host == "claude-code":
        user_config, project_config = HostConfig(host), HostConfig(host, Path(".mcp.json").absolute())
        local_entries = user_config.document.get_container(dict, "projects", Path.cwd().as_posix(), "mcpServers")
        entries = [
            *user_config.entries.items(),
            *project_config.entries.items(),
            *local_entries.items(),
            *list_plugin_servers(),
        ]
    else:
        directories, entries = [*list_opencode_directories(), Path.cwd()], []
        files = [directory / name for directory in directories for name in ("opencode.json", "opencode.jsonc")]
        for file in dict.fromkeys([permissions_path, *files]):
            mcp_section = JsonDocument.open(file).get_container(dict, "mcp")
            entries += [
                *mcp_section.items(),
                *(mcp_section["servers"].items() if isinstance(mcp_section.get("servers"), dict) else []),
            ]
    return list(dict.fromkeys(name for name, entry in entries if extract_arguments(entry)[:1] == ["serve"]))
