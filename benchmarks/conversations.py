"""The three protocols that share a peer holding one conversation: conversations, abstention and extraction."""

import re
import time
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from benchmarks.locomo import Conversation
from benchmarks.options import Options
from benchmarks.peer import cited
from benchmarks.report import progress
from benchmarks.samples import ALL, LATENCY, Sample, baseline_recalls, recalls
from benchmarks.server import Agent
from benchmarks.stores import Store, Write, fill

PEER_PROTOCOLS = ("conversations", "abstention", "extraction")
_STATUSES = ("ready", "partial", "insufficient_evidence")


class Answer(NamedTuple):
    status: str
    turns: list[str]
    seconds: float


class Talk:
    """A conversation, written to a peer. Ask changes nothing, so protocols share the answer to a question."""

    def __init__(self, agent: Agent, conversation: Conversation, options: Options) -> None:
        self.conversation = conversation
        self.options = options
        self.peer, self.turn_of = fill(agent, _store(conversation), options.stores)
        self._answers: dict[tuple[str, str], Answer] = {}

    def ask(self, query: str, preset: str) -> Answer:
        if (query, preset) not in self._answers:
            started = time.perf_counter()
            reply = self.peer.ask(query, preset)
            seconds = time.perf_counter() - started
            turns = [self.turn_of[message] for message in cited(reply["blocks"])]
            self._answers[query, preset] = Answer(reply["status"], turns, seconds)
        return self._answers[query, preset]


def peer_protocols(
    agent: Agent, conversation: Conversation, following: Conversation, chosen: Collection[str], options: Options
) -> Iterator[Sample]:
    talk = Talk(agent, conversation, options)
    if "conversations" in chosen:
        yield from _conversations(talk)
    if "abstention" in chosen:
        yield from _abstention(talk, following)
    if "extraction" in chosen:
        yield from _extraction(talk)


def _store(conversation: Conversation) -> Store:
    writes = []
    for number, session in enumerate(conversation.sessions, start=1):
        messages = {turn.id: {"role": "user", "name": turn.speaker, "content": turn.text} for turn in session.turns}
        writes.append(Write(str(number), session.date, messages))
    return Store("locomo", conversation.name, writes, conversation.questions)


def _conversations(talk: Talk) -> Iterator[Sample]:
    asked = talk.options.asked(talk.conversation.questions)
    for preset in talk.options.presets:
        for question in progress(asked, f"{talk.conversation.name}: ask, {preset}"):
            answer = talk.ask(question.text, preset)
            yield from recalls("conversations", preset, question, answer.turns)
            yield Sample(LATENCY, ALL, preset, "seconds", answer.seconds)
    yield from baseline_recalls("conversations", talk.conversation, asked)


def _abstention(talk: Talk, following: Conversation) -> Iterator[Sample]:
    own = talk.conversation
    groups = {
        "answerable": _about_one_speaker(own, _factual(own)),
        "true of the other speaker": _about_one_speaker(own, own.adversarial),
    }
    if following is not own:
        foreign = _about_one_speaker(following, _factual(following))
        groups["unanswerable"] = [_names(following).sub(own.speakers[0], question) for question in foreign]
    for preset in talk.options.presets:
        for group, questions in groups.items():
            for question in progress(talk.options.asked(questions), f"{own.name}: {group}, {preset}"):
                status = talk.ask(question, preset).status
                yield from (Sample("abstention", group, preset, each, status == each) for each in _STATUSES)


def _factual(conversation: Conversation) -> list[str]:
    return [question.text for question in conversation.questions if question.category != "open-domain"]


def _names(conversation: Conversation) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, conversation.speakers))})\b")


def _about_one_speaker(conversation: Conversation, questions: Iterable[str]) -> list[str]:
    return [question for question in questions if len(set(_names(conversation).findall(question))) == 1]


def _extraction(talk: Talk) -> Iterator[Sample]:
    claimed = {talk.turn_of[message] for message in talk.peer.cited_by_claims()}
    facts = talk.conversation.facts & set(talk.turn_of.values())
    yield from (Sample("extraction", "precision", "claims", "Share", turn in facts) for turn in claimed)
    yield from (Sample("extraction", "recall", "claims", "Share", turn in claimed) for turn in facts)
