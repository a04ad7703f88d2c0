"""Reads every file before it sends anything, so that a damaged export leaves no part of itself behind."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click
from tqdm import tqdm

from recite_cli.api import Api, segment
from recite_cli.display.text import printable
from recite_cli.histories.reading import threads
from recite_cli.histories.sending import Sender
from recite_cli.histories.spool import Spool
from recite_cli.transfer.checking import BadInput


def import_histories(api: Api, paths: Sequence[Path], peer: str, notices: Counter[str]) -> Sender:
    segment(peer)
    # Reading can take minutes, so the key is tried first, on the scope that following events needs.
    api.fetch(api.client.events.counts)
    with closing(Spool(peer)) as spool:
        _read(paths, spool, notices)
        count, sender = len(spool), Sender(api, notices)
        try:
            with tqdm(total=count, desc="Importing", unit=" messages", disable=None) as bar:
                sender.send(spool.writes(), bar.update)
        except (click.ClickException, KeyboardInterrupt):
            done = sender.added + sender.present
            click.echo(f"Stopped with at least {done} of {count} messages sent. Run it again to go on.", err=True)
            raise
    return sender


def _read(paths: Sequence[Path], spool: Spool, notices: Counter[str]) -> None:
    found = Counter[str]()
    everything = (thread for path in paths for thread in threads(path, found))
    try:
        for thread in tqdm(everything, desc="Reading", unit=" entries", disable=None, leave=False):
            spool.add(thread, found)
    except BadInput as error:
        raise click.ClickException(f"{printable(error.message)} Nothing was imported.") from None
    except sqlite3.OperationalError as error:
        raise click.ClickException(f"The messages could not be sorted in TMPDIR: {error}.") from None
    notices.update(found)
