import json
from contextlib import ExitStack, closing
from itertools import count

import pytest
from click.testing import CliRunner

from recite_cli.api import Api
from recite_cli.main import main
from recite_local.sqlite_table import SqliteTable
from tests.harness import Deployment


@pytest.fixture
def laptop(tmp_path):
    """Makes a new deployment over SQLite."""
    numbers = count()
    with ExitStack() as stack:
        yield lambda: Deployment(stack.enter_context(closing(SqliteTable(tmp_path / f"{next(numbers)}.db"))))


@pytest.fixture
def recite(monkeypatch):
    """Runs the command as the holder of a client's key."""

    def run(client, *arguments, status=0):
        monkeypatch.setattr(Api, "from_env", lambda: Api(client))
        result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def exported(recite):
    """A client's records, without the header."""
    return lambda client: [json.loads(line) for line in recite(client, "export").stdout.splitlines()[1:]]
