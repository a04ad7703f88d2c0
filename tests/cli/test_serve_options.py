import os
import socket

import pytest
from click.testing import CliRunner

from recite_cli.main import main
from recite_local.openapi import merge
from recite_tooling.paths import ROOT


def recite(*arguments, **env):
    # Naming a variable makes the runner restore it after the command has set it.
    env = {"RECITE_EMBEDDER": "none", "POWERTOOLS_METRICS_DISABLED": os.getenv("POWERTOOLS_METRICS_DISABLED")} | env
    return CliRunner().invoke(main, [str(each) for each in arguments], env=env, catch_exceptions=False)


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """The one line with which `recite serve` refuses to start."""
    monkeypatch.setattr("recite_cli.commands.serve.signal.signal", lambda *_: pytest.fail("The server started."))

    def refuse(*options, **env):
        result = recite("serve", "--port", 0, "--data", tmp_path / "data", *options, **env)
        assert result.exit_code == 1
        (line,) = result.output.splitlines()
        return line

    return refuse


def test_open_mode_is_refused_beyond_loopback(refusal):
    assert "loopback" in refusal("--host", "0.0.0.0", MARINA_OPEN_API="true")


def test_malformed_keys_are_named_but_not_quoted(refusal):
    line = refusal(MEM_API_KEYS="hunter2")
    assert "MEM_API_KEYS" in line and "hunter2" not in line


def test_a_busy_port_is_named(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in refusal("--port", port)


def test_a_bad_data_folder_is_named_and_left_alone(refusal, tmp_path):
    file = tmp_path / "recite.db"
    file.write_text("These are somebody's notes. " * 10)
    assert "it is not a folder" in refusal("--data", file)
    assert "not a database" in refusal("--data", tmp_path)
    assert file.read_text() == "These are somebody's notes. " * 10


def test_a_missing_model_names_the_fix(refusal, tmp_path):
    line = refusal(RECITE_EMBEDDER=None, RECITE_MODELS=str(tmp_path / "empty"))
    assert "RECITE_EMBEDDER=none" in line


def test_a_missing_dynamodb_table_is_named(refusal, aws):
    assert "RECITE_TABLE" in refusal("--backend", "dynamodb", RECITE_TABLE="missing")


def test_the_committed_openapi_document_is_current():
    assert recite("openapi").stdout == (ROOT / "shared/recite/web/openapi.json").read_text(), "Run `make openapi`."


def test_two_different_schemas_under_one_name_are_not_merged():
    first, second = ({"components": {"schemas": {"Note": {field: {}}}}} for field in "ab")
    with pytest.raises(ValueError, match="schemas/Note"):
        merge(first, second)
