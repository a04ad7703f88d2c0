"""The machine's Chromium, kept off the network."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.browser.tab import WAIT_SECONDS

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Whatever a page or the browser itself tries, only the loopback address resolves.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
expect.set_options(timeout=WAIT_SECONDS * 1000)


@contextmanager
def chromium():
    """Not for a whole session: playwright holds this thread's event loop, which handlers in other tests need."""
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else ["chromium", "chromium-browser"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail(f"Found no {' or '.join(names)}. Install Chromium, or set CHROMIUM to its path.", pytrace=False)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=[*QUIET, LOOPBACK_ONLY])
        yield launched
        launched.close()
