"""What the quality protocols observe, one question or turn at a time, and the tables of its means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, quantiles
from typing import NamedTuple

from benchmarks.fts5 import Fts5
from benchmarks.locomo import Conversation, Question
from benchmarks.report import print_table, recall_at

BASELINE = "FTS5"
CUTS = (5, 10, 20)
ALL = "all"
LATENCY = "ask latency"


class Sample(NamedTuple):
    table: str
    group: str
    system: str
    measure: str
    value: float


def share(table: str, group: str, system: str, observed: bool) -> Sample:
    return Sample(table, group, system, "Share", observed)


def recalls(table: str, system: str, question: Question, turns: Sequence[str]) -> Iterator[Sample]:
    for group in (ALL, question.category):
        for k in CUTS:
            yield Sample(table, group, system, f"Recall@{k}", recall_at(k, turns, question.evidence))


def baseline_recalls(table: str, conversation: Conversation, questions: Iterable[Question]) -> Iterator[Sample]:
    turns = conversation.turns
    index = Fts5(turn.note for turn in turns)
    for question in questions:
        yield from recalls(table, BASELINE, question, [turns[position].id for position in index.search(question.text)])


def print_tables(samples: Iterable[Sample]) -> None:
    tables: dict[str, dict[tuple[str, str], dict[str, list[float]]]] = defaultdict(lambda: defaultdict(dict))
    for sample in samples:
        tables[sample.table][sample.group, sample.system].setdefault(sample.measure, []).append(sample.value)
    for title, rows in tables.items():
        lines = [
            {"Group": group, "System": system} | _summary(title, rows[group, system])
            for group, system in sorted(rows, key=lambda row: (row[0], row[1].casefold()))
        ]
        print(f"\n## {title.capitalize()}\n")
        print_table(list(lines[0]), [list(line.values()) for line in lines])


def _summary(title: str, measures: dict[str, list[float]]) -> dict[str, object]:
    first = next(iter(measures.values()))
    if title == LATENCY:
        percentiles = quantiles(first, n=100) if len(first) > 1 else first * 99
        return {"Count": len(first)} | {f"p{p}": f"{percentiles[p - 1] * 1000:.1f} ms" for p in (50, 95)}
    return {"Count": len(first)} | {measure: fmean(values) for measure, values in measures.items()}
