"""Recall, ask, writes and cold starts at each size of namespace, beside SQLite FTS5."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.report import print_table, progress
from benchmarks.speed import calls
from benchmarks.speed.cold import cold_start
from benchmarks.speed.loading import SIZES, loaded
from benchmarks.speed.operations import count_operations
from benchmarks.speed.texts import Texts
from benchmarks.speed.warm import measure_notes, measure_peer
from recite_tooling.paths import BUILD

KINDS = ("notes", "peer")
Column = dict[str, str]
"""One size's figures, by the name of their row."""


@click.command(help=__doc__)
@click.option("--size", "sizes", multiple=True, default=SIZES, type=click.Choice(SIZES), help="Only these sizes.")
@click.option("--kind", "kinds", multiple=True, default=KINDS, type=click.Choice(KINDS), help="Only this kind.")
@click.option("--rounds", default=200, show_default=True, type=click.IntRange(1), help="Requests of each kind.")
@click.option("--build", default=BUILD, type=click.Path(exists=True, path_type=Path), help="What `make build` made.")
def main(sizes: tuple[int, ...], kinds: tuple[str, ...], rounds: int, build: Path) -> None:
    before = os.getloadavg()[0]
    for kind in kinds:
        measure = _notes if kind == "notes" else _peer
        columns = [measure(size, rounds, build.absolute()) for size in progress(sizes, kind)]
        rows = ([name, *(column[name] for column in columns)] for name in columns[0])
        print_table([kind.title(), *(f"{size:,}" for size in sizes)], rows)
        print()
    print(f"Load average: {before:.1f} before, {os.getloadavg()[0]:.1f} after.")


def _notes(size: int, rounds: int, build: Path) -> Column:
    with _copy("notes", size) as folder:
        found = measure_notes(folder, size, rounds)
        cold, peak = cold_start(build, folder, calls.recall(Texts("cold").question()))
        core, _ = cold_start(build, folder, calls.read_core())
        reads, writes = count_operations(folder, calls.recall, calls.write_note)
    column = {}
    for kind in ("questions", "keywords"):
        ours, theirs = found[kind], found[f"fts5 {kind}"]
        column[f"Recall, {kind}"], column[f"FTS5, {kind}"] = _spread(ours), _spread(theirs)
        column[f"FTS5's p95 over recall's, {kind}"] = f"{_p95(theirs) / _p95(ours):.2f}"
    return column | {
        "Notes returned, mean": f"{mean(found['results']):.1f}",
        "Write": _spread(found["write"]),
        "Table calls, recall / write": f"{reads:.1f} / {writes:.1f}",
        "Server's growth, MB": f"{found['mb'][0]:.0f}",
        "Cold core memory, s": f"{core:.2f}",
        "Cold recall, s": f"{cold:.2f}",
        "Cold process's peak, MB": f"{peak:.0f}",
    }


def _peer(size: int, rounds: int, build: Path) -> Column:
    with _copy("peer", size) as folder:
        found = measure_peer(folder, rounds)
        cold, peak = cold_start(build, folder, calls.ask(Texts("cold").question()))
        reads, writes = count_operations(folder, calls.ask, calls.write_message)
    return {
        "Ask": _spread(found["ask"]),
        "Ask just after a write": _spread(found["ask after a write"]),
        "Blocks returned, mean": f"{mean(found['results']):.1f}",
        "Write, until its 202": _spread(found["write"]),
        "Table calls, ask / write": f"{reads:.1f} / {writes:.1f}",
        "Server's growth, MB": f"{found['mb'][0]:.0f}",
        "Cold ask, s": f"{cold:.2f}",
        "Cold process's peak, MB": f"{peak:.0f}",
    }


@contextmanager
def _copy(kind: str, size: int) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(loaded(kind, size), Path(scratch, kind))
        # Or the first commit would wait for the whole copy to reach the disk.
        os.sync()
        yield folder


def _spread(samples: list[float]) -> str:
    return f"{median(samples):.1f} / {_p95(samples):.1f}"


def _p95(samples: list[float]) -> float:
    return float(np.percentile(samples, 95))


if __name__ == "__main__":
    main()
