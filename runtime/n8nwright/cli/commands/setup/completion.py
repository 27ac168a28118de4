"""`n8nwright completion`: print a shell completion script."""

import click
lazy from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and profiles in a shell.

    \b
    Examples:
      echo 'eval "$(n8nwright completion bash)"' >> ~/.bashrc
      echo 'autoload -U compinit; compinit; eval "$(n8nwright completion zsh)"' >> ~/.zshrc
      n8nwright completion fish > ~/.config/fish/completions/n8nwright.fish
      n8nwright completion powershell >> $PROFILE
    """
    if not (completion_class := get_completion_class(shell)):
        raise click.ClickException(f"Completion for {shell} needs a newer click: pip install --upgrade click")
    click.echo(completion_class(context.find_root().command, {}, "n8nwright", "_N8NWRIGHT_COMPLETE").source())
