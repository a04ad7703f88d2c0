from tests.services.notes.calls import create_pool, read, recall, scores, to, write, write_all


def test_an_unrecalled_note_loses_a_point_a_week_down_to_its_floor(deployment, alice):
    create_pool(alice, "team")
    notes = [
        write(alice, "The canary runs first", importance=8),
        write(alice, "well linked", importance=8, links=[to(each) for each in write_all(alice, "x", "y", "z")]),
        write(alice, "minor", importance=1.5),
        write(alice, "shared", importance=8, pool="team"),
    ]
    for days, expected in [(6, [8, 8, 1.5, 8]), (2, [7, 8, 1, 8]), (7, [6, 7, 1, 8]), (365, [4, 4, 1, 8])]:
        deployment.clock.advance(days=days)
        assert [read(alice, note)["importance"] for note in notes] == expected
    assert [read(alice, note)["base_importance"] for note in notes] == [8, 8, 1.5, 8]
    assert scores(alice, "canary", wi=1, wr=0, wrel=0) == {notes[0]: 0.4}


def test_a_recall_restarts_the_week(deployment, alice):
    note = write(alice, "The canary runs first")
    deployment.clock.advance(days=6)
    recall(alice, "canary", touch=True)
    deployment.clock.advance(days=6)
    assert read(alice, note)["importance"] == 5
    deployment.clock.advance(days=2)
    assert read(alice, note)["importance"] == 4


def test_three_recalls_an_hour_apart_add_a_point_up_to_two(deployment, alice):
    plain, high = write(alice, "The canary runs first"), write(alice, "The canary runs last", importance=9.5)
    for _ in range(3):
        recall(alice, "canary", touch=True)
    seen = [read(alice, plain)["importance"]]
    for _ in range(8):
        deployment.clock.advance(hours=2)
        recall(alice, "canary", touch=True)
        seen.append(read(alice, plain)["importance"])
    assert seen == [5, 5, 6, 6, 6, 7, 7, 7, 7]
    assert read(alice, high)["importance"] == 10
    cold = read(deployment.instance().client("alice-key"), plain)
    assert (cold["importance"], cold["base_importance"], cold["recall_count"]) == (7, 5, 11)
