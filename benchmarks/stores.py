"""A store is one long conversation in one peer. Writing it is slow, so `--stores DIR` keeps it for later runs.

DIR/<name> is the server's data folder. Its store.json is written last, and so marks a complete store.
"""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.locomo import Question
from benchmarks.peer import Peer
from benchmarks.report import progress
from benchmarks.server import Agent

_MANIFEST = "store.json"
_UNFINISHED = "store.unfinished"


class Write(NamedTuple):
    session: str
    date: datetime
    messages: dict[str, dict[str, str]]
    """By turn id."""


@dataclass(frozen=True)
class Store:
    data_set: str
    name: str
    writes: Sequence[Write]
    questions: Sequence[Question]


@dataclass(frozen=True)
class KeptStore:
    data_set: str
    folder: Path
    peer_id: str
    turn_of: dict[str, str]
    """The turn id of each message id."""
    questions: list[Question]
    """All of them, whatever `--every` was. The evidence is empty where the data set labels none."""


def kept_stores(root: Path) -> list[KeptStore]:
    """The complete stores that `--stores` kept in this folder. The agent "reader" wrote them."""
    return [_read(manifest.parent) for manifest in sorted(root.glob(f"*/{_MANIFEST}"))]


def prepare(folder: Path) -> None:
    """Leaves a complete store as it is, and empties one whose writing was cut short."""
    if (folder / _MANIFEST).is_file():
        return
    if (folder / _UNFINISHED).is_file():
        shutil.rmtree(folder)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise click.UsageError(f"{folder} is not a kept store, and is not empty.")
    (folder / _UNFINISHED).touch()


def fill(agent: Agent, store: Store, root: Path | None) -> tuple[Peer, dict[str, str]]:
    """The store's peer, and the turn id of each message id. Writes the store unless it was kept."""
    peer = Peer(agent, store.name)
    if root and (root / store.name / _MANIFEST).is_file():
        return peer, _read(root / store.name).turn_of
    turn_of: dict[str, str] = {}
    for write in progress(store.writes, f"{store.name}: writes"):
        ids = peer.write(write.date, list(write.messages.values()), write.session)
        turn_of.update(zip(ids, write.messages, strict=True))
    if root:
        _keep(root / store.name, store, turn_of)
    return peer, turn_of


def _keep(folder: Path, store: Store, turn_of: dict[str, str]) -> None:
    questions = [[each.text, each.category, sorted(each.evidence)] for each in store.questions]
    manifest = {"data_set": store.data_set, "peer_id": store.name, "turn_of": turn_of, "questions": questions}
    (folder / _UNFINISHED).write_text(json.dumps(manifest))
    (folder / _UNFINISHED).replace(folder / _MANIFEST)


def _read(folder: Path) -> KeptStore:
    raw = json.loads((folder / _MANIFEST).read_bytes())
    questions = [Question(text, category, frozenset(evidence)) for text, category, evidence in raw["questions"]]
    return KeptStore(raw["data_set"], folder, raw["peer_id"], raw["turn_of"], questions)
