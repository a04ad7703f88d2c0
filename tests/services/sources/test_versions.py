"""A documentId has one version that is served: the latest that succeeded."""

import hashlib
import random

import pytest

from recite.services.jobs import steps
from recite.services.worker.wakeups import handle
from recite.store import snapshots
from tests.pages import served_page
from tests.services.calls import INJECTION, Peer, W, invalid, queue, race, refused
from tests.services.notes.calls import ok
from tests.services.sources.calls import found, kiln, listed, quoted, store
from tests.services.sources.test_sources import KILN, finished, send
from tests.services.sources.test_uploads import FILE, post, start
from tests.stored import stored_bytes, stored_keys, stored_rows

ID = {"documentId": "help/kiln.md"}


def test_a_new_version_takes_the_place_of_the_old_also_where_that_was_attached(deployment, alice, sam):
    first = store(alice, kiln("zebrafinch"), idempotencyKey="first-key", **ID)
    sam.say("Here is the manual.", source_ids=[first["sourceId"]], infer=False)
    store(alice, kiln(1100), **ID)
    last = store(alice, kiln(1200), **ID)
    assert found(alice) == quoted(sam.ask(KILN)) == [kiln(1200)]
    assert [each["id"] for each in listed(alice)] == [last["sourceId"]]
    refused(alice.get(f"/v1/sources/{first['sourceId']}"), 404, "not_found")
    assert b"zebrafinch" not in stored_bytes(deployment)

    retried = ok(send(alice, kiln("zebrafinch"), idempotencyKey="first-key", **ID), 202)
    assert (retried["created"], found(alice)) == (False, [kiln(1200)])
    reverted = store(alice, kiln(1100), **ID)
    assert quoted(sam.ask(KILN)) == [kiln(1100)]

    finished(alice, alice.delete(f"/v1/sources/{reverted['sourceId']}"))
    assert not [key for key in stored_keys(deployment) if "idempotency" in key.pk or "document#" in key.sk]
    assert not [key for key in stored_keys(deployment) if "alias#" in key.sk]
    store(alice, kiln(1300), **ID)
    assert (found(alice), quoted(sam.ask(KILN))) == ([kiln(1300)], [])


def test_a_version_that_fails_or_is_quarantined_leaves_the_old_one_serving(lite):
    alice = lite.client("alice-key")
    store(alice, kiln(1000), **ID)
    store(alice, b"%PDF-broken", filename="kiln.pdf", **ID)
    (failed,) = (each for each in listed(alice) if each["status"] == "failed")
    assert failed["contentHash"] == hashlib.sha256(b"%PDF-broken").hexdigest()
    assert (failed["failure"]["code"], found(alice)) == ("damaged", [kiln(1000)])
    held = store(alice, f"{kiln(1100)} {INJECTION}", **ID)
    assert sorted(each["status"] for each in listed(alice)) == ["quarantined", "succeeded"]
    assert (found(alice), "failed" in queue(alice)) == ([kiln(1000)], False)
    Peer(alice).wait(ok(alice.post(f"{W}/events/{held['id']}/release"), 202))
    assert found(alice) == [f"{kiln(1100)} {INJECTION}"]


def test_the_same_bytes_write_nothing_and_other_metadata_only_takes_effect(deployment, alice):
    first = store(alice, kiln(1000), metadata={"lang": "en"}, **ID)
    before = stored_rows(deployment)
    again = ok(send(alice, kiln(1000), metadata={"lang": "en"}, **ID), 202)
    assert (again["created"], again["job"], stored_rows(deployment)) == (False, first, before)
    response = send(alice, kiln(1000), metadata={"lang": "de"}, **ID)
    assert ok(response, 202)["job"]["sourceId"] == first["id"]
    assert finished(alice, response)["result"] == first["result"]
    assert [(each["id"], each["metadata"]) for each in listed(alice)] == [(first["id"], {"lang": "de"})]
    assert [found(alice, source_metadata={"lang": each}) for each in ("en", "de")] == [[], [kiln(1000)]]


