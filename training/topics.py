"""Reads the groups of neighbouring topics. `data/README.md` gives their format."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from training.lines import DATA

GROUPS_A_HELD_OUT_GROUP = 16


class Topic(NamedTuple):
    questions: list[str]
    statements: list[str]
    """Each answers every question of its topic, and none of the others in its group."""


class Group(NamedTuple):
    topics: list[Topic]
    held_out: bool


def read_groups(prefix: str = "") -> Iterator[Group]:
    for file in sorted((DATA / "topics").glob(f"{prefix}*.txt")):
        for number, block in enumerate(re.split(r"(?m)^===.*$", file.read_text(encoding="utf-8"))):
            if lines := [line for line in block.splitlines() if line.strip() and not line.startswith("#")]:
                held_out = zlib.crc32(f"{file.name} {number}".encode()) % GROUPS_A_HELD_OUT_GROUP == 0
                yield Group([_topic(line) for line in lines], held_out)


def _topic(line: str) -> Topic:
    sides = [[text.strip() for text in side.split(" ; ")] for side in line.split(" | ")]
    if len(sides) != len(Topic._fields):
        raise ValueError(f"Not a topic: {line}")
    return Topic(*sides)
