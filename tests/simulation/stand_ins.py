"""An embedder and a reader that cost almost nothing and are never wrong, since all that they understand is tags."""

import re
from hashlib import shake_128

from recite.providers.reader.port import Answer, Change, Clause

DIMENSIONS = 512
TAG_LETTERS = "bcdfghjkmpqrtvwx"
TAG_LENGTH = 10
_TAG = re.compile(f"[{TAG_LETTERS}]{{{TAG_LENGTH}}}")
# With so many random signs, two meanings are never alike by accident.
_SIGNS = bytes([5, 256 - 5]) * 128


def synonym(tag):
    """It means the same to the embedder, and shares no keyword."""
    return tag[-TAG_LENGTH:][::-1]


def _meanings(text):
    return [min(tag, tag[::-1]) for tag in _TAG.findall(text)]


class Embedder:
    name = "tags"

    def embed(self, text):
        meaning = next(iter(_meanings(text)), text)
        return shake_128(meaning.encode()).digest(DIMENSIONS).translate(_SIGNS)

    embed_query = embed


class Reader:
    """Text with a tag is a fact, no fact changes another, and the same tag is an echo or an answer."""

    def reads(self, text):
        return True

    def clauses(self, before, text):
        return [Clause((0, len(text)), "fact", leans=False)] if _meanings(text) else []

    def kind(self, claim):
        return "fact"

    def change(self, earlier, later):
        return Change(replaces=0, same=0, shared=0)

    def echo(self, claim, sentence):
        return float(bool({*_meanings(claim)} & {*_meanings(sentence)})), []

    def answer(self, question, evidence):
        answers = float(question.split()[-1] in evidence)
        return Answer(answers, related=answers)

    def intent(self, query):
        return "fact"
