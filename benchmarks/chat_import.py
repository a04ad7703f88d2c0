"""Imports a ChatGPT export, kills the command half way, resumes it, and asks for what was said. Linux only.

The command's peak memory is compared with that for a tenth of the export, and for the export padded with tool output.
"""

import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from benchmarks.report import print_table
from benchmarks.server import Agent, serve
from tests.histories import DAY, MARCH_2023, chatgpt, said, save

W = "/v1/workspaces/default"
PADDING = "A line of a page that the model opened. " * 5000
MAX_RATIO = 1.5
ASKED = 20


class Run(NamedTuple):
    output: str
    seconds: float
    megabytes: float


def _date(number: int) -> int:
    return MARCH_2023 + number * DAY // 4


def _conversations(count: int, padded: bool = False) -> Iterator[dict[str, Any]]:
    for number in random.Random(count).sample(range(count), count):
        asked = said("user", f"Where is parcel {70000 + number}?", at=_date(number))
        tool = said("tool", PADDING if padded else "Found.", at=_date(number) + 1)
        reply = said("assistant", f"Parcel {70000 + number} is at depot {number % 37}.", at=_date(number) + 2)
        yield chatgpt(f"c{number}", asked, tool, reply)


def _start(agent: Agent, file: Path, peer: str) -> subprocess.Popen[str]:
    command = [str(Path(sys.executable).with_name("recite")), "import", str(file), "--peer", peer]
    return subprocess.Popen(command, env=os.environ | agent.settings, stdout=subprocess.PIPE, text=True)


def _run(agent: Agent, file: Path, peer: str) -> Run:
    began, peak = time.monotonic(), 0
    with _start(agent, file, peer) as process:
        # The peak that wait4 reports starts at this process's own size.
        while process.poll() is None:
            if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = int(found[1])
            time.sleep(0.1)
        output = process.communicate()[0].strip()
    if process.returncode:
        raise SystemExit(f"The import of {file.name} failed.")
    return Run(output, time.monotonic() - began, peak / 1024)


def _kill_half_way(agent: Agent, file: Path, count: int) -> None:
    with _start(agent, file, "sam") as process:
        while agent.get(f"{W}/queue/status")["succeeded"] < count // 2:
            if process.poll() is not None:
                raise SystemExit("The import ended before it could be killed.")
            time.sleep(0.5)
        process.kill()


def _found_with_its_date(agent: Agent, number: int) -> bool:
    reply = agent.post(f"{W}/peers/sam/ask", {"query": f"Which depot is parcel {70000 + number} at?"})
    wanted = datetime.fromtimestamp(_date(number) + 2, UTC)
    return any(
        each["session_id"] == f"chatgpt-c{number}" and datetime.fromisoformat(each["said_at"]) == wanted
        for each in reply["citations"]
    )


@click.command(help=__doc__)
@click.option("--conversations", "count", default=2000, show_default=True, type=click.IntRange(100))
def main(count: int) -> None:
    with TemporaryDirectory() as folder, serve(["importer"]) as agents:
        agent = agents["importer"]
        whole = save(Path(folder, "whole.json"), _conversations(count))
        tenth = save(Path(folder, "tenth.json"), _conversations(count // 10))
        padded = save(Path(folder, "padded.json"), _conversations(count, padded=True))
        _kill_half_way(agent, whole, count)
        runs = {whole: _run(agent, whole, "sam"), padded: _run(agent, padded, "sam")}
        events = agent.get(f"{W}/queue/status")["succeeded"]
        found = sum(_found_with_its_date(agent, number) for number in random.Random(0).sample(range(count), ASKED))
        base = runs[tenth] = _run(agent, tenth, "kim")
        print_table(
            ["Export", "File MB", "Seconds", "Peak MB", "To the tenth's", "Output"],
            (
                [
                    file.stem,
                    file.stat().st_size / 2**20,
                    run.seconds,
                    run.megabytes,
                    run.megabytes / base.megabytes,
                    run.output,
                ]
                for file, run in runs.items()
            ),
        )
    print(f"{events} events for {count} conversations. {found} of {ASKED} replies were found with their dates.")
    if events != count or found < ASKED or any(run.megabytes > MAX_RATIO * base.megabytes for run in runs.values()):
        raise SystemExit(f"The targets are one event each, every reply found, and memory within {MAX_RATIO} times.")


if __name__ == "__main__":
    main()
