import httpx
import pytest

from recite_client import Recite
from recite_local.sqlite_table import SqliteTable
from tests.harness import Deployment


@pytest.fixture
def local(tmp_path):
    """The client does the same over either table, so these tests use one."""
    table = SqliteTable(tmp_path / "recite.db")
    yield Deployment(table)
    table.close()


@pytest.fixture
def recite(local):
    return Recite("http://localhost", "alice-key", http=local.client())


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that either client would have slept."""
    taken = []

    async def pause(seconds):
        taken.append(seconds)

    monkeypatch.setattr("time.sleep", taken.append)
    monkeypatch.setattr("asyncio.sleep", pause)
    return taken


def copy_of(response):
    """A response belongs to the client that first read it."""
    return httpx.Response(response.status_code, headers=response.headers, content=response.content)


class Script(httpx.MockTransport):
    """Gives its replies in turn, and then the last for ever. One that is an exception is raised."""

    def __init__(self, *replies):
        super().__init__(self._answer)
        self.replies, self.requests = list(replies), []

    def _answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        return copy_of(reply)
