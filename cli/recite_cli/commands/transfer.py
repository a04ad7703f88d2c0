import shlex
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recite_cli.display.text import printable

if TYPE_CHECKING:
    from recite_cli.transfer.checking import Line


@click.command(short_help="Save memory as JSON Lines.")
@click.argument("file", default="-", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("-p", "--peer", help="Only this peer's memory, with its private sources.")
def export(file: Path, peer: str | None) -> None:
    """Write all that RECITE_API_KEY can read at RECITE_URL to FILE, or to standard output, as JSON Lines."""
    from tqdm import tqdm

    from recite_cli.api import Api
    from recite_cli.transfer.fetching import fetch_export

    api, piped = Api.from_env(), str(file) == "-"
    try:
        # Beside FILE, so that it can be moved into place whole.
        with tempfile.TemporaryDirectory(prefix=".recite-", dir=None if piped else file.parent) as folder:
            draft = Path(folder) / "export"
            draft.touch(mode=0o600)
            with draft.open("r+b") as spool, tqdm(desc="Exporting", unit=" records", disable=None) as bar:
                count, notices = fetch_export(api, spool, bar.update, peer)
            if piped:
                with draft.open("rb") as whole:
                    shutil.copyfileobj(whole, sys.stdout.buffer)
            else:
                draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"The export could not be written to {file}: {error.strerror}.") from error
    click.echo("\n".join([*map(printable, notices), f"Exported {count} records."]), err=True)


@click.command("import", short_help="Add an export or a Marina database.")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--from", "origin", type=click.Choice(["recite", "marina"]), default="recite", help="What wrote FILE.")
@click.option(
    "--agent", metavar="NAME", help="The Marina entity to bring. By default the key's agent, or the only one."
)
def import_(file: Path, origin: str, agent: str | None) -> None:
    """Add an export, or a Marina database, to the memory of RECITE_API_KEY at RECITE_URL.

    All of FILE is checked first. An import only adds, so it is safe to run again.
    """
    from tqdm import tqdm

    from recite_cli.api import Api
    from recite_cli.transfer.checking import BadInput, checked
    from recite_cli.transfer.sending import greet, send

    if agent and origin != "marina":
        raise click.UsageError("--agent goes with --from marina. An export holds one agent's notes.")
    if not file.is_file():
        raise click.UsageError("FILE is read twice, so it cannot be a pipe. Save it first.")
    api = Api.from_env()
    total = greet(api)
    try:
        agent, lines = _open_marina(file, agent, total.agent) if origin == "marina" else _open_export(file)
        count = sum(1 for _ in tqdm(checked(lines()), desc="Checking", unit=" records", disable=None, leave=False))
    except BadInput as error:
        raise click.ClickException(f"{printable(error.message)} Nothing was imported.") from None
    if agent != total.agent:
        click.echo(printable(f"What {agent} wrote belongs to {total.agent} here."), err=True)
    try:
        with tqdm(total=count, desc="Importing", unit=" records", disable=None) as bar:
            send(api, agent, checked(lines()), total, bar.update)
        for job in tqdm(dict.fromkeys(total.jobs), desc="Indexing", unit=" sources", disable=None, leave=False):
            if (event := api.wait_for_event(job))["status"] == "failed":
                raise click.ClickException(f"Event {job}, which indexes a source, failed: {event['error']['message']}")
    except (click.ClickException, KeyboardInterrupt):
        click.echo(f"Stopped with at least {total.done} of {count} records done. Running it again is safe.", err=True)
        raise
    finally:
        _tell(total.notices)
    click.echo(f"Imported {total.added} records; {total.present} were there already; {total.skipped} skipped.")


def _open_export(file: Path) -> tuple[str, Callable[[], Iterable["Line"]]]:
    from recite_cli.transfer.reading import ExportFile

    opened = ExportFile(file)
    return opened.agent, opened.lines


def _open_marina(file: Path, asked: str | None, own: str) -> tuple[str, Callable[[], Iterable["Line"]]]:
    from recite_cli.transfer.checking import BadInput
    from recite_cli.transfer.marina import MarinaFile

    marina = MarinaFile(file)
    entities = marina.entities
    entity = asked or (entities[0] if len(entities) == 1 else own)
    if entity not in entities:
        choice = f"Choose one of {', '.join(entities)} with --agent." if entities else "It is empty."
        raise BadInput(str(file), f"It holds no memory of {entity}. {choice}")
    lines = list(marina.lines(entity))
    _tell(marina.notices)
    if others := [name for name in entities if name != entity]:
        again = f"recite import --from marina {shlex.quote(str(file))} --agent NAME"
        names = printable(", ".join(others))
        click.echo(f"Left out: {names}. To bring one, run `{again}` with that agent's key.", err=True)
    return entity, partial(iter, lines)


def _tell(notices: Mapping[str, int]) -> None:
    for sentence, count in notices.items():
        click.echo(printable(f"{sentence} ({count})" if count > 1 else sentence), err=True)
