"""Measure what `recite hook` adds to the server's own time, against the same request from a running process."""

import json
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.report import print_table
from benchmarks.server import Agent, serve
from recite_cli.hook.framing import MAX_TOKENS

WORKSPACE = "/v1/workspaces/default"
PEER = "shop"
FACTS = ["We decided to use pnpm in this repository.", "Always answer briefly.", "The API listens on port 8100."]
PROMPT = "Which package manager do we use?"
REPLY = "This repository uses pnpm."


class Sample(NamedTuple):
    """In milliseconds."""

    direct: float
    hook: float
    hook_cpu: float


@click.command(help=__doc__)
@click.option("--rounds", default=20, show_default=True, type=click.IntRange(2))
def main(rounds: int) -> None:
    samples: dict[str, list[Sample]] = defaultdict(list)
    with serve(["coder"]) as agents, TemporaryDirectory() as scratch:
        agent = agents["coder"]
        _write(agent, "earlier", [{"role": "user", "content": fact} for fact in FACTS])
        _settle(agent)
        # Bytecode is kept, as in any installation, and the first round, which compiles it, is not counted.
        environment = os.environ | agent.settings | {"XDG_STATE_HOME": scratch, "RECITE_PEER": PEER}
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
        for number in range(rounds + 1):
            for name, request in _requests(agent, f"direct-{number}").items():
                direct = _milliseconds(request)
                _settle(agent)
                cpu = _children_cpu()
                hook = _milliseconds(partial(_run_hook, name, f"hook-{number}", environment))
                samples[name].append(Sample(direct, hook, _children_cpu() - cpu))
                _settle(agent)
    header = ["Event", "Direct", "Hook", "Ratio", "Added", "Added, p95", "The hook's CPU"]
    print_table(header, (_row(name, taken[1:]) for name, taken in samples.items()))


def _requests(agent: Agent, session: str) -> dict[str, Callable[[], object]]:
    question = {"query": PROMPT, "exclude_session": session, "max_tokens": MAX_TOKENS}
    turn = [{"role": "user", "content": PROMPT}, {"role": "assistant", "content": REPLY}]
    return {
        "SessionStart": partial(agent.get, f"{WORKSPACE}/peers/{PEER}/profile"),
        "UserPromptSubmit": partial(agent.post, f"{WORKSPACE}/peers/{PEER}/ask", question),
        "Stop": partial(_write, agent, session, turn),
    }


def _write(agent: Agent, session: str, messages: list[dict[str, str]]) -> None:
    agent.post(f"{WORKSPACE}/sessions/{session}/messages", {"peer_id": PEER, "messages": messages})


def _settle(agent: Agent) -> None:
    """Derivation would compete with the next call."""
    while (counts := agent.get(f"{WORKSPACE}/queue/status"))["queued"] or counts["running"]:
        time.sleep(0.05)


def _run_hook(name: str, session: str, environment: dict[str, str]) -> None:
    event = {"hook_event_name": name, "session_id": session, "prompt": PROMPT, "last_assistant_message": REPLY}
    command = [str(Path(sys.executable).with_name("recite")), "hook", "--timeout", "60"]
    done = subprocess.run(command, input=json.dumps(event), env=environment, capture_output=True, text=True, check=True)
    if done.stderr or (name != "Stop" and "<recite-evidence>" not in done.stdout):
        raise SystemExit(f"The hook did not do its work at {name}: {done.stderr}")


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def _children_cpu() -> float:
    """Of those that have ended, so not the server's."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def _row(name: str, samples: list[Sample]) -> list[object]:
    direct, hook, cpu = (median(column) for column in zip(*samples, strict=True))
    added = [sample.hook - sample.direct for sample in samples]
    slow = quantiles(added, n=20, method="inclusive")[-1]
    times = [f"{each:.0f} ms" for each in (direct, hook, median(added), slow, cpu)]
    return [name, *times[:2], hook / direct, *times[2:]]


if __name__ == "__main__":
    main()
