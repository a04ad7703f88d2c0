"""The updates protocol, on the evidence turns of LongMemEval (Wu et al., 2024; MIT)."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from dateutil.parser import parse

from benchmarks.options import Options
from benchmarks.peer import Peer, cited
from benchmarks.report import progress
from benchmarks.samples import Sample
from benchmarks.server import Agent

_FILE = "longmemeval_evidence_turns.json"


def load_updates(data: Path) -> list[Any]:
    """The questions where one fact changes between two sessions, and those where facts add up."""
    if not (data / _FILE).is_file():
        raise click.UsageError(f"{data} holds no {_FILE}, which the updates protocol needs.")
    return [each for each in json.loads((data / _FILE).read_bytes()) if _changes(each) or _adds_up(each)]


def updates(agent: Agent, questions: Sequence[Any], options: Options) -> Iterator[Sample]:
    for question in progress(questions, "updates"):
        peer = Peer(agent, question["question_id"])
        written = [
            peer.write(
                _date(session), [{"role": turn["role"], "content": turn["content"]} for turn in session["turns"]]
            )
            for session in sorted(question["evidence_sessions"], key=_date)
        ]
        if _changes(question):
            for preset in options.presets:
                first = cited(peer.ask(question["question"], preset)["blocks"][:1])
                yield Sample("updates", "later session first", preset, "Share", not set(first).isdisjoint(written[-1]))
        else:
            retired = peer.cited_by_claims("superseded", "disputed")
            for message in (message for session in written for message in session):
                yield Sample("updates", "turns left standing", "claims", "Share", message not in retired)


def _changes(question: Any) -> bool:
    return bool(question["question_type"] == "knowledge-update" and len(question["evidence_sessions"]) == 2)


def _adds_up(question: Any) -> bool:
    return bool(question["question_type"] == "multi-session")


def _date(session: Any) -> datetime:
    return parse(session["date"], fuzzy=True)
