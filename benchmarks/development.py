"""The development protocol: the lives that training holds out. Their errors may be read, and they set the bars."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from benchmarks.locomo import Question
from benchmarks.options import Options
from benchmarks.report import progress
from benchmarks.samples import Sample, share
from benchmarks.server import Agent
from benchmarks.stores import Store, Write, fill
from training.chats import Chat, read_chats

DATA_SET = "development"
_START = datetime(2026, 1, 5, tzinfo=UTC)
_BETWEEN_TURNS, _BETWEEN_SESSIONS = timedelta(minutes=1), timedelta(days=14)
_USER_TURNS_A_SESSION = 5
_TOP_K = 5
_OVERLAP = 0.4
"""A citation stands for a labelled claim if they share this much of the shorter."""


class Labelled(NamedTuple):
    store: Store
    chat: Chat


class Outcome(NamedTuple):
    measure: str
    observed: bool
    wanted: bool
    about: str


def load_development() -> list[Labelled]:
    chats = (chat for chat in read_chats() if chat.held_out and chat.questions)
    return [Labelled(_store(f"{DATA_SET}-{number}", chat), chat) for number, chat in enumerate(chats)]


def development(agent: Agent, life: Labelled, options: Options) -> Iterator[Sample]:
    peer, turn_of = fill(agent, life.store, options.stores)
    chat = life.chat

    def labelled(statement: Any) -> tuple[Any, set[int]]:
        return statement, {number for each in statement["citations"] for number in _cited(chat, turn_of, each)}

    outcomes = list(_derived(chat, [labelled(claim) for claim in peer.claims()]))
    for question in progress(options.asked(chat.questions), f"{life.store.name}: ask"):
        reply = peer.ask(question.text, options.preset, top_k=_TOP_K)
        blocks = [labelled(block) for block in reply["blocks"]]
        about = f"{question.text} {reply['status']}: {[block['text'] for block, _ in blocks]}"
        outcomes += _answered(chat, set(question.answered_by), reply["status"] == "ready", blocks, about)
    for outcome in outcomes:
        if options.show_failures and outcome.observed != outcome.wanted:
            print(f"- {outcome.measure}: {outcome.about}")
        yield share(DATA_SET, outcome.measure, options.system, outcome.observed)


def _derived(chat: Chat, claims: list[tuple[Any, set[int]]]) -> Iterator[Outcome]:
    for fact in chat.claims:
        states = {claim["state"] for claim, numbers in claims if fact.number in numbers}
        yield Outcome("facts with a claim", bool(states), True, fact.content)
        if states:
            ended = fact.number in chat.ended
            measure = f"{'ended' if ended else 'holding'} facts retired"
            yield Outcome(measure, states != {"current"}, ended, fact.content)


def _answered(
    chat: Chat, answers: set[int], ready: bool, blocks: list[tuple[Any, set[int]]], about: str
) -> Iterator[Outcome]:
    if not answers:
        yield Outcome("unanswerable ready", ready, False, about)
        return
    holding = answers - chat.ended or answers
    yield Outcome("ready, with the answer first", ready and bool(blocks[0][1] & holding), True, about)
    yield Outcome("answer in the top 5", any(numbers & holding for _, numbers in blocks), True, about)
    if old := answers - holding:
        stale = any(numbers & old and block["state"] != "superseded" for block, numbers in blocks)
        yield Outcome("old value served", stale, False, about)


def _cited(chat: Chat, turn_of: dict[str, str], citation: Any) -> Iterator[int]:
    start, end = citation["char_offset_start"], citation["char_offset_end"]
    for claim in chat.turns[int(turn_of[citation["message_id"]])].claims:
        if min(end, claim.span[1]) - max(start, claim.span[0]) > _OVERLAP * min(end - start, len(claim.text)):
            yield claim.number


def _store(name: str, chat: Chat) -> Store:
    """The chats have no dates, so a session ends after a few of the user's turns, where the next stands alone."""
    writes, date, session, spoken = list[Write](), _START, 0, 0
    for place, turn in enumerate(chat.turns):
        leans = any(claim.carried for claim in turn.claims) or chat.turns[place - 1].text.endswith("?")
        if turn.from_user and spoken >= _USER_TURNS_A_SESSION and not leans:
            date, session, spoken = date + _BETWEEN_SESSIONS, session + 1, 0
        date, spoken = date + _BETWEEN_TURNS, spoken + turn.from_user
        message = {"role": "user" if turn.from_user else "assistant", "content": turn.text}
        message |= {"name": turn.speaker} if turn.speaker else {}
        writes.append(Write(f"s{session}", date, {str(place): message}))
    turn_of = {claim.number: str(place) for place, turn in enumerate(chat.turns) for claim in turn.claims}
    questions = [
        Question(each.text, DATA_SET, frozenset(turn_of[number] for number in set(each.answered_by) - chat.ended))
        for each in chat.questions
    ]
    return Store(DATA_SET, name, writes, questions)
