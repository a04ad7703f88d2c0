"""Sets the reader's bars on the held-out data, with the quantised model that will serve, and lists its errors there."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from recite.domain.spans import overlap
from recite.providers.reader.deberta import Deberta
from recite.services.ask.weighing import Embed
from training.bars import above
from training.cores import on_all_cores
from training.example import Example
from training.rivals import fit_changes

# The share of each sort of error that a bar allows.
DIFFERENT_JOINED = 0.005
OTHERS_HIDDEN, REPLIES_MISSED = 0.15, 0.01
NEAR_MISSES_READY, RELATED_DROPPED = 0.08, 0.02
KEEP_BARS = (0.3, 0.45, 0.6, 0.7)


class Calibrator:
    def __init__(self, reader: Deberta, held_out: Sequence[Example], embed: Embed) -> None:
        self._reader, self._examples, self._embed = reader, held_out, embed
        self.errors: list[str] = []

    def bars(self) -> dict[str, float]:
        self._intents()
        worth = self._worth()
        return worth | self._changes(worth["keep"]) | self._echoes() | self._answers()

    def _of(self, task: str) -> list[Example]:
        return [each for each in self._examples if each.task == task]

    def _note(self, what: str, score: object, example: Example) -> None:
        self.errors.append(f"{what} {score} | {example.first} | {example.second}")

    def _worth(self) -> dict[str, float]:
        turns = [each for each in self._of("worth") if each.source == "chat"]
        missed, junk = {}, {}
        found = {bar: [self._reader.clauses(each.first, each.second, bar) for each in turns] for bar in KEEP_BARS}
        for bar, clauses in found.items():
            pairs = list(zip(turns, clauses, strict=True))
            missed[bar] = fmean(
                not any(overlap(span, c.span) for c in got) for each, got in pairs for span in each.spans
            )
            junk[bar] = fmean(bool(got) for each, got in pairs if not each.spans)
        bar = min(KEEP_BARS, key=lambda each: missed[each] ** 2 + junk[each] ** 2)
        kinds: list[bool] = []
        for each, got in zip(turns, found[bar], strict=True):
            if len(got) != len(each.spans):
                self._note("worth", [each.second[slice(*clause.span)] for clause in got], each)
            kinds += (c.kind == claim.kind for claim in each.claims or () for c in got if overlap(c.span, claim.span))
        print(f"worth: {missed[bar]:.3f} of claims missed, {junk[bar]:.3f} of junk kept, kinds {fmean(kinds):.3f}")
        return {"keep": bar}

    def _changes(self, keep: float) -> dict[str, float]:
        judged = on_all_cores(lambda each: (each, self._reader.change(each.first, each.second)), self._of("change"))
        bars = fit_changes(self._reader, self._examples, self._embed, keep)
        different = [change.same for each, change in judged if each.label != "same" and each.source == "line"]
        bars["same"] = max(above(different, DIFFERENT_JOINED), 0.5)
        joined = fmean(change.same >= bars["same"] for each, change in judged if each.label == "same")
        print(f"change: {joined:.3f} of repeats joined")
        for each, change in judged:
            if (change.replaces >= bars["replaces"]) != (each.label == "replaces"):
                self._note(f"change {each.source} {each.label}", round(change.replaces, 2), each)
        return bars

    def _echoes(self) -> dict[str, float]:
        judged = [(each, self._reader.echo(each.first, each.second)[0]) for each in self._of("echo")]
        echoes = [score for each, score in judged if each.spans]
        bar = above([score for each, score in judged if not each.spans], OTHERS_HIDDEN)
        print(f"echo: {fmean(score >= bar for score in echoes):.3f} of echoes found")
        for each, score in judged:
            if (score >= bar) != bool(each.spans):
                self._note(f"echo {bool(each.spans)}", round(score, 2), each)
        return {"echo": bar, "echo_in_reply": min(float(np.quantile(echoes, REPLIES_MISSED)), bar)}

    def _answers(self) -> dict[str, float]:
        written = (each for each in self._of("answer") if each.source in ("line", "made"))
        judged = [(each, self._reader.answer(each.first, each.second)) for each in written]
        bar = above([answer.answers for each, answer in judged if each.label == "related"], NEAR_MISSES_READY)
        related = float(
            np.quantile([answer.related for each, answer in judged if each.label != "neither"], RELATED_DROPPED)
        )
        print(
            f"answer: {fmean(a.answers >= bar for each, a in judged if each.label == 'answers'):.3f} of answers ready"
        )
        for each, answer in judged:
            if (answer.answers >= bar) != (each.label == "answers"):
                self._note(f"answer {each.label}", round(answer.answers, 2), each)
        return {"answers": bar, "related": min(related, 0.5)}

    def _intents(self) -> None:
        right: Counter[bool] = Counter()
        for each in self._of("intent"):
            intent = self._reader.intent(each.first)
            right[intent == each.label] += 1
            if intent != each.label:
                self._note(f"intent {each.label}", intent, each)
        print(f"intent: {right[True]} of {right.total()} right")
