import json

from tests.services.notes.calls import create_pool, listed, ok, put, read, refused, stats, to, write


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


BAD_FIELDS = {
    "content": ["", " \n", 7, ["a"], {"a": 1}],
    "importance": [0, 10.5, -1, "high", "nan", True, [5], 10**400],
    "type": ["rumour", 7, ["fact"]],
    "metadata": ["text", [1]],
    "links": ["text", [7], [{}], [to("x")], [to(1, "likes")]],
    "created_at": ["Tuesday", -1, 10**30, True],
}
NOT_TEXT = b'{"content": "\xff", "value": "\xff", "name": "\xff"}'
BAD_BODIES = [b"", b"{", b"[]", b"null", b'"text"', b"content=a", b"[" * 100_000, NOT_TEXT]


def test_a_bad_field_is_named_and_nothing_is_stored(alice):
    create_pool(alice, "team")
    note = write(alice, "untouched")
    before = read(alice, note)
    for field, values in BAD_FIELDS.items():
        for value in values:
            body = {"content": "fine", field: value}
            refused(alice.post("/mem/notes", content=json.dumps(body)), 400, field)
            refused(alice.post("/mem/pools/team/notes", content=json.dumps(body)), 400, field)
            refused(alice.post("/mem/notes/batch", content=json.dumps({"notes": [{"content": "a"}, body]})), 400, field)
            if field not in {"links", "created_at"}:
                refused(alice.patch(f"/mem/notes/{note}", content=json.dumps(body)), 400, field)
    refused(alice.post("/mem/notes", json={}), 400, "content")
    refused(alice.post("/mem/notes", content='{"content": "a", "metadata": {"a": NaN}}'), 400)
    refused(alice.post("/mem/notes", content='{"content": "a", "metadata": {"a": 1e999}}'), 400)
    for value in [None, 7, {"a": 1}]:
        refused(alice.put("/mem/core/goal", content=json.dumps({"value": value})), 400, "value")
    assert ok(alice.get("/mem/notes"))["notes"] == [before]
    assert stats(alice)["coreKeys"] == 0


def test_a_body_that_is_no_json_object_is_refused(alice):
    note = write(alice, "untouched")
    routes = ["POST notes", "POST notes/batch", f"POST notes/{note}/link", f"PATCH notes/{note}", "PUT core/k"]
    for method, path in map(str.split, [*routes, "POST pools"]):
        for body in BAD_BODIES:
            refused(alice.request(method, f"/mem/{path}", content=body), 400)
    assert stats(alice) == {"agent": "alice", "notes": 1, "links": 0, "coreKeys": 0, "pools": 0}


def test_odd_paths_and_parameters_are_refused(alice):
    for note_id in ["abc", "0", "-1", "1.5", "²", "9" * 40, "9" * 5000]:
        refused(alice.get(f"/mem/notes/{note_id}"), 404)
        refused(alice.delete(f"/mem/notes/{note_id}"), 404)
    for query in ["", "q=", "q=%20"]:
        refused(alice.get(f"/mem/recall?{query}"), 400, "q")
    refused(alice.get("/mem/recall?q=x&touch=perhaps"), 400, "touch")
    note = write(alice, "alone")
    refused(alice.delete(f"/mem/notes/{note}/link"), 400, "target")
    long = "k" * 3000
    for response in [
        alice.post(f"/mem/notes/{note}/link", json=to(10**40)),
        alice.get(f"/mem/core/{long}"),
        alice.delete(f"/mem/core/{long}"),
        alice.get(f"/mem/pools/{long}"),
        alice.get(f"/mem/recall?q=x&pools={long}"),
    ]:
        assert response.status_code in {400, 404}, response.text


def test_each_limit_admits_its_bound_and_is_named_past_it(alice):
    def too_much(response, limit):
        assert response.status_code in {400, 413}
        refused(response, response.status_code, limit)

    largest = "é" * 50_000
    note = write(alice, largest, metadata={"a": "x" * 7_900, "deep": nested(7)})
    assert read(alice, note)["content"] == largest
    put(alice, "é" * 128, largest)
    put(alice, "é" * 128, largest.upper())
    ok(alice.get("/mem/recall", params={"q": "é" * 2000}))

    too_much(alice.post("/mem/notes", json={"content": "é" * 51_201}), "100 KB")
    too_much(alice.put("/mem/core/k", json={"value": "é" * 51_201}), "100 KB")
    too_much(alice.post("/mem/notes", json={"content": "a", "metadata": {"a": "x" * 8_193}}), "8 KB")
    too_much(alice.post("/mem/notes", json={"content": "a", "metadata": nested(9)}), "8 levels")
    too_much(alice.get("/mem/recall", params={"q": "x" * 2001}), "000 characters")
    too_much(alice.put(f"/mem/core/{'é' * 129}", json={"value": "a"}), "256 bytes")
    too_much(alice.post("/mem/notes/batch", json={"notes": [{"content": str(n)} for n in range(101)]}), "100")
    too_much(alice.post("/mem/notes", json={"content": "a", "padding": "x" * 4 * 2**20}), "4 MiB")
    assert listed(alice) == [note]
    assert stats(alice)["coreKeys"] == 1
