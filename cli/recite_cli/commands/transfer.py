import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from recite_cli.commands.options import peer_option
from recite_cli.display.text import printable

if TYPE_CHECKING:
    from recite_cli.transfer.checking import Line

HISTORIES = ("chatgpt", "claude", "mem0")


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


@click.command("import", short_help="Add memory from Recite, ChatGPT, Claude, mem0 or Marina.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--from",
    "origin",
    type=click.Choice(["recite", "marina", *HISTORIES]),
    help="What wrote FILE. Only Marina must be named.",
)
@click.option(
    "--agent", metavar="NAME", help="The Marina entity to bring. By default the key's agent, or the only one."
)
@peer_option
def import_(files: tuple[Path, ...], origin: str | None, agent: str | None, peer: str) -> None:
    """Add FILE to the memory of RECITE_API_KEY at RECITE_URL.

    FILE is an export of Recite, a Marina database, the JSON of mem0's get_all, or a data export of ChatGPT or Claude:
    its zip, its folder or its conversations files. Conversations go to --peer, and mem0's memories to their users.

    All of FILE is checked first. An import only adds, so it is safe to run again.
    """
    from recite_cli.histories.files import is_history

    if agent and origin != "marina":
        raise click.UsageError("--agent goes with --from marina. An export holds one agent's notes.")
    if not all(each.is_file() or each.is_dir() for each in files):
        raise click.UsageError("FILE is read twice, so it cannot be a pipe. Save it first.")
    if origin in HISTORIES or (origin is None and any(map(is_history, files))):
        _import_histories(files, peer)
    elif len(files) > 1 or files[0].is_dir():
        raise click.UsageError("An export of Recite or a Marina database is one file. Import each by itself.")
    elif click.get_current_context().get_parameter_source("peer") is ParameterSource.COMMANDLINE:
        raise click.UsageError("--peer goes with an export of ChatGPT, Claude or mem0. FILE is none of those.")
    else:
        _import_records(files[0], origin, agent)


def _import_histories(files: Sequence[Path], peer: str) -> None:
    from recite_cli.api import Api
    from recite_cli.calls import own_peer
    from recite_cli.histories.importing import import_histories

    api, notices = Api.from_env(), Counter[str]()
    try:
        sent = import_histories(api, files, own_peer(api, peer), notices)
    finally:
        _tell(notices)
    click.echo(f"Imported {sent.added} messages; {sent.present} were there already.")
    if sent.failed:
        raise click.ClickException(f"{sent.failed} messages are not searchable yet. Run it again to retry them.")


def _import_records(file: Path, origin: str | None, agent: str | None) -> None:
    from tqdm import tqdm

    from recite_cli.api import Api
    from recite_cli.transfer.checking import BadInput, checked
    from recite_cli.transfer.sending import greet, send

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
