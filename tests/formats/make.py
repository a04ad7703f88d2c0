"""Writes a sample of the present format: `python -m tests.formats.make`. A committed sample is never made again."""

import json
import os
import shutil
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx

from recite.domain.access import ALL_SCOPES
from recite.services.notes.usage import MIN_RECALLS_A_FOLD
from recite.store import batches, journal, snapshots
from recite.store.item import FORMAT
from recite_local.sqlite_table import SqliteTable
from recite_tooling.offline import offline_environment
from tests.harness import ADMIN_KEY, Deployment
from tests.server import serve
from tests.services.calls import APR, FEB, INJECTION, JAN, MAR, POLL_SECONDS, Peer, W, assistant, user
from tests.services.notes.calls import create_pool, link, ok, put, recall, write, write_all
from tests.services.sources.test_sources import finished, send
from tests.stored import stored_keys

STATES = ["current", "superseded", "disputed", "withdrawn"]


def fill_notes(alice, bob):
    old = write(alice, "We deploy on Fridays", importance=7.5, metadata={"team": "web"})
    new = write(alice, "We deploy on Mondays", type="decision")
    link(alice, new, old, "supersedes")
    link(alice, write(alice, "缓存 is cleared after each café break"), new)
    # Notes that come and go make a snapshot due, and keep it small.
    for batch in range(snapshots.MIN_ROWS // 50):
        for note_id in write_all(alice, *(f"Scratch {batch} {n}" for n in range(25))):
            ok(alice.delete(f"/mem/notes/{note_id}"))
    imported = {"kind": "note", "id": "a-1", "content": "The printer is upstairs", "created_at": 10**12, "written": 1}
    assert ok(alice.post("/v1/import", json={"version": 1, "records": [imported]}))["added"]
    # Enough for packed totals, and for a log after them.
    for _ in range(MIN_RECALLS_A_FOLD + 3):
        recall(alice, "deploy", touch=True)
    create_pool(alice, "team", members=["bob"])
    link(alice, write(alice, "Start with the canary", "team"), write(bob, "The canary takes an hour", "team"))
    for value in ("ship", "ship v2"):
        put(alice, "goal/now", value)
        put(alice, "gone", value)
    ok(alice.delete("/mem/core/gone"))
    return {"old_note": old, "new_note": new}


def fill_peer(alice):
    sam, source = Peer(alice, "sam"), finished(alice, send(alice))["sourceId"]
    ok(alice.post(f"{W}/peers", json={"id": "kim", "metadata": {"plan": "free"}}))
    first = sam.say("I work at Acme.", at=JAN, idempotency_key="first-message")
    sam.say("I now work at Globex.", session="other", at=APR)
    sam.say("I live in Oslo.", at=JAN)
    sam.say("I live in Lima.", at=JAN, session="other")
    sam.withdraw(sam.learn("I am allergic to peanuts.", at=FEB), reason="A mistake").raise_for_status()
    sam.say(assistant("Noted, you have a peanut allergy."), at=FEB)
    sam.say(assistant("Which editor do you use?"), "helix", at=FEB, session="other")
    sam.correct(sam.learn("My dog is called Pip.", at=MAR), "My dog is called Rex.").raise_for_status()
    sam.say(user("Good morning.", id="m-1", created_at=JAN), assistant("Hello again."), at=FEB, session="dated")
    sam.say("Here is the manual.", source_ids=[source], at=MAR)
    held = sam.say(INJECTION, status="quarantined")
    assert {claim["state"] for claim in sam.claims(state=STATES)} == set(STATES)
    upload = ok(alice.post("/v1/ingest/uploads", json={"filename": "ferry.txt"}))
    file = {"file": b"The ferry leaves at noon."}
    httpx.post(upload["url"], data=upload["fields"], files=file, trust_env=False).raise_for_status()
    return {"source": source, "first": first["event_id"], "quarantined": held["event_id"], "upload": upload["uploadId"]}


def issue_key(server):
    holder = {"account": "acme", "agent": "scout", "scopes": ["memory.read", "memory.write"]}
    secret = ok(server.client(ADMIN_KEY).post("/admin/keys", json=holder), 201)["secret"]
    write(server.client(secret), "The scout keeps its own notes")
    return {"secret": secret}


def fill_shop(server):
    """An account with a retention, a bound key, a document in its second version and a private source."""
    admin, holder = server.client(ADMIN_KEY), {"account": "shop", "agent": "app", "scopes": sorted(ALL_SCOPES)}
    whole, bound = (ok(admin.post("/admin/keys", json=holder | each), 201) for each in ({}, {"peer_id": "ann"}))
    shop, ann = server.client(whole["secret"]), Peer(server.client(bound["secret"]), "ann")
    article = {"documentId": "help/returns.md", "metadata": {"topic": "returns"}}
    first = finished(shop, send(shop, "Returns take 14 days.", **article))["sourceId"]
    ann.client.post(f"{W}/sessions", json={"id": "ann-chat", "metadata": {"device": "phone"}}).raise_for_status()
    ann.correct(ann.learn("My cat is called Tom.", source_ids=[first]), "My cat is called Tim.").raise_for_status()
    finished(shop, send(shop, "Returns take 30 days.", **article))
    finished(shop, send(shop, "The lease ends in March 2031.", peerId="ann"))
    Peer(shop, "ben").say("I am vegetarian.")
    ok(admin.put("/admin/accounts/shop", json={"retention_days": 90}))
    ok(admin.get("/admin/accounts"))
    return {"shop_secret": whole["secret"], "bound_secret": bound["secret"]}


def await_compaction(deployment):
    deadline = time.monotonic() + POLL_SECONDS
    while not any(key.sk.startswith("usage#") for key in stored_keys(deployment)):
        assert time.monotonic() < deadline, "The recalls were not folded."
        time.sleep(0.1)


def leave_unfinished(deployment):
    """What a crash leaves. A running server would finish both at once, so its handlers are called without it."""
    queued = Peer(deployment.client("alice-key"), "lee").send("I am vegetarian.", at=JAN)
    with patch.object(batches, "MAX_TRANSACTION_ACTIONS", 4), patch.object(journal, "may_retry", lambda: False):
        journalled = write_all(deployment.client("bob-key"), "Oak", "Ash", "Elm")
    return {"queued": queued["event_id"], "journalled": journalled}


def reads(deployment, facts):
    """Requests whose replies depend on what is stored and on the clock, but not on ranking."""
    alice = deployment.client("alice-key")
    paths = ["/mem/notes", "/mem/stats", "/mem/core", "/mem/core/goal/now/history", "/mem/core/gone/history"]
    paths += ["/mem/pools", "/mem/pools/team/notes", f"/mem/notes/{facts['old_note']}"]
    paths += [f"/mem/notes/{note['id']}" for at in ("/mem", "/mem/pools/team") for note in _notes(alice, at)]
    paths += [f"{W}/events/{facts[name]}" for name in ("first", "quarantined", "queued")]
    paths += [f"{W}/queue/status", "/v1/ingest/jobs", f"/v1/sources/{facts['source']}"]
    paths += [f"{W}/claims/{claim['id']}/history" for claim in Peer(alice, "sam").claims(state=STATES)]
    lists = ["peers", "sessions", "sessions/sam-chat/messages", "sessions/sam-other/messages"]
    return [
        *(("alice-key", "GET", path, None) for path in dict.fromkeys(paths)),
        *(("alice-key", "POST", f"{W}/{kind}/list", {}) for kind in lists),
        ("alice-key", "POST", f"{W}/claims/list", {"peer_id": "sam", "state": STATES}),
        (facts["secret"], "GET", "/mem/notes", None),
        *((facts[key], "GET", "/v1/sources", None) for key in ("shop_secret", "bound_secret")),
        *((facts["bound_secret"], "POST", f"{W}/{kind}/list", {}) for kind in ("peers", "sessions")),
        *((ADMIN_KEY, "GET", f"/admin/{kind}", None) for kind in ("keys", "accounts")),
    ]


def _notes(client, store):
    return ok(client.get(f"{store}/notes"))["notes"]


def make(data):
    with serve(data) as server, closing(SqliteTable(data / "recite.db")) as table:
        alice = server.client("alice-key")
        facts = fill_notes(alice, server.client("bob-key")) | fill_peer(alice) | issue_key(server) | fill_shop(server)
        await_compaction(Deployment(table))
        server.process.terminate()
        server.process.wait()
    with closing(SqliteTable(data / "recite.db")) as table, (deployment := Deployment(table)).held():
        now = deployment.clock()
        deployment.clock = lambda: now
        facts |= leave_unfinished(deployment) | {"now": now, "snapshot_version": snapshots.VERSION}
        replies = [
            {"key": key, "method": method, "path": path, "body": body}
            | {"reply": ok(deployment.client(key).request(method, path, json=body))}
            for key, method, path, body in reads(deployment, facts)
        ]
        table.scrub()
    return facts, replies


def main():
    sample = Path(__file__).with_name(str(FORMAT))
    if sample.exists():
        raise SystemExit(f"{sample} exists. It stands for data that users already have, so it must stay as it is.")
    os.environ.update(offline_environment())
    with TemporaryDirectory() as scratch:
        facts, replies = make(Path(scratch))
        shutil.copytree(scratch, sample / "data", ignore=shutil.ignore_patterns("recite.db-setup"))
    (sample / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    (sample / "replies.jsonl").write_text("".join(json.dumps(each) + "\n" for each in replies))


if __name__ == "__main__":
    main()
