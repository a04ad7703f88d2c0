"""The `recite` command. Each subcommand imports what it needs when it runs, so that help is quick."""

import os
from typing import Any

import click

from recite.domain.errors import Misconfigured
from recite_cli.commands.accounts import accounts
from recite_cli.commands.claims import claims
from recite_cli.commands.completion import completion
from recite_cli.commands.conversation import ask, profile, say
from recite_cli.commands.demo import demo
from recite_cli.commands.ingest import ingest
from recite_cli.commands.keys import keys
from recite_cli.commands.mcp import mcp
from recite_cli.commands.models import models
from recite_cli.commands.notes import note, recall
from recite_cli.commands.openapi import openapi
from recite_cli.commands.peers import peers
from recite_cli.commands.reindex import reindex
from recite_cli.commands.serve import serve
from recite_cli.commands.sources import sources
from recite_cli.commands.transfer import export, import_
from recite_cli.commands.worker import worker

SECTIONS: dict[str, list[click.Command]] = {
    "Use memory": [demo, say, ask, profile, claims, note, recall, ingest, sources, mcp],
    "Manage it": [keys, accounts, peers, export, import_, reindex],
    "Set up": [serve, worker, models, openapi, completion],
}
EXIT_CODES = """\b
Exit codes:
  1  refused               4  an answer that is not ready
  2  bad usage, or no key  5  a write that failed or is quarantined
  3  server out of reach   6  the wait for a write timed out"""


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:10}", each.get_short_help_str(64)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Misconfigured as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Group,
    commands=[command for section in SECTIONS.values() for command in section],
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
