"""The `recite` command.

A subcommand is loaded when it is named, and imports what it needs when it runs, so that help and hooks are quick.
"""

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from recite.domain.errors import Misconfigured

SECTIONS = {
    "Use memory": ["demo", "say", "ask", "profile", "claims", "note", "recall", "ingest", "sources", "mcp", "hook"],
    "Manage it": ["keys", "accounts", "peers", "export", "import", "reindex"],
    "Set up": ["serve", "worker", "check", "models", "openapi", "completion"],
}
# The commands that are not `recite_cli.commands.NAME:NAME`.
PLACES = {
    "say": "conversation:say",
    "ask": "conversation:ask",
    "profile": "conversation:profile",
    "note": "notes:note",
    "recall": "notes:recall",
    "export": "transfer:export",
    "import": "transfer:import_",
}
EXIT_CODES = """\b
Exit codes:
  1  refused               4  an answer that is not ready
  2  bad usage, or no key  5  a write that failed or is quarantined
  3  server out of reach   6  the wait for a write timed out"""


class _Commands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        if name not in list(self):
            raise KeyError(name)
        module, _, attribute = PLACES.get(name, f"{name}:{name}").partition(":")
        command: click.Command = getattr(import_module(f"recite_cli.commands.{module}"), attribute)
        return command

    def __iter__(self) -> Iterator[str]:
        return (name for names in SECTIONS.values() for name in names)

    def __len__(self) -> int:
        return sum(map(len, SECTIONS.values()))


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:10}", self.commands[name].get_short_help_str(64)) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Misconfigured as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Group,
    commands=_Commands(),
    epilog=EXIT_CODES,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="recite-memory")
def main() -> None:
    """Long-term memory for AI agents.

    Set RECITE_API_KEY to your key, and RECITE_URL to the server if it is not http://127.0.0.1:3300.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    # Metrics are log lines for CloudWatch, and only noise in a terminal.
    os.environ.setdefault("POWERTOOLS_METRICS_DISABLED", "true")
