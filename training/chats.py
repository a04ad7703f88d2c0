"""Reads the labelled chats. `data/README.md` gives their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from recite.domain.candidates import KINDS, Kind, Span
from recite.domain.carrying import carrying
from training.lines import read_blocks

CHATS_A_HELD_OUT_CHAT = 8
UNCLEAR = "unclear"
"""The link to a claim that may or may not have been replaced. Such a pair is neither taught nor counted."""
_TURN = re.compile(r"(?P<role>[ua])(?:\((?P<name>[^)]+)\))?: ?(?P<text>.*)")
_NUMBERS = r"\d+(?:, ?\d+)*"
_MARK = re.compile(
    rf"\{{(?P<number>\d+) (?P<kind>{'|'.join(KINDS)})(?P<links>(?: (?:same|replaces) {_NUMBERS})*)"
    r": (?P<claim>[^{}]+)\}"
    rf"|\[(?P<echoed>{_NUMBERS}): (?P<echo>[^\[\]{{}}]+)\]"
)
_QUESTION = re.compile(rf"q (?P<numbers>{_NUMBERS}|-): (?P<text>.+)")
_LINK = re.compile(rf"(same|replaces) ({_NUMBERS})")
_BROKEN_MARK = re.compile(r"[{\[]\d+[\w ,]*: | <- ")


@dataclass
class Claim:
    number: int
    kind: Kind
    span: Span
    text: str
    carried: list[str]
    links: dict[int, str]

    @property
    def content(self) -> str:
        return carrying(self.carried, self.text)


@dataclass
class Turn:
    from_user: bool
    speaker: str | None
    text: str = ""
    claims: list[Claim] = field(default_factory=list)
    echoes: list[tuple[int, Span]] = field(default_factory=list)


@dataclass
class Question:
    text: str
    answered_by: list[int]
    """The numbers of the claims that answer it, or once did."""


@dataclass
class Chat:
    turns: list[Turn]
    held_out: bool
    questions: list[Question]

    @property
    def claims(self) -> list[Claim]:
        return [claim for turn in self.turns for claim in turn.claims]

    @property
    def ended(self) -> set[int]:
        """The numbers of the claims that were replaced, and of those that say the same as one."""
        links = [(claim.number, other, how) for claim in self.claims for other, how in claim.links.items()]
        replaced = {other for _, other, how in links if how == "replaces"}
        return replaced.union(*(pair for *pair, how in links if how == "same" and replaced.intersection(pair)))


def read_chats(prefix: str = "") -> Iterator[Chat]:
    for lines, held_out in read_blocks("chats", CHATS_A_HELD_OUT_CHAT, prefix):
        turns = [read_turn(line) for line in lines if not line.startswith("q ")]
        yield Chat(turns, held_out, [read_question(line) for line in lines if line.startswith("q ")])


def read_question(line: str) -> Question:
    parts = _QUESTION.fullmatch(line)
    if parts is None:
        raise ValueError(f"Not a question: {line}")
    return Question(parts["text"], [int(each) for each in re.findall(r"\d+", parts["numbers"])])


def read_turn(line: str) -> Turn:
    parts = _TURN.fullmatch(line)
    if parts is None:
        raise ValueError(f"Not a turn: {line}")
    turn, marked, at = Turn(parts["role"] == "u", parts["name"]), parts["text"].replace("\\n", "\n"), 0
    for mark in _MARK.finditer(marked):
        turn.text += marked[at : mark.start()]
        words, *carried = (mark["claim"] or mark["echo"]).split(" <- ")
        span, at = (len(turn.text), len(turn.text) + len(words)), mark.end()
        turn.text += words
        if mark["claim"]:
            links = {int(each): how for how, numbers in _LINK.findall(mark["links"]) for each in numbers.split(",")}
            turn.claims.append(Claim(int(mark["number"]), cast(Kind, mark["kind"]), span, words, carried, links))
        else:
            turn.echoes += ((int(each), span) for each in mark["echoed"].split(","))
    turn.text += marked[at:]
    if _BROKEN_MARK.search(turn.text):
        raise ValueError(f"A mark is broken: {line}")
    return turn
