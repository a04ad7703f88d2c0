"""Recall on a coding agent's notes of mixed age, importance and chattiness, some superseded, beside FTS5."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import click
import yaml

from benchmarks.fts5 import Fts5
from benchmarks.report import print_table, recall_at
from benchmarks.server import serve

_DAY_MS = 86_400_000
SETS = ("project_notes.yaml", "fleet_notes.yaml")


@click.command(help=__doc__)
def main() -> None:
    for name in SETS:
        print(f"\n## {name}\n")
        _measure(Path(__file__).with_name(name))


def _measure(file: Path) -> None:
    labelled = yaml.safe_load(file.read_bytes())
    notes, names = labelled["notes"], list(labelled["notes"])
    successors = labelled["supersedes"]
    baseline = Fts5(text for _, _, text in notes.values())
    now = int(time.time() * 1000)
    with serve(["coder"]) as agents:
        coder = agents["coder"]
        id_of = {
            name: coder.remember(text, importance=importance, created_at=now - int(days * _DAY_MS))
            for name, (days, importance, text) in notes.items()
        }
        name_of = {note: name for name, note in id_of.items()}
        for new, old in successors.items():
            coder.post(f"/mem/notes/{id_of[new]}/link", {"target": id_of[old], "relationship": "supersedes"})

        def recite(**parameters: str) -> Callable[[str], list[str]]:
            return lambda query: [name_of[note] for note in coder.recall(query, **parameters)]

        systems: dict[str, Callable[[str], list[str]]] = {
            "accuracy, ages kept": recite(touch="false", preset="accuracy"),
            "efficient, ages kept": recite(touch="false"),
            "efficient, each recall refreshing its results": recite(),
            "FTS5": lambda query: [names[position] for position in baseline.search(query)],
        }
        rows = []
        for system, search in systems.items():
            answers = [(search(question), {answer}) for question, answer in labelled["questions"].items()]
            changed = [(found, right) for found, right in answers if right & successors.keys()]
            hits = (fmean(recall_at(k, *answer) for answer in part) for part in (answers, changed) for k in (1, 5))
            empty = sum(not search(question) for question in labelled["off_topic"])
            rows.append([system, *hits, f"{empty} of {len(labelled['off_topic'])}"])
    print(f"{len(notes)} notes, {len(labelled['questions'])} questions, {len(changed)} of them on a changed fact\n")
    print_table(["System", "Top 1", "Top 5", "Changed: top 1", "Changed: top 5", "Off-topic queries left empty"], rows)


if __name__ == "__main__":
    main()
