"""Splits the cost of a message into the reader's compute, the echo links, and the rest."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import click

from benchmarks.cost.meters import WRITE_UNIT_BYTES, Meter, units
from benchmarks.cost.prices import dollars
from benchmarks.cost.stack import ONE_CORE_MEGABYTES
from benchmarks.cost.workloads import WORKLOADS, Measured, measure, stack_over
from benchmarks.report import print_table
from benchmarks.speed.loading import loaded
from recite.providers.reader.deberta import Deberta
from recite.services.memory import ledger
from recite.services.messages import derive
from recite.store.memory_items import EchoItem, echo_item
from recite.store.table import row_bytes
from recite_local.template import load

WORKLOAD = "Message write"
READER, ECHOES, REST = "The reader's compute", "Echo links", "The rest"
_READER_CALLS = ("clauses", "kind", "carried", "change", "echo", "towards_earlier")
_PRICES = ("gb_seconds", "read_units", "write_units")


class _Shares:
    """Notes in the meter what each share has used. What the reader does for the links is the reader's."""

    def __init__(self, meter: Meter) -> None:
        self._meter, self._megabytes = meter, load().megabytes(load().consumer.function)
        self._given: dict[str, float] = defaultdict(float)

    def of(self, share: str, work: Callable[..., Any]) -> Callable[..., Any]:
        def counted(*arguments: Any, **options: Any) -> Any:
            before = self._not_given()
            result = work(*arguments, **options)
            for price, amount in self._not_given().items():
                self._given[price] += amount - before[price]
                self._meter.seen[f"{share} {price}"] += amount - before[price]
            return result

        return counted

    def echo_item(self, *fields: Any) -> EchoItem:
        """It is written later, in the transaction of its message."""
        item = echo_item(*fields)
        self._meter.seen[f"{ECHOES} write_units"] += 2 * units(row_bytes(item.serialize()), WRITE_UNIT_BYTES)
        return item

    def _not_given(self) -> dict[str, float]:
        seen = self._meter.seen
        cpu_ms = time.process_time() * 1000 - seen["stand_in_ms"]
        seconds = (cpu_ms * max(1, ONE_CORE_MEGABYTES / self._megabytes) + seen["wait_ms"]) / 1000
        used = {"gb_seconds": seconds * self._megabytes / 1024, "read_units": self._meter.billed["read_units"]}
        return {price: amount - self._given[price] for price, amount in used.items()}


@contextmanager
def noting_shares(meter: Meter) -> Iterator[None]:
    shares = _Shares(meter)
    parts: list[tuple[str, object, str]] = [(READER, Deberta, name) for name in _READER_CALLS]
    parts += [(ECHOES, derive, name) for name in ("link_passages", "link_claims")]
    with ExitStack() as patches:
        for share, owner, name in parts:
            patches.enter_context(patch.object(owner, name, shares.of(share, getattr(owner, name))))
        patches.enter_context(patch.object(ledger, "echo_item", shares.echo_item))
        yield


def split(message: Measured) -> dict[str, dict[str, float]]:
    """What each share is billed, with tracing off. The message must have been measured in `noting_shares`."""
    shares = {each: {price: message.seen.get(f"{each} {price}", 0) for price in _PRICES} for each in (READER, ECHOES)}
    billed = {price: amount for price, amount in message.billed.items() if price != "traces"}
    rest = {price: amount - sum(each.get(price, 0) for each in shares.values()) for price, amount in billed.items()}
    return {REST: rest, **shares, "Total": billed}


def print_split(message: Measured) -> None:
    rows = (
        [name, f"{1000 * dollars(share):.4f}", f"{share['read_units']:.1f}", f"{share['write_units']:.1f}"]
        for name, share in split(message).items()
    )
    print_table(["Of a message write", "Dollars per 1,000, tracing off", "Read units", "Write units"], rows)


@click.command()
@click.option("--size", default=10_000, show_default=True, type=click.IntRange(1000), help="Items in the namespace.")
@click.option("--rounds", default=1000, show_default=True, type=click.IntRange(1), help="Messages to measure.")
def main(size: int, rounds: int) -> None:
    """Compute dollars per 1,000 one-line messages. A short run misses its share of compaction."""
    (workload,) = (each for each in WORKLOADS["peer"] if each.name == WORKLOAD)
    with stack_over(loaded("peer", size)) as stack, noting_shares(stack.meter):
        print_split(measure(stack, workload._replace(warm_up=min(workload.warm_up, rounds), rounds=rounds)))


if __name__ == "__main__":
    main()
