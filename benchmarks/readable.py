"""How soon after its 202 a short message is cited by ask, on a real `recite serve`."""

import time
from statistics import median

from benchmarks.report import print_table
from benchmarks.server import Agent, serve

ROUNDS = 50
POLL_SECONDS = 0.005
TIMEOUT_SECONDS = 30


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


def main() -> None:
    with serve(["agent"]) as agents:
        rounds = [(until_cited(agents["agent"], n), note_write(agents["agent"], n)) for n in range(100, 100 + ROUNDS)]
    cited, written = zip(*rounds, strict=True)
    figures = [f"{seconds * 1000:.0f} ms" for seconds in (median(cited), max(cited), median(written))]
    print_table(
        ["Median until cited", "Slowest", "Median note write", "Ratio of medians"],
        [[*figures, f"{median(cited) / median(written):.1f}"]],
    )


if __name__ == "__main__":
    main()
