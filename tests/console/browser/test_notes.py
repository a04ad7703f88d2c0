import math
from itertools import combinations

import pytest
from playwright.sync_api import expect

JAN_10 = 1_704_844_800_000
DAY = 86_400_000


def add(api, content, **fields):
    return api.post("/mem/notes", json={"content": content, **fields}).raise_for_status().json()["id"]


def add_many(api, notes):
    return api.post("/mem/notes/batch", json={"notes": notes}).raise_for_status().json()["ids"]


def read(api, note_id):
    return api.get(f"/mem/notes/{note_id}").json()


def test_recall_draws_and_numbers_the_parts_of_each_score_and_changes_nothing(tab, api):
    old = add(api, "The invoice cache is in memory", importance=4, created_at=JAN_10)
    add(api, "The invoice cache is in Redis", importance=9, links=[{"target": old, "relationship": "supersedes"}])
    add(api, "Lunch is at noon")
    tab.open()
    with tab.page.expect_response("**/mem/recall?*") as caught:
        tab.search("Query", "invoice cache")
    reply = caught.value.json()
    expect(tab.main.locator(".card")).to_have_count(2)
    expect(tab.page.locator("#announcer")).to_have_text("2 notes found.")

    for card, note in zip(tab.main.locator(".card").all(), reply["results"], strict=True):
        expect(card).to_contain_text(note["content"])
        expect(card.locator(".score strong")).to_have_text(f"{note['score']:.3f}")
        scale = max(1, *(each["score"] + each["explain"]["demotion"] for each in reply["results"]))
        for part in ("Importance", "Recency", "Relevance"):
            share = note["explain"][part.lower()] * reply["weights"][f"weight{part}"]
            shown = card.get_by_role("row", name=part).get_by_role("cell").last.inner_text()
            assert float(shown) == pytest.approx(share, abs=0.001)
            drawn = card.locator(f"rect.part-{part.lower()}").get_attribute("width")
            assert float(drawn.removesuffix("%")) == pytest.approx(100 * share / scale)
        parts = card.locator("td:last-child").all_inner_texts()
        assert sum(map(float, parts)) == pytest.approx(note["score"], abs=0.003)
    assert {note["recall_count"] for note in api.get("/mem/notes").json()["notes"]} == {0}


def test_recall_takes_weights_and_pools(tab, api):
    api.post("/mem/pools", json={"name": "on call"})
    api.post("/mem/pools/on call/notes", json={"content": "Page the database owner", "importance": 8})
    tab.open()
    tab.search("Query", "database")
    expect(tab.main).to_contain_text("Nothing relevant")
    tab.page.get_by_text("Weights, filters and pools").click()
    tab.page.get_by_label("on call").check()
    tab.search("Importance weight", "0.5")
    expect(tab.card("Page the database owner").get_by_role("row", name="Importance")).to_contain_text("0.80 × 0.50")


def test_a_note_is_added_edited_and_deleted(tab, api):
    tab.open("notes")
    tab.press("Add note")
    tab.dialog.get_by_label("Type").select_option("decision")
    tab.type("Importance (1 to 10)", "8")
    tab.type("Content", "Use tabs\nEverywhere")
    tab.type("Metadata", "{tags: 1}", tab.dialog)
    tab.press("Save note")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("not valid JSON")
    tab.confirm("Save note", Metadata='{"tags": ["style"]}')
    (note,) = api.get("/mem/notes").json()["notes"]
    wanted = {
        "content": "Use tabs\nEverywhere",
        "note_type": "decision",
        "importance": 8,
        "metadata": {"tags": ["style"]},
    }
    assert note.items() >= wanted.items()

    tab.press("Edit")
    tab.confirm("Save note", Content="Use spaces")
    assert read(api, note["id"])["note"].items() >= (wanted | {"content": "Use spaces"}).items()

    tab.press("Delete", tab.card("Use spaces"))
    tab.confirm("Cancel")
    assert api.get("/mem/stats").json()["notes"] == 1
    tab.press("Delete")
    tab.confirm("Delete note")
    expect(tab.main).to_contain_text("No notes yet")
    assert api.get("/mem/stats").json()["notes"] == 0


def test_a_stale_edit_is_shown_and_undoes_nothing_that_it_did_not_touch(tab, api):
    note_id = add(api, "First words")
    tab.open("notes")
    tab.press("Edit")
    api.patch(f"/mem/notes/{note_id}", json={"content": "Their words", "importance": 9})
    tab.type("Content", "My words")
    tab.press("Save note")
    expect(tab.dialog.locator(".stored")).to_contain_text("Their words")
    assert read(api, note_id)["note"]["content"] == "Their words"
    tab.confirm("Save note")
    assert read(api, note_id)["note"].items() >= {"content": "My words", "importance": 9}.items()


def test_notes_are_paged_and_filtered(tab, api):
    add(api, "Late on the tenth", type="fact", created_at=JAN_10 + DAY - 1, metadata={"tags": ["a b", "c"]})
    add_many(api, [{"content": f"Filler {n}", "created_at": JAN_10 + DAY} for n in range(30)])
    cards = tab.main.locator(".card")
    tab.open("notes")
    expect(cards).to_have_count(25)
    tab.press("Show more")
    expect(cards).to_have_count(31)
    expect(tab.button("Show more")).to_have_count(0)
    tab.press("Delete", cards.nth(27))
    tab.confirm("Delete note")
    expect(cards).to_have_count(30)

    for filters in ({"From": "2024-01-10", "To": "2024-01-10"}, {"Metadata": " tags = a b "}):
        for label, value in filters.items():
            tab.type(label, value, tab.main.get_by_role("search"))
        tab.press("Filter")
        expect(cards).to_have_count(1)
        expect(cards).to_contain_text("10 Jan 2024")
        tab.page.get_by_label("Type").select_option("skill")
        tab.press("Filter")
        tab.press("Clear filters")
        expect(cards).to_have_count(25)


