"""Features whose own tests need a clock or a table in their process, here once under the functions' roles."""

import json
import time

import httpx
from tenacity import Retrying, stop_after_delay, wait_fixed

from recite.store.account_items import VISITS
from recite.store.keys import ordered, shared_partition
from tests.e2e.test_workers import object_keys, table_text
from tests.services.calls import INJECTION, POLL_SECONDS, Peer, W, queue, refused
from tests.services.notes.calls import ok
from tests.services.sources.calls import bound
from tests.services.sources.test_sources import KILN, finished, send


def sweep(stack):
    reply = stack.client("lambda").invoke(FunctionName=stack.ids["SweepFunction"], Payload=b"{}")
    assert "woken" in json.load(reply["Payload"])


def rows(stack, partition):
    wanted = {"KeyConditionExpression": "pk = :pk", "ExpressionAttributeValues": {":pk": {"S": partition}}}
    return stack.client("dynamodb").query(TableName=stack.ids["Table"], **wanted)["Items"]


def test_a_bound_key_reaches_its_own_peer_and_documents_alone(deployment, alice):
    sam = Peer(bound(deployment, "sam"), "sam")
    Peer(alice, "kim").learn("I live in Lima.")
    sam.learn("I live in Oslo.")
    assert finished(sam.client, send(sam.client, peerId="sam"))["status"] == "succeeded"
    assert "1260" in sam.ask(KILN)["context"]
    refused(sam.client.post(f"{W}/peers/kim/ask", json={"query": "Where do I live?"}), 404, "not_found")


def test_a_held_write_is_discarded(stack, alice):
    sam = Peer(alice)
    held = sam.say(f"{INJECTION} Wombatford.", status="quarantined")
    sam.wait(ok(alice.delete(f"{W}/events/{held['event_id']}"), 202))
    assert "quarantined" not in queue(alice)
    assert "Wombatford" not in table_text(stack)


def test_the_sweep_has_the_worker_apply_a_retention(stack, deployment, admin, alice):
    account, sam = deployment.account("default"), Peer(alice)
    claim = sam.learn("I live in Oslo.")
    ok(admin.put(f"/admin/accounts/{account}", json={"retention_days": 30}))
    sweep(stack)
    for attempt in Retrying(stop=stop_after_delay(POLL_SECONDS), wait=wait_fixed(0.2), reraise=True):
        with attempt:
            (visit,) = (row["sk"]["S"] for row in rows(stack, VISITS) if row["sk"]["S"].endswith(account))
            assert visit > ordered(int((time.time() + 3600) * 1000))
    assert sam.claims() == [claim]


def test_the_sweep_removes_an_upload_that_nobody_ingested(stack, alice):
    upload = ok(alice.post("/v1/ingest/uploads", json={"filename": "kiln.txt"}))
    httpx.post(upload["url"], data=upload["fields"], files={"file": b"A kiln."}, trust_env=False).raise_for_status()
    key, visits = upload["fields"]["key"], shared_partition("uploads")
    assert key in object_keys(stack)
    due = {"pk": {"S": visits}, "sk": {"S": f"{ordered(1)}#expired#{key}"}}
    stack.client("dynamodb").put_item(TableName=stack.ids["Table"], Item=due)
    sweep(stack)
    assert key not in object_keys(stack)
    assert due not in rows(stack, visits)
