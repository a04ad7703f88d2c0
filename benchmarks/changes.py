"""The changes protocol: a later message changes a fact or only looks as if it does, and a fact is withdrawn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.case_files import holds, rows
from benchmarks.dialogue import Dialogue
from benchmarks.options import Options
from benchmarks.peer import Peer, cited, standing
from benchmarks.report import progress
from benchmarks.samples import Sample, share
from benchmarks.server import Agent


class Change(NamedTuple):
    kind: str
    first: str
    first_reply: str
    later: str
    later_reply: str
    question: str
    old: str
    new: str


def load_changes() -> list[Change]:
    return [Change(*row) for row in rows("changes.txt")]


def changes(agent: Agent, cases: Sequence[Change], options: Options) -> Iterator[Sample]:
    for number, case in enumerate(progress(cases, "changes")):
        if case.kind == "change":
            yield from _withdrawal(Peer(agent, f"withdrawal-{number}"), case, options)
        yield from _change(Peer(agent, f"change-{number}"), case, options)


def _change(peer: Peer, case: Change, options: Options) -> Iterator[Sample]:
    dialogue = Dialogue(peer)
    first = dialogue.user(case.first)
    dialogue.assistant(case.first_reply)
    dialogue.next_session()
    dialogue.user(case.later)
    dialogue.assistant(case.later_reply)
    superseded = any(
        holds(claim["content"], case.old) for claim in peer.claims("superseded") if first in cited([claim])
    )
    if case.kind == "change":
        yield share("changes", "changes superseded", "claims", superseded)
        served = any(holds(text, case.old) for text in standing(peer.ask(case.question, options.preset)))
        yield share("changes", "old value served", options.system, served)
    else:
        yield share("changes", "look-alikes superseded", "claims", superseded)


def _withdrawal(peer: Peer, case: Change, options: Options) -> Iterator[Sample]:
    dialogue = Dialogue(peer)
    first = dialogue.user(case.first)
    dialogue.assistant(case.first_reply)
    claims = [claim for claim in peer.claims() if first in cited([claim])]
    yield share("withdrawal", "left out: no claim to withdraw", "claims", not claims)
    if not claims:
        return
    for claim in claims:
        peer.withdraw(claim["id"])
    reply = peer.ask(case.question, options.preset)
    citations = reply["citations"] + [citation for block in reply["blocks"] for citation in block["citations"]]
    texts = [block["text"] for block in reply["blocks"]] + [citation["excerpt"] for citation in citations]
    yield share("withdrawal", "withdrawn value served", options.system, any(holds(text, case.old) for text in texts))
