from contextlib import closing

import pytest

from recite.extraction import statements
from recite_local.sqlite_table import SqliteTable
from tests.e2e.on_stack import Tenant
from tests.harness import Deployment
from tests.services.calls import Peer


@pytest.fixture
def sam(alice):
    return Peer(alice)


@pytest.fixture
def lite(request, tmp_path):
    """A deployment on SQLite alone, for tests with more writes than moto can take quickly."""
    if request.config.getoption("--stack"):
        yield Tenant(request.getfixturevalue("stack"))
    else:
        with closing(SqliteTable(tmp_path / "lite.db")) as table:
            yield Deployment(table)


@pytest.fixture
def broken_extractor(monkeypatch):
    """The extractor raises on any message with the word "kaboom", until the test calls what this gives."""
    extract = statements.extract

    def fragile(*args):
        if "kaboom" in args[1].text:
            raise ValueError("kaboom")
        return extract(*args)

    monkeypatch.setattr(statements, "extract", fragile)
    return lambda: monkeypatch.setattr(statements, "extract", extract)
