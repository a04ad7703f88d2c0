"""A private source is its peer's alone."""

import uuid

from tests.services import queries
from tests.services.calls import Peer, W, invalid, refused
from tests.services.notes.calls import ok
from tests.services.sources.calls import bound, found, kiln, listed, quoted, store
from tests.services.sources.test_sources import KILN, finished, send
from tests.services.sources.test_uploads import ingest, post, start
from tests.stored import stored_bytes, stored_keys


def three_kilns(client):
    """A shared source, Sam's and Kim's, all with one documentId."""
    owners = {1000: None, 1100: "sam", 1200: "kim"}
    return [store(client, kiln(each), documentId="kiln", peerId=peer)["id"] for each, peer in owners.items()]


def test_it_is_evidence_for_its_peer_and_in_no_other_query(alice):
    shared, sams, kims = three_kilns(alice)
    sam = Peer(alice, "sam")
    assert quoted(sam.ask(KILN)) == found(alice, peer_ids=["sam"]) == [kiln(1100)]
    assert quoted(sam.ask(KILN, sources="shared")) == [kiln(1000), kiln(1100)]
    assert found(alice) == quoted(Peer(alice).ask(KILN, sources="shared")) == [kiln(1000)]
    refused(queries.post(alice, KILN, source_ids=[sams]), 400, "invalid_source")
    refused(sam.post("Here it is.", source_ids=[kims]), 400, "invalid_source")
    sam.say("Here it is.", source_ids=[sams], infer=False)
    assert [each["id"] for each in listed(alice, limit=1)] == sorted([shared, sams, kims])
    assert [each["id"] for each in listed(alice, peerId="sam") + listed(alice, shared=True)] == [sams, shared]
    assert [job["id"] for job in ok(alice.get("/v1/ingest/jobs"))["jobs"]] == [kims, sams, shared]


def test_a_bound_key_reads_shared_sources_and_changes_only_its_own(lite):
    shared, sams, kims = three_kilns(alice := lite.client("alice-key"))
    sam, kim = bound(lite, "sam"), bound(lite, "kim")
    assert found(sam) == [kiln(1000), kiln(1100)]
    assert len(ok(sam.post("/v1/query", json={"query": KILN}))["results"]) == 2
    assert found(sam, source_ids=[sams]) == [kiln(1100)]
    assert {each["id"] for each in listed(sam) + ok(sam.get("/v1/ingest/jobs"))["jobs"]} == {shared, sams}
    for method, path in (("GET", "sources"), ("GET", "ingest/jobs"), ("DELETE", "sources")):
        errors = [refused(sam.request(method, f"/v1/{path}/{each}"), 404, "not_found") for each in (kims, uuid.uuid4())]
        assert errors[0] == errors[1]
    for response in (send(sam, peerId="kim"), sam.get("/v1/sources?peerId=kim"), queries.post(sam, peer_ids=["kim"])):
        refused(response, 404, "not_found")
    for response in (send(sam, documentId="kiln"), sam.delete(f"/v1/sources/{shared}")):
        refused(response, 403, "forbidden_scope", "peerId")

    post(lite, upload := start(kim))
    invalid(send(sam, contentBase64=None, uploadId=upload["uploadId"], peerId="sam"), "uploadId")
    invalid(ingest(alice, upload), "uploadId")
    store(kim, "", contentBase64=None, uploadId=upload["uploadId"], peerId="kim", idempotencyKey="the-same-key")
    job = store(sam, kiln(1150), documentId="kiln", peerId="sam", idempotencyKey="the-same-key")
    assert found(sam) == [kiln(1000), kiln(1150)]
    finished(sam, sam.delete(f"/v1/sources/{job['id']}"))
    assert found(sam) == [kiln(1000)]


def test_in_a_shared_session_a_bound_key_finds_only_its_own_part(lite):
    alice = lite.client("alice-key")
    for peer, session, degrees in (("sam", "both", 1100), ("kim", "both", 1200), ("kim", "kims", 1300)):
        body = {"peer_id": peer, "messages": [{"role": "user", "content": kiln(degrees)}], "infer": False}
        Peer(alice).wait(ok(alice.post(f"{W}/sessions/{session}/messages", json=body), 202))
    sam = bound(lite, "sam")
    assert found(sam, session_ids=["both"]) == [kiln(1100)]
    assert "1200" not in ok(sam.get(f"{W}/sessions/both/context?peer=sam"))["context"]
    refused(queries.post(sam, session_ids=["kims"]), 404, "not_found")
    for path in ("sessions/kims/context?peer=sam", "sessions/both/context?peer=kim", "peers/kim/profile"):
        refused(sam.get(f"{W}/{path}"), 404, "not_found")


def test_it_is_erased_with_its_peer_in_whatever_state(deployment, alice):
    store(alice, kiln(1000), documentId="kiln")
    for text in (kiln("zebrafinch"), kiln("1100 zebrafinch")):
        store(alice, text, documentId="zebrafinch", peerId="samantha", metadata={"of": "zebrafinch"})
    post(deployment, start(bound(deployment, "samantha")))
    with deployment.held():
        ok(send(alice, peerId="samantha"), 202)
        late, deployment.wakeups[:] = list(deployment.wakeups), []
    Peer(alice).wait(ok(alice.delete(f"{W}/peers/samantha"), 202))
    deployment.wakeups += late
    assert ([each["peerId"] for each in listed(alice)], found(alice)) == ([None], [kiln(1000)])
    assert b"zebrafinch" not in stored_bytes(deployment)
    assert not [
        key for key in stored_keys(deployment) if "#sources" in key.pk and key.sk.startswith(("private#", "peer#"))
    ]


def test_an_ask_reads_no_more_when_other_peers_have_private_sources(lite, monkeypatch):
    sam = Peer(alice := lite.client("alice-key"), "sam")
    three_kilns(alice)
    device = bound(lite, "sam")

    def rows_read():
        counts, query, sam.client = [], lite.table.query, lite.instance().client("alice-key")

        def counted(*args, **options):
            counts.append(len((page := query(*args, **options)).rows))
            return page

        with monkeypatch.context() as patch:
            patch.setattr(lite.table, "query", counted)
            assert len(quoted(sam.ask(KILN, sources="shared"))) == len(listed(device)) == 2
        return counts

    before = rows_read()
    for number in range(3):
        store(alice, kiln(number), peerId=f"other-{number}")
    assert rows_read() == before
