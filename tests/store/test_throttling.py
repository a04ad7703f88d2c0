"""Large writes, against a partition that takes 1,000 write units a second."""

import random
from itertools import count
from math import ceil
from unittest.mock import Mock

import msgpack
import pytest

from recite.domain.errors import Unavailable
from recite.store import batches, deadline, journal
from recite.store.batches import MAX_UNITS
from recite.store.journal import JOURNAL, JournalPart, commit, settled_head
from recite.store.keys import Namespace, ordered
from recite.store.log import Change, read_head
from recite.store.table import Check, Put, read_prefix, row_bytes
from tests.services.calls import Peer, W, accepted, assistant, contents
from tests.services.notes.calls import create_pool, ok, put, read, write_all
from tests.store.rows import row

pytestmark = pytest.mark.parametrize("table", ["sqlite"], indirect=True)

NOTES = Namespace("account", "notes", "agent")
LIGHT = {"RECITE_EMBEDDER": "none", "RECITE_READER": "none"}
LONG = [f"{number} " + " ".join(["n" * 39] * 120) for number in range(24)]


class Watched:
    """Weighs each write as DynamoDB would, and is throttled for good after `allowed` of them."""

    def __init__(self, table, allowed=None, before=lambda: None):
        self._table, self._allowed, self._before = table, allowed, before
        self.units, self.written, self.refused = [], [], False

    def __getattr__(self, name):
        return getattr(self._table, name)

    def transact(self, actions):
        if len(self.units) == self._allowed:
            self.refused = True
            raise Unavailable("The table is busy.")
        self._before()
        stored = self._table.batch_get([each.key for each in actions])
        sizes = [max(row_bytes(stored.get(each.key, {})), row_bytes(getattr(each, "row", {})), 1) for each in actions]
        self._table.transact(actions)
        self.units.append(2 * sum(ceil(size / 1024) for size in sizes))
        self.written += [each.key.sk for each in actions if not isinstance(each, Check)]

    def copied(self):
        return [sk for sk in self.written if sk.startswith("row#")]


