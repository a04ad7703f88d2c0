import os
from contextlib import closing
from unittest.mock import patch

from recite.store.dynamo import DynamoTable
from recite_local.provision import provision_tables
from recite_local.sqlite_table import SqliteTable
from recite_tooling.emulator import emulator
from recite_tooling.offline import offline_environment
from tests.harness import Deployment
from tests.large_erasure import erase_a_large_peer


def test_a_large_peer_is_erased_from_dynamodb_while_its_jobs_are_redelivered(tmp_path):
    with emulator(tmp_path) as endpoint, patch.dict(os.environ, offline_environment(endpoint)):
        erase_a_large_peer(Deployment(DynamoTable(provision_tables("erasure")["RECITE_TABLE"])))


def test_a_large_peer_is_erased_from_sqlite_while_its_jobs_are_redelivered(tmp_path):
    with closing(SqliteTable(tmp_path / "recite.db")) as table:
        erase_a_large_peer(Deployment(table))
