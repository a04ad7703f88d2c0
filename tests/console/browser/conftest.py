"""Chromium and one `recite serve` for all the console's tests. Each test has an account and a tab of its own."""

import os
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from recite.domain.access import ALL_SCOPES
from tests.console.browser.tab import WAIT_SECONDS, Tab
from tests.harness import ADMIN_KEY
from tests.server import serve

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Whatever a page or the browser itself tries, only the loopback address resolves.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
expect.set_options(timeout=WAIT_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: playwright holds this thread's event loop, which handlers in other tests need."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else ["chromium", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail(f"Found no {' or '.join(names)}. Install Chromium, or set CHROMIUM to its path.", pytrace=False)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=[*QUIET, LOOPBACK_ONLY])
        yield launched
        launched.close()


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
