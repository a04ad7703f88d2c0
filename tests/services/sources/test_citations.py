"""A source's citation names its file, page and metadata, and metadata narrows a search."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from recite.services.sources import reading
from recite.services.sources.pages import PAGE_BREAK, pages_in
from tests.documents import pdf
from tests.services import queries
from tests.services.calls import Peer, W, refused
from tests.services.notes.calls import ok
from tests.services.sources.calls import found, kiln, quoted, store
from tests.services.sources.test_sources import KILN
from tests.stored import stored_bytes

KEY = ["-----BEGIN PRIVATE KEY-----", "bm90IGEgcmVhbCBrZXk1bm90"], ["c2Vjb25kaGFsZm9maXQx", "-----END PRIVATE KEY-----"]


def test_pages_are_counted_past_empty_ones_and_a_credential_that_spans_two(lite, monkeypatch):
    monkeypatch.setattr(reading, "STRETCH_CHARACTERS", 70)
    alice = lite.client("alice-key")
    pages = [[], ["The ferry leaves at nine."], [], [], KEY[0], KEY[1], ["Glazes are in the shed."], [kiln(1260)], []]
    source_id = store(alice, pdf(pages), filename="a<b>.pdf", metadata={"lang": "en"})["id"]
    text = ok(alice.get(f"/v1/sources/{source_id}"))["text"]
    for question, page in (("When does the ferry leave?", 2), ("Where are the glazes?", 7), (KILN, 8)):
        answer = Peer(alice).ask(question, sources="shared")
        cited = answer["citations"][0]
        assert (cited["filename"], cited["page"], cited["metadata"]) == ("a<b>.pdf", page, {"lang": "en"})
        assert text[cited["char_offset_start"] : cited["char_offset_end"]] == cited["excerpt"] == pages[page - 1][0]
        assert f"(source, a&lt;b>.pdf, page {page})" in answer["context"]
    assert queries.ask(alice, KILN)["citations"][0]["page"] == 8
    assert KEY[1][0].lower().encode() not in stored_bytes(lite)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(["", "a", "ab\nc"]), min_size=1, max_size=6), st.integers(0, 30))
def test_wherever_a_stretch_ends_each_letter_keeps_its_page(pages, cut):
    text = PAGE_BREAK.join(pages)
    read = [""] * len(pages)
    for number, start, end in (*pages_in(text, 0, cut), *pages_in(text, cut, len(text))):
        read[number - 1] += text[start:end].replace("\n", "")
    assert read == [page.replace("\n", "") for page in pages]


def test_metadata_filters_by_equal_values(lite):
    sam = Peer(alice := lite.client("alice-key"))
    store(alice, kiln(1000), metadata={"shop": "Café", "model": 2, "sold": True, "password": "not-a-real-one-123"})
    store(alice, kiln(1100), metadata={"shop": "Café", "model": "2"})
    store(alice, kiln(1200))
    for wanted, degrees in (
        ({"shop": "Cafe\u0301"}, [1000, 1100]),
        ({"shop": "Café", "model": 2.0}, [1000]),
        ({"sold": 1}, []),
        ({"colour": None}, []),
    ):
        assert found(alice, source_metadata=wanted) == [kiln(each) for each in degrees]
    only = {"model": "2"}
    assert quoted(sam.ask(KILN, sources="shared", source_metadata=only)) == [kiln(1100)]
    assert quoted(sam.context(q=KILN, sources="shared", source_metadata=json.dumps(only))) == [kiln(1100)]
    (hit,) = ok(alice.post("/v1/query", json={"query": KILN, "source_metadata": only}))["results"]
    assert hit["evidence"][0]["metadata"] == {"shop": "Café", "model": "2"}
    assert b"not-a-real-one" not in stored_bytes(lite)


def test_all_shared_sources_are_searched_only_with_the_scope_query(issue_key):
    reader = issue_key("alice", scopes=["memory.read"])
    refused(reader.post(f"{W}/peers/sam/ask", json={"query": KILN, "sources": "shared"}), 403, "forbidden_scope")
