"""The lives protocol: months of chat, written a message at a time, then questions about how things stand."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.case_files import CASES, holds
from benchmarks.locomo import Question
from benchmarks.options import Options
from benchmarks.peer import Peer, standing
from benchmarks.report import progress
from benchmarks.samples import ALL, Sample, share
from benchmarks.server import Agent
from benchmarks.stores import Store, Write, fill

_HELD_OUT = "held out"
_OPEN = "life.json"
_TOP_K = 5


class Life(NamedTuple):
    group: str
    store: Store
    questions: list[Any]
    holding: list[str]
    """Each substring marks, in one user message, a fact that is true at the end."""
    ended: list[str]


def load_lives(data: Path) -> list[Life]:
    held_out = [_life(_HELD_OUT, "lives-held-out", file) for file in sorted(CASES.glob("lives/*.json"))]
    file = data / "chats" / _OPEN
    return [_life(_OPEN, "life", file), *held_out] if file.is_file() else held_out


def lives(agent: Agent, life: Life, options: Options) -> Iterator[Sample]:
    peer, _ = fill(agent, life.store, options.stores)
    failures = []
    for question in progress(options.asked(life.questions), f"{life.store.name}: ask"):
        reply = peer.ask(question["q"], options.preset, top_k=_TOP_K)
        passed = _passes(peer, question, reply)
        yield from (share("lives", f"{life.group}: {kind}", options.system, passed) for kind in (ALL, question["kind"]))
        if not passed:
            failures.append((question, reply))
    claims = peer.claims()
    yield from _retired(life, claims)
    if options.show_failures and life.group == _OPEN:
        print("\n".join(_described(failures, claims)))


def _passes(peer: Peer, question: Any, reply: Any) -> bool:
    if not question["answerable"]:
        return bool(reply["status"] != "ready")
    wanted, unwanted = question["must_contain"], question["must_not_contain"]
    served = [reply]
    if question["kind"] == "advice" and not holds(reply["context"], *wanted) and (profile := peer.profile()):
        served.append(profile)
    stale = any(holds(text, *unwanted) for each in served for text in standing(each))
    return not stale and any(holds(each["context"], *wanted) for each in served)


def _retired(life: Life, claims: list[Any]) -> Iterator[Sample]:
    """An ended fact with no claim counts as not retired."""
    for fact in life.holding:
        if states := _states(fact, claims):
            yield share("facts retired", f"{life.group}: holding, with a claim", "claims", bool(states - {"current"}))
    for fact in life.ended:
        yield share("facts retired", f"{life.group}: ended", "claims", bool(_states(fact, claims) - {"current"}))


def _states(fact: str, claims: list[Any]) -> set[str]:
    return {claim["state"] for claim in claims if any(holds(each["excerpt"], fact) for each in claim["citations"])}


def _described(failures: list[tuple[Any, Any]], claims: list[Any]) -> Iterator[str]:
    yield f"\n## Failing questions of {_OPEN}\n"
    for question, reply in failures:
        wanted = f"wants {question['must_contain']}, not {question['must_not_contain']}"
        yield f"- {question['q']} ({question['kind']}; {wanted}): {reply['status']}"
        yield from (f"  - [{block.get('state') or 'excerpt'}] {block['text']}" for block in reply["blocks"])
    yield f"\n## Claims of {_OPEN}\n"
    yield from (f"- [{claim['state']}] {claim['content']}" for claim in reversed(claims))


def _life(group: str, data_set: str, file: Path) -> Life:
    raw = json.loads(file.read_bytes())
    writes = [
        Write(each["session"], datetime.fromisoformat(each["date"]), {str(position): _message(each)})
        for position, each in enumerate(raw["messages"])
    ]
    questions = [Question(each["q"], each["kind"], _evidence(each, raw["messages"])) for each in raw["questions"]]
    store = Store(data_set, file.stem, writes, questions)
    return Life(group, store, raw["questions"], raw.get("holds", []), raw.get("ended", []))


def _message(raw: Any) -> dict[str, str]:
    return {field: raw[field] for field in ("role", "name", "content") if raw.get(field)}


def _evidence(question: Any, messages: list[Any]) -> frozenset[str]:
    """Lives label no turns, so a kept store lists the user's messages that hold a wanted substring."""
    wanted = question["must_contain"] if question["answerable"] else []
    said = ((position, each["content"]) for position, each in enumerate(messages) if each["role"] == "user")
    return frozenset(str(position) for position, content in said if holds(content, *wanted))
