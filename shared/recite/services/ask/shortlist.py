"""The turns most likely to answer a question, read from storage and censored."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from recite.search.conversation import Scored, SearchTerms, score_turns, setting_of
from recite.search.index import Index
from recite.search.relevance import Matches, match
from recite.search.top import top
from recite.search.turns import NOWHERE, Turns, joined
from recite.services.ask.question import read_question
from recite.services.memory.excerpts import Censor, Excerpt
from recite.services.memory.likeness import held_terms
from recite.services.memory.scope import NOW, Scope
from recite.services.memory.view import Memory, searched_text
from recite.services.runtime import Runtime
from recite.store.memory_items import CLAIM, ClaimItem, PassageItem
from recite.text.periods import day_of
from recite.text.tokens import query_terms

Corpus = tuple[Memory, Scope]
Quote = tuple[PassageItem, Excerpt]
# In a shorter history, a turn is never shown only because its neighbours match.
LONG_HISTORY = 50
# The best claims are read whatever their turns score, so that retired statements cannot crowd them out.
BEST_CLAIMS = 3
# About what a turn's own words can add to its score, and so what a hit loses if another on its row matched.
WORTH_OF_WORDS = 8
SCORE_SCALE = 5
SHORT_REPLY = 60
# A censored turn lends words to its neighbours only if it keeps this share of the question's.
SAME_COVERAGE = 0.5


@dataclass
class Hit:
    """A turn that may be evidence, or a claim that no excerpt shows. It is judged by its censored text alone."""

    corpus: int
    row: int
    text: str
    speaker: str | None
    said_at: int
    quote: Quote | None
    claims: dict[str, float]
    """Its claims that bear on the question, each with its match as a share of the turn's."""
    score: float
    """What hits are ordered by. The best has 1."""
    meaning: float
    coverage: float
    """The share of the question's words that it holds."""
    in_period: bool
    """Whether it falls in, or just after, a period that the question names."""
    replies: bool
    relevant: bool
    aimed: float = 0
    """Like `meaning`, with the question turned towards its answer."""
    prompt: str = ""
    """For a short reply, the end of the turn that it answers."""

    @property
    def from_user(self) -> bool:
        return self.quote is None or self.quote[0].role == "user"

    @property
    def origin(self) -> object:
        """Its message, or else its own row."""
        return (self.quote and self.quote[0].message_id) or self.row

    @property
    def voice(self) -> tuple[str | None, bool]:
        return self.speaker, self.from_user


