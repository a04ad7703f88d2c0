"""Measure how well Recite keeps facts and finds evidence, through the public API of a real `recite serve`.

Runs the named protocols, or all. Changes, worth, questions, lives and development need no --data. Each store, and each
batch of cases, gets a server of its own, which on Linux is pinned to one core.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from click.core import ParameterSource

from benchmarks.changes import changes, load_changes
from benchmarks.chart import CHARTED, draw
from benchmarks.chats import chats, load_chats
from benchmarks.conversations import PEER_PROTOCOLS, peer_protocols
from benchmarks.development import development, load_development
from benchmarks.lives import lives, load_lives
from benchmarks.locomo import load_conversations
from benchmarks.notes import notes
from benchmarks.options import PRESETS, Options
from benchmarks.questions import load_questions, questions
from benchmarks.report import batches
from benchmarks.samples import Sample, print_tables
from benchmarks.server import Agent, cores, pin, recite_option, serve
from benchmarks.stores import prepare
from benchmarks.updates import load_updates, updates
from benchmarks.worth import load_worth, worth

_ON_STORES = ("notes", *PEER_PROTOCOLS, "chats", "lives", "development")
PROTOCOLS = (*_ON_STORES, "updates", "changes", "worth", "questions")
_CASES_PER_RUN = 80
_PEOPLE_PER_RUN = 10


class Run(NamedTuple):
    measure: Callable[[Agent], Iterable[Sample]]
    store: str | None = None
    keepable: bool = False


@click.command(help=__doc__)
@click.argument("protocols", nargs=-1, type=click.Choice(PROTOCOLS))
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="RECITE_BENCH_DATA",
    default="../shared/data",
    show_default=True,
    show_envvar=True,
    help="The folder that holds locomo/*.json, chats/*.json and longmemeval_evidence_turns.json.",
)
@click.option("--only", metavar="NAME", help="Use one store: a conversation's or life's file name, or a chat's id.")
@click.option("--preset", type=click.Choice(PRESETS), help="Ask with this preset alone.")
@click.option("--every", type=click.IntRange(1), default=1, metavar="N", help="Use every Nth question or case.")
@click.option(
    "--stores",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep each store's data folder here, and reuse those that are. Delete them when derivation changes.",
)
@click.option("--show-failures", is_flag=True, help="Print the errors on life.json and the development lives.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Draw recall@10 into this SVG file.")
@recite_option
def main(
    *,
    protocols: tuple[str, ...],
    data: Path,
    only: str | None,
    preset: str | None,
    every: int,
    stores: Path | None,
    show_failures: bool,
    chart: Path | None,
    recite: Path | None,
) -> None:
    protocols = protocols or (_ON_STORES if only else PROTOCOLS)
    if click.get_current_context().get_parameter_source("data") != ParameterSource.DEFAULT and not data.is_dir():
        raise click.UsageError(f"{data} does not exist.")
    if chart and not set(protocols) & set(CHARTED):
        raise click.UsageError(f"--chart needs the protocol {' or '.join(CHARTED)}.")
    options = Options(preset, every, stores, show_failures)
    # The longest come first, so that the cores finish together.
    runs = [*_only(list(_store_runs(protocols, data, options)), only), *_case_runs(protocols, data, options)]
    free = cores()
    with ThreadPoolExecutor(len(free), initializer=lambda: pin(free.pop())) as pool:
        measured = pool.map(partial(_measure, stores=stores, recite=recite), runs)
        samples = [sample for run in measured for sample in run]
    print_tables(samples)
    if chart:
        draw(samples, chart)


def _store_runs(protocols: tuple[str, ...], data: Path, options: Options) -> Iterator[Run]:
    if "chats" in protocols:
        for store in load_chats(data):
            yield Run(partial(chats, store=store, options=options), store.name, keepable=True)
    everything = load_conversations(data) if set(protocols) & {"notes", *PEER_PROTOCOLS} else []
    if set(protocols) & set(PEER_PROTOCOLS):
        for own, after in zip(everything, everything[1:] + everything[:1], strict=True):
            measure = partial(peer_protocols, conversation=own, following=after, chosen=protocols, options=options)
            yield Run(measure, own.name, keepable=True)
    if "notes" in protocols:
        yield from (Run(partial(notes, conversation=own, options=options), own.name) for own in everything)
    if "lives" in protocols:
        for life in load_lives(data):
            yield Run(partial(lives, life=life, options=options), life.store.name, keepable=True)
    if "development" in protocols:
        for labelled in load_development():
            yield Run(partial(development, life=labelled, options=options), labelled.store.name, keepable=True)


def _only(runs: list[Run], only: str | None) -> list[Run]:
    names = list(dict.fromkeys(run.store for run in runs if run.store))
    if only and only not in names:
        raise click.UsageError(f"--only must name a store of these protocols: {', '.join(names) or 'they have none'}.")
    return [run for run in runs if only in (None, run.store)]


def _case_runs(protocols: tuple[str, ...], data: Path, options: Options) -> Iterator[Run]:
    if "updates" in protocols:
        for asked in batches(options.asked(load_updates(data)), _CASES_PER_RUN):
            yield Run(partial(updates, questions=asked, options=options))
    if "changes" in protocols:
        for cases in batches(options.asked(load_changes()), _CASES_PER_RUN):
            yield Run(partial(changes, cases=cases, options=options))
    if "questions" in protocols:
        for people in batches(load_questions(options), _PEOPLE_PER_RUN):
            yield Run(partial(questions, people=people, options=options))
    if "worth" in protocols:
        for remarks in batches(options.asked(load_worth()), _CASES_PER_RUN):
            yield Run(partial(worth, cases=remarks))


def _measure(run: Run, stores: Path | None, recite: Path | None) -> list[Sample]:
    folder = stores / run.store if stores and run.store and run.keepable else None
    if folder:
        prepare(folder)
    with serve(["reader"], folder, recite) as agents:
        return list(run.measure(agents["reader"]))


if __name__ == "__main__":
    main()