def test_an_upload_or_a_page_that_has_not_changed_stays_the_same_source(lite):
    alice = lite.instance(RECITE_URL_ALLOW="127.0.0.1").client("alice-key")
    ids = set()
    with served_page() as url:
        for number in range(2):
            post(lite, upload := start(alice))
            ids.add(store(alice, "", contentBase64=None, uploadId=upload["uploadId"], **ID)["sourceId"])
            body = {"url": url, "documentId": "ferries", "dryRun": False, "idempotencyKey": f"fetch-no-{number}"}
            ids.add(finished(alice, alice.post("/v1/ingest/url", json=body))["sourceId"])
    assert len(ids) == 2 and {each["id"] for each in listed(alice)} == ids
    assert found(alice) == [FILE.decode()]


@pytest.mark.parametrize("seed", range(2))
def test_in_any_order_of_deliveries_one_version_is_served_and_the_last_one_stays(lite, monkeypatch, seed):
    monkeypatch.setattr(steps, "SLICE_MS", -1)
    chance, instance = random.Random(seed), lite.instance(RECITE_EMBEDDER="none", RECITE_READER="none")
    alice, sent = instance.client("alice-key"), [1000]
    store(alice, kiln(1000), **ID)
    with lite.held():
        for _ in range(5):
            sent.append(chance.choice([1000, 1100, 1200, 1300]))
            ok(send(alice, kiln(sent[-1]), **ID), 202)
        while lite.wakeups:
            wakeup = chance.choice(lite.wakeups)
            if chance.random() < 0.8:
                lite.wakeups.remove(wakeup)
            handle(instance.runtime, wakeup.to_json())
            assert len(found(alice)) == 1
    assert (found(alice), len(listed(alice))) == ([kiln(sent[-1])], 1)
    assert {job["status"] for job in ok(alice.get("/v1/ingest/jobs"))["jobs"]} == {"succeeded"}
    assert [each for each in set(sent) if kiln(each).lower().encode() in stored_bytes(lite)] == [sent[-1]]


def test_versions_sent_at_once_leave_one(deployment, alice):
    with deployment.held():
        race(3, lambda number: ok(send(alice, kiln(1000 + number), **ID), 202))
    deployment.drain()
    assert len(found(alice)) == len(listed(alice)) == 1


def test_a_snapshot_keeps_metadata_and_what_replaced_an_attachment(lite, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_ROWS", 1)
    sam = Peer(alice := lite.client("alice-key"))
    sam.say("Here is the manual.", source_ids=[store(alice, kiln(1000), **ID)["id"]], infer=False)
    store(alice, kiln(1100), metadata={"lang": "en"}, **ID)
    assert any("/snapshots/sources/" in key for key in lite.blobs.under(""))
    sam.client = lite.instance().client("alice-key")
    assert quoted(sam.ask(KILN, source_metadata={"lang": "en"})) == [kiln(1100)]


def test_bad_fields_are_refused_with_their_names(lite):
    alice = lite.client("alice-key")
    bad = {"documentId": ["", "a\nb", "x" * 1025, 7, "DB_PASSWORD=not-a-real-one-123"], "peerId": ["", "a/b"]}
    for name, values in (bad | {"metadata": ["en", {"a": "x" * 9000}]}).items():
        for value in values:
            invalid(send(alice, **{name: value}), name)
    for name, value in {"limit": 0, "cursor": "nonsense", "peerId": ""}.items():
        invalid(alice.get("/v1/sources", params={name: value}), name)
    invalid(alice.get("/v1/sources?peerId=sam&shared=true"), "shared")
    invalid(alice.get(f"{W}/peers/sam/context?source_metadata=lang"), "source_metadata")
    invalid(alice.post(f"{W}/peers/sam/ask", json={"query": KILN, "sources": "all"}), "sources")
    assert stored_keys(lite) == []