@pytest.fixture
def a_fifth(monkeypatch):
    """Of the limits, for tests with texts, which are slow to screen and index."""
    monkeypatch.setattr(batches, "MAX_UNITS", MAX_UNITS // 5)
    monkeypatch.setattr(journal, "PART_BYTES", journal.PART_BYTES // 5)


def large_change(sizes=(30_000,) * 24):
    rows = [row(NOTES.key(f"row#{n:03}")) | {"data": {"B": bytes(size)}} for n, size in enumerate(sizes)]
    return rows, Change({each.key: each for each in map(Put, rows)})


def assert_in_place(table, rows):
    assert read_head(table, NOTES).journal is None
    assert list(read_prefix(table, NOTES.key("row#"))) == rows


def test_no_transaction_of_a_long_write_its_import_or_its_erasure_outweighs_the_limit(deployment, a_fifth):
    table = Watched(deployment.table)
    instance = deployment.instance(table, **LIGHT)
    alice, bob = instance.client("alice-key"), instance.client("bob-key")
    sam = Peer(alice)
    for session in ("one", "two"):
        sam.say(*map(assistant, LONG[:12]), session=session)
    write_all(alice, *LONG[:12])
    for text in LONG[:12]:
        put(alice, "goal", text)
    cursor = {}
    while cursor is not None:
        page = ok(alice.get("/v1/export", params=cursor))
        ok(bob.post("/v1/import", json={"version": 1, "records": page["records"]}))
        cursor = {"cursor": page["next_cursor"]} if "next_cursor" in page else None
    assert contents(Peer(bob, sam.id).messages("two")) == LONG[:12]
    original, restored = (ok(each.get("/mem/core/goal/history", params={"limit": 50})) for each in (alice, bob))
    assert restored["count"] == original["count"] > 10
    sam.wait(accepted(alice.delete(f"{W}/sessions/{sam.session('one')}")))
    sam.wait(accepted(alice.delete(f"{W}/peers/{sam.id}")))
    assert batches.MAX_UNITS * 0.8 < max(table.units) <= batches.MAX_UNITS


@pytest.mark.parametrize("seed", range(5))
def test_rows_of_any_sizes_are_written_and_dropped_in_light_transactions(table, seed):
    chance, watched = random.Random(seed), Watched(table)
    rows, change = large_change([chance.choice([1, 900, 5000, 100_000]) for _ in range(chance.randrange(3, 40))])
    commit(watched, NOTES, read_head(table, NOTES), change)
    assert_in_place(table, rows)
    dropping = Change()
    dropping.drop(*change.writes)
    commit(watched, NOTES, read_head(table, NOTES), dropping)
    assert_in_place(table, [])
    assert max(watched.units) <= MAX_UNITS
    assert not list(read_prefix(table, NOTES.key(JOURNAL)))


def test_a_batch_is_a_503_with_nothing_stored_or_else_a_success_that_shows_at_once(deployment, a_fifth):
    reader, statuses = deployment.instance(**LIGHT), set()
    with deployment.held():
        for allowed in count():
            table = Watched(deployment.table, allowed)
            sam = Peer(reader.client("alice-key"))
            sam.send("Hello.")
            reply = Peer(deployment.instance(table, **LIGHT).client("alice-key"), sam.id).post(*LONG[:11])
            assert contents(sam.messages()) == ["Hello.", *{202: LONG[:11], 503: []}[reply.status_code]]
            statuses.add((reply.status_code, table.refused))
            if not table.refused:
                break
    assert statuses == {(503, True), (202, True), (202, False)}


def test_a_pool_note_that_is_left_in_its_journal_is_found_by_its_id(deployment, monkeypatch):
    monkeypatch.setattr(batches, "MAX_UNITS", 12)
    alice, table = deployment.instance(**LIGHT).client("alice-key"), Watched(deployment.table)
    create_pool(alice, "team")
    with monkeypatch.context() as throttled:
        throttled.setattr(journal, "_copy_the_rest", Mock(side_effect=Unavailable("The table is busy.")))
        writer = deployment.instance(table, **LIGHT).client("alice-key")
        stored = ok(writer.post("/mem/pools/team/notes", json={"content": LONG[0]}), 201)
    assert any(sk.startswith(JOURNAL) for sk in table.written)
    assert read(alice, stored["id"])["content"] == LONG[0]


def test_readers_that_each_have_time_for_one_batch_finish_a_journal_and_repeat_nothing(table, monkeypatch):
    monkeypatch.setattr(deadline, "RETRY_SECONDS", 0)
    (rows, change), watched = large_change(), Watched(table)
    with deadline.one_request():
        commit(watched, NOTES, read_head(table, NOTES), change)
        with pytest.raises(Unavailable):
            settled_head(watched, NOTES)
        settled_head(watched, NOTES)
    assert_in_place(table, rows)
    assert watched.copied() == [key.sk for key in change.writes]


@pytest.mark.parametrize("overtaken_at", range(5, 8))
def test_a_writer_that_a_reader_overtakes_goes_on_from_there(table, overtaken_at):
    (rows, change), reader, calls = large_change(), Watched(table, allowed=2), count(1)

    def overtake():
        if next(calls) == overtaken_at:
            with pytest.raises(Unavailable):
                settled_head(reader, NOTES)

    writer = Watched(table, before=overtake)
    commit(writer, NOTES, read_head(table, NOTES), change)
    assert_in_place(table, rows)
    assert reader.copied()
    assert sorted(writer.copied() + reader.copied()) == [key.sk for key in change.writes]


def test_a_journal_in_the_larger_parts_of_an_earlier_release_is_finished(table):
    rows, head = large_change()[0], read_head(table, NOTES)
    data, head.seq, head.journal = msgpack.packb(rows), 1, f"{JOURNAL}{ordered(1)}#old#"
    for start in range(0, len(data), 350_000):
        part = JournalPart.at(NOTES.key(head.journal + ordered(start)), data=data[start : start + 350_000])
        table.transact([part.put()])
    table.transact([head.put_if_unchanged()])
    settled_head(table, NOTES)
    assert_in_place(table, rows)


def test_an_earlier_release_finds_only_the_parts_that_it_expects_in_a_half_copied_journal(table):
    rows, change = large_change()
    watched = Watched(table, allowed=6)
    commit(watched, NOTES, read_head(table, NOTES), change)
    assert 0 < len(watched.copied()) < len(rows)
    journal = read_head(table, NOTES).journal
    parts = list(map(JournalPart.of, read_prefix(table, NOTES.key(journal))))
    assert [(part.sk, part.format) for part in parts] == [(journal + ordered(n * 350_000), 2) for n in range(4)]
    assert msgpack.unpackb(b"".join(part.data for part in parts)) == rows
