"""Files as people save them, and files that are damaged."""

import pytest

from tests.services.calls import Peer, invalid
from tests.services.notes.calls import ok, write
from tests.services.transfer.memories import records_in, save


@pytest.fixture
def file(laptop, recite, tmp_path):
    alice, path = laptop().client("alice-key"), tmp_path / "memory.jsonl"
    write(alice, "Café 缓存", links=[{"target": write(alice, "Straße"), "relationship": "supports"}])
    Peer(alice, "sam").say("Hello. I live in Oslo.")
    recite(alice, "export", path)
    return path


@pytest.fixture
def target(laptop):
    return laptop().client("alice-key")


def test_encodings_and_line_ends_read_the_same(laptop, recite, exported, file):
    clean, text = records_in(file)[1:], file.read_text(encoding="utf-8")
    for data in (
        text.encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\n \n").encode(),
    ):
        file.write_bytes(data)
        recite(target := laptop().client("alice-key"), "import", file)
        assert exported(target) == clean


def test_unreadable_files_are_refused_with_the_cause(recite, exported, file, target):
    text = file.read_text(encoding="utf-8")
    lines = text.encode().splitlines(keepends=True)
    for data, cause in [
        (b"", "line 1: An export starts"),
        (text.encode("cp1252", "replace"), "line 2: This is not valid UTF-8"),
        (text.encode("utf-16-le"), "byte-order mark"),
        (text.encode("utf-16")[:-1], "UTF-16"),
        (b"".join(lines[:-1]), "cut short"),
        (b"".join(lines)[:-9], f"line {len(lines)}: This is not valid JSON"),
        (b"".join(lines[:3] + lines[4:]), "counts 1 link records, but the file has 0"),
        (b"".join([lines[0], b"[]\n"]), "line 2"),
        (b"".join(lines * 2), "follow the end record"),
        (b"".join(lines).replace(b'"version":3', b'"version":4', 1), "Upgrade"),
        (b"SQLite format 3\0", "--from marina"),
    ]:
        file.write_bytes(data)
        assert cause in recite(target, "import", file, status=1).stderr
    assert exported(target) == [{"kind": "end", "counts": {}}]


def test_a_bad_record_is_named_by_its_line_and_nothing_is_sent(recite, exported, file, target):
    records = records_in(file)
    for kind, change, cause in [
        ("note", {"importance": 11}, "importance"),
        ("note", {"content": "x" * 200_000}, "100 KB"),
        ("note", {"vectors": "AAAA"}, "vectors"),
        ("link", {"target": "7-7"}, "The note 7-7 has no record"),
        ("message", {"content": "x" * 500_000}, "400 KB"),
        ("claim", {"state": "withdrawn"}, "invalid_at"),
        ("claim", {"content": "I live in Lima."}, "words of its evidence"),
        ("event", {"peer_id": "kim"}, "kim"),
    ]:
        place = next(place for place, record in enumerate(records) if record["kind"] == kind)
        save(file, [*records[:place], records[place] | change, *records[place + 1 :]])
        message = recite(target, "import", file, status=1).stderr
        assert f"line {place + 1}: " in message and cause in message and "Nothing was imported" in message
    assert exported(target) == [{"kind": "end", "counts": {}}]


def test_the_server_checks_for_itself(file, target):
    kinds = {record["kind"]: record for record in records_in(file)}
    claim = kinds["claim"]

    def post(*records):
        return target.post("/v1/import", json={"version": 1, "records": records})

    invalid(post(kinds["note"] | {"created_at": 10**14}), "records[0]: It has a time that lies in the future")
    invalid(post(kinds["message"]), "no record before it")
    invalid(post(claim), "not among this peer's messages")
    invalid(post(kinds["peer"], kinds["write"], kinds["event"]), "records[2]")
    shifted = claim["evidence"] | {"at": claim["evidence"]["at"] | {"start": 0}}
    invalid(post(kinds["message"], claim | {"evidence": shifted}), "records[1]: Its evidence is not the text")
    assert ok(post(kinds["link"]))["skipped"] == 1
    assert ok(post(claim, kinds["event"]))["added"] == 2
    invalid(post(claim | {"peer_id": "kim"}), "another peer")
    invalid(post(kinds["write"] | {"peer_id": "kim"}), "another event")
    invalid(target.get("/v1/export", params={"cursor": "nonsense"}), "cursor")
    assert Peer(target, "sam").ask("Where do I live?")["status"] == "ready"
