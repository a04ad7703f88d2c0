"""A search says what narrows it, and is still there when the user comes back."""

from playwright.sync_api import expect

from tests.services.calls import JAN, Peer

RECALL_OPTIONS = "Weights, filters and pools"


def in_effect(tab):
    return tab.page.get_by_role("group", name="Options in effect")


def test_recall_says_what_it_did_not_search_and_offers_to(tab, api):
    api.post("/mem/pools", json={"name": "ops, night"}).raise_for_status()
    api.post("/mem/pools/ops, night/notes", json={"content": "Page the database owner"})
    tab.open()
    expect(in_effect(tab)).to_be_hidden()
    tab.page.get_by_text(RECALL_OPTIONS).click()
    tab.page.get_by_label("Type").select_option("skill")
    tab.page.get_by_text(RECALL_OPTIONS).click()
    tab.search("Query", "database")
    expect(in_effect(tab)).to_contain_text("Only the type Skill")
    expect(tab.main).to_contain_text("Only notes of the type Skill were searched. 1 pool of this agent's was not")
    expect(tab.main).not_to_contain_text("close enough")
    tab.press("Search every pool")
    expect(in_effect(tab)).to_contain_text("Pool ops, night")
    tab.press("Search every type")
    expect(tab.card("Page the database owner")).to_be_visible()
    tab.press("Clear options")
    expect(tab.main).to_contain_text("Nothing relevant")
    expect(in_effect(tab)).to_be_hidden()


def test_recall_goes_on_without_a_pool_that_was_lost(tab, api, new_key, server):
    owner = server.client(new_key("owner")["secret"])
    owner.post("/mem/pools", json={"name": "crew", "members": ["scout"]})
    api.post("/mem/notes", json={"content": "The database is Postgres"})
    tab.open()
    tab.page.get_by_text(RECALL_OPTIONS).click()
    tab.page.get_by_label("crew").check()
    owner.delete("/mem/pools/crew/members/scout").raise_for_status()
    tab.search("Query", "database")
    expect(tab.card("Postgres")).to_be_visible()
    expect(tab.main).to_contain_text("The pool crew was not searched")
    tab.search("Query", "postgres")
    expect(tab.card("Postgres")).to_be_visible()
    expect(tab.main).not_to_contain_text("crew")


def test_back_returns_to_a_search_which_ends_with_the_session(tab, api):
    for content, kind in {"The database is Postgres": "fact", "Restart the database": "skill"}.items():
        api.post("/mem/notes", json={"content": content, "type": kind})

    def leave_and_come_back():
        expect(tab.main.locator(".prose")).to_have_text(["The database is Postgres"])
        tab.main.get_by_role("link", name="Graph").click()
        expect(tab.page.locator(".node")).to_have_count(1)
        tab.page.go_back()
        expect(tab.main.locator(".cards .prose")).to_have_text(["The database is Postgres"])

    tab.open("notes")
    tab.page.get_by_label("Type").select_option("fact")
    tab.press("Filter")
    leave_and_come_back()
    expect(tab.page.get_by_label("Type")).to_have_value("fact")

    tab.go("recall")
    tab.page.get_by_text(RECALL_OPTIONS).click()
    tab.page.get_by_label("Type").select_option("fact")
    tab.search("Query", "database")
    leave_and_come_back()
    expect(tab.page.get_by_label("Query")).to_have_value("database")
    expect(in_effect(tab)).to_contain_text("Only the type Fact")
    assert "database" not in tab.page.evaluate("JSON.stringify([location.href, history.state, sessionStorage])")

    tab.press("Sign out")
    tab.submit_key(tab.key)
    expect(tab.main).to_contain_text("Try a recall")
    expect(tab.page.get_by_label("Query")).to_have_value("")


def test_a_question_outlasts_a_change_of_peer_and_names_its_folded_date(tab, api):
    for label, town in {"ada": "Oslo", "sam": "Lima"}.items():
        Peer(api, label).say(f"I live in {town}.", at=JAN)
    evidence = tab.page.get_by_label("Evidence")
    tab.open("ask")
    tab.search("Question", "Where do I live?")
    expect(evidence).to_contain_text("Oslo")
    tab.page.get_by_label("Peer").select_option("sam")
    expect(evidence).to_contain_text("Lima")
    expect(tab.page.get_by_label("Question")).to_have_value("Where do I live?")

    tab.page.get_by_text("Date, session and preset").click()
    tab.type("As of", "2020-05-01")
    tab.page.get_by_text("Date, session and preset").click()
    tab.press("Ask")
    expect(in_effect(tab)).to_contain_text("As of the end of 1 May 2020")
    expect(tab.page.get_by_label("Status")).to_contain_text("Nothing relevant is remembered as of 1 May 2020")
    tab.press("Clear options")
    expect(evidence).to_contain_text("Lima")
