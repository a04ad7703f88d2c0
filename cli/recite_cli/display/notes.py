"""Replies of `/mem`."""

from collections.abc import Mapping
from typing import Any

from recite_cli.display import screen
from recite_cli.display.text import shortened

PARTS = ("importance", "recency", "relevance")


def show_recall(recall: Any, pool_names: Mapping[str, str]) -> None:
    """`recall` was made with `explain`, and `pool_names` is by id."""
    results = recall["results"]
    if results:
        columns: dict[str, list[screen.Cell]] = {
            "Id": [note["id"] for note in results],
            "Score": [screen.styled(f"{note['score']:.2f}", "cyan") for note in results],
            **{part.title(): [f"{note['explain'][part]:.2f}" for note in results] for part in PARTS},
            "Links": [_from_links(note["explain"]) for note in results],
            "Pool": [pool_names.get(note["pool_id"], "") for note in results],
            "Note": [shortened(note["content"]) for note in results],
        }
        columns = {header: cells for header, cells in columns.items() if any(cells)}
        screen.table(list(columns), zip(*columns.values(), strict=True))
        terms = [f"{recall['weights'][f'weight{part.title()}']:g} {part}" for part in PARTS]
        screen.remark(f"Score = {' + '.join([*terms, 'links'] if 'Links' in columns else terms)}")
        if not all(note["explain"]["relevance"] for note in results):
            screen.remark("A note with no relevance is scored by its links alone.")
    else:
        screen.remark("No note is relevant.")
    screen.warn(recall.get("warnings", ()))


def _from_links(explain: Any) -> str:
    change = explain["spread"] - explain["demotion"]
    origin = f" via {explain['via']}" if explain.get("via") else ""
    return f"{change:+.2f}{origin}" if change else ""
