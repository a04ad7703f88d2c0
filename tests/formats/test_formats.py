"""Data that an earlier release wrote opens whole, and takes new writes."""

import itertools
import json
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock, patch

import boto3
import pytest

from recite.domain.clock import DAY, HOUR
from recite.store import snapshots
from recite.store.dynamo import DynamoTable
from recite.store.item import FORMAT, Item
from recite.store.log import INDEXED
from recite_local.folder_blobs import FolderBlobs
from recite_local.invocation import handler_of
from recite_local.sqlite_table import SqliteTable
from recite_local.template import load
from tests.harness import ADMIN_KEY, Deployment
from tests.services.calls import JAN, Peer, W, contents, served
from tests.services.notes.calls import ids, ok, put, read, recall, write
from tests.services.sources.test_sources import KILN, finished, query, send
from tests.stored import stored_bytes, stored_rows

HERE = Path(__file__).parent


def copy_of(version, folder):
    """Opening a database writes beside it. The copy's new dates keep its waiting upload from expiring."""
    return shutil.copytree(HERE / str(version) / "data", folder, copy_function=shutil.copyfile)


def rows_in(folder):
    with closing(SqliteTable(folder / "recite.db")) as table:
        return stored_rows(SimpleNamespace(table=table))


@pytest.fixture(params=range(1, FORMAT + 1))
def version(request):
    return request.param


@pytest.fixture(params=["sqlite", "dynamodb"])
def opened(request, version, tmp_path):
    folder = copy_of(version, tmp_path / "data")
    if request.param == "sqlite":
        with closing(SqliteTable(folder / "recite.db")) as table:
            yield Deployment(table)
        return
    name = request.getfixturevalue("dynamodb_table_name")
    deployment, puts = Deployment(DynamoTable(name)), [{"PutRequest": {"Item": row}} for row in rows_in(folder)]
    client = boto3.client("dynamodb")
    for start in range(0, len(puts), 25):
        assert not client.batch_write_item(RequestItems={name: puts[start : start + 25]})["UnprocessedItems"]
    blobs = FolderBlobs(folder / "blobs")
    for key in blobs.under(""):
        deployment.blobs.put(key, blobs.get(key))
    yield deployment


def known_part(reply, recorded):
    """The reply without the fields that later releases added, or the id that each request gets."""
    if isinstance(reply, dict) and isinstance(recorded, dict):
        kept = {name: known_part(value, recorded[name]) for name, value in reply.items() if name in recorded}
        return kept | {name: recorded[name] for name in kept.keys() & {"requestId"}}
    if isinstance(reply, list) and isinstance(recorded, list) and len(reply) == len(recorded):
        return list(map(known_part, reply, recorded))
    return reply


def test_a_sample_opens_whole_and_takes_new_writes(opened, version):
    facts = SimpleNamespace(**json.loads((HERE / str(version) / "facts.json").read_text()))
    opened.clock = Mock(return_value=facts.now)
    with opened.held():
        assert_snapshot_serves(opened, facts)
        for each in map(json.loads, (HERE / str(version) / "replies.jsonl").read_text().splitlines()):
            reply = ok(opened.client(each["key"]).request(each["method"], each["path"], json=each["body"]))
            assert known_part(reply, each["reply"]) == each["reply"], each["path"]
    opened.clock.side_effect = itertools.count(facts.now + HOUR)
    alice, bob = opened.client("alice-key"), opened.client("bob-key")
    assert_searchable(alice, bob, version)
    assert opened.sweep() == 1
    assert_unfinished_work_finishes(alice, bob, facts)
    assert_writable(alice, facts)
    if version >= 3:
        assert_shop_serves(opened, facts)
    # It erases every session, which takes moto too long.
    if isinstance(opened.table, SqliteTable):
        assert_retention_reaches_it(opened)


def assert_snapshot_serves(deployment, facts):
    with patch.object(deployment.table, "query", wraps=deployment.table.query) as queries:
        assert recall(deployment.client("alice-key"), "when do releases ship")[0]["id"] == facts.new_note
    rebuilt = any(call.args[1] == INDEXED for call in queries.call_args_list)
    assert rebuilt == (facts.snapshot_version != snapshots.VERSION)


def assert_searchable(alice, bob, version):
    assert "缓存" in recall(alice, "缓存")[0]["content"]
    assert len(recall(bob, "canary", "team")) == 2
    sam = Peer(alice, "sam")
    assert "Globex" in served(sam.ask("Where do I work?"))
    assert "Rex" in served(dog := sam.ask("What is my dog called?")) and "Pip" not in served(dog)
    # In the earlier samples a correction holds from when it was made. Since then, it says what was true all along.
    assert ("Pip" if version < 3 else "Rex") in served(sam.ask("What is my dog called?", as_of="2024-04-01T00:00:00Z"))
    assert sam.ask("Where do I live?")["conflicts"]
    assert "peanuts" not in served(sam.ask("Am I allergic to peanuts?"))
    assert "1260" in served(sam.ask(KILN))


