import os
from contextlib import closing
from unittest.mock import patch

from recite.store.dynamo import DynamoTable
from recite_local.provision import provision_tables
from recite_local.sqlite_table import SqliteTable
from recite_tooling.emulator import emulator
from recite_tooling.offline import offline_environment
from tests.folder_sync import sync_a_changing_folder
from tests.harness import Deployment

SIZE = {"size": 200, "edits": 10, "deletions": 5}


def test_200_documents_are_kept_in_step_on_sqlite(tmp_path):
    with closing(SqliteTable(tmp_path / "recite.db")) as table:
        sync_a_changing_folder(Deployment(table), tmp_path / "help", **SIZE)


def test_200_documents_are_kept_in_step_on_dynamodb(tmp_path):
    with emulator(tmp_path) as endpoint, patch.dict(os.environ, offline_environment(endpoint)):
        table = DynamoTable(provision_tables("folder")["RECITE_TABLE"])
        sync_a_changing_folder(Deployment(table), tmp_path / "help", **SIZE)
