"""The reader on onnxruntime: one network, whose outputs are read differently for each question."""

from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from recite.domain.candidates import KINDS, Kind, Span
from recite.providers.minilm import latin_lead, open_session
from recite.providers.reader.clauses import kept_runs
from recite.providers.reader.encoding import CHANNELS, Pair, Task, Word, channels_of, encode
from recite.providers.reader.port import INTENTS, Answer, Change, Clause, Intent, calibration
from recite.providers.reader.turning import turning
from recite.search.vectors import Aim

Logits = NDArray[np.float32]
# To hide a word too many costs less than to show one that was withdrawn.
ECHOED = 0.3
# Likewise, to carry words that were not needed costs less than a claim that cannot be understood. This is a logit.
LEANS = -1


class Deberta:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._session = open_session(model)

    def reads(self, text: str) -> bool:
        return latin_lead(text) >= 0

    def clauses(self, before: str, text: str, keep: float | None = None) -> list[Clause]:
        pair, logits = self._run("worth", before, text)
        words = pair.words[1]
        rows = logits[[word.token for word in words]]
        runs = kept_runs(_column(rows, "keep"), _column(rows, "edge"), keep or calibration().keep)
        return [
            Clause(
                (words[first].span[0], words[last - 1].span[1]),
                _kind(rows[first:last]),
                bool(_column(rows[first:last], "leans").mean() > LEANS),
            )
            for first, last in runs
        ]

    def kind(self, claim: str) -> Kind:
        pair, logits = self._run("worth", "", claim)
        return _kind(logits[[word.token for word in pair.words[1]]]) if pair.words[1] else "fact"

    def carried(self, before: str, clause: str) -> list[Span]:
        pair, logits = self._run("carry", before, clause)
        return _marked(pair.words[0], _sigmoid(_column(logits, "carried")), 0.5)

    def change(self, earlier: str, later: str) -> Change:
        opening = self._run("change", earlier, later)[1][0]
        replaces, same, _ = _softmax(opening[channels_of("change")]).tolist()
        return Change(replaces, same, float(_sigmoid(_column(opening, "shared"))))

    def echo(self, claim: str, sentence: str) -> tuple[float, list[Span]]:
        pair, logits = self._run("echo", claim, sentence)
        spans = _marked(pair.words[1], _sigmoid(_column(logits, "echoed")), ECHOED)
        return float(_sigmoid(_column(logits[0], "repeats"))), spans or [(0, len(sentence))]

    def answer(self, question: str, evidence: str) -> Answer:
        answers, _, neither = _softmax(self._run("answer", question, evidence)[1][0, channels_of("answer")]).tolist()
        return Answer(answers, 1 - neither)

    def intent(self, query: str) -> Intent:
        return INTENTS[int(self._run("intent", query, "")[1][0, channels_of("intent")].argmax())]

    def towards_earlier(self, vector: bytes) -> bytes:
        return turning("earlier").turned(vector)

    def towards_answer(self, vector: bytes) -> Aim:
        return Aim(turning("answer").turned(vector), turning("question").rows)

    def _run(self, task: Task, first: str, second: str) -> tuple[Pair, Logits]:
        # One pair at a time: the model quantises its activations over a whole batch, so a batch changes results.
        pair = encode(self._tokenizer, task, first, second)
        inputs = {"input_ids": np.array([pair.ids], np.int64), "token_type_ids": np.array([pair.types], np.int64)}
        return pair, self._session.run(None, inputs)[0]


def _column(logits: Logits, channel: str) -> Logits:
    return logits[..., CHANNELS.index(channel)]


def _kind(rows: Logits) -> Kind:
    return KINDS[int(rows[:, channels_of("kind")].sum(axis=0).argmax())]


def _marked(words: list[Word], probabilities: NDArray[Any], bar: float) -> list[Span]:
    runs = (list(run) for on, run in groupby(words, lambda word: probabilities[word.token] >= bar) if on)
    return [(run[0].span[0], run[-1].span[1]) for run in runs]


def _sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _softmax(logits: NDArray[Any]) -> NDArray[Any]:
    powers = np.exp(logits - logits.max())
    return np.asarray(powers / powers.sum())
