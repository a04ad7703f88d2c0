"""A retention erases what has had no write for that long, and nothing else."""

from unittest.mock import patch

import pytest

from recite.domain.errors import Unavailable
from recite.services.erasure import idle, retention, session
from recite.services.jobs import steps
from recite.services.jobs.sweep import RETENTION
from recite.store import snapshots
from tests.large_erasure import MARKER
from tests.services.calls import JAN, Peer, W, contents, queue
from tests.services.notes.calls import ok
from tests.services.sources.test_sources import finished, send
from tests.stored import stored_bytes, stored_keys

on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


def keep(admin, days, account="default"):
    assert ok(admin.put(f"/admin/accounts/{account}", json={"retention_days": days}))["retention_days"] == days


def sweep_after(deployment, **duration):
    deployment.clock.advance(**duration)
    deployment.sweep()
    assert deployment.drain() == []


def sessions(client):
    page = ok(client.post(f"{W}/sessions/list"))
    assert page["total"] == len(page["items"])
    return [each["id"] for each in page["items"]]


def create(client, *names):
    for name in names:
        client.post(f"{W}/sessions", json={"id": name}).raise_for_status()


def queue_the_erasures(deployment):
    """Runs the visit, and leaves the jobs that it starts waiting."""
    deployment.sweep()
    (visit,) = deployment.wakeups
    assert visit.job_id == RETENTION
    deployment.wakeups.clear()
    retention.apply_retention(deployment.default.runtime, visit.account)
    assert deployment.wakeups


def ingest(client, text, **fields):
    return finished(client, send(client, text, **fields))["sourceId"]


def test_what_has_expired_is_in_no_row_blob_or_snapshot(deployment, admin, alice, monkeypatch):
    monkeypatch.setattr(steps, "SLICE_MS", -1)
    monkeypatch.setattr(retention, "SLICE_MS", -1)
    monkeypatch.setattr(snapshots, "MIN_ROWS", 1)
    sam, kim = Peer(alice, "sam"), Peer(alice, "kim")
    sam.say(f"My parrot is called {MARKER}.", session=MARKER, metadata={"tag": MARKER}, at="2999-01-01")
    ingest(alice, f"The contract is with {MARKER}.", peerId="sam", documentId=MARKER, filename=f"{MARKER}.txt")
    kept = [ingest(alice, "Kim rents a barge.", peerId="kim"), ingest(alice, "The office opens at nine.")]
    deployment.clock.advance(days=20)
    kim.say("My dog is called Pip.", at=JAN)
    assert any("snapshots" in key for key in deployment.blobs.under(""))
    keep(admin, 30)

    sweep_after(deployment, days=9, hours=23)
    assert len(sessions(alice)) == 2
    sweep_after(deployment, hours=2)

    assert MARKER.encode() not in stored_bytes(deployment)
    assert (sessions(alice), sam.claims(), contents(kim.claims())) == (["kim-chat"], [], ["My dog is called Pip."])
    assert {each["id"] for each in ok(alice.get("/v1/sources"))["sources"]} == set(kept)
    assert set(queue(alice)) == {"succeeded"}


@on_sqlite
def test_a_change_of_the_retention_takes_effect_and_reaches_one_account(deployment, admin, alice, issue_key):
    other = issue_key("other")
    create(alice, "old")
    create(other, "old")
    keep(admin, 10)
    sweep_after(deployment, days=5)
    create(alice, "new")
    keep(admin, 20)
    sweep_after(deployment, days=10)
    keep(admin, None)
    sweep_after(deployment, days=100)
    assert sessions(alice) == ["new", "old"]
    keep(admin, 365)
    sweep_after(deployment, minutes=5)
    keep(admin, 112)
    sweep_after(deployment, minutes=5)
    assert (sessions(alice), sessions(other)) == (["new"], ["old"])


@on_sqlite
@pytest.mark.parametrize("meanwhile", ["a write", "a longer retention"])
def test_a_waiting_erasure_looks_again(deployment, admin, alice, meanwhile):
    sam = Peer(alice, "sam")
    sam.say("I am vegetarian.")
    keep(admin, 1)
    deployment.clock.advance(days=2)
    with deployment.held():
        queue_the_erasures(deployment)
        sam.send("Hello.", at=JAN) if meanwhile == "a write" else keep(admin, 3)
    assert deployment.drain() == []
    assert "I am vegetarian." in contents(sam.messages())


@on_sqlite
@pytest.mark.parametrize("dies", [False, True])
def test_a_write_that_arrives_as_the_session_closes_keeps_it(deployment, admin, alice, dies):
    create(alice, "kim-chat")
    keep(admin, 1)
    deployment.clock.advance(days=2)
    kim, register = Peer(deployment.instance().client("alice-key"), "kim"), idle.register

    def write_first(namespace):
        kim.send("Hello.")
        return register(namespace)

    with deployment.held():
        queue_the_erasures(deployment)
        settle = patch.object(idle, "settle_inboxes", side_effect=Unavailable("Down.") if dies else None)
        with patch.object(idle, "register", write_first), settle:
            assert bool(deployment.drain()) == dies
    assert deployment.drain() == []
    kim.say("Bye.")
    assert contents(kim.messages()) == ["Hello.", "Bye."]


@on_sqlite
def test_an_erasure_that_died_at_its_end_spares_the_next_write_and_is_retried(deployment, admin, alice):
    sam = Peer(alice, "sam")
    sam.say(f"My parrot is called {MARKER}.")
    keep(admin, 1)
    with patch.object(session, "remove_leftovers", side_effect=RuntimeError):
        sweep_after(deployment, days=2)
    assert queue(alice)["failed"] == 1
    deployment.clock.advance(hours=12)
    sam.say("I am vegetarian.")
    sweep_after(deployment, hours=13)
    assert set(queue(alice)) == {"succeeded"}
    assert contents(sam.messages()) == contents(sam.claims()) == ["I am vegetarian."]
    assert MARKER.encode() not in stored_bytes(deployment)


@on_sqlite
def test_a_backlog_goes_a_part_at_a_time_and_then_the_sweep_is_idle(deployment, admin, alice, monkeypatch):
    monkeypatch.setattr(retention, "ERASURES_A_SWEEP", 2)
    create(alice, *"abcde")
    keep(admin, 1)
    deployment.clock.advance(days=2)
    for left in (["c", "d", "e"], ["e"], []):
        sweep_after(deployment, minutes=5)
        assert sessions(alice) == left
    deployment.clock.advance(hours=23)
    deployment.sweep()
    assert deployment.wakeups == []


@on_sqlite
def test_an_import_keeps_its_age_and_expires_only_once_it_is_over(deployment, admin, alice, issue_key):
    Peer(alice, "sam").say("I am vegetarian.")
    records, other = ok(alice.get("/v1/export"))["records"], issue_key("other")
    keep(admin, 30, "other")
    deployment.clock.advance(days=31)
    for record in records:
        ok(other.post("/v1/import", json={"version": 3, "records": [record]}))
        sweep_after(deployment, minutes=5)
    assert contents(Peer(other, "sam").claims()) == ["I am vegetarian."]
    sweep_after(deployment, minutes=6)
    assert sessions(other) == []


def test_erasing_an_account_removes_its_retention(deployment, admin, issue_key):
    issue_key("doomed")
    keep(admin, 1, "doomed")
    ok(admin.delete("/admin/accounts/doomed"), 202)
    assert [key for key in stored_keys(deployment) if "doomed" in key.sk] == []
    create(again := issue_key("doomed"), "chat")
    sweep_after(deployment, days=2)
    assert sessions(again) == ["chat"]
