"""Fixtures for all tests. Nothing here, or in a process started from here, can reach AWS."""

import os
import sys
import uuid
from contextlib import closing

import boto3
import pytest

from recite.domain.access import ALL_SCOPES
from recite.store.dynamo import DynamoTable
from recite_local.provision import provision_tables
from recite_local.sqlite_table import SqliteTable
from recite_tooling.offline import offline_environment
from tests.inference import remembered_inference


def pytest_addoption(parser):
    parser.addoption("--stack", action="store_true", help="Call the built stack on the emulator, as `make e2e` does.")


def pytest_configure(config):
    # A developer's own settings must not change a result. The folder of models only saves a download.
    ours = ("RECITE_", "MEM_", "MARINA_")
    kept = {k: v for k, v in offline_environment().items() if k == "RECITE_MODELS" or not k.startswith(ours)}
    os.environ.clear()
    os.environ.update(kept, HF_HUB_DISABLE_TELEMETRY="1")
    config.addinivalue_line("markers", "on_stack: runs with --stack, as it asks `deployment` only for clients")
    config.addinivalue_line("markers", "off_stack(reason): is deselected by --stack")
    if config.getoption("--stack"):
        from tests.e2e.on_stack import Selection

        config.pluginmanager.register(Selection())
    else:
        # Container images often forbid bytecode, and each process that a test starts would compile every library.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        sys.dont_write_bytecode = False


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests go to one worker, where they share fixtures and what the models have already read."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def _inference():
    with remembered_inference():
        yield


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The build, deployed on an emulator that enforces the template's IAM policies."""
    from tests.e2e.deployment import deployed

    with deployed(tmp_path_factory.mktemp("ministack")) as running:
        yield running


@pytest.fixture(scope="session")
def _moto():
    from tests.mock_aws import mock_aws

    with mock_aws():
        yield


@pytest.fixture
def aws(_moto, monkeypatch):
    """boto3 clients made during the test are answered by moto in this process, which knows AWS's own URLs only."""
    monkeypatch.delenv("AWS_ENDPOINT_URL")


@pytest.fixture
def dynamodb_table_name(aws):
    name = provision_tables(f"test-{uuid.uuid4().hex}")["RECITE_TABLE"]
    yield name
    boto3.client("dynamodb").delete_table(TableName=name)


@pytest.fixture(params=["sqlite", "dynamodb"])
def table(request, tmp_path):
    """An empty table, on each adapter in turn. The stack's table is for its functions alone."""
    if request.param == "stack":
        yield None
    elif request.param == "dynamodb":
        yield DynamoTable(request.getfixturevalue("dynamodb_table_name"))
    else:
        with closing(SqliteTable(tmp_path / "recite.db")) as sqlite:
            yield sqlite


@pytest.fixture
def deployment(request, table):
    from tests.e2e.on_stack import Tenant
    from tests.harness import Deployment

    return Tenant(request.getfixturevalue("stack")) if table is None else Deployment(table)


@pytest.fixture
def alice(deployment):
    return deployment.client("alice-key")


@pytest.fixture
def bob(deployment):
    return deployment.client("bob-key")


@pytest.fixture
def carol(deployment):
    return deployment.client("carol-key")


@pytest.fixture
def anonymous(deployment):
    return deployment.client()


@pytest.fixture
def admin(deployment):
    from tests.harness import ADMIN_KEY

    return deployment.client(ADMIN_KEY)


@pytest.fixture
def issue_key(deployment, admin):
    """Makes a client with a new key of `account`. It has every scope unless `scopes` lists some."""

    def issue(account, agent="agent", scopes=None, **more):
        account = deployment.account(account)
        body = {"account": account, "agent": agent, "scopes": list(ALL_SCOPES if scopes is None else scopes)}
        return deployment.client(admin.post("/admin/keys", json=body | more).raise_for_status().json()["secret"])

    return issue
