"""Fit the weights by which ask ranks turns, on the stores that `make bench-quality ARGS="--stores DIR"` kept.

Prints recall@10 for each data set with its own store left out of the fit, and with all in, and writes the weights.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks.report import print_table, recall_at
from benchmarks.speed.loading import opened
from benchmarks.stores import KeptStore, kept_stores
from recite.domain.access import DEFAULT_ACCOUNT
from recite.search.conversation import WEIGHTS_FILE
from recite.search.turns import NOWHERE
from recite.services.ask.shortlist import Shortlist
from recite.services.memory.scope import Scope
from recite.services.memory.view import Memory, read_memory
from recite.store.keys import digest

HELD_OUT = "lives-held-out"
STEPS = 12
# A signal that one setting hardly shows, such as a date in a question, keeps the weight fitted on both.
RIDGE = 0.002


class Case(NamedTuple):
    store: KeptStore
    setting: str
    names: list[str]
    signals: NDArray[Any]
    """By row and name."""
    turns: NDArray[Any]
    evidence: frozenset[str]


@click.command(help=__doc__)
@click.argument("stores", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(stores: Path) -> None:
    cases = [case for store in kept_stores(stores) if store.data_set != HELD_OUT for case in _cases(store)]
    zeros = np.zeros(len(cases[0].names))
    recalls: dict[str, list[tuple[float, float]]] = defaultdict(list)
    pooled = _fit(cases, zeros, zeros, STEPS)
    weights = {
        setting: _fit(_in(setting, cases), pooled, pooled, STEPS) for setting in sorted({c.setting for c in cases})
    }
    for folder in {case.store.folder for case in cases}:
        own = [case for case in cases if case.store.folder == folder]
        others, setting = [case for case in cases if case.store.folder != folder], own[0].setting
        without = _fit(_in(setting, others), weights[setting], _fit(others, pooled, zeros, 2), 3)
        recalls[own[0].store.data_set] += ((_recall(case, without), _recall(case, weights[setting])) for case in own)
    fitted = {name: dict(zip(cases[0].names, each.round(2).tolist(), strict=True)) for name, each in weights.items()}
    rows = [[name, len(pairs), *map(fmean, zip(*pairs, strict=True))] for name, pairs in sorted(recalls.items())]
    print_table(["Data set", "Count", "Recall@10, store left out", "Recall@10, all in"], rows)
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n")


def _cases(store: KeptStore) -> list[Case]:
    def look(memory: Memory) -> Iterator[Case]:
        view = memory.view
        messages = (view.passage_keys[slot].split("#")[2] if slot != NOWHERE else "" for slot in view.turns.passage)
        turns = np.array([store.turn_of.get(message, "") for message in messages])
        for question in store.questions:
            if evidence := frozenset(question.evidence) & set(turns):
                shortlist = Shortlist(runtime, [(memory, Scope())], question.text, store.peer_id)
                signals = shortlist.scored().signals
                matrix = np.stack(list(signals.values()), axis=1).astype(np.float32)
                yield Case(store, shortlist.setting, list(signals), matrix, turns, evidence)

    with opened(store.folder) as runtime:
        return read_memory(runtime, DEFAULT_ACCOUNT, digest(store.peer_id), lambda memory: list(look(memory)))


def _in(setting: str, cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if case.setting == setting]


def _fit(cases: Sequence[Case], start: NDArray[Any], prior: NDArray[Any], steps: int) -> NDArray[Any]:
    """Newton's method on the likelihood of each evidence turn's best row. Small data sets are weighted up."""
    sizes, weights = Counter(case.store.data_set for case in cases), start
    shares = np.array([sizes[case.store.data_set] ** -0.5 for case in cases])
    for _ in range(steps):
        slope, curve = RIDGE * (weights - prior), RIDGE * np.eye(len(weights))
        for case, share in zip(cases, shares / shares.sum(), strict=True):
            scores = case.signals @ weights
            odds = np.exp(scores - scores.max())
            odds /= odds.sum()
            mean = odds @ case.signals
            rows = [np.where(case.turns == turn, scores, -np.inf).argmax() for turn in sorted(case.evidence)]
            slope = slope + share * (mean - case.signals[rows].mean(axis=0))
            curve = curve + share * ((case.signals.T * odds) @ case.signals - np.outer(mean, mean))
        step = np.linalg.solve(curve, slope)
        weights = weights - step / max(1, np.abs(step).max() / 1.5)
    return weights


def _recall(case: Case, weights: NDArray[Any]) -> float:
    return recall_at(10, case.turns[np.argsort(-(case.signals @ weights))].tolist(), case.evidence)


if __name__ == "__main__":
    main()
