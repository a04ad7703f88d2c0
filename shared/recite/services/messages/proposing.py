"""Derives mentions with a language model. It runs outside the memory's lock, and nothing it says is taken on trust."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import partial

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from recite.domain.candidates import Candidate
from recite.domain.proposals import ShownClaim, place
from recite.domain.wording import words_of
from recite.extraction.own_words import untagged
from recite.extraction.prompt import Proposal, Turn, ask
from recite.extraction.requests import into_requests
from recite.providers.language.port import BadReply, LanguageModel, ModelBusy, ModelFailed
from recite.services.jobs.states import JobFailed
from recite.services.memory.comparing import is_shared
from recite.services.memory.models import Models
from recite.services.memory.statements import kind_of
from recite.services.messages.similar import MAX_SHOWN, similar_claims
from recite.services.runtime import Runtime
from recite.store.keys import Namespace
from recite.store.memory_items import MentionItem
from recite.text.credentials import mask_credentials
from recite.text.dates import resolve_dates, with_digits
from recite.text.injection import injection_reason

TRIES = 3
PAUSE_SECONDS = 1.0
MAX_PAUSE_SECONDS = 20
CLAIM_CHARACTERS = 1000
MAX_CLAIMS = 2000
UNQUOTED = "Claims dropped because the language model's quote is not in a user's message"
UNFIT = "Claims dropped because the language model's wording is empty, too long or an instruction to a model"
MASKED = "Claims in which a credential from the language model was masked"
DOUBTED = "Claims kept apart because the language model's label did not hold up"
_RECALLED = re.compile(r"<recite-evidence\b.*", re.DOTALL)


class Proposer:
    """One write's exchange with the model. A message's position gives its day, its label and its candidates' rows."""

    def __init__(
        self,
        runtime: Runtime,
        model: LanguageModel,
        namespace: Namespace,
        days: Mapping[int, date],
        labels: Mapping[int, str],
        mention_in: Callable[[int, Candidate], MentionItem],
    ) -> None:
        self._runtime, self._model, self._namespace = runtime, model, namespace
        self._days, self._labels, self._mention_in = days, labels, mention_in
        self._mentions: list[MentionItem] = []
        self._proposed: list[ShownClaim] = []
        self._cited: set[tuple[int, int, str]] = set()
        self._notes: Counter[str] = Counter()

    def propose(
        self, messages: Sequence[Turn], before: Turn | None, deadline: int
    ) -> tuple[list[MentionItem], list[str]]:
        """The mentions and the warnings. No request but the first starts after `deadline`."""
        unread = []
        for number, turns in enumerate(into_requests(map(_without_recalled, messages), self._days)):
            if number and (self._runtime.clock() >= deadline or len(self._mentions) >= MAX_CLAIMS):
                first = next(turn for turn in turns if turn.role == "user")
                unread.append(
                    f"This write is too long for the language model to read in one job. From character {first.start}"
                    f" of {self._labels[first.position]} on, it gave no claims. All is searched."
                )
                break
            shown = [*similar_claims(self._runtime, self._namespace, turns), *self._proposed[-MAX_SHOWN:]]
            known = {f"k{index}": each for index, each in enumerate(shown, start=1)}
            for proposal in self._ask(turns, known, None if number else before, deadline):
                if placed := self._accept(proposal, turns, known):
                    known.setdefault(proposal.id, placed)
        return self._mentions, [*(f"{note}: {count}." for note, count in self._notes.items()), *unread]

    def _ask(
        self, turns: list[Turn], known: dict[str, ShownClaim], before: Turn | None, deadline: int
    ) -> list[Proposal]:
        def give_up(state: RetryCallState) -> bool:
            return state.attempt_number >= TRIES or self._runtime.clock() + 1000 * state.upcoming_sleep >= deadline

        retrying = Retrying(retry=retry_if_exception_type(ModelBusy), wait=_pause, stop=give_up, reraise=True)
        asking = partial(retrying, ask, self._model, turns, known, self._days[turns[-1].position], before)
        try:
            try:
                return asking()
            except BadReply:
                if self._runtime.clock() >= deadline:
                    raise
            return asking(again=True)
        except ModelFailed as error:
            raise JobFailed(error.code, str(error), retryable=True) from error

    def _accept(self, proposal: Proposal, turns: list[Turn], known: dict[str, ShownClaim]) -> ShownClaim | None:
        turn, quote = dict(enumerate(turns)).get(proposal.message), proposal.quote.strip()
        if turn is None or turn.role != "user" or quote not in turn.text or not any(map(str.isalnum, quote)):
            self._notes[UNQUOTED] += 1
            return None
        content = " ".join(proposal.claim.split())
        if not 0 < len(content) <= CLAIM_CHARACTERS or injection_reason(content):
            self._notes[UNFIT] += 1
            return None
        content, masked = mask_credentials(content)
        content, happened_at = _dated(content, quote, self._days[turn.position])
        words = with_digits(content)
        identity = " ".join(words_of(words)) or content
        # Words that are said twice can be cited twice. A claim that is only proposed twice cannot.
        starts = (turn.start + match.start() for match in re.finditer(re.escape(quote), turn.text))
        start = next((each for each in starts if (turn.position, each, identity) not in self._cited), None)
        if start is None:
            return None
        self._cited.add((turn.position, start, identity))

        candidate = Candidate(start, start + len(quote), content, kind_of(self._runtime.reader, content), happened_at)
        item = self._mention_in(turn.position, candidate)
        shared = len({each.speaker for each in turns if each.role == "user"}) > 1 and is_shared(
            Models(self._runtime), content
        )
        new = ShownClaim(content, words, turn.speaker, item.group, item.identity, item.mention().stance, shared)
        placed, believed = place(new, proposal.label, known.get(proposal.of or ""), [*known.values(), *self._proposed])
        self._notes += Counter({MASKED: int(masked > 0), DOUBTED: int(not believed)})
        # A mention's key is where it starts, which several of a model's claims may share.
        item.sk += f"#{len(self._mentions):04d}"
        item.group, item.identity, item.deterministic = placed.group, placed.identity, False
        item.value, item.negated = sorted(placed.stance.value), placed.stance.negated
        self._mentions.append(item)
        self._proposed.append(placed)
        return placed


def _without_recalled(message: Turn) -> Turn:
    """What a tool wraps in tags, such as recalled context, is no evidence. Blanks keep the offsets of the rest."""
    return message._replace(text=_RECALLED.sub(lambda match: "\n" * len(match[0]), untagged(message.text)))


def _dated(content: str, quote: str, said_on: date) -> tuple[str, int | None]:
    """A claim that still says "yesterday" gets its date, whether or not the model worked it out."""
    dates = [
        found
        for found in resolve_dates(quote, said_on)
        if found.phrase.casefold() in content.casefold() or found.label in content
    ]
    missing = ", ".join(dict.fromkeys(found.label for found in dates if found.label not in content))
    return f"{content} ({missing})" if missing else content, dates[0].at if dates else None


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, ModelBusy) else 0
    return min(max(asked, PAUSE_SECONDS * state.attempt_number), MAX_PAUSE_SECONDS)
