"""Prints what requests and an idle month would cost on AWS. docs/cost.md has the method."""

from collections.abc import Iterator

import click

from benchmarks.cost import messages
from benchmarks.cost.idle import scheduled, standing
from benchmarks.cost.prices import CHECKED, GB, by_part, dollars, scaled
from benchmarks.cost.workloads import WORKLOADS, Measured, measure, stack_over
from benchmarks.report import print_table
from benchmarks.speed.loading import loaded
from recite_local.template import load

PARTS = ("Gateway", "Lambda", "Table", "SQS, S3", "Logs")
BUSY_RATE = 10
# Lambda traces the first invocation of each second, and one in twenty of the rest.
BUSY_TRACED = (1 + (BUSY_RATE - 1) / 20) / BUSY_RATE


@click.command()
@click.option("--size", default=10_000, show_default=True, type=click.IntRange(1000), help="Items in the namespace.")
@click.option("--kind", "kinds", multiple=True, default=list(WORKLOADS), type=click.Choice(WORKLOADS), help="Only it.")
def main(size: int, kinds: tuple[str, ...]) -> None:
    """Compute dollars per 1,000 requests and per idle month, at list prices."""
    measured = [each for kind in kinds for each in _measured(kind, size)]
    print(f"Dollars per 1,000 requests at {size:,} items, at the prices of {CHECKED}\n")
    totals = ["Total, tracing off", f"Traced, {BUSY_RATE} a second", "Traced, 1 a second or less"]
    print_table(["Request", *PARTS, *totals], map(_costs, measured))
    print("\nFor one request, with the worker's share\n")
    counted = ["Read units", "Write units", "Round trips", "CPU ms", "Allowance ms", "Reply bytes", "Log bytes"]
    print_table(["Request", *counted, "Bytes kept", "Keeping 1,000, $ a month"], map(_counts, measured))
    for each in measured:
        if each.name == messages.WORKLOAD:
            print()
            messages.print_split(each)

    with stack_over(None) as stack:
        lines = {name: dollars(each) for name, each in (standing(load()) | scheduled(load(), stack)).items()}
    lines["Total"] = sum(lines.values())
    print()
    print_table(["An idle month", "Dollars"], lines.items())
    metrics = sorted({name for each in measured for name in each.metrics})
    print(f"\nTraffic in every hour adds ${dollars({'metric_months': len(metrics)}):.2f} for {', '.join(metrics)}.")


def _measured(kind: str, size: int) -> Iterator[Measured]:
    with stack_over(loaded(kind, size)) as stack, messages.noting_shares(stack.meter):
        yield from (measure(stack, workload) for workload in WORKLOADS[kind])


def _costs(each: Measured) -> list[str]:
    parts = by_part(scaled(each.billed, 1000))
    tracing = parts.pop("X-Ray")
    totals = [sum(parts.values()) + tracing * share for share in (0, BUSY_TRACED, 1)]
    return [each.name, *(f"{amount:.4f}" for amount in [*(parts[part] for part in PARTS), *totals])]


def _counts(each: Measured) -> list[str]:
    means = [each.billed.get(name, 0) for name in ("read_units", "write_units")]
    means += [each.seen[name] for name in ("trips", "cpu_ms", "wait_ms")]
    table, blobs = (each.seen.get(name, 0) / GB for name in ("table_bytes", "blob_bytes"))
    sizes = [each.billed["reply_gb"], each.billed["log_gb"], table + blobs]
    kept = 1000 * dollars({"table_gb_months": table, "backup_gb_months": table, "blob_gb_months": blobs})
    return [each.name, *(f"{mean:.1f}" for mean in means), *(f"{size * GB:,.0f}" for size in sizes), f"{kept:.4f}"]


if __name__ == "__main__":
    main()
