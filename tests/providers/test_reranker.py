import logging
import math
import os
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from safetensors.numpy import save_file

from recite.domain.errors import Misconfigured
from recite.providers.model_files import MODEL_FILE, MS_MARCO, TOKENIZER_FILE
from recite.providers.reranker import load_reranker
from recite.text.passages import excerpt
from recite_local.conversion import bert_classifier, convert
from recite_local.models import ensure_models

WIDTH, HEADS = 48, 12
IDS, TYPES = np.array([1, 7, 30, 2, 19, 4, 4, 44, 2]), np.array([0, 0, 0, 0, 1, 1, 1, 1, 1])
# The example of the model's card, with the logits that its unquantised weights give.
QUESTION = "How many people live in Berlin?"
PUBLISHED = {
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.": 8.6,
    "Berlin is well known for its museums.": -4.3,
}


@pytest.fixture(scope="module")
def reranker():
    given = os.environ.get("RECITE_MODELS")
    return load_reranker(ensure_models(Path(given) if given else None))


def random_weights(seed):
    shapes = {"bert.pooler.dense": (WIDTH, WIDTH), "classifier": (1, WIDTH), "bert.embeddings.LayerNorm": (WIDTH,)}
    for layer in range(6):
        parts = dict.fromkeys(["self.query", "self.key", "self.value", "output.dense"], (WIDTH, WIDTH))
        parts = {f"attention.{name}": shape for name, shape in parts.items()}
        parts |= {"intermediate.dense": (96, WIDTH), "output.dense": (WIDTH, 96)}
        parts |= dict.fromkeys(["attention.output.LayerNorm", "output.LayerNorm"], (WIDTH,))
        shapes |= {f"bert.encoder.layer.{layer}.{name}": shape for name, shape in parts.items()}
    random = np.random.default_rng(seed)
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal("LayerNorm" in name, 0.15, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0])
    for kind, rows in {"word": 50, "position": 16, "token_type": 2}.items():
        weights[f"bert.embeddings.{kind}_embeddings.weight"] = random.normal(0, 1, (rows, WIDTH))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def forward(weights):
    """BERT as its paper gives it, sharing nothing with the graph."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": IDS, "position": np.arange(len(IDS)), "token_type": TYPES}
    x = sum(weights[f"bert.embeddings.{kind}_embeddings.weight"][at] for kind, at in rows.items())
    x = norm(x.astype(np.float64), "bert.embeddings")
    for layer in (f"bert.encoder.layer.{n}" for n in range(6)):
        q, k, v = (np.hsplit(dense(x, f"{layer}.attention.self.{part}"), HEADS) for part in ("query", "key", "value"))
        shares = [np.exp(q[head] @ k[head].T / math.sqrt(WIDTH / HEADS)) for head in range(HEADS)]
        mixed = np.hstack([share / share.sum(-1, keepdims=True) @ v[head] for head, share in enumerate(shares)])
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
        x = norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return dense(np.tanh(dense(x[0], "bert.pooler.dense")), "classifier").item()


def run(model):
    session = onnxruntime.InferenceSession(model)
    return session.run(None, {"input_ids": IDS[None], "token_type_ids": TYPES[None]})[0].item()


@pytest.mark.parametrize("seed", range(3))
def test_the_graph_computes_bert_and_quantising_changes_little(seed, tmp_path):
    weights = random_weights(seed)
    assert run(bert_classifier(weights).SerializeToString()) == pytest.approx(forward(weights), abs=1e-4)
    save_file(weights, tmp_path / "model.safetensors")
    convert(tmp_path / "model.safetensors", tmp_path / MODEL_FILE)
    assert run(tmp_path / MODEL_FILE) == pytest.approx(forward(weights), abs=0.15)


def test_the_converted_model_gives_the_published_logits(reranker):
    assert reranker.score(QUESTION, list(PUBLISHED)) == pytest.approx(list(PUBLISHED.values()), abs=0.4)


def test_a_score_does_not_depend_on_the_other_texts_whatever_their_size(reranker):
    texts = [*PUBLISHED, "", "word " * 20_000, "缓存 🙂"]
    assert reranker.score(QUESTION, texts) == [reranker.score(QUESTION, [text])[0] for text in texts]
    assert reranker.score(QUESTION, []) == []
    assert math.isfinite(reranker.score("why " * 500, texts[3:4])[0])


def test_a_missing_or_broken_model_names_the_fix(tmp_path):
    with pytest.raises(Misconfigured, match=f"{MS_MARCO}.* is missing.*recite models"):
        load_reranker(tmp_path)
    (tmp_path / MS_MARCO).mkdir()
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (tmp_path / MS_MARCO / name).write_text("junk")
    with pytest.raises(Misconfigured, match=r"(?s)cannot be loaded.*recite models"):
        load_reranker(tmp_path)


@pytest.mark.parametrize("before", range(0, 200, 13))
def test_an_excerpt_holds_the_matching_sentence_whole(before):
    text = "filler " * before + "Deploys happen on Friday. " + "filler " * 150
    assert "Deploys happen on Friday." in excerpt(text, "Friday deploy")
    assert len(excerpt(text, "Friday deploy")) <= 701
    assert excerpt(text, "holidays") is None


def test_conversion_prints_nothing_and_leaves_logging_as_it_was(tmp_path, monkeypatch, capsys):
    save_file(random_weights(0), tmp_path / "model.safetensors")
    with monkeypatch.context() as patched:
        patched.setattr(logging.root, "handlers", [])
        convert(tmp_path / "model.safetensors", tmp_path / "model.onnx")
        assert logging.root.handlers == []
    assert capsys.readouterr().err == ""
