"""Count what one peer's requests ask of the table as the account around that peer grows."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast

import click

from benchmarks.report import print_table, progress
from benchmarks.speed.calls import KEY, Call, ask
from benchmarks.speed.loading import CALLER, NAME, opened
from recite.api.v1.messages import NewMessages
from recite.api.v1.new_message import NewMessage
from recite.api.v1.sources import FileIngest, JobEnvelope
from recite.services.messages.accept import add_messages
from recite.services.runtime import Runtime
from recite.services.settings import parse_keys
from recite.services.sources.submit import ingest_file
from recite.services.telemetry import logger
from recite.services.worker.runner import run_job
from recite.store.table import Page, Table
from recite_local.gateway import Gateway

FEW = 10
PEERS_A_SOURCE = 100
CALLS = {
    "Ask": ask("Where do I live?"),
    "A peer's export": Call("/v1/export", {"peer_id": NAME}),
    "A page of ten peers": Call("/v1/workspaces/default/peers/list", {}, {"page_size": FEW}),
}


class Use(NamedTuple):
    operations: int
    rows: int


class CountedTable:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.use = Use(0, 0)

    def __getattr__(self, name: str) -> Any:
        def counted(*arguments: Any, **options: Any) -> Any:
            result = getattr(self._table, name)(*arguments, **options)
            rows = (
                len(result.rows) if isinstance(result, Page) else len(result) if name == "batch_get" else bool(result)
            )
            self.use = Use(self.use.operations + 1, self.use.rows + rows)
            return result

        return counted


def measure(folder: Path, sizes: Sequence[int]) -> list[dict[str, Use]]:
    """For each number of peers, the use of each call on a cold instance and then on a warm one."""
    with opened(folder) as runtime:
        _add_peer(runtime, NAME, with_source=True)
        # The others need only exist, so no model reads their words.
        runtime.reader = runtime.embedder = None
        held, results = 1, []
        for size in sizes:
            for number in progress(range(held, size), f"loading {size} peers"):
                _add_peer(runtime, f"customer-{number}", with_source=number % PEERS_A_SOURCE == 1)
            held = size
            results.append(dict(_count(runtime)))
    return results


def _add_peer(runtime: Runtime, peer: str, *, with_source: bool) -> None:
    said = NewMessages(peer_id=peer, messages=[NewMessage(role="user", content="I live in Oslo.")])
    run_job(runtime, CALLER.account, add_messages(runtime, CALLER, f"{peer}-chat", said).event_id)
    if with_source:
        content = base64.b64encode(b"The lease ends in March.").decode()
        file = FileIngest(
            filename="lease.txt", contentBase64=content, peerId=peer, dryRun=False, idempotencyKey=peer * 2
        )
        run_job(runtime, CALLER.account, cast(JobEnvelope, ingest_file(runtime, CALLER, file)).job.id)


def _count(loader: Runtime) -> Iterator[tuple[str, Use]]:
    settings = replace(loader.settings, api_keys=parse_keys(f"{KEY}:{NAME}"))
    for name, call in CALLS.items():
        table = CountedTable(loader.table)
        gateway = Gateway(Runtime(settings, cast(Table, table), loader.queue, blobs=loader.blobs))
        for state in ("cold", "warm"):
            table.use = Use(0, 0)
            reply = gateway.handle(call.request())
            if reply.status >= 300:
                raise SystemExit(f"{call.path} answered {reply.status}: {reply.body.decode()}")
            yield f"{name}, {state}", table.use


@click.command(help=__doc__)
@click.option("--peers", default=10_000, show_default=True, type=click.IntRange(FEW))
def main(peers: int) -> None:
    logger.setLevel("ERROR")
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        few, many = measure(Path(folder), (FEW, peers))
    header = [f"{what}, {size:,} peers" for what in ("Operations", "Rows read") for size in (FEW, peers)]
    rows = ([name, few[name].operations, many[name].operations, few[name].rows, many[name].rows] for name in few)
    print_table(["", *header], rows)
    if any(few[name].operations != many[name].operations for name in few):
        raise SystemExit("A request's operations depend on the number of peers.")


if __name__ == "__main__":
    main()
