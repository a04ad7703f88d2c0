from contextlib import closing
from threading import Thread

import pytest

from recite.services.messages import proposing
from recite_local.sqlite_table import SqliteTable
from tests.harness import Deployment
from tests.services.calls import Peer
from tests.services.language_models.endpoint import Endpoint


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(proposing, "PAUSE_SECONDS", 0)


@pytest.fixture
def lite(tmp_path):
    with closing(SqliteTable(tmp_path / "lite.db")) as table:
        yield Deployment(table)


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def peer_on(endpoint):
    def make(deployment, **env):
        ours = {"RECITE_LLM": "openai", "RECITE_LLM_MODEL": "tiny", "RECITE_LLM_URL": endpoint.url}
        instance = deployment.instance(**ours | {"RECITE_LLM_KEY": "test-key", "RECITE_EMBEDDER": "none"} | env)
        return Peer(instance.client("alice-key"))

    return make


@pytest.fixture
def sam(peer_on, lite):
    return peer_on(lite)
