"""How soon after its 202 a short message is cited by ask, and how derivation slows as a peer's claims grow."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

import click

from benchmarks.facts import facts
from benchmarks.peer import Peer
from benchmarks.report import print_table, progress
from benchmarks.server import Agent, cores, pin, recite_option, serve

ROUNDS = 50
POLL_SECONDS = 0.005
TIMEOUT_SECONDS = 30
SIZES = (100, 1000)
CLAIMS_PER_WRITE = 50
DERIVE_SECONDS = 300


def until_cited(agent: Agent, number: int) -> float:
    place = f"locker {number}"
    body = {"peer_id": "ada", "messages": [{"role": "user", "content": f"I keep spare keys in {place}."}]}
    agent.post("/v1/workspaces/default/sessions/chat/messages", body)
    accepted = time.perf_counter()
    while time.perf_counter() - accepted < TIMEOUT_SECONDS:
        answer = agent.post("/v1/workspaces/default/peers/ada/ask", {"query": f"What do I keep in {place}?"})
        if any(place in citation["excerpt"] for citation in answer["citations"]):
            return time.perf_counter() - accepted
        time.sleep(POLL_SECONDS)
    raise SystemExit(f"The message about {place} was not cited within {TIMEOUT_SECONDS} seconds.")


def note_write(agent: Agent, number: int) -> float:
    started = time.perf_counter()
    agent.remember(f"I keep spare keys in locker {number}.")
    return time.perf_counter() - started


def until_derived(agent: Agent, peer: str, contents: list[str], *, infer: bool = True) -> float:
    messages = [{"role": "user", "content": content} for content in contents]
    body = {"peer_id": peer, "messages": messages, "infer": infer}
    receipt = agent.post(f"/v1/workspaces/default/sessions/{peer}/messages", body)
    accepted = time.perf_counter()
    event = agent.wait_for_event(receipt["event_id"], POLL_SECONDS, DERIVE_SECONDS)
    if event["status"] != "succeeded":
        raise SystemExit(f"A write to {peer} was not derived: {event}")
    return time.perf_counter() - accepted


def stock(agent: Agent, peer: str, size: int, source: Iterator[str]) -> None:
    """States facts until the peer holds that many current claims, since one may supersede another."""
    held = 0
    while held < size:
        until_derived(agent, peer, list(islice(source, min(CLAIMS_PER_WRITE, size - held))), infer=False)
        before, held = held, len(Peer(agent, peer).claims("current"))
        if held <= before and size - held >= CLAIMS_PER_WRITE:
            raise SystemExit(f"{peer} stays at {held} current claims.")


def growth(rounds: int, recite: Path | None) -> None:
    """The server has one core, and the polling client the others. The peers take each fact in turn."""
    own, *others = cores()
    peers = {f"holds-{size}": size for size in SIZES}
    pin(own)
    with serve(["agent"], recite=recite) as agents:
        pin(*others or [own])
        agent = agents["agent"]
        for peer, size in peers.items():
            stock(agent, peer, size, facts(seed=0))
        new = progress(list(islice(facts(seed=1), rounds)), "facts")
        times = [[until_derived(agent, peer, [fact]) for peer in peers] for fact in new]
    pin(own, *others)
    small, large = (median(column) for column in zip(*times, strict=True))
    print_table(
        [*(f"Median until derived, {size:,} claims" for size in SIZES), "Ratio of medians"],
        [[f"{small * 1000:.0f} ms", f"{large * 1000:.0f} ms", f"{large / small:.2f}"]],
    )


@click.command(help=__doc__)
@click.option("--rounds", "count", type=click.IntRange(1), default=ROUNDS, show_default=True, help="Messages to time.")
@recite_option
def main(count: int, recite: Path | None) -> None:
    with serve(["agent"], recite=recite) as agents:
        rounds = [(until_cited(agents["agent"], n), note_write(agents["agent"], n)) for n in range(100, 100 + count)]
    cited, written = zip(*rounds, strict=True)
    figures = [f"{seconds * 1000:.0f} ms" for seconds in (median(cited), max(cited), median(written))]
    print_table(
        ["Median until cited", "Slowest", "Median note write", "Ratio of medians"],
        [[*figures, f"{median(cited) / median(written):.1f}"]],
    )
    print()
    growth(count, recite)


if __name__ == "__main__":
    main()
