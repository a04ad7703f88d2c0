"""What goes into the reader's network and what comes out. Training and serving share it, so they cannot drift."""

import re
from typing import Literal, NamedTuple, get_args

from tokenizers import Tokenizer

from recite.domain.candidates import KINDS, Span
from recite.providers.reader.port import INTENTS

Task = Literal["worth", "carry", "change", "echo", "answer", "intent"]
TASKS: tuple[Task, ...] = get_args(Task)
TYPES = 4 * len(TASKS)
"""A token's type says its task, its text, and whether the other text has that token too."""

CHOICES: dict[str, tuple[str, ...]] = {
    "change": ("replaces", "same", "holds"),
    "answer": ("answers", "related", "neither"),
    "intent": INTENTS,
    "kind": KINDS,
}
FLAGS = ("shared", "repeats", "keep", "edge", "leans", "carried", "echoed")
"""The first two are read at the opening token, like the first three choices. The rest are read at each word."""
CHANNELS = [*FLAGS, *(f"{name}.{label}" for name, labels in CHOICES.items() for label in labels)]

MAX_TOKENS: dict[Task, tuple[int, int]] = {
    "worth": (32, 160),
    "carry": (96, 32),
    "change": (72, 72),
    "echo": (56, 96),
    "answer": (48, 112),
    "intent": (64, 0),
}
_OPENING, _SEPARATOR = 1, 2
# The tokenizer reads all of a text before it is cut, and hardly any token is longer than this.
_CHARACTERS_A_TOKEN = 12
_WORD = re.compile(r"\S+")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Word(NamedTuple):
    span: Span
    token: int
    """The place of its first token in the pair."""


class Pair(NamedTuple):
    ids: list[int]
    types: list[int]
    words: tuple[list[Word], list[Word]]
    """Those of each text that were read."""


def channels_of(choice: str) -> slice:
    first = CHANNELS.index(f"{choice}.{CHOICES[choice][0]}")
    return slice(first, first + len(CHOICES[choice]))


def encode(tokenizer: Tokenizer, task: Task, first: str, second: str = "") -> Pair:
    """What came before a text is cut at its start. Everything else is cut at its end."""
    limits = MAX_TOKENS[task]
    sides = [
        _tokens(tokenizer, first, limits[0], tail=task in ("worth", "carry")),
        _tokens(tokenizer, second, limits[1]),
    ]
    spellings = [
        [text[start:end].strip().casefold() for _, (start, end) in side]
        for text, side in zip((first, second), sides, strict=True)
    ]
    base = 4 * TASKS.index(task)
    ids, types, words = [_OPENING], [base], []
    for place, (text, side) in enumerate(zip((first, second), sides, strict=True)):
        words.append(_words(text, [span for _, span in side], len(ids)))
        other = {spelling for spelling in spellings[1 - place] if spelling.isalnum()}
        ids += [*(token for token, _ in side), _SEPARATOR]
        types += [*(base + 2 * place + (spelling in other) for spelling in spellings[place]), base + 2 * place]
    return Pair(ids, types, (words[0], words[1]))


def _tokens(tokenizer: Tokenizer, text: str, limit: int, tail: bool = False) -> list[tuple[int, Span]]:
    room = limit * _CHARACTERS_A_TOKEN
    offset = max(len(text) - room, 0) if tail else 0
    encoded = tokenizer.encode(_SURROGATE.sub("\ufffd", text[offset : offset + room]), add_special_tokens=False)
    tokens = [(token, (offset + a, offset + b)) for token, (a, b) in zip(encoded.ids, encoded.offsets, strict=True)]
    return tokens[-limit:] if tail else tokens[:limit]


def _words(text: str, tokens: list[Span], first_place: int) -> list[Word]:
    words, at = [], 0
    for word in _WORD.finditer(text, tokens[0][0]) if tokens else ():
        while at < len(tokens) and tokens[at][1] <= word.start():
            at += 1
        if at == len(tokens):
            break
        words.append(Word(word.span(), first_place + at))
    return words
