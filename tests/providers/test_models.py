import os
import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from recite.domain.errors import Misconfigured
from recite.providers.embedder import load_embedder
from recite.providers.model_files import MINILM, MODEL_FILE, MS_MARCO, TOKENIZER_FILE, model_file
from recite.search.index import Index
from recite.search.relevance import Query, relevance
from recite_local import models

FIX = r"RECITE_MODELS.*RECITE_EMBEDDER=none"
NOTES = [
    "The car needs new tyres",
    "Sam is allergic to peanuts",
    "我们使用Redis作为缓存",
    "Завтра будет совещание",
    "We talked for ages about the new office and who would sit by the window. Then came the budget, which took the "
    "rest of the morning to settle. The wifi password is on the fridge in the kitchen.",
]


@pytest.fixture(scope="module")
def folder():
    given = os.environ.get("RECITE_MODELS")
    return models.ensure_models(Path(given) if given else None)


@pytest.fixture(scope="module")
def embedder(folder):
    return load_embedder("minilm", folder)


@pytest.fixture
def empty_cache(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(models, "user_cache_path", lambda _: tmp_path)
    return tmp_path / "models"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("vehicle maintenance", [0]),
        ("who cannot eat nuts", [1]),
        ("wireless network credentials", [4]),
        ("what do we use Redis for", [2]),
        ("quantum chromodynamics", []),
        ("今天天气怎么样", []),
        ("Кошка любит молоко", []),
        ("???", []),
    ],
)
def test_meaning_finds_paraphrases_and_nothing_off_topic(embedder, query, expected):
    index = Index()
    for note in NOTES:
        index.add(note, embedder.embed(note))
    assert relevance(Query(query, embedder.embed_query(query)), [(index, index.alive)]).slot.tolist() == expected


def test_vectors_are_repeatable_unit_vectors(embedder):
    vectors = embedder.embed(NOTES[-1])
    lengths = np.linalg.norm(np.frombuffer(vectors, np.int8).reshape(-1, 384), axis=1)
    assert lengths == pytest.approx([127] * 4, rel=0.02)
    assert embedder.embed(NOTES[-1]) == vectors
    assert len(embedder.embed_query(NOTES[-1] * 10)) == 384


def test_none_needs_no_model_and_an_unknown_name_is_refused():
    assert load_embedder("none", None) is None
    with pytest.raises(Misconfigured, match="RECITE_EMBEDDER must be"):
        load_embedder("bert", None)


def test_a_missing_or_broken_model_names_the_fix(tmp_path):
    with pytest.raises(Misconfigured, match=FIX):
        models.ensure_models(tmp_path)
    (tmp_path / MINILM).mkdir()
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / MINILM / name).write_text("junk")
    with pytest.raises(Misconfigured, match=FIX):
        load_embedder("minilm", tmp_path)


def test_a_folder_in_the_hubs_layout_is_accepted_and_copied_flat(folder, tmp_path, monkeypatch):
    (tmp_path / MINILM / "onnx").mkdir(parents=True)
    for file in models.FILES[:2]:
        (tmp_path / MINILM / file.path).write_text(file.name)
    monkeypatch.setattr(models, "_cached", lambda file: model_file(folder, file.model, file.name))
    monkeypatch.setenv("RECITE_MODELS", str(tmp_path))
    models.copy_models(tmp_path / "layer", ["embedder"])
    assert (tmp_path / "layer" / MINILM / MODEL_FILE).read_text() == MODEL_FILE


def test_a_folder_without_the_reranker_names_the_command_that_completes_it(folder, tmp_path, monkeypatch):
    shutil.copytree(folder / MINILM, tmp_path / MINILM)
    with pytest.raises(Misconfigured, match=f"{MS_MARCO}.* is missing.*recite models"):
        models.ensure_models(tmp_path)
    monkeypatch.setenv("RECITE_MODELS", str(tmp_path))
    monkeypatch.setattr(models, "_cached", lambda file: model_file(folder, file.model, file.name))
    models.copy_models(tmp_path, ["embedder", "reranker"])
    assert models.ensure_models(tmp_path) == tmp_path


def test_weights_are_converted_once_and_again_if_the_result_is_damaged(empty_cache, monkeypatch):
    converted = []

    def convert(weights, target):
        converted.append(weights.read_bytes())
        target.write_text("a graph")

    def download(repository, path, revision, local_dir):
        Path(local_dir, path).write_bytes(b"weights")
        return Path(local_dir, path)

    weights = models.HubFile(
        MS_MARCO, "owner/name", "main", "model.safetensors", sha256(b"weights").hexdigest(), convert
    )
    monkeypatch.setattr(models, "FILES", (weights,))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    for _ in range(2):
        models.ensure_models(None)
    assert converted == [b"weights"]
    (empty_cache / MS_MARCO / MODEL_FILE).write_text("a gr")
    models.ensure_models(None)
    assert (empty_cache / MS_MARCO / MODEL_FILE).read_text() == "a graph"


def test_each_file_downloads_once_and_again_if_damaged(folder, empty_cache, monkeypatch):
    fetched = []
    monkeypatch.setattr(models, "FILES", models.FILES[:2])

    def download(repository, path, revision, local_dir):
        fetched.append(Path(path).name)
        return shutil.copy(model_file(folder, MINILM, Path(path).name), local_dir)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert models.ensure_models(None) == empty_cache
    (empty_cache / MINILM / TOKENIZER_FILE).write_text("{")
    models.ensure_models(None)
    assert fetched == [MODEL_FILE, TOKENIZER_FILE, TOKENIZER_FILE]


def test_a_download_with_the_wrong_checksum_is_not_kept(empty_cache, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **to: shutil.copy(__file__, to["local_dir"]))
    with pytest.raises(Misconfigured, match=f"SHA-256.*\n.*{FIX}"):
        models.ensure_models(None)
    assert list((empty_cache / MINILM).iterdir()) == []


def test_the_reader_is_built_once_and_again_for_a_new_adapter(empty_cache, monkeypatch):
    fetched = []

    def download(repository, path, revision, local_dir):
        fetched.append(path)
        Path(local_dir, path).write_bytes(b"published")
        return Path(local_dir, path)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    stand_in = {"sha256": sha256(b"published").hexdigest(), "convert": lambda _, target: target.write_text("built")}
    files = models.reader_files()
    for name in ("reader-a", "reader-a", "reader-b"):
        renamed = [replace(file, model=name, **stand_in) for file in files]
        monkeypatch.setattr(models, "reader_files", renamed.copy)
        assert models.ensure_reader(None) == empty_cache
        assert {(empty_cache / name / file).read_text() for file in (MODEL_FILE, TOKENIZER_FILE)} == {"built"}
    assert fetched == ["model.safetensors", TOKENIZER_FILE] * 2
