"""What holds of every body, before any model sees it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recite.api.json_text import MAX_CONTAINERS, MAX_VALUES, parse
from tests.mcp.calls import refusal, request
from tests.services.calls import W, invalid, ok, user

HALF, READ_AS = "I love hiking \ud83c", "I love hiking \ufffd"
MANY = [0] * (MAX_VALUES + 1)
TOO_MANY = f"over the limit of {MAX_VALUES:,} values"
on_one_backend = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


def post(client, path, body):
    """Escapes all but ASCII, as `JSON.stringify` does a half."""
    return client.post(path, content=json.dumps(body))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([r"\ud83c", r"\uD83C", r"\udf04", r"\uDF04", r"\\", "ud83c", r"\"", "🌄"])))
def test_only_halves_are_replaced(pieces):
    text = f'"{"".join(pieces)}"'
    assert parse(text) == json.loads(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def test_half_an_emoji_is_read_as_a_replacement_character(alice):
    ok(post(alice, f"{W}/sessions/chat/messages", {"peer_id": "sam", "infer": False, "messages": [user(HALF)]}), 202)
    assert ok(alice.post(f"{W}/sessions/chat/messages/list", json={}))["items"][0]["content"] == READ_AS

    call = request("tools/call", name="add_note", arguments={"content": HALF, "metadata": {HALF: HALF}})
    note = ok(post(alice, "/mcp", call))["result"]["structuredContent"]["note"]
    assert (note["content"], note["metadata"]) == (READ_AS, {READ_AS: READ_AS})

    peer = {"kind": "peer", "id": "kim", "metadata": {HALF: [HALF]}, "created_at": 0}
    ok(post(alice, "/v1/import", {"version": 2, "records": [peer]}))
    assert ok(alice.get(f"{W}/peers/kim"))["metadata"] == {READ_AS: [READ_AS]}


@on_one_backend
def test_too_many_values_are_refused_before_any_is_validated(alice, anonymous):
    spread = {"notes": [{"content": "a", "links": [{}] * (MAX_VALUES // 100)}] * 100}
    for path, body, naming in [
        ("/mem/notes", {"content": "a", "links": MANY}, f"{TOO_MANY}, with {len(MANY):,} in links"),
        ("/mem/notes/batch", spread, TOO_MANY),
        (f"{W}/claims/list", {"peer_id": "sam", "state": MANY}, TOO_MANY),
        ("/v1/query", dict.fromkeys(range(len(MANY))), TOO_MANY),
        ("/v1/import", {"version": 2, "records": [{"kind": "event", "warnings": MANY}]}, f"records[0] is {TOO_MANY}"),
        ("/mem/notes", {"content": "a", "metadata": {"a": MANY}}, "metadata is over the limit of 8 KB"),
        ("/mem/notes", {"content": "a", "metadata": {"a": [[]] * MAX_CONTAINERS}}, "lists and objects"),
        ("/mcp", request("initialize", clientInfo={"icons": MANY}, other=float("nan")), TOO_MANY),
    ]:
        reply = post(alice, path, body)
        assert reply.status_code == 400 and naming in reply.text, path
    assert TOO_MANY in refusal(alice, "add_note", content="a", links=MANY)["message"]
    assert post(anonymous, f"{W}/claims/list", {"state": MANY}).status_code == 401


@on_one_backend
def test_an_import_names_its_first_bad_record_alone_and_briefly(alice):
    (issue,) = invalid(post(alice, "/v1/import", {"version": 2, "records": [{"kind": "x" * 9000}] * 3}))["issues"]
    assert issue["path"] == "records[0]" and len(issue["message"]) < 600


@on_one_backend
def test_metadata_records_and_brackets_in_text_are_not_held_against_a_body(alice):
    metadata = {"a": [0] * 4000}
    notes = [{"content": f"{number} " + '["{' * 23_000, "metadata": metadata} for number in range(11)]
    assert parse(json.dumps(notes)) == notes
    ok(post(alice, "/mem/notes/batch", {"notes": [note | {"content": note["content"][:2]} for note in notes]}), 201)
    peers = [{"kind": "peer", "id": str(number), "metadata": metadata, "created_at": 0} for number in range(11)]
    assert ok(post(alice, "/v1/import", {"version": 2, "records": peers}))["added"] == 11
