"""The questions that the reader answers, and the calibration that turns its probabilities into verdicts."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, get_args

from pydantic import BaseModel

from recite.domain.candidates import Kind, Span

# Functions that never search are deployed without numpy.
if TYPE_CHECKING:
    from recite.search.vectors import Aim

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")
NEIGHBOURS_FILE = Path(__file__).with_name("neighbours.npz")

Intent = Literal["fact", "past", "said", "advice", "everything"]
INTENTS: tuple[Intent, ...] = get_args(Intent)


class Calibration(BaseModel):
    """Written by `make train`, from data that the reader was not trained on. Each bar is a least probability."""

    model: str
    """The folder of the model that these belong to."""
    keep: float
    replaces: float
    unsure: float
    weighed_replaces: float
    weighed_unsure: float
    """These two take the place of the two before once the odds are weighed by the next three, which needs MiniLM."""
    earlier_likeness: float
    earlier_weight: float
    rival_weight: float
    same: float
    echo: float
    echo_in_reply: float
    """A reply that has some of a claim's words is far likelier to repeat it than any other sentence."""
    answers: float
    related: float
    weighed_answers: float
    """Takes the place of `answers` once the odds are weighed by the next two, which needs MiniLM."""
    answer_likeness: float
    unlikeness_weight: float
    word_weight: float
    """What a claim that holds all of a statement's words gains on its cosine."""
    change_likeness: float
    echo_likeness: float
    """With `change_likeness`, how alike two texts must be for the reader to be asked about them."""


@cache
def calibration() -> Calibration:
    return Calibration.model_validate_json(CALIBRATION_FILE.read_bytes())


class Clause(NamedTuple):
    span: Span
    kind: Kind
    leans: bool
    """Whether it cannot be understood without earlier words."""


class Change(NamedTuple):
    """Probabilities."""

    replaces: float
    same: float
    shared: float
    """That the earlier claim is about a group or the world, rather than its speaker."""


class Answer(NamedTuple):
    """Probabilities. `related` includes `answers`."""

    answers: float
    related: float


class Reader(Protocol):
    """No result depends on what else the reader was asked."""

    def reads(self, text: str) -> bool:
        """Whether it knows the text's script. If not, its judgements of that text mean nothing."""

    def clauses(self, before: str, text: str) -> list[Clause]:
        """The stretches of a few sentences that are worth keeping. `before` is what was said just before them."""

    def kind(self, claim: str) -> Kind: ...

    def carried(self, before: str, clause: str) -> list[Span]:
        """The stretches of `before` that the clause leans on."""

    def change(self, earlier: str, later: str) -> Change: ...

    def echo(self, claim: str, sentence: str) -> tuple[float, list[Span]]:
        """The probability that the sentence repeats the claim, and where it does if so."""

    def answer(self, question: str, evidence: str) -> Answer: ...

    def intent(self, query: str) -> Intent: ...

    def towards_earlier(self, vector: bytes) -> bytes:
        """Turns a statement's MiniLM vector towards the claims that it could replace or repeat."""

    def towards_answer(self, vector: bytes) -> "Aim":
        """Turns a question's MiniLM vector towards what could answer it."""
