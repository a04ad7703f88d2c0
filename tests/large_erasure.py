"""Erases a peer with 100 messages a write while other workers are given its jobs again and again."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from recite_local.delivery import Message, deliver
from tests.services.calls import Peer, W, contents
from tests.services.notes.calls import ok
from tests.stored import stored_bytes

MARKER = "zebrafinch"


def erase_a_large_peer(deployment, writes=50):
    first, second = (deployment.instance(RECITE_EMBEDDER="none", RECITE_READER="none") for _ in range(2))
    client = first.client("alice-key")
    sam, kim = Peer(client, "sam"), Peer(client, "kim")
    kim.say("My dog is called Pip.")

    def write(number):
        lines = [f"Was the {MARKER} in box {number}-{n}?" for n in range(90)]
        facts = [f"My {MARKER} number {number}-{n} lives in an aviary." for n in range(10)]
        return sam.send(*lines, *facts, session=f"s{number % 5}", idempotency_key=f"write-{number}")

    with deployment.held():
        receipts = [write(number) for number in range(writes)]
        jobs = list(deployment.wakeups)
        del deployment.wakeups[writes * 4 // 5 :]
        assert deployment.drain(first) == []
        assert ok(client.post(f"{W}/claims/list", json={"peer_id": "sam"}))["total"] == writes * 8
        over = Event()

        def redeliver():
            while not over.wait(0.05):
                deliver(second.runtime, [Message(job.to_json(), job.job_id) for job in reversed(jobs)])

        with ThreadPoolExecutor() as threads:
            racing = threads.submit(redeliver)
            try:
                while sam.event(receipts[-1])["status"] != "succeeded":
                    over.wait(0.01)
                erasure = ok(client.delete(f"{W}/peers/sam"), 202)
                deployment.drain(first)
            finally:
                over.set()
            racing.result()
    deployment.wakeups += jobs
    sam.wait(erasure)

    assert {sam.event(receipt)["status"] for receipt in receipts} <= {"succeeded", "failed"}
    assert MARKER.encode() not in stored_bytes(deployment)
    assert ok(client.post(f"{W}/peers/sam/ask", json={"query": MARKER}))["status"] == "insufficient_evidence"
    assert ok(client.post(f"{W}/sessions/{sam.session('s0')}/messages/list"))["total"] == 0
    assert contents(ok(client.post(f"{W}/claims/list", json={"peer_id": "kim"}))["items"]) == ["My dog is called Pip."]
