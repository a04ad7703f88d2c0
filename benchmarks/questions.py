"""The questions protocol: `ready` should go to a question that a message answers, and not to a near miss."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.case_files import holds, rows
from benchmarks.dialogue import Dialogue
from benchmarks.options import Options
from benchmarks.peer import Peer
from benchmarks.report import progress
from benchmarks.samples import Sample, share
from benchmarks.server import Agent

_PER_PEER = 8


class Fact(NamedTuple):
    before: str
    message: str
    question: str
    answer: str
    near_miss: str


class Person(NamedTuple):
    told: Sequence[Fact]
    asked: Sequence[Fact]


def load_questions(options: Options) -> list[Person]:
    """Leaves out a person of whom nothing is asked."""
    facts = [Fact(*row) for row in rows("questions.txt")]
    asked = set(options.asked(facts))
    groups = [facts[start : start + _PER_PEER] for start in range(0, len(facts), _PER_PEER)]
    return [Person(told, own) for told in groups if (own := [fact for fact in told if fact in asked])]


def questions(agent: Agent, people: Sequence[Person], options: Options) -> Iterator[Sample]:
    for number, person in enumerate(progress(people, "questions")):
        peer = Peer(agent, f"questions-{number}")
        dialogue = Dialogue(peer)
        for fact in person.told:
            dialogue.assistant(fact.before)
            dialogue.user(fact.message)
            dialogue.next_session()
        for preset in options.presets:
            for fact in person.asked:
                yield from _ask(peer, fact, preset)


def _ask(peer: Peer, fact: Fact, preset: str) -> Iterator[Sample]:
    reply = peer.ask(fact.question, preset)
    ready = reply["status"] == "ready"
    right = any(holds(block["text"], fact.answer) for block in reply["blocks"][:1])
    misled = peer.ask(fact.near_miss, preset)["status"] == "ready"
    yield share("questions", "ready, with the answer first", preset, ready and right)
    yield share("questions", "near misses ready", preset, misled)
    if ready:
        yield share("questions", "precision of ready", preset, right)
    if misled:
        yield share("questions", "precision of ready", preset, False)