def test_links_are_added_and_removed_from_either_end(tab, api):
    cause, effect = add(api, "The disk filled up"), add(api, "The nightly backup failed")
    tab.open(f"notes/{effect}")
    tab.press("Add link")
    tab.page.get_by_label("Relationship").select_option("caused_by")
    tab.search("Find the other note", f"#{cause}")
    tab.settle()
    tab.dialog.get_by_label("The disk filled up").check()
    tab.confirm("Save link")
    (link,) = read(api, effect)["links"]
    assert (link["source_id"], link["relationship"], link["target_id"]) == (effect, "caused_by", cause)

    tab.page.get_by_role("link", name=f"This is caused by note {cause}").click()
    tab.press("Remove", tab.card(f"Note {effect} is caused by this"))
    tab.confirm("Remove link")
    expect(tab.main).to_contain_text("No links")
    assert read(api, effect)["links"] == []


def test_the_graph_is_explored_by_pointer_and_by_keyboard(tab, api):
    ids = [add(api, "Step 0")]
    nodes, panel = tab.page.locator(".node"), tab.page.get_by_label("Selected note")
    tab.open("graph")
    expect(nodes).to_have_count(1)
    expect(nodes).to_be_in_viewport()
    for n in range(1, 6):
        ids.append(add(api, f"Step {n}", links=[{"target": ids[-1], "relationship": "supports"}]))

    tab.go(f"graph/{ids[0]}")
    expect(nodes).to_have_count(3)
    expect(tab.page.locator(".edge")).to_have_count(2)
    tab.button(f"Note {ids[2]}: Step 2").click()
    expect(panel.locator(".prose")).to_have_text("Step 2")
    panel.get_by_role("link", name="Centre on this").click()
    expect(nodes).to_have_count(5)

    tab.button(f"Note {ids[2]}: Step 2").focus()
    for key in ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"):
        tab.page.keyboard.press(key)
        if (reached := panel.locator(".prose").inner_text()) != "Step 2":
            break
    reached_id = ids[int(reached[-1])]
    expect(tab.button(f"Note {reached_id}: {reached}")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.page).to_have_url(f"{tab.origin}/console#/graph/{reached_id}")
    assert reached_id != ids[2]


def test_a_graph_of_hundreds_fits_the_picture_and_says_what_it_left_out(tab, api):
    hub = add(api, "Hub")
    links = [{"target": hub, "relationship": "part_of"}]
    for batch in range(4):
        add_many(api, [{"content": f"Part {batch} {n}", "links": links} for n in range(80)])
    tab.open(f"graph/{hub}")
    expect(tab.main).to_contain_text("Only the nearest 300 notes are drawn")
    expect(tab.page.locator(".node[transform]")).to_have_count(300)

    def centres():
        return tab.page.locator(".dot").evaluate_all(
            "(dots) => dots.map((dot) => dot.getBoundingClientRect()).map((box) => [box.x, box.y].map(Math.round))"
        )

    frame, before = tab.page.locator(".picture").bounding_box(), centres()
    assert len(set(map(tuple, before))) == 300
    assert all(0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"] for x, y in before)
    tab.press("Zoom in")
    assert max(centres()) > max(before)
    tab.press("Fit the picture")
    assert centres() == before


def test_links_between_the_same_two_notes_are_drawn_apart(tab, api):
    first = add(api, "Tabs are better")
    second = add(api, "Spaces are better", links=[{"target": first, "relationship": "contradicts"}])
    for relationship in ("related_to", "supports"):
        api.post(f"/mem/notes/{first}/link", json={"target": second, "relationship": relationship}).raise_for_status()
    tab.open("graph")
    expect(tab.page.locator(".relationship.shown")).to_have_count(3)
    middles = tab.page.locator(".edge").evaluate_all(
        "(edges) => edges.map((edge) => edge.getPointAtLength(edge.getTotalLength() / 2)).map(({x, y}) => [x, y])"
    )
    assert min(math.dist(*pair) for pair in combinations(middles, 2)) > 15


def test_the_graph_is_drawn_without_a_note_that_is_deleted_meanwhile(tab, api):
    add(api, "Stays")
    doomed = add(api, "Goes")
    held = tab.hold(f"**/mem/notes/{doomed}/trace?*")
    tab.open("graph")
    tab.until(lambda: held)
    api.delete(f"/mem/notes/{doomed}").raise_for_status()
    held[0].continue_()
    expect(tab.page.locator(".node")).to_have_text(["Stays"])


def test_a_linked_result_shows_its_own_factors_and_the_note_that_brought_it(tab, api):
    match = add(api, "The invoice cache is in Redis")
    add(api, "Lunch is at noon", importance=8, links=[{"target": match, "relationship": "related_to"}])
    tab.open()
    tab.search("Query", "invoice cache")
    linked = tab.card("Lunch")
    expect(linked.get_by_role("row", name="Importance")).to_contain_text("0.80, unused")
    expect(linked.get_by_role("row", name="Recency")).to_contain_text("1.00, unused")
    parts = linked.locator("td:last-child").all_inner_texts()
    assert sum(map(float, parts)) == pytest.approx(float(linked.locator(".score strong").inner_text()), abs=0.002)
    linked.get_by_role("link", name=f"Note {match}", exact=True).click()
    expect(tab.page.get_by_role("heading", name=f"Note {match}")).to_be_visible()
