"""Each function's peak memory, in a process of its own. Fails if one does not fit. Linux only."""

import json
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.memory.loading import everything
from benchmarks.memory.requests import SETTINGS, new_account, requests, with_key
from benchmarks.report import print_table, progress
from benchmarks.speed.calls import Call
from benchmarks.speed.instance import Instance, function_of, peak_mb, started
from benchmarks.speed.loading import SIZES
from recite.api.transfer.records import MAX_RECORDS_A_CALL
from recite_local.delivery import Message, record_of
from recite_local.payload import Request
from recite_local.pump import SCHEDULED_EVENT
from recite_local.template import load
from recite_tooling.paths import BUILD

_POLL_SECONDS = 0.02


@click.command(help=__doc__)
@click.option("--size", default=10_000, show_default=True, type=click.Choice(SIZES), help="Items in each namespace.")
@click.option("--megabytes", default=512, show_default=True, type=click.IntRange(128), help="The functions' memory.")
@click.option("--build", default=BUILD, type=click.Path(exists=True, path_type=Path), help="What `make build` made.")
def main(size: int, megabytes: int, build: Path) -> None:
    with TemporaryDirectory() as scratch:
        peaks = dict(_peaks(build.absolute(), shutil.copytree(everything(size), Path(scratch, "data")), megabytes))
    largest_first = sorted(peaks.items(), key=lambda each: -each[1])
    rows = ([name, f"{mb:.0f}", _limit(name, megabytes)] for name, mb in largest_first)
    print_table(["Function", f"Peak MB at {size:,} items", "Its memory"], rows)
    if over := [name for name, mb in largest_first if mb > _limit(name, megabytes)]:
        raise SystemExit(f"Out of memory: {', '.join(over)}.")


def _limit(function: str, megabytes: int) -> int:
    return int(load().resources[function]["Properties"].get("MemorySize", megabytes))


def _peaks(build: Path, folder: Path, megabytes: int) -> Iterator[tuple[str, float]]:
    asked: dict[str, list[Request]] = defaultdict(list)
    for request in requests():
        asked[function_of(request)].append(request)
    with started(build, function_of(new_account()), folder, SETTINGS) as admin:
        importer = json.loads(admin.send(new_account()))["secret"]
    worker, wakeups = load().consumer.function, list[str]()
    # The worker comes last, and does what the others left for it.
    for function in progress(sorted(load().functions, key=worker.__eq__), "functions"):
        settings = SETTINGS | {"AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(_limit(function, megabytes))}
        with started(build, function, folder, settings) as instance, _children_watched(instance.pid) as children:
            if function == worker:
                _work(instance, wakeups)
            elif function in load().schedules:
                instance.invoke(SCHEDULED_EVENT)
            else:
                _serve(instance, function, asked[function], importer)
            wakeups += instance.wakeups
            yield function, peak_mb(instance.pid) + max(children)


def _serve(instance: Instance, function: str, asked: list[Request], importer: str) -> None:
    """What is exported is imported again with the key `importer`, which is of another account."""
    if not asked:
        raise SystemExit(f"Add a request for {function} to benchmarks/memory/requests.py.")
    for request in asked:
        body = instance.send(request)
        if request.path == "/mcp" and json.loads(body)["result"].get("isError"):
            raise SystemExit(f"A tool failed: {body}")
        if request.path == "/v1/export":
            page = json.loads(body)
            batch = {"version": page["header"]["version"], "records": page["records"][:MAX_RECORDS_A_CALL]}
            instance.send(with_key(importer, Call("/v1/import", {}, batch)))


def _work(instance: Instance, wakeups: list[str]) -> None:
    instance.wakeups += wakeups
    while instance.wakeups:
        if instance.invoke({"Records": [record_of(Message(instance.wakeups.pop(0), "group"))]})["batchItemFailures"]:
            raise SystemExit("The worker failed.")


@contextmanager
def _children_watched(pid: int) -> Iterator[list[float]]:
    """Samples the peaks of the processes that read PDFs, which Lambda counts as the function's own."""
    peaks, done = [0.0], threading.Event()

    def watch() -> None:
        own = Path(f"/proc/{pid}/cmdline")
        while not done.wait(_POLL_SECONDS):
            with suppress(FileNotFoundError, ProcessLookupError):
                children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                # Until it runs its own program, a child reports its parent's memory.
                begun = (each for each in children if Path(f"/proc/{each}/cmdline").read_bytes() != own.read_bytes())
                peaks.extend(peak_mb(int(each)) for each in begun)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()


if __name__ == "__main__":
    main()
