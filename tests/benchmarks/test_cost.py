"""The cost benchmark's arithmetic, against cases worked by hand."""

from contextlib import closing
from dataclasses import replace

import pytest

from benchmarks.cost.idle import standing
from benchmarks.cost.messages import REST, noting_shares, split
from benchmarks.cost.meters import Meter, MeteredTable
from benchmarks.cost.prices import dollars
from benchmarks.cost.stack import gb_seconds
from benchmarks.cost.workloads import Measured, stack_over
from benchmarks.speed import calls
from recite.store.table import ABSENT, Check, Conflict, Delete, Key, Put
from recite_local.sqlite_table import SqliteTable
from recite_local.template import load

A, B, C, MISSING = (Key("p", name) for name in "abcz")


def row(key, size):
    """The names and the keys take 7 bytes."""
    return {"pk": {"S": key.pk}, "sk": {"S": key.sk}, "v": {"S": "x" * (size - 7)}}


@pytest.fixture
def meter():
    return Meter()


@pytest.fixture
def metered(tmp_path, meter):
    with closing(SqliteTable(tmp_path / "recite.db")) as table:
        table.transact([Put(row(A, 100)), Put(row(B, 4096)), Put(row(C, 4097))])
        yield MeteredTable(table, meter)


@pytest.mark.parametrize(
    ("read", "units"),
    [
        (lambda table: table.get(B), 1),
        (lambda table: table.get(C), 2),
        (lambda table: table.get(MISSING), 1),
        (lambda table: table.batch_get([A, B, C, MISSING]), 1 + 1 + 2 + 1),
        (lambda table: table.query("p", "a", "c"), 3),
        (lambda table: table.query("p", "x", "z"), 1),
    ],
)
def test_a_get_rounds_each_row_up_to_4_kb_and_a_query_their_sum(metered, meter, read, units):
    read(metered)
    assert meter.billed == {"read_units": units}


@pytest.mark.parametrize(
    ("actions", "units", "growth"),
    [
        ([Put(row(MISSING, 1024))], 1, 1124),
        ([Put(row(MISSING, 1025))], 2, 1125),
        ([Put(row(B, 96))], 4, -4000),
        ([Delete(C)], 5, -4197),
        ([Put(row(MISSING, 1025)), Delete(A)], 2 * (2 + 1), 1125 - 200),
        ([Put(row(A, 100)), Check(MISSING, ABSENT)], 2 * (1 + 1), 0),
    ],
)
def test_a_write_pays_for_the_larger_row_and_twice_in_a_transaction(metered, meter, actions, units, growth):
    metered.transact(actions)
    assert (meter.billed, meter.seen["table_bytes"]) == ({"write_units": units}, growth)


def test_a_refused_check_is_billed_by_its_row(metered, meter):
    with pytest.raises(Conflict):
        metered.transact([Check(B, ABSENT)])
    assert meter.billed == {"write_units": 8}


def test_duration_rounds_up_and_a_small_function_computes_slower():
    assert gb_seconds(4.2, 20, 2048) == pytest.approx(0.025 * 2)
    assert gb_seconds(10, 20, 512) == pytest.approx(0.055 * 0.5)


def test_dollars_follow_each_price_and_its_unit():
    assert dollars({"write_units": 2e6, "kms_requests": 2e4, "alarm_months": 3}) == pytest.approx(1.25 + 0.06 + 0.30)


def test_a_message_is_billed_with_its_derivation(monkeypatch):
    monkeypatch.delenv("POWERTOOLS_METRICS_DISABLED", raising=False)
    with stack_over(None) as stack:
        stack.send(calls.write_message("I work at Acme."))
    assert [stack.meter.billed[name] for name in ("gateway_requests", "queue_requests", "invocations")] == [1, 3, 2]
    assert "Wakeups" in stack.metrics


def test_a_one_line_message_takes_36_write_units_and_its_shares_add_up():
    with stack_over(None) as stack, noting_shares(stack.meter):
        stack.send(calls.write_message("I work at Acme."))
        stack.meter.reset()
        stack.send(calls.write_message("My dog is called Pip."))
    shares = split(Measured("", stack.meter.billed, stack.meter.seen, frozenset()))
    assert shares[REST]["write_units"] == 36
    assert all(share["gb_seconds"] > 0 for share in shares.values())
    assert dollars(shares.pop("Total")) == pytest.approx(sum(map(dollars, shares.values())))


def test_the_idle_month_leaves_out_no_resource():
    template = load()
    assert standing(template)["Polling the empty queue"] == {"queue_requests": 15 * 60 * 730}
    with pytest.raises(SystemExit, match="AWS::KMS::Key"):
        standing(replace(template, resources=template.resources | {"Key": {"Type": "AWS::KMS::Key"}}))
