"""all-MiniLM-L6-v2 on onnxruntime, and what the cross-encoder of the same family shares with it."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
import regex
from tokenizers import Tokenizer

from recite.domain.normal import normalized
from recite.providers.model_files import MINILM
from recite.search.vectors import quantise
from recite.text.passages import passages

_WIDTH = 384
_MAX_TOKENS = 160
_LATIN = regex.compile(r"\p{Latin}+")
_OTHER_SCRIPT = regex.compile(r"[[\p{L}\p{So}\p{Cs}]--\p{Latin}]+", regex.V1)
_OTHER_LETTERS = regex.compile(r"[\p{L}--\p{Latin}]+", regex.V1)


class MiniLM:
    name = MINILM

    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._tokenizer = open_tokenizer(tokenizer, _MAX_TOKENS)
        self._session = open_session(model)

    def embed(self, text: str) -> bytes:
        # One passage at a time: the model quantises its activations over a whole batch, so a batch changes results.
        vectors = (self.embed_query(passage) for passage in passages(text))
        return b"".join(vector for vector in vectors if any(vector)) or bytes(_WIDTH)

    def embed_query(self, text: str) -> bytes:
        if not is_readable(text):
            return bytes(_WIDTH)
        ids = np.array([self._tokenizer.encode(latin_only(text)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return quantise(self._session.run(None, inputs)[0][0].mean(axis=0))


def open_tokenizer(path: Path, max_tokens: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    return tokenizer


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The operator that this fusion makes is slower than the two that it replaces, and takes a quarter of a reranking.
    return onnxruntime.InferenceSession(
        str(path), options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def latin_only(text: str) -> str:
    return _OTHER_SCRIPT.sub(" ", normalized("NFKC", text))


def is_readable(text: str) -> bool:
    """The model finds any two texts alike that share a script it was not trained on, or that have no letters."""
    return latin_lead(text) > 0


def latin_lead(text: str) -> int:
    """Latin letters less all others. They are counted in bytes, since one of a dense script says as much as several."""
    text = normalized("NFKC", text)
    latin, other = (len("".join(letters.findall(text)).encode()) for letters in (_LATIN, _OTHER_LETTERS))
    return latin - other
