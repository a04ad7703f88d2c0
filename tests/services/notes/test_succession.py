"""A successor takes the place of the note that it supersedes."""

import pytest

from tests.services.notes.calls import ids, link, links, ok, read, recall, scores, stats, to, write, write_all

RESIZED = "how are thumbnails resized?"
on_sqlite = pytest.mark.parametrize("table", ["sqlite"], indirect=True)


@on_sqlite
def test_a_successor_in_other_words_leads_notes_that_only_mention_the_subject(alice):
    old = write(alice, "Thumbnails are resized by the ImageMagick script", importance=7)
    write_all(alice, "The thumbnails look blurry when resized", "Added alt text to the thumbnails")
    before = ids(recall(alice, RESIZED))
    assert before[0] == old and len(before) > 1
    new = write(alice, "We switched to Cloudinary for pictures", links=[to(old, "supersedes")])
    found = recall(alice, RESIZED, explain="true")
    assert ids(found) == [new, *before[1:], old]
    assert found[0]["explain"]["via"] == old
    assert ids(recall(alice, RESIZED, limit=1)) == [new]


@on_sqlite
def test_the_end_of_a_chain_inherits_unless_a_filter_leaves_it_out(alice):
    first = write(alice, "Builds run on Jenkins", type="fact", importance=8)
    second = write(alice, "Sam prefers tabs", links=[to(first, "supersedes")])
    third = write(alice, "Lunch is at noon", type="fact", links=[to(second, "supersedes")])
    write(alice, "Invoices are due on the first", type="skill", links=[to(third, "related_to")])
    weights = {"wi": 1, "wr": 0, "wrel": 0}
    found = recall(alice, "Jenkins", explain="true", **weights)
    assert ids(found) == [third, second, first]
    assert [each["score"] for each in found] == pytest.approx([0.8, 0.24, 0.072])
    assert [each["explain"]["spread"] for each in found] == pytest.approx([0.8, 0.8, 0])
    assert ids(recall(alice, "Jenkins", type="fact")) == [third, first]
    assert ids(recall(alice, "Jenkins", wi=0, wr=0, wrel=0)) == [third, second, first]
    ok(alice.patch(f"/mem/notes/{third}", json={"type": "skill"}))
    assert scores(alice, "Jenkins", type="fact", **weights) == {first: pytest.approx(0.8)}


def test_going_back_on_a_decision_makes_the_earlier_note_current_again(deployment, alice):
    def standing():
        """On a cold instance too, which builds its graph from the rows."""
        seen = [recall(client, "staging database") for client in (alice, deployment.instance().client("alice-key"))]
        warm, cold = ([(n["id"], n["verification_status"], n["supersedes_id"]) for n in found] for found in seen)
        assert warm == cold
        return warm

    mysql = write(alice, "The staging database is MySQL")
    postgres = write(alice, "The staging database is Postgres", links=[to(mysql, "supersedes")])
    assert write(alice, "The staging database is MySQL", links=[to(postgres, "supersedes")]) == mysql
    assert standing() == [(mysql, "unverified", postgres), (postgres, "superseded", None)]

    link(alice, postgres, mysql, "supersedes")
    assert standing() == [(postgres, "unverified", mysql), (mysql, "superseded", None)]
    assert len(links(alice, mysql)) == stats(alice)["links"] == 2

    ok(alice.delete(f"/mem/notes/{postgres}/link", params=to(mysql, "supersedes")))
    assert read(alice, postgres)["verification_status"] == "superseded"
