"""Measures, and the progress bars and Markdown tables that show them."""

from collections.abc import Iterable, Sequence, Set
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def recall_at(k: int, ranked: Sequence[str], evidence: Set[str]) -> float:
    """The share of the evidence among the first k distinct results."""
    return len(evidence & set(list(dict.fromkeys(ranked))[:k])) / len(evidence)


def progress(steps: Sequence[T], label: str) -> Iterable[T]:
    return tqdm(steps, label, leave=False, disable=None)  # None shows the bar on a terminal only.


def batches(steps: Sequence[T], size: int) -> list[Sequence[T]]:
    return [steps[start : start + size] for start in range(0, len(steps), size)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
