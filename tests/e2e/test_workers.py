"""Work that crosses the gateway, the queue, the worker and the bucket, each under its own role."""

import httpx
from tenacity import Retrying, stop_after_delay, wait_fixed

from tests.documents import pdf
from tests.e2e.scenario import ANSWER, QUESTION
from tests.services.calls import Peer, W
from tests.services.notes.calls import ok, recall, write, write_all
from tests.services.sources.test_sources import KILN, finished, query, send


def object_keys(stack):
    listing = stack.client("s3").list_objects_v2(Bucket=stack.ids["Bucket"])
    return {each["Key"] for each in listing.get("Contents", [])}


def table_text(stack):
    pages = stack.client("dynamodb").get_paginator("scan").paginate(TableName=stack.ids["Table"])
    return str([page["Items"] for page in pages])


def test_an_uploaded_pdf_is_read_by_the_worker_then_cited_and_erased(stack, alice):
    before = object_keys(stack)
    upload = ok(alice.post("/v1/ingest/uploads", json={"filename": "kiln.pdf"}))
    assert upload["url"].startswith(stack.endpoint)
    file = {"file": pdf([["The pangolin kiln fires at 1260 degrees."]])}
    httpx.post(upload["url"], data=upload["fields"], files=file, trust_env=False).raise_for_status()
    job = finished(alice, send(alice, filename="kiln.pdf", contentBase64=None, uploadId=upload["uploadId"]))
    assert job["status"] == "succeeded", job
    assert "1260" in str(query(alice, KILN)["evidence"])
    assert object_keys(stack) - before

    assert finished(alice, alice.delete(f"/v1/sources/{job['sourceId']}"))["status"] == "succeeded"
    assert query(alice, KILN)["evidence"] == []
    assert object_keys(stack) - before == set()
    assert "pangolin" not in table_text(stack)


def test_an_erased_peer_leaves_no_text_in_the_table(stack, alice):
    sam, kim = Peer(alice), Peer(alice)
    sam.learn("I live in Quokkaville.")
    kept = kim.learn("I live in Lima.")
    assert "Quokkaville" in table_text(stack)
    sam.wait(ok(alice.delete(f"{W}/peers/{sam.id}"), 202))
    assert "Quokkaville" not in table_text(stack)
    assert kim.claims() == [kept]


def test_an_export_is_imported_into_another_account(alice, issue_key):
    write(alice, ANSWER)
    claim = Peer(alice, "sam").learn("I live in Lima.")
    pages = [ok(alice.get("/v1/export"))]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(ok(alice.get("/v1/export", params={"cursor": cursor})))
    records = [record for page in pages for record in page["records"]]

    heir = issue_key("heir")
    batch = {"version": pages[0]["header"]["version"], "agent": "alice", "records": records}
    assert ok(heir.post("/v1/import", json=batch))["done"] == len(records)
    assert recall(heir, QUESTION)[0]["content"] == ANSWER
    assert [each["id"] for each in Peer(heir, "sam").claims()] == [claim["id"]]


def test_the_worker_writes_a_snapshot_of_600_notes(stack, alice):
    before = object_keys(stack)
    write(alice, ANSWER)
    for batch in range(6):
        write_all(alice, *(f"Invoice {batch}-{n} was sent" for n in range(100)))
    assert recall(alice, QUESTION)[0]["content"] == ANSWER
    for attempt in Retrying(stop=stop_after_delay(60), wait=wait_fixed(0.2), reraise=True):
        with attempt:
            assert any("/snapshots/" in key for key in object_keys(stack) - before)
    assert recall(alice, QUESTION)[0]["content"] == ANSWER
