"""Compare ask's latency with another release's: both servers on one core, asked in turn, with the default preset."""

import time
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles

import click

from benchmarks.conversations import Talk
from benchmarks.locomo import load_conversations
from benchmarks.options import Options
from benchmarks.report import print_table
from benchmarks.server import cores, pin, serve


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--data", default="../shared/data", show_default=True, type=click.Path(exists=True, path_type=Path))
@click.option("--only", default="26", show_default=True, help="The LoCoMo conversation.")
@click.option("--stores", type=click.Path(exists=True, path_type=Path), help="This release's kept stores.")
def main(other: Path, data: Path, only: str, stores: Path | None) -> None:
    """OTHER is that release's `recite` command."""
    pin(cores()[-1])
    (conversation,) = (each for each in load_conversations(data) if each.name == only)
    with ExitStack() as stack:
        ours = stack.enter_context(serve(["reader"], stores and stores / only))["reader"]
        theirs = stack.enter_context(serve(["reader"], recite=other))["reader"]
        peers = [Talk(ours, conversation, Options(stores=stores)).peer, Talk(theirs, conversation, Options()).peer]
        times: list[list[float]] = [[], []]
        for question in conversation.questions:
            for peer, seconds in zip(peers, times, strict=True):
                started = time.perf_counter()
                peer.ask(question.text, None)
                seconds.append(time.perf_counter() - started)
    cuts = [quantiles(seconds, n=100) for seconds in times]
    rows = [
        [f"p{p}", *(f"{each[p - 1] * 1000:.0f} ms" for each in cuts), cuts[0][p - 1] / cuts[1][p - 1]] for p in (50, 95)
    ]
    print_table(["", "This release", "The other", "Ratio"], rows)


if __name__ == "__main__":
    main()