class Shortlist:
    """Slots run through the passages of all the corpora, and then through their claims."""

    def __init__(self, runtime: Runtime, corpora: Sequence[Corpus], query: str, peer_id: str | None) -> None:
        self._runtime, self._corpora = runtime, corpora
        views = [memory.view for memory, _ in corpora]
        self._turns = turns = joined([view.turns for view in views])
        self._indexes = [*(view.passage_index for view in views), *(view.claim_index for view in views)]
        self._starts = np.cumsum([0, *map(len, self._indexes)])

        as_of = min(scope.as_of for _, scope in corpora)
        speakers = set(np.unique(turns.facts["speaker"]).tolist())
        today = _today(turns, runtime.clock() if as_of == NOW else as_of)
        read = self.question = read_question(runtime, query, speakers, peer_id, today)

        passages = np.concatenate([scope.passage_mask(memory.view) for memory, scope in corpora])
        held = np.concatenate([view.passage_facts.values["held"] for view in views])
        self._claims = np.concatenate(
            [scope.claim_mask(memory.view, superseded=read.looks_back) for memory, scope in corpora]
        )
        self._kinds = np.where(
            self._claims, np.concatenate([view.claim_facts.values["kind"] for view in views]), NOWHERE
        )
        self._held = np.concatenate([passages & held, np.zeros_like(self._claims)])
        self._quotable = np.zeros(len(turns.facts), np.bool_)
        self._quotable[turns.passage_row[passages & ~held]] = True
        self._rows = self._quotable.copy()
        self._rows[turns.claim_row[self._claims]] = True
        self.size = int(self._rows.sum())
        """How many turns are searched."""

        terms, vector, aim = query_terms(read.subject), read.vector, read.aim
        self._wanted = SearchTerms(
            terms, vector, read.speaker, read.periods, read.period_only, read.asks_when, aim, read.intent
        )
        self._slots = match(terms, vector, self._indexes, np.concatenate([passages & ~held, self._claims]), aim)

    @property
    def withheld(self) -> bool:
        return bool(
            self._held.any()
            and match(self._wanted.terms, self._wanted.vector, self._indexes, self._held).relevant.any()
        )

    @property
    def setting(self) -> str:
        return setting_of(self._turns, self._quotable)

    def scored(self, quotable: NDArray[np.bool_] | None = None) -> Scored:
        passages, lending = self._indexes[: len(self._corpora)], self._quotable if quotable is None else quotable
        return score_turns(self._wanted, self._turns, self._slots, passages, lending, self._kinds)

    def hits(self, most: int) -> list[Hit]:
        """Best first."""
        if not self.size:
            return []
        turns, scored = self._turns, self.scored()
        rows = np.flatnonzero(self._rows & ~self._repeats_of_the_question())
        claims = self._slots.at(slice(len(turns.passage_row), None))
        homes = self._best(turns.claim_row[self._claims], (claims.value + claims.aimed)[self._claims], BEST_CLAIMS)
        rows = np.union1d(self._best(rows, scored.score[rows], most), homes)
        quotes = [self._quotes(corpus, rows[self._quotable[rows]]) for corpus in range(len(self._corpora))]

        # A turn may have matched, and have lifted its neighbours, by the very words that were cut.
        cut = {row: quote for each in quotes for row, quote in each.items() if quote[1].text != quote[0].text}
        if cut:
            scored = self.scored(self._match_again(cut))

        hits = [hit for corpus, each in enumerate(quotes) for hit in self._hits(corpus, each, rows, scored)]
        short = {hit.row - 1: hit for hit in hits if hit.replies and hit.quote and len(hit.text) <= SHORT_REPLY}
        for corpus in range(len(self._corpora)):
            for row, (_, excerpt) in self._quotes(corpus, (row for row in short if self._quotable[row])).items():
                short[row].prompt = excerpt.text[-2 * SHORT_REPLY :]
        hits.sort(key=lambda hit: (-hit.score, -hit.said_at, hit.row, hit.text))
        best = max((hit.score for hit in hits), default=0)
        for hit in hits:
            hit.score = math.exp((hit.score - best) / SCORE_SCALE)
        return hits

    def _repeats_of_the_question(self) -> NDArray[np.bool_]:
        """An agent that records every turn stores each query, which matches itself best of all and tells nothing."""
        passages, terms = self._indexes[: len(self._corpora)], set(self._wanted.terms)
        same = np.concatenate(
            [(held_terms(each, terms) == len(terms)) & (each.lengths == len(terms)) for each in passages]
        )
        repeats = np.zeros(len(self._rows), np.bool_)
        repeats[self._turns.passage_row[same & (self._turns.passage_row != NOWHERE)]] = True
        repeats &= self._turns.facts["asks"]
        return repeats

    def _best(self, rows: NDArray[np.intp], scores: NDArray[np.float64], most: int) -> NDArray[np.intp]:
        return rows[top(most, scores, -self._turns.facts["said_at"][rows], rows)]

    def _quotes(self, corpus: int, rows: Iterable[int]) -> dict[int, Quote]:
        memory, scope = self._corpora[corpus]
        view, censor = memory.view, Censor(memory.view, scope)
        slots = {int(row): self._turns.passage[row] - self._starts[corpus] for row in rows}
        keys = {row: view.passage_keys[slot] for row, slot in slots.items() if 0 <= slot < len(view.passage_keys)}
        passages = memory.fetch(PassageItem, keys.values())
        return {row: (passages[key], censor.excerpt(passages[key])) for row, key in keys.items()}

    def _match_again(self, cut: dict[int, Quote]) -> NDArray[np.bool_]:
        """By what is left of each row. Returns the rows that may still lend their words to their neighbours."""
        left, rows = Index(), np.array(list(cut))
        for passage, excerpt in cut.values():
            text = excerpt.text and searched_text(passage.speaker, excerpt.text)
            left.add(text, self._runtime.embed_query(text) if text else None)  # one vector, since a question is waiting
        # Beside the other slots, so that a word is as rare as it is for them.
        allowed = np.concatenate([np.zeros(self._starts[-1], np.bool_), left.alive])
        found = match(self._wanted.terms, self._wanted.vector, [*self._indexes, left], allowed, self._wanted.aim)
        found, slots, lending = found.at(allowed), self._turns.passage[rows], self._quotable.copy()
        lending[rows] = found.coverage >= SAME_COVERAGE * self._slots.coverage[slots]
        for array, values in zip(self._slots, found, strict=True):
            array[slots] = values
        return lending

    def _hits(self, corpus: int, quotes: dict[int, Quote], rows: NDArray[np.intp], scored: Scored) -> Iterator[Hit]:
        memory, scope = self._corpora[corpus]
        view, first_claim = memory.view, self._starts[len(self._corpora) + corpus]
        for row, (passage, excerpt) in quotes.items():
            claims = {name: self._slots.at(first_claim + view.claims[name].slot) for name in excerpt.claim_ids}
            if excerpt.spans:
                yield self._turn(corpus, row, passage, excerpt, claims, scored)

        # Corrections, and disputed and superseded claims, are in no excerpt.
        shown = {name for _, excerpt in quotes.values() if excerpt.spans for name in excerpt.claim_ids}
        own = slice(first_claim - len(self._turns.passage_row), None)
        homes, allowed = (array[own][: len(view.claim_ids)] for array in (self._turns.claim_row, self._claims))
        unseen = {
            CLAIM + view.claim_ids[slot]: slot
            for slot in np.flatnonzero(allowed & np.isin(homes, rows))
            if view.claim_ids[slot] not in shown
        }
        censor = Censor(view, scope)
        for key, claim in memory.fetch(ClaimItem, unseen).items():
            row, found = int(homes[unseen[key]]), self._slots.at(first_claim + unseen[key])
            said = (corpus, row, censor.content(claim), claim.speaker, claim.said_at, None, {claim.id: 1.0})
            relevant = found.relevant or (self._wanted.period_only and scored.signals["in_period"][row])
            yield Hit(
                *said, *_scores(scored, row, found), replies=False, relevant=bool(relevant), aimed=float(found.aimed)
            )

    def _turn(
        self, corpus: int, row: int, passage: PassageItem, excerpt: Excerpt, claims: dict[str, Matches], scored: Scored
    ) -> Hit:
        words = self._slots.at(self._turns.passage[row])
        found = Matches._make(max(each) for each in zip(words, *claims.values(), strict=True))
        best = max((float(each.value) for each in claims.values()), default=0)
        shares = {
            name: float(each.value / (found.value or 1))
            for name, each in claims.items()
            if each.relevant or each.value == best
        }
        said = (corpus, row, excerpt.text, passage.speaker, passage.said_at, (passage, excerpt), shares)
        relevant = found.relevant or (self._wanted.period_only and scored.own.relevant[row])
        standing = _scores(scored, row, found)
        return Hit(
            *said, *standing, replies=bool(scored.replies[row]), relevant=bool(relevant), aimed=float(found.aimed)
        )


def _today(turns: Turns, now: int) -> date:
    """In the time zone of the latest turn."""
    said_at = turns.facts["said_at"]
    past = np.flatnonzero(said_at <= now)
    return day_of(now, int(turns.facts["utc_offset"][past[said_at[past].argmax()]]) if len(past) else 0)


def _scores(scored: Scored, row: int, found: Matches) -> tuple[float, float, float, bool]:
    """A hit's numbers from `score` to `in_period`. `found` is how its own text matches."""
    lost = max(scored.own.value[row] - found.value, 0) / (scored.own.value[row] or 1)
    score = float(scored.score[row] - WORTH_OF_WORDS * lost)
    return score, float(found.meaning), float(found.coverage), bool(scored.signals["soon_after_period"][row])
