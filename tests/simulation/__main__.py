import gc
import signal
import time
from collections import Counter
from math import ceil
from multiprocessing import Pool

import click
from tqdm import tqdm

from tests.simulation.episode import run_episode
from tests.simulation.world import load_handlers

EPISODE = 500


def prepare():
    """An interrupt is the parent's to handle. What is loaded by now stays, so the collector need not look at it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    load_handlers()
    gc.freeze()
    gc.set_threshold(50_000)


def timed(seed):
    began = time.process_time()
    counts = run_episode(seed, EPISODE)
    return counts, time.process_time() - began


@click.command()
@click.option("--operations", default=100_000, show_default=True)
@click.option("--seed", default=0, show_default=True, help=f"Of the first episode. Each has {EPISODE} operations.")
@click.option("--processes", type=click.IntRange(min=1), default=1, show_default=True)
def simulate(operations, seed, processes):
    """Run seeded episodes under faults, and stop at the first broken promise.

    The totals are of the episodes that passed, and are also printed after an interrupt or SIGTERM.
    """
    counts, seconds = Counter(), 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Pool(processes, prepare) as pool, tqdm(total=operations, unit="op") as progress:
            for episode, spent in pool.imap(timed, range(seed, seed + ceil(operations / EPISODE))):
                counts.update(episode, episodes=1)
                seconds += spent
                progress.update(episode["operations"])
    finally:
        for name, count in sorted(counts.items()):
            click.echo(f"{count:>9,}  {name}")
        if counts:
            last, speed = seed + counts["episodes"] - 1, counts["operations"] / seconds
            click.echo(f"Seeds {seed} to {last} passed, at {speed:.0f} operations a second of CPU.")


if __name__ == "__main__":
    simulate()
