"""The requests that are priced, each over enough rounds to carry its share of compaction."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.cost.prices import Quantities, scaled
from benchmarks.cost.stack import Stack
from benchmarks.report import progress
from benchmarks.speed import calls
from benchmarks.speed.calls import Call
from benchmarks.speed.loading import CALLER, opened
from benchmarks.speed.texts import Texts
from recite.services.notes.collection import Collection
from recite.store.snapshots import backlog, interval


class Workload(NamedTuple):
    name: str
    call: Callable[[Texts], Call]
    warm_up: int
    rounds: int
    cached: bool = True


class Measured(NamedTuple):
    """Means for one request."""

    name: str
    billed: Quantities
    seen: Quantities
    metrics: frozenset[str]


def _recall(preset: str) -> Callable[[Texts], Call]:
    return lambda texts: (call := calls.recall(texts.question()))._replace(query=call.query | {"preset": preset})


def _ask(preset: str) -> Callable[[Texts], Call]:
    return lambda texts: (call := calls.ask(texts.question()))._replace(body=(call.body or {}) | {"preset": preset})


# A log is trimmed one compaction late, so the first workload on each log warms up through two of them.
# Rounds are whole multiples of the 200 recalls of a fold, and span many snapshots.
WORKLOADS = {
    "notes": [
        Workload("Recall", _recall("efficient"), 400, 1000),
        Workload("Recall, `accuracy`", _recall("accuracy"), 5, 200),
        Workload("Note write", lambda texts: calls.write_note(texts.note()), 625, 1000),
        Workload("Recall, view not cached", _recall("efficient"), 0, 200, cached=False),
    ],
    "peer": [
        Workload("Ask, `efficient`", _ask("efficient"), 5, 200),
        Workload("Ask, `accuracy`", _ask("accuracy"), 5, 100),
        Workload("Message write", lambda texts: calls.write_message(texts.message()), 500, 1000),
    ],
}


@contextmanager
def stack_over(folder: Path | None) -> Iterator[Stack]:
    """Over a copy of the folder, or over nothing."""
    with TemporaryDirectory() as scratch:
        if folder:
            shutil.copytree(folder, scratch, dirs_exist_ok=True)
        with opened(Path(scratch)) as plain:
            yield Stack(plain)


def _age_snapshot(stack: Stack, texts: Texts) -> None:
    """Leave the notes' snapshot half an interval behind, as it is on average."""
    notes = Collection(stack.plain, CALLER)
    while notes.read(lambda replica: backlog(replica.head) != interval(replica.view) // 2):
        stack.send(calls.write_note(texts.note()))


def measure(stack: Stack, workload: Workload) -> Measured:
    texts = Texts(workload.name)
    if not workload.cached:
        _age_snapshot(stack, texts)
    for number in progress(range(-workload.warm_up, workload.rounds), workload.name):
        if number == 0:
            stack.meter.reset()
        if not workload.cached:
            stack.forget_views()
        stack.send(workload.call(texts))
    billed, seen = (scaled(each, 1 / workload.rounds) for each in (stack.meter.billed, stack.meter.seen))
    return Measured(workload.name, billed, seen, frozenset(stack.metrics))
