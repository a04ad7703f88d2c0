"""Reads the data files, and decides what is held out."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recite.domain.candidates import Span

DATA = Path(__file__).with_name("data")
# Neighbouring lines share a claim or a question, so they are held out together.
LINES_A_BLOCK = 20
BLOCKS_A_HELD_OUT_BLOCK = 12
_BRACED = re.compile(r"\{([^{}]*)\}")


class Line(NamedTuple):
    fields: list[str]
    held_out: bool


def read_lines(folder: str, fields: int, prefix: str = "") -> Iterator[Line]:
    for file in sorted((DATA / folder).glob(f"{prefix}*.txt")):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines()):
            if line.strip() and not line.startswith("#"):
                parts = [part.strip() for part in line.split(" | ")]
                if len(parts) != fields:
                    raise ValueError(f"{file.name}:{number + 1} has {len(parts)} fields, not {fields}.")
                block = zlib.crc32(f"{file.name} {number // LINES_A_BLOCK}".encode())
                yield Line(parts, block % BLOCKS_A_HELD_OUT_BLOCK == 0)


def read_blocks(folder: str, blocks_a_held_out_block: int, prefix: str = "") -> Iterator[tuple[list[str], bool]]:
    """The lines after each `===`, and whether they are held out."""
    for file in sorted((DATA / folder).glob(f"{prefix}*.txt")):
        for number, block in enumerate(re.split(r"(?m)^===.*$", file.read_text(encoding="utf-8"))):
            if lines := [line for line in block.splitlines() if line.strip() and not line.startswith("#")]:
                yield lines, zlib.crc32(f"{file.name} {number}".encode()) % blocks_a_held_out_block == 0


def unbraced(marked: str) -> tuple[str, list[Span]]:
    """The text without its braces, and what they enclosed."""
    spans = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in enumerate(_BRACED.finditer(marked))]
    return _BRACED.sub(r"\1", marked), spans
