import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    In ~/.bashrc:                   eval "$(recite completion bash)"
    In ~/.zshrc:                    eval "$(recite completion zsh)"
    In ~/.config/fish/config.fish:  recite completion fish | source
    """
    click.echo(SHELLS[shell](ctx.find_root().command, {}, "recite", "_RECITE_COMPLETE").source())