def assert_unfinished_work_finishes(alice, bob, facts):
    assert [read(bob, note_id)["content"] for note_id in facts.journalled] == ["Oak", "Ash", "Elm"]
    lee = Peer(alice, "lee")
    lee.wait({"event_id": facts.queued})
    assert "vegetarian" in contents(lee.claims())[0]
    lee.wait(ok(alice.post(f"{W}/events/{facts.quarantined}/release"), 202))
    assert finished(alice, send(alice, filename="ferry.txt", contentBase64=None, uploadId=facts.upload))["sourceId"]
    assert "noon" in str(query(alice, "When does the ferry leave?")["evidence"])


def assert_writable(alice, facts):
    note_id, recalls = write(alice, "Rollbacks need two approvals"), read(alice, facts.new_note)["recall_count"]
    assert note_id > max(facts.journalled)
    assert {note_id, facts.new_note} <= set(ids(recall(alice, "deploy rollbacks", touch=True)))
    assert read(alice, facts.new_note)["recall_count"] == recalls + 1
    assert put(alice, "goal/now", "ship v3")["version"] == 3
    sam = Peer(alice, "sam")
    assert sam.send("I work at Acme.", at=JAN, idempotency_key="first-message")["event_id"] == facts.first
    sam.say("I now work at Initech.")
    assert any("Globex" in content for content in contents(sam.claims(state="superseded")))


def assert_shop_serves(deployment, facts):
    shop, ann = deployment.client(facts.shop_secret), Peer(deployment.client(facts.bound_secret), "ann")
    assert "30 days" in served(ann.ask("How long do returns take?"))
    assert "2031" in served(ann.ask("When does the lease end?"))
    ok(ann.client.get(f"{W}/peers/ben"), 404)
    finished(shop, send(shop, "Returns take 60 days.", documentId="help/returns.md"))
    assert "60 days" in (returns := served(ann.ask("How long do returns take?"))) and "30 days" not in returns


def assert_retention_reaches_it(deployment):
    admin, alice = deployment.client(ADMIN_KEY), deployment.client("alice-key")
    assert {"acme", "default"} <= {each["account"] for each in ok(admin.get("/admin/accounts"))["items"]}
    ok(admin.put("/admin/accounts/default", json={"retention_days": 90}))
    deployment.clock.side_effect = itertools.count(deployment.clock() + 91 * DAY)
    deployment.sweep()
    assert deployment.drain() == []
    assert ok(alice.post(f"{W}/sessions/list"))["total"] == 0
    assert [word for word in (b"globex", b"peanut", b"vegetarian", b"2031.") if word in stored_bytes(deployment)] == []


@pytest.mark.parametrize("version", [1, 2])
def test_a_reindex_adds_kinds_and_echoes_and_changes_no_claim(opened):
    sam, states = Peer(opened.client("alice-key"), "sam"), ["current", "superseded", "disputed", "withdrawn"]
    before = sam.claims(state=states)
    sam.wait(ok(sam.client.post(f"{W}/reindex"), 202))
    after = sam.claims(state=states)
    assert [each | {"categories": None} for each in after] == [each | {"categories": None} for each in before]
    assert {each["categories"][0] for each in after} >= {"identity", "constraint"}
    passages = [row for row in stored_rows(opened) if "sentences" in row and "message_id" in row]
    assert {row["linked"]["BOOL"] for row in passages if not row["held"]["BOOL"]} == {True}
    assert "peanut" not in served(sam.ask("Am I allergic to peanuts?"))


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_every_kind_of_item_is_in_a_sample(tmp_path):
    for function in load().functions:
        handler_of(function)
    ours = {kind for kind in descendants(Item) if kind.__module__.startswith("recite.")}
    kinds = {Item} | {kind for kind in ours if not kind.__subclasses__()}

    def kind_of(row):
        """Rows do not name their kind, so it is the smallest that has all their attributes."""
        names = row.keys() - ({"seq"} if row["sk"]["S"].startswith(INDEXED) else set())
        fitting = [kind for kind in kinds if names <= kind.get_attributes().keys()]
        assert fitting, f"No item has the stored attributes {sorted(names)}."
        return min(fitting, key=lambda kind: len(kind.get_attributes()))

    folders = [copy_of(version, tmp_path / str(version)) for version in range(1, FORMAT + 1)]
    assert kinds - {kind_of(row) for folder in folders for row in rows_in(folder)} == set()
