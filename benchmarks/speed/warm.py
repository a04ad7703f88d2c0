"""Times requests to a real `recite serve`, one at a time, beside FTS5."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.fts5 import Fts5
from benchmarks.server import Agent, serve
from benchmarks.speed import calls
from benchmarks.speed.loading import NAME, note_texts
from benchmarks.speed.texts import Texts

WARM_UP = 10
_POLL_SECONDS = 0.005
Figures = dict[str, list[float]]
"""Samples by name. Times are in milliseconds."""


def measure_notes(folder: Path, size: int, rounds: int) -> Figures:
    figures: Figures = defaultdict(list)
    baseline, texts = Fts5(note_texts(size)), Texts("queries")
    with _warmed(folder, calls.recall, figures) as agent:
        # The two systems take turns, so that other work on the machine slows both alike.
        for name, query in (("questions", texts.question), ("keywords", texts.keywords)):
            for text in (query() for _ in range(rounds)):
                with _timed(figures[name]):
                    reply = _send(agent, calls.recall(text))
                with _timed(figures[f"fts5 {name}"]):
                    baseline.search(text)
                figures["results"].append(reply["count"])
        for _ in range(rounds):
            with _timed(figures["write"]):
                _send(agent, calls.write_note(texts.note()))
    return figures


def measure_peer(folder: Path, rounds: int) -> Figures:
    figures: Figures = defaultdict(list)
    texts = Texts("queries")
    with _warmed(folder, calls.ask, figures) as agent:
        for _ in range(rounds):
            with _timed(figures["ask"]):
                reply = _send(agent, calls.ask(texts.question()))
            figures["results"].append(len(reply["blocks"]))
        for _ in range(max(rounds // 10, 1)):
            with _timed(figures["write"]):
                receipt = _send(agent, calls.write_message(texts.message()))
            _await(agent, receipt["event_id"])
            with _timed(figures["ask after a write"]):
                _send(agent, calls.ask(texts.question()))
    return figures


@contextmanager
def _warmed(folder: Path, search: Callable[[str], calls.Call], figures: Figures) -> Iterator[Agent]:
    """Notes how much the server grows on loading the namespace and searching it."""
    with serve([NAME], folder) as agents:
        agent, texts = agents[NAME], Texts("warm-up")
        empty = _resident_mb(agent.server_pid)
        for _ in range(WARM_UP):
            _send(agent, search(texts.question()))
        figures["mb"].append(_resident_mb(agent.server_pid) - empty)
        yield agent


@contextmanager
def _timed(samples: list[float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    samples.append((time.perf_counter() - start) * 1000)


def _send(agent: Agent, call: calls.Call) -> Any:
    return agent.post(call.path, call.body) if call.body else agent.get(call.path, **call.query)


def _await(agent: Agent, event_id: str) -> None:
    status = agent.wait_for_event(event_id, _POLL_SECONDS)["status"]
    if status != "succeeded":
        raise SystemExit(f"A write was not derived: it is {status}.")


def _resident_mb(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6
