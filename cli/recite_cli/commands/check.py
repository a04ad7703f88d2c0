from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from recite_cli.commands.options import print_json
from recite_cli.display.text import printable

if TYPE_CHECKING:
    from recite_cli.check.running import Outcome

COLOURS = {"ok": "green", "failed": "red", "skipped": "yellow"}


@click.command()
@click.option(
    "--timeout",
    metavar="SECONDS",
    default=120,
    show_default=True,
    type=click.IntRange(0),
    help="How long to wait for each job.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def check(timeout: int, as_json: bool) -> None:
    """Test a live server, and say how to fix what fails.

    It writes, derives, asks, ingests and calls MCP under a random name, recite-check-..., and erases what it made, also
    after a failure or Ctrl-C. A key that is bound to a peer, or lacks a scope, gets the steps that are safe for it.
    """
    from recite_cli.check.erasing import leftovers
    from recite_cli.check.running import INTERRUPTED, Outcome, run
    from recite_cli.check.trial import Trial
    from recite_cli.connection import read_key, read_url
    from recite_client.client import TIMEOUT_SECONDS, Recite

    outcomes: list[Outcome] = []

    def report(outcome: Outcome) -> None:
        outcomes.append(outcome)
        if not as_json:
            _show(outcome)

    key = read_key("RECITE_API_KEY")
    # A retry would hide the fault that the check is there to find.
    with Recite(read_url(key), key, timeout=max(timeout, TIMEOUT_SECONDS), retry_faults=False) as client:
        trial = Trial(client, timeout)
        try:
            code = run(trial, report)
        finally:
            for way in leftovers(trial):
                click.echo(f"Test data may be left. To remove it: {way}", err=True)
    if as_json:
        print_json({"ok": code == 0, "steps": [asdict(each) for each in outcomes], "left": leftovers(trial)})
    else:
        click.echo("Interrupted, so the check is incomplete." if code == INTERRUPTED else _summary(outcomes))
    raise SystemExit(code)


def _show(outcome: "Outcome") -> None:
    status = click.style(f"{outcome.status:7}", fg=COLOURS[outcome.status])
    seconds = "" if outcome.status == "skipped" else f"{outcome.seconds:.2f} s"
    click.echo(f"{status} {outcome.name:7} {seconds:>8}  {printable(outcome.detail)}")
    if outcome.fix:
        click.echo(f"{'':26}Fix: {outcome.fix}")


def _summary(outcomes: list["Outcome"]) -> str:
    headings = {"ok": "Passed", "failed": "Failed", "skipped": "Left out"}
    names = {status: ", ".join(each.name for each in outcomes if each.status == status) for status in headings}
    return " ".join(f"{heading}: {names[status]}." for status, heading in headings.items() if names[status])
