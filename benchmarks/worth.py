"""The worth protocol: lasting messages should give a claim, and junk should not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.case_files import rows
from benchmarks.dialogue import Dialogue
from benchmarks.peer import Peer
from benchmarks.report import progress
from benchmarks.samples import Sample, share
from benchmarks.server import Agent


class Remark(NamedTuple):
    kind: str
    before: str
    message: str


def load_worth() -> list[Remark]:
    return [Remark(*row) for row in rows("worth.txt")]


def worth(agent: Agent, cases: Sequence[Remark]) -> Iterator[Sample]:
    for number, case in enumerate(progress(cases, "worth")):
        peer = Peer(agent, f"worth-{number}")
        dialogue = Dialogue(peer)
        dialogue.assistant(case.before)
        message = dialogue.user(case.message)
        yield share("worth", f"{case.kind} gives a claim", "claims", message in peer.cited_by_claims())
