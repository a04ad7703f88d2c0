"""The chats protocol, on REALTALK (Lee et al., 2025), BEAM (Tavakoli et al., 2025) and PrefEval (Zhao et al., 2025)."""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from benchmarks.fts5 import Fts5
from benchmarks.locomo import Question
from benchmarks.options import Options
from benchmarks.peer import cited
from benchmarks.report import batches, progress, recall_at
from benchmarks.samples import Sample, share
from benchmarks.server import Agent
from benchmarks.stores import Store, Write, fill

_DATA_SETS = ("beam", "realtalk", "prefeval-explicit")
_MAX_TOKENS = 8000
_MESSAGES_PER_WRITE = 100


def load_chats(data: Path) -> list[Store]:
    files = [data / "chats" / f"{name}.json" for name in _DATA_SETS]
    if missing := [file.name for file in files if not file.is_file()]:
        raise click.UsageError(f"{data / 'chats'} holds no {', '.join(missing)}, which the chats protocol needs.")
    return [_store(file.stem, raw) for file in files for raw in json.loads(file.read_bytes())["stores"]]


def chats(agent: Agent, store: Store, options: Options) -> Iterator[Sample]:
    peer, turn_of = fill(agent, store, options.stores)
    asked = options.asked(store.questions)
    for preset in options.presets:
        for question in progress(asked, f"{store.name}: ask, {preset}"):
            reply = peer.ask(question.text, preset, max_tokens=_MAX_TOKENS)
            if question.evidence:
                yield _recall(store, preset, question, [turn_of[message] for message in cited(reply["blocks"])])
            group = f"{store.data_set}, {'answerable' if question.evidence else 'unanswerable'}"
            yield share("chats that are ready", group, preset, reply["status"] == "ready")
    messages = [each for write in store.writes for each in write.messages.items()]
    said = [(turn, _note(message)) for turn, message in messages if message["role"] == "user"]
    index = Fts5((content for _, content in said), tokenizer="porter")
    for question in asked:
        if question.evidence:
            yield _recall(store, "FTS5 Porter", question, [said[place][0] for place in index.search(question.text)])


def _note(message: dict[str, str]) -> str:
    return f"{message['name']}: {message['content']}" if "name" in message else message["content"]


def _recall(store: Store, system: str, question: Question, turns: list[str]) -> Sample:
    return Sample("chats", store.data_set, system, "Recall@10", recall_at(10, turns, question.evidence))


def _store(data_set: str, raw: Any) -> Store:
    writes = [
        Write(str(session), datetime.fromisoformat(date), {each["id"]: _message(each) for each in batch})
        for (session, date), run in groupby(raw["messages"], lambda each: (each["session"], each["date"]))
        for batch in batches(list(run), _MESSAGES_PER_WRITE)
    ]
    questions = [
        Question(each["q"], each["kind"], frozenset(each["evidence"] if each["answerable"] else ()))
        for each in raw["questions"]
        if each["evidence"] or not each["answerable"]
    ]
    return Store(data_set, raw["id"], writes, questions)


def _message(raw: Any) -> dict[str, str]:
    return {"role": raw["role"], "content": raw["content"]} | ({"name": raw["speaker"]} if raw["speaker"] else {})
