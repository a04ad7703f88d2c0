"""`recite import --from marina`."""

import sqlite3
from contextlib import closing

import pytest

from tests.services.notes.calls import history, ok, recall
from tests.services.transfer.memories import notes_of

T = 1_700_000_000_000
DATABASE = f"""
CREATE TABLE notes (id INTEGER PRIMARY KEY, entity_name, content, importance, note_type, created_at, last_accessed,
                    recall_count, pool_id, supersedes_id);
CREATE TABLE note_links (id INTEGER PRIMARY KEY, source_id, target_id, relationship, created_at);
CREATE TABLE core_memory (entity_name, key, value, version, created_at, updated_at);
CREATE TABLE core_memory_history (id INTEGER PRIMARY KEY, entity_name, key, old_value, new_value, changed_at);
CREATE TABLE memory_pools (id, name, group_id, created_by, created_at);
INSERT INTO notes VALUES
  (4, 'alice', 'We deploy on Fridays', 7, 'fact', {T}, {T + 5}, 4, NULL, NULL),
  (9, 'alice', 'We deploy on Mondays', 7, 'rumour', {T + 1}, NULL, 0, NULL, 4),
  (10, 'bob', 'Bob likes tea', 5, 'fact', {T}, NULL, 0, NULL, NULL),
  (11, 'bob', 'The canary takes an hour', 5, 'fact', {T}, NULL, 0, 'pool_1', NULL);
INSERT INTO note_links VALUES (1, 4, 9, 'contradicts', {T + 2}), (2, 4, 10, 'related_to', {T + 2});
INSERT INTO core_memory VALUES ('alice', 'goal', 'c', 3, {T}, {T + 2});
INSERT INTO core_memory_history VALUES
  (1, 'alice', 'goal', 'a', 'b', {T + 2}), (2, 'alice', 'goal', 'b', 'c', {T + 2}), (3, 'alice', 'gone', 'x', 'y', {T});
INSERT INTO memory_pools VALUES ('pool_1', 'ops/team', NULL, 'alice', {T});
"""


@pytest.fixture
def marina(tmp_path):
    def make(more=""):
        path = tmp_path / "my marina?.db"
        with closing(sqlite3.connect(path)) as database:
            database.executescript(DATABASE + more)
        return path

    return make


def test_an_entity_arrives_with_its_dates_links_and_history(laptop, recite, marina):
    path, alice = marina(), laptop().client("alice-key")
    untouched = path.read_bytes()
    told = recite(alice, "import", "--from", "marina", path).stderr
    assert "Left out: bob" in told and "Skipped links" in told and "marina_type" in told
    new, old = notes_of(alice)
    assert (old["created_at"], old["last_accessed"], old["recall_count"], old["base_importance"]) == (T, T + 5, 4, 7)
    assert (new["supersedes_id"], old["verification_status"]) == (old["id"], "superseded")
    found = [(link["relationship"], link["created_at"]) for link in ok(alice.get(f"/mem/notes/{old['id']}"))["links"]]
    assert found == [("supersedes", T + 1), ("contradicts", T + 2)]
    assert recall(alice, "release day")[0]["id"] == new["id"]
    assert [(each["new_value"], each["version"]) for each in history(alice, "goal")] == [("c", 3), ("b", 2)]
    assert [entry["key"] for entry in ok(alice.get("/mem/core"))["entries"]] == ["goal"] and history(alice, "gone")
    assert [note["entity_name"] for note in notes_of(alice, "ops-team")] == ["bob"]
    assert "Imported 0 records" in recite(alice, "import", "--from", "marina", path).stdout
    assert path.read_bytes() == untouched


def test_the_entity_is_chosen_by_name(laptop, recite, marina):
    path, carol = marina(), laptop().client("carol-key")
    assert "alice, bob with --agent" in recite(carol, "import", "--from", "marina", path, status=1).stderr
    assert "belongs to carol" in recite(carol, "import", "--from", "marina", path, "--agent", "bob").stderr
    assert {note["content"] for note in notes_of(carol)} == {"Bob likes tea", "The canary takes an hour"}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE notes SET created_at = 'May' WHERE id = 9", "notes row 9: created_at"),
        ("DROP TABLE note_links", "no such table: note_links"),
    ],
)
def test_a_bad_database_is_refused_whole(laptop, recite, marina, damage, cause):
    alice = laptop().client("alice-key")
    assert cause in recite(alice, "import", "--from", "marina", marina(damage), status=1).stderr
    assert notes_of(alice) == []
