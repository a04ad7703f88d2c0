import pytest

from recite.services.transfer import paging
from recite.services.transfer.export_sources import CHANGED
from tests.services.notes.calls import ok
from tests.services.sources.calls import kiln, store


@pytest.mark.parametrize(
    ("selection", "owner", "reported"),
    [
        ({}, {}, True),
        ({}, {"peerId": "sam"}, True),
        ({"peer_id": "sam"}, {"peerId": "sam"}, True),
        ({"peer_id": "sam"}, {}, False),
    ],
)
def test_an_export_reports_a_document_that_is_replaced_meanwhile(laptop, monkeypatch, selection, owner, reported):
    client = laptop().instance(RECITE_EMBEDDER="none", RECITE_READER="none").client("alice-key")
    store(client, kiln(900), documentId="kiln", peerId="sam")
    store(client, kiln(950), documentId="kiln")
    assert ok(client.get("/v1/export", params=selection))["notices"] == []

    monkeypatch.setattr(paging, "PAGE_BYTES", 1)
    page = ok(client.get("/v1/export", params=selection))
    store(client, kiln(1000), documentId="kiln", **owner)
    while "next_cursor" in page:
        page = ok(client.get("/v1/export", params=selection | {"cursor": page["next_cursor"]}))
    assert (CHANGED in page["notices"]) == reported
