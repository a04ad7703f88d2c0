import os
import socket

import huggingface_hub
import pytest
from click.testing import CliRunner

from recite.providers.model_files import MINILM, MODEL_FILE, MS_MARCO, TOKENIZER_FILE
from recite.providers.reader.port import calibration
from recite_cli.main import main
from recite_local import models
from recite_local.openapi import merge
from recite_tooling.paths import ROOT
from tests.harness import models_folder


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


def linked(folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).symlink_to(models_folder() / name)
    return folder


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """What is asked of a hub that is out of reach, with an empty cache in `tmp_path / "models"`."""
    asked = []

    def download(repository, path, **_):
        asked.append(repository)
        raise ConnectionError("no network")

    models_folder()
    monkeypatch.setattr(models, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    return asked


@pytest.fixture(params=["serve", "worker"])
def start(request, downloads, tmp_path, monkeypatch):
    """Runs a command until it is ready for work, and gives its runtime and what it wrote to stderr."""
    runtimes = []

    def pumping(runtime, *_, **__):
        runtimes.append(runtime)
        raise KeyboardInterrupt

    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("recite_local.pump.pumping", pumping)
    options = ["--port", 0, "--data", tmp_path / "data"]
    if request.param == "worker":
        request.getfixturevalue("aws")
        options = []

    def run(**env):
        result = recite(request.param, *options, **{"MEM_API_KEYS": "secret:agent", "RECITE_MODELS": None} | env)
        assert result.exit_code == 0, result.output
        return runtimes[-1], result.stderr

    return run


def test_the_reader_in_the_given_folder_is_used_without_an_embedder(start, downloads, tmp_path):
    given = linked(tmp_path / "given", calibration().model)
    runtime, stderr = start(RECITE_MODELS=str(given))
    assert runtime.reader and (runtime.settings.reader_models, stderr, downloads) == (given, "", [])


def test_a_folder_without_the_reader_is_completed_from_the_cache(start, tmp_path, monkeypatch):
    given, cache = linked(tmp_path / "given", MINILM, MS_MARCO), linked(tmp_path / "models", calibration().model)
    # A folder that `recite models` has filled has no receipts.
    monkeypatch.setattr(models, "_is_intact", lambda path, _: path.is_file())
    runtime, stderr = start(RECITE_MODELS=str(given), RECITE_EMBEDDER=None)
    assert runtime.reader and (runtime.settings.models, runtime.settings.reader_models, stderr) == (given, cache, "")


def test_a_reader_out_of_reach_is_named_with_the_fix_and_the_start_goes_on(start, downloads, tmp_path):
    runtime, stderr = start(RECITE_MODELS=str(linked(tmp_path / "given", MINILM, MS_MARCO)), RECITE_EMBEDDER=None)
    assert runtime.reader is None and downloads == [models.READER_BASE[0]]
    assert "no network" in stderr and "recite models" in stderr and "RECITE_EMBEDDER" not in stderr


def test_a_damaged_reader_is_reported_and_the_start_goes_on(start, tmp_path):
    (damaged := tmp_path / "given" / calibration().model).mkdir(parents=True)
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (damaged / name).write_text("junk")
    runtime, stderr = start(RECITE_MODELS=str(damaged.parent))
    assert runtime.reader is None and "RECITE_READER=none" in stderr


def test_reader_none_downloads_nothing(start, downloads):
    runtime, stderr = start(RECITE_READER="none")
    assert (runtime.reader, stderr, downloads) == (None, "", [])


@pytest.mark.parametrize("reader", ["local", "none"])
def test_the_models_command_copies_the_reader_unless_it_is_off(reader, downloads, tmp_path):
    result = recite("models", tmp_path / "copy", RECITE_MODELS=str(models_folder()), RECITE_READER=reader)
    assert (result.exit_code, downloads) == (0, [])
    copied = {path.name for path in (tmp_path / "copy").glob(f"{calibration().model}/*")}
    assert copied == ({MODEL_FILE, TOKENIZER_FILE} if reader == "local" else set())


def test_the_committed_openapi_document_is_current():
    assert recite("openapi").stdout == (ROOT / "shared/recite/web/openapi.json").read_text(), "Run `make openapi`."


def test_two_different_schemas_under_one_name_are_not_merged():
    first, second = ({"components": {"schemas": {"Note": {field: {}}}}} for field in "ab")
    with pytest.raises(ValueError, match="schemas/Note"):
        merge(first, second)
