import shlex
import sys
from pathlib import Path

import click
from click.core import ParameterSource

from recite_cli.hook.streams import give, read_input, report

DEFAULT_SECONDS = 5
LONGEST_SECONDS = 600


class _NeverBlocks(click.Command):
    """Bad usage exits with 2, which to a coding agent means "block this prompt"."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            report(error.format_message())
            ctx.exit(0)


@click.command(cls=_NeverBlocks)
@click.option(
    "-p",
    "--peer",
    envvar="RECITE_PEER",
    show_envvar=True,
    help="Whose memory it is. The default is the repository's name, or a bound key's peer.",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    default=DEFAULT_SECONDS,
    show_default=True,
    type=click.IntRange(1, LONGEST_SECONDS),
    help="When to give up on an event.",
)
@click.option("--print-config", is_flag=True, help="Print the settings to paste into .claude/settings.local.json.")
@click.pass_context
def hook(ctx: click.Context, peer: str | None, timeout: int, print_config: bool) -> None:
    """Give memory to a coding agent, through its hooks.

    Reads one of Claude Code's events on standard input. SessionStart gets the profile, UserPromptSubmit gets context,
    and Stop records the turn. It always exits with 0, and says what went wrong on standard error.
    """
    from recite_cli.hook.deadline import within
    from recite_cli.hook.events import parse_event, settings
    from recite_cli.hook.handling import handle

    try:
        if print_config:
            give(settings(_command_line(ctx), timeout))
        elif reply := within(timeout, lambda: handle(parse_event(read_input()), peer)):
            give(reply)
    except click.ClickException as error:
        report(error.format_message())
    except (Exception, KeyboardInterrupt) as error:
        report(f"{type(error).__name__}: {error}")


def _command_line(ctx: click.Context) -> str:
    """By its full path, which the agent's PATH may lack. Variables stay out: the hook inherits them."""
    program = Path(sys.argv[0])
    typed = {
        name: ctx.params[name]
        for name in ("peer", "timeout")
        if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE
    }
    options = (f"--{name}={value}" for name, value in typed.items())
    return shlex.join([str(program.absolute()) if program.stem == "recite" else "recite", "hook", *options])
