"""Sets the reader's bars on the held-out data, with the quantised model that will serve, and lists its errors there."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from recite.domain.spans import overlap
from recite.providers.reader.deberta import Deberta
from training.examples import Example

# The share of each sort of error that a bar allows.
LOOK_ALIKES_RETIRED, HOLDING_FACTS_RETIRED = 0.03, 0.015
LOOK_ALIKES_DOUBTED, HOLDING_FACTS_DOUBTED = 0.10, 0.05
DIFFERENT_JOINED = 0.005
OTHERS_HIDDEN, REPLIES_MISSED = 0.1, 0.015
NEAR_MISSES_READY, RELATED_DROPPED = 0.08, 0.02
KEEP_BARS = (0.3, 0.45, 0.6, 0.7)


class Calibrator:
    def __init__(self, reader: Deberta, held_out: Sequence[Example]) -> None:
        self._reader, self._examples = reader, held_out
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
        judged = [(each, self._reader.change(each.first, each.second)) for each in self._of("change")]
        alike = [(each, change) for each, change in judged if each.label == "holds" and each.source == "line"]
        # In a history, a fact is retired by the worst of all the claims that follow it.
        worst: dict[str, float] = {}
        for each, change in judged:
            if each.source == "chat":
                worst[each.first] = max(worst.get(each.first, 0), change.replaces)
        ended = {each.first for each, _ in judged if each.label == "replaces"}
        holding = [score for claim, score in worst.items() if claim not in ended]
        # A wish or a joke retires nothing if it is not kept as a claim.
        pairs = [change.replaces * bool(self._reader.clauses("", each.second, keep)) for each, change in alike]
        bars = {
            "replaces": max(_above(pairs, LOOK_ALIKES_RETIRED), _above(holding, HOLDING_FACTS_RETIRED), 0.5),
            "unsure": max(_above(pairs, LOOK_ALIKES_DOUBTED), _above(holding, HOLDING_FACTS_DOUBTED)),
            "same": max(
                _above(
                    [change.same for each, change in judged if each.label != "same" and each.source == "line"],
                    DIFFERENT_JOINED,
                ),
                0.5,
            ),
        }
        for source in ("line", "chat"):
            caught = fmean(
                c.replaces >= bars["replaces"] for e, c in judged if e.label == "replaces" and e.source == source
            )
            print(f"change: {caught:.3f} of changes in {source}s caught")
        joined = fmean(change.same >= bars["same"] for each, change in judged if each.label == "same")
        alike_retired, retired = (fmean(score >= bars["replaces"] for score in each) for each in (pairs, holding))
        print(
            f"change: {alike_retired:.3f} of look-alikes and {retired:.3f} of holding facts retired, "
            f"{joined:.3f} of repeats joined"
        )
        for each, change in judged:
            if (change.replaces >= bars["replaces"]) != (each.label == "replaces"):
                self._note(f"change {each.source} {each.label}", round(change.replaces, 2), each)
        return bars

    def _echoes(self) -> dict[str, float]:
        judged = [(each, self._reader.echo(each.first, each.second)[0]) for each in self._of("echo")]
        echoes = [score for each, score in judged if each.spans]
        bar = _above([score for each, score in judged if not each.spans], OTHERS_HIDDEN)
        print(f"echo: {fmean(score >= bar for score in echoes):.3f} of echoes found")
        for each, score in judged:
            if (score >= bar) != bool(each.spans):
                self._note(f"echo {bool(each.spans)}", round(score, 2), each)
        return {"echo": bar, "echo_in_reply": min(float(np.quantile(echoes, REPLIES_MISSED)), bar)}

    def _answers(self) -> dict[str, float]:
        judged = [(each, self._reader.answer(each.first, each.second)) for each in self._of("answer")]
        bar = _above([answer.answers for each, answer in judged if each.label == "related"], NEAR_MISSES_READY)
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


def _above(scores: Sequence[float], share: float) -> float:
    """The bar that only this share of the scores reach."""
    return float(np.quantile(scores, 1 - share))
