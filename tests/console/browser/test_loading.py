"""What a load costs, counted by the server, which also sees the icon and none of the browser's cache hits."""

import json

from playwright.sync_api import expect


def requests_during(server, action):
    """The route and status of each. The server logs a request before it replies."""
    before = len(server.output)
    action()
    lines = [json.loads(line) for line in server.output[before:].splitlines() if line.startswith("{")]
    return [(line["route"], line["status"]) for line in lines if line.get("message") == "request"]


def test_the_first_load_takes_at_most_five_requests_and_a_later_one_only_the_page(tab, server):
    def first():
        tab.open("notes")
        expect(tab.main).to_contain_text("No notes yet")
        tab.page.wait_for_load_state("networkidle")

    def again():
        page = tab.page.context.new_page()
        page.goto(f"{tab.origin}/console", wait_until="networkidle")
        expect(page.get_by_label("API key")).to_be_visible()
        assert page.locator(".brand img").evaluate("(image) => image.naturalWidth")

    def files_of(action):
        return [each for each in requests_during(server, action) if not str(each[0]).startswith(("/mem", "/v1"))]

    statuses = [status for _, status in files_of(first)]
    assert 4 <= len(statuses) <= 5 and set(statuses) == {200}
    assert files_of(again) == [("/console", 304)]
    assert files_of(lambda: tab.page.reload(wait_until="networkidle")) == [("/console", 304)]
