"""Export, import elsewhere, and export again."""

import json

import httpx
import pytest

from recite.services.transfer import import_call as arrival
from recite.services.transfer import paging
from recite.store.dynamo import DynamoTable
from recite_cli.transfer import sending
from tests.harness import Deployment
from tests.services.calls import APR, JAN, Peer, W, contents, served
from tests.services.notes.calls import create_pool, ok, put, write
from tests.services.transfer.memories import fill_mem, fill_peer, notes_of, records_in, seen_in_mem, seen_of_peer


@pytest.fixture
def file(tmp_path):
    return tmp_path / "memory.jsonl"


def test_sqlite_to_dynamodb_keeps_content_and_results(laptop, dynamodb_table_name, recite, exported, file):
    source, target = laptop(), Deployment(DynamoTable(dynamodb_table_name))
    fill_mem(source)
    _, quarantined = fill_peer(source)
    before, after = source.client("alice-key"), target.client("alice-key")
    write(target.client("carol-key"), "This takes the first id")

    recite(before, "export", file)
    assert "secret" not in file.read_text() and "青山" in file.read_text()
    assert "0 were there already; 0 skipped" in recite(after, "import", file).stdout
    assert exported(after) == records_in(file)[1:]
    cold = target.instance().client("alice-key")
    assert seen_in_mem(cold) == seen_in_mem(before)
    assert seen_of_peer(cold) == seen_of_peer(before)
    assert "peanuts" not in served(Peer(cold, "sam").ask("peanuts"))
    assert Peer(cold, "sam").event(quarantined)["status"] == "quarantined"
    assert "Imported 0 records" in recite(before, "import", file).stdout


def test_small_pages_and_interrupted_imports_give_the_same_memory(laptop, recite, exported, file, monkeypatch):
    source, target = laptop(), laptop().client("alice-key")
    fill_mem(source)
    fill_peer(source)
    whole = exported(source.client("alice-key"))
    monkeypatch.setattr(paging, "PAGE_BYTES", 1)
    recite(source.client("alice-key"), "export", file)
    assert records_in(file)[1:] == whole
    monkeypatch.setattr(paging, "PAGE_BYTES", 10**6)
    monkeypatch.setattr(arrival, "CALL_SECONDS", -1)
    monkeypatch.setattr(sending, "MAX_RECORDS_A_CALL", 3)
    send = target.send

    def lose_reply(request, **options):
        reply = send(request, **options)
        if any(record["kind"] == "claim" for record in json.loads(request.content)["records"]):
            raise httpx.ReadError("The line dropped.", request=request)
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(target, "send", lose_reply)
        stopped = recite(target, "import", file, status=3).stderr
    assert f"of {len(whole) - 1} records done. Running it again is safe" in stopped
    assert "peanuts" not in served(Peer(target, "sam").ask("peanuts"))
    recite(target, "import", file)
    assert exported(target) == whole


def test_a_rerun_keeps_what_changed_since(laptop, recite, exported, file):
    source, alice = laptop(), laptop().client("alice-key")
    fill_mem(source)
    fill_peer(source)
    recite(source.client("alice-key"), "export", file)
    recite(alice, "import", file)
    *_, edited, deleted = notes_of(alice, since=1_700_000_000_001)
    ok(alice.delete(f"/mem/notes/{deleted['id']}"))
    ok(alice.patch(f"/mem/notes/{edited['id']}", json={"content": "We never deploy"}))
    put(alice, "goal/now", "rest")
    sam = Peer(alice, "sam")
    sam.withdraw(sam.search("Globex")[0])
    sam.correct(sam.search("dog")[0], "My dog is called Pepper.")
    newer = exported(alice)
    result = recite(alice, "import", file)
    assert "Imported 0 records" in result.stdout and "deleted since" in result.stderr
    assert exported(alice) == newer


def test_unfinished_events_run_after_the_import_and_quarantined_ones_can_be_released(laptop, recite, file):
    source, sam = laptop(), Peer(laptop().client("alice-key"), "sam")
    before, quarantined = fill_peer(source)
    with source.held():
        waiting = before.send("My cat is called Tom.")
        recite(before.client, "export", file)
    recite(sam.client, "import", file)
    assert "Tom" in sam.claim(sam.wait(waiting)["claim_ids"][0])["content"]
    assert sam.client.post(f"{W}/events/{quarantined['event_id']}/release").is_success
    sam.wait(quarantined)


def test_imported_claims_are_reconciled_with_those_already_there(laptop, recite, file):
    earlier, later = (Peer(laptop().client("alice-key"), "sam") for _ in range(2))
    earlier.say("I live in Oslo.", at=JAN)
    later.say("I live in Lima.", at=APR)
    recite(earlier.client, "export", file)
    recite(later.client, "import", file)
    assert contents(later.claims()) == ["I live in Lima."]
    assert contents(later.claims(state="superseded")) == ["I live in Oslo."]


def test_erasure_reaches_imported_memory_and_an_import_restores_it(laptop, recite, exported, file):
    source, alice = laptop(), laptop().client("alice-key")
    fill_mem(source)
    fill_peer(source)
    recite(source.client("alice-key"), "export", file)
    recite(alice, "import", file)
    ok(alice.delete(f"{W}/sessions/sam-chat"), 202)
    assert "peanuts" not in str(exported(alice))
    ok(alice.delete(f"{W}/peers/sam"), 202)
    ok(alice.delete("/mem/agent", params={"confirm": "alice"}), 202)
    ok(alice.delete("/mem/pools/team"))
    assert {record["kind"] for record in exported(alice)} == {"session", "end"}
    recite(alice, "import", file)
    assert exported(alice) == records_in(file)[1:]


def test_a_peer_that_changes_during_the_export_starts_again(laptop, recite, exported, monkeypatch):
    sam = Peer(laptop().client("alice-key"), "sam")
    sam.say("I live in Oslo.", at=JAN)
    send, pending = sam.client.send, ["I live in Lima."]

    def write_meanwhile(request, **options):
        page = send(request, **options)
        if pending and any(record["kind"] == "claim" for record in page.json()["records"]):
            sam.say(pending.pop(), at=APR)
        return page

    monkeypatch.setattr(paging, "PAGE_BYTES", 1)
    monkeypatch.setattr(sam.client, "send", write_meanwhile)
    disturbed = exported(sam.client)
    assert not pending and disturbed == exported(sam.client)


def test_a_key_writes_only_where_it_could_anyway(laptop, recite, file):
    source, target = laptop(), laptop()
    fill_mem(source)
    recite(source.client("alice-key"), "export", file)
    alice, bob, carol = (target.client(f"{name}-key") for name in ("alice", "bob", "carol"))
    create_pool(bob, "team", members=["alice"])
    assert "does not belong to" in recite(carol, "import", file).stderr
    assert {note["entity_name"] for note in notes_of(carol)} == {"carol"}
    assert notes_of(alice) == notes_of(bob, "team") == []
    assert "other authors' notes in team" in recite(alice, "import", file).stderr
    assert contents(notes_of(bob, "team")) == ["Deploy with the canary"]

    def key(*scopes):
        body = {"account": "other", "agent": "alice", "scopes": scopes}
        return target.client(ok(target.client("admin-key").post("/admin/keys", json=body), 201)["secret"])

    assert "memory.write" in recite(key("memory.read"), "import", file, status=1).stderr
    assert "Exported 0 records" in recite(key("memory.read"), "export").stderr
    kept = file.read_bytes()
    assert "memory.read" in recite(key("memory.write"), "export", file, status=1).stderr
    assert file.read_bytes() == kept and not list(file.parent.glob(".recite-*"))
