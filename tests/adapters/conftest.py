"""`make test-frameworks` runs these, in the environment that has the frameworks."""

import importlib
import os
import uuid

import pytest

from recite_client import Recite
from recite_client.adapters import AgentMemory
from tests.adapters.scenes import KEY, PATIENT, Scene
from tests.server import serve

# Before any framework is imported. Each would otherwise report to its maker, given a key in the developer's shell.
os.environ.update(
    OPENAI_AGENTS_DISABLE_TRACING="1",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    LANGCHAIN_TRACING_V2="false",
    OTEL_SDK_DISABLED="true",
    no_proxy="*",
)
MODULES = {"langgraph": "langchain", "openai_agents": "agents", "strands": "strands"}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("adapters")) as running:
        yield running


@pytest.fixture
def scene(server):
    with Scene(server) as made:
        yield made


@pytest.fixture
def memory(scene):
    with Recite(scene.url, KEY, retries=0) as client:
        yield AgentMemory(client, timeout=PATIENT)


@pytest.fixture
def peer():
    return f"user-{uuid.uuid4()}"


@pytest.fixture(params=MODULES)
def framework(request):
    pytest.importorskip(MODULES[request.param])
    return importlib.import_module(f"tests.adapters.on_{request.param}")


@pytest.fixture
def app(framework, memory, tmp_path):
    return framework.App(memory, tmp_path)
