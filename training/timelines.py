"""Reads the timelines, which are chats cut down to their claims. `data/README.md` gives their format."""

import re
from collections.abc import Iterator

from training.chats import CHATS_A_HELD_OUT_CHAT, UNCLEAR, Chat, Claim, Turn, read_chats, read_question
from training.lines import read_blocks

_STATEMENT = re.compile(r"(?P<number>\d+)(?P<marks>(?: [>=?]\d+(?:,\d+)*)*) (?P<text>\S.*)")
_LINKS = {">": "replaces", "=": "same", "?": UNCLEAR}


def read_timelines(prefix: str = "") -> Iterator[Chat]:
    for lines, held_out in read_blocks("timelines", CHATS_A_HELD_OUT_CHAT, prefix):
        turns = [_turn(line) for line in lines if not line.startswith("q ")]
        yield Chat(turns, held_out, [read_question(line) for line in lines if line.startswith("q ")])


def read_histories() -> list[Chat]:
    """Everything in which each pair of claims has a label."""
    return [*read_chats(), *read_timelines()]


def _turn(line: str) -> Turn:
    parts = _STATEMENT.fullmatch(line)
    if parts is None:
        raise ValueError(f"Neither a statement nor a question: {line}")
    links = {int(each): _LINKS[mark[0]] for mark in parts["marks"].split() for each in mark[1:].split(",")}
    text = parts["text"]
    return Turn(True, None, text, [Claim(int(parts["number"]), "fact", (0, len(text)), text, [], links)])
