import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from recite.domain.errors import Unavailable
from recite.services.messages import waiting
from recite_local import slots
from tests.services.calls import APR, FEB, JAN, MAR, Peer, assistant, contents, invalid, refused, served

OLD, NEW = "The locker code is on the fridge.", "Ask the porter about storage."


def state(peer, text, **options):
    return peer.learn(text, infer=False, **options)["id"]


def test_wait_replies_with_the_final_event(sam):
    receipt = sam.send("I am vegetarian.", wait=True, idempotency_key=sam.id)
    assert receipt["event"] == sam.event(receipt)
    assert receipt["event"]["claim_ids"] == [each["id"] for each in sam.claims()] != []
    assert sam.send("I am vegetarian.", wait=True, idempotency_key=sam.id) == receipt
    assert "event" not in sam.send("I am vegetarian.", idempotency_key=sam.id)


def test_wait_gives_up_after_20_seconds_and_few_reads(lite, monkeypatch):
    sam, reads, find = Peer(lite.client("alice-key")), [], waiting.find_job
    monkeypatch.setattr(waiting, "find_job", lambda *args: reads.append(lite.clock()) or find(*args))
    with lite.held():
        began = lite.clock()
        assert sam.send("Hello", wait=True)["event"]["status"] == "queued"
    assert len(reads) <= 30
    assert reads[-1] - began >= 19_990


def test_an_outage_while_waiting_does_not_fail_a_stored_write(lite, monkeypatch):
    def unavailable(*_):
        raise Unavailable("The table is out of reach.")

    monkeypatch.setattr(waiting, "find_job", unavailable)
    sam = Peer(lite.client("alice-key"))
    assert sam.send(assistant("Hello"), wait=True)["event"]["status"] == "queued"
    assert contents(sam.messages()) == ["Hello"]


def test_a_local_request_that_waits_leaves_its_slot_to_another(monkeypatch):
    one, asleep, served_meanwhile = slots.Slots(1), Event(), Event()
    monkeypatch.setattr(slots.time, "sleep", lambda _: asleep.set() or served_meanwhile.wait(10))
    with ThreadPoolExecutor(1) as pool:
        waiter = pool.submit(one.run, lambda: one.sleep(1) or served_meanwhile.is_set())
        asleep.wait(10)
        one.run(served_meanwhile.set)
        assert waiter.result()


def test_a_replaced_claim_is_superseded_whatever_the_reader_thinks(sam):
    old = state(sam, OLD, at=FEB)
    state(sam, NEW, at=APR, replaces=[old, old])
    # A late arrival has the later mentions compared again.
    state(sam, "I am vegetarian.", at=JAN)
    claim = sam.claim(old)
    assert (claim["state"], claim["invalid_at"]) == ("superseded", APR)
    assert sam.history(claim)[-1]["successor_claim"] == NEW
    assert "fridge" not in served(sam.ask("Where is the locker code?"))
    assert "fridge" in served(sam.ask("Where is the locker code?", as_of=MAR))


@pytest.mark.parametrize(
    ("new", "at"),
    [("I live in Lima.", JAN), ("I live in Lima.", FEB), ("I live in Oslo.", MAR), ("I live in Oslo, Norway.", MAR)],
)
def test_the_new_claim_stands_even_if_it_is_no_later_or_says_the_same(lite, new, at):
    sam = Peer(lite.client("alice-key"))
    old = state(sam, "I live in Oslo.", at=FEB)
    new_id = state(sam, new, at=at, replaces=[old])
    assert [sam.claim(each)["state"] for each in (old, new_id)] == ["superseded", "current"]
    assert new in sam.ask("Where do I live?")["context"]


def test_a_claim_can_be_replaced_while_it_is_only_promised(lite):
    sam = Peer(lite.client("alice-key"))
    with lite.held():
        (old,) = sam.send(OLD, infer=False)["results"]
        sam.send(NEW, infer=False, replaces=[old["id"]])
    lite.drain()
    assert contents(sam.claims()) == [NEW]


def test_replaces_takes_a_stated_claim_and_only_the_peers_own(sam, alice):
    kim = Peer(alice)
    hers = state(kim, OLD)
    refused(sam.post(NEW, infer=False, replaces=[hers]), 404, "not_found", "replaces[0]")
    invalid(kim.post(NEW, replaces=[hers]), "infer: false")
    invalid(kim.post(assistant(NEW), infer=False, replaces=[hers]), "user message")
    assert contents(kim.claims()) == contents(kim.messages()) == [OLD]
    kim.withdraw(kim.claim(hers)).raise_for_status()
    state(kim, NEW, replaces=[hers])
    assert kim.claim(hers)["state"] == "withdrawn"


def test_accepting_a_write_needs_no_search_layer():
    code = "import sys; sys.modules['numpy'] = None; import recite_functions.v1.messages"
    subprocess.run([sys.executable, "-c", code], check=True)
