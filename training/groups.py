"""Reads the files that hold groups of neighbours: topics and revisions. `data/README.md` gives their formats."""

from collections.abc import Iterator
from typing import NamedTuple

from training.lines import read_blocks

GROUPS_A_HELD_OUT_GROUP = 16


class Topic(NamedTuple):
    questions: list[str]
    statements: list[str]
    """Each answers every question of its topic, and none of the others in its group."""


class Revision(NamedTuple):
    earlier: list[str]
    """Wordings of one fact."""
    changed: list[str]
    """Each replaces that fact, and none of the others in its group."""
    beside: list[str]
    """Each leaves it true."""


def read_topics(prefix: str = "") -> Iterator[tuple[list[Topic], bool]]:
    """Each group, and whether it is held out."""
    for lines, held_out in read_blocks("topics", GROUPS_A_HELD_OUT_GROUP, prefix):
        yield [Topic._make(_parts(line, len(Topic._fields))) for line in lines], held_out


def read_revisions(prefix: str = "") -> Iterator[tuple[list[Revision], bool]]:
    """Each group, and whether it is held out."""
    for lines, held_out in read_blocks("revisions", GROUPS_A_HELD_OUT_GROUP, prefix):
        yield [Revision._make(_parts(line, len(Revision._fields))) for line in lines], held_out


def _parts(line: str, count: int) -> list[list[str]]:
    parts = [[text.strip() for text in part.split(" ; ")] for part in line.split(" | ")]
    if len(parts) != count:
        raise ValueError(f"This line has {len(parts)} parts, not {count}: {line}")
    return parts
