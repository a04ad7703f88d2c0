"""Chromium and one `recite serve` for all the console's tests. Each test has an account and a tab of its own."""

import uuid

import pytest

from recite.domain.access import ALL_SCOPES
from tests.console.browser.chromium import chromium
from tests.console.browser.tab import Tab
from tests.harness import ADMIN_KEY
from tests.server import serve


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("console")


@pytest.fixture(scope="session")
def server(data):
    with serve(data) as running:
        yield running


@pytest.fixture(scope="session")
def cramped(data, server):
    """A second server on the same data, in open mode, where a write of two messages fails as too large."""
    with serve(
        data, MEM_API_KEYS=None, MARINA_OPEN_API="true", RECITE_MAX_ITEMS="1", RECITE_EMBEDDER="none"
    ) as running:
        yield running


@pytest.fixture
def new_key(server):
    """Issues a key in this test's account."""
    account, admin = f"account-{uuid.uuid4().hex[:8]}", server.client(ADMIN_KEY)

    def issue(agent="scout", scopes=ALL_SCOPES, **more):
        body = {"account": account, "agent": agent, "scopes": list(scopes), **more}
        return admin.post("/admin/keys", json=body).raise_for_status().json()

    return issue


@pytest.fixture
def key(new_key):
    return new_key()["secret"]


@pytest.fixture
def api(server, key):
    return server.client(key)


@pytest.fixture
def tab(browser, server, key):
    """Fails the test on a policy violation, a page error, a request to another origin, or a key in a URL."""
    with browser.new_context(viewport={"width": 1280, "height": 900}, timezone_id="America/Los_Angeles") as context:
        opened = Tab(context.new_page(), server.url, key)
        yield opened
        assert opened.faults() == []
