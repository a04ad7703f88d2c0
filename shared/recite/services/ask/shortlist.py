"""The turns most likely to answer a question, read from storage and censored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recite.search.conversation import Scored, SearchTerms, score_turns
from recite.search.index import Index
from recite.search.relevance import Matches, match
from recite.search.top import top
from recite.search.turns import NOWHERE, joined
from recite.services.ask.empty_turns import acknowledges, adds_nothing, only_asks, pleads_ignorance
from recite.services.memory.cues import read_question
from recite.services.memory.excerpts import Censor, Excerpt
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
# Repeats of the query can fill a shortlist. It is drawn up again without them, so many times at most.
REDRAWS = 4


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
    first_score: float
    meaning: float
    coverage: float
    """The share of the question's words that it holds."""
    replies: bool
    relevant: bool
    tells: bool = True
    """False if it only asks, or says that it does not know."""
    answered: bool = False
    """Whether it tells nothing but asks, and the next turn is someone's answer."""
    logit: float | None = None
    """The reranker's verdict."""
    score: float = field(init=False)
    """What hits are ordered by."""

    def __post_init__(self) -> None:
        self.score = self.first_score

    @property
    def from_user(self) -> bool:
        return self.quote is None or self.quote[0].role == "user"


class Shortlist:
    """Slots run through the passages of all the corpora, and then through their claims."""

    def __init__(self, runtime: Runtime, corpora: Sequence[Corpus], query: str, peer_id: str | None) -> None:
        self._runtime, self._corpora = runtime, corpora
        self._read: dict[int, Quote] = {}
        views = [memory.view for memory, _ in corpora]
        self._turns = turns = joined([view.turns for view in views])
        self._indexes = [*(view.passage_index for view in views), *(view.claim_index for view in views)]
        self._starts = np.cumsum([0, *map(len, self._indexes)])

        passages = np.concatenate([scope.passage_mask(memory.view) for memory, scope in corpora])
        held = np.concatenate([view.passage_facts.values["held"] for view in views])
        self._claims = np.concatenate([scope.claim_mask(memory.view) for memory, scope in corpora])
        self._held = np.concatenate([passages & held, np.zeros_like(self._claims)])
        self._rows = np.zeros(len(turns.facts), np.bool_)
        self._rows[turns.passage_row[passages & ~held]] = True
        homes = turns.claim_row[self._claims]
        self._rows[homes[turns.passage[homes] == NOWHERE]] = True
        self.size = int(self._rows.sum())
        """How many turns are searched."""

        as_of = min(scope.as_of for _, scope in corpora)
        speakers = set(np.unique(turns.facts["speaker"][self._rows]).tolist())
        read = self.question = read_question(
            query, speakers, peer_id, day_of(runtime.clock() if as_of == NOW else as_of)
        )
        vector = runtime.embed_query(read.subject)
        self._wanted = SearchTerms(
            query_terms(read.subject), vector, read.speaker, read.periods, read.period_only, read.asks_when
        )
        self._slots = match(
            self._wanted.terms, self._wanted.vector, self._indexes, np.concatenate([passages & ~held, self._claims])
        )

    @property
    def withheld(self) -> bool:
        return bool(
            self._held.any()
            and match(self._wanted.terms, self._wanted.vector, self._indexes, self._held).relevant.any()
        )

    def hits(self, most: int) -> list[Hit]:
        """Best first. There are none unless one is relevant by its own words."""
        if not self.size:
            return []
        quotable = self._rows.copy()
        hits = self._draw(most, quotable)
        for _ in range(REDRAWS):
            silent = (hit for hit in hits if hit.relevant and not (hit.tells or hit.answered))
            idle = [hit.row for hit in silent if adds_nothing(self.question.text, hit.text)]
            if not idle:
                break
            self._rows[idle] = quotable[idle] = False
            for array in self._slots:
                array[self._turns.passage[idle]] = 0
            hits = self._draw(most, quotable)
        return hits

    def _draw(self, most: int, quotable: NDArray[np.bool_]) -> list[Hit]:
        turns, is_long = self._turns, self.size >= LONG_HISTORY
        passages = self._indexes[: len(self._corpora)]
        scored = score_turns(self._wanted, turns, self._slots, passages, quotable)
        rows = np.flatnonzero(self._rows & (scored.own.relevant | scored.replies | is_long))
        claims = self._slots.at(slice(len(turns.passage_row), None))
        found = np.flatnonzero(claims.relevant & self._rows[turns.claim_row])
        homes = self._best(turns.claim_row[found], claims.value[found], BEST_CLAIMS)
        rows = np.union1d(self._best(rows, scored.score[rows], most), homes)
        quotes = [self._quotes(corpus, rows) for corpus in range(len(self._corpora))]

        # A turn may have matched, and have lifted its neighbours, by the very words that were cut.
        fresh = {row: quote for each in quotes for row, quote in each.items() if quotable[row]}
        cut = {row: quote for row, quote in fresh.items() if quote[1].text != quote[0].text}
        for row, (passage, excerpt) in cut.items():
            quotable[row] = False
            self._match_again(turns.passage[row], excerpt.text and searched_text(passage.speaker, excerpt.text))
        scored = score_turns(self._wanted, turns, self._slots, passages, quotable) if cut else scored

        hits = [hit for corpus, each in enumerate(quotes) for hit in self._hits(corpus, each, rows, scored)]
        relevant = {hit.row for hit in hits if hit.relevant}
        for hit in hits:
            hit.replies &= hit.row - 1 in relevant
        kept = [hit for hit in hits if hit.relevant or hit.replies or is_long] if relevant else []
        self._mark_asking(kept)
        return sorted(kept, key=lambda hit: (-hit.score, -hit.said_at, hit.row, hit.text))

    def _mark_asking(self, hits: list[Hit]) -> None:
        silent = [hit for hit in hits if hit.quote and not _tells(*hit.quote)]
        following = {hit.row + 1 for hit in silent if self._voice_changes_after(hit.row)}
        replies = {
            row
            for corpus in range(len(self._corpora))
            for row, (passage, excerpt) in self._quotes(corpus, following).items()
            if _tells(passage, excerpt) and not acknowledges(excerpt.text)
        }
        for hit in silent:
            asks = self._turns.facts["asks"][hit.row] or only_asks(hit.text)
            hit.tells, hit.answered = False, bool(asks) and hit.row + 1 in replies

    def _voice_changes_after(self, row: int) -> bool:
        facts, after = self._turns.facts, row + 1
        if after == len(facts) or self._turns.opens[after] or not self._rows[after]:
            return False
        return any(facts[name][row] != facts[name][after] for name in ("speaker", "from_user"))

    def _best(self, rows: NDArray[np.intp], scores: NDArray[np.float64], most: int) -> NDArray[np.intp]:
        return rows[top(most, scores, -self._turns.facts["said_at"][rows], rows)]

    def _quotes(self, corpus: int, rows: Iterable[int]) -> dict[int, Quote]:
        memory, scope = self._corpora[corpus]
        view, censor = memory.view, Censor(memory.view, scope)
        slots = {int(row): self._turns.passage[row] - self._starts[corpus] for row in rows}
        keys = {row: view.passage_keys[slot] for row, slot in slots.items() if 0 <= slot < len(view.passage_keys)}
        unread = {row: key for row, key in keys.items() if row not in self._read}
        passages = memory.fetch(PassageItem, unread.values())
        self._read |= {row: (passages[key], censor.excerpt(passages[key])) for row, key in unread.items()}
        return {row: self._read[row] for row in keys}

    def _match_again(self, slot: int, text: str) -> None:
        alone = Index()
        alone.add(text, self._runtime.embed_query(text) if text else None)  # one vector, since a question is waiting
        for array, left in zip(
            self._slots, match(self._wanted.terms, self._wanted.vector, [alone], alone.alive), strict=True
        ):
            array[slot] = left[0]

    def _hits(self, corpus: int, quotes: dict[int, Quote], rows: NDArray[np.intp], scored: Scored) -> Iterator[Hit]:
        memory = self._corpora[corpus][0]
        view, first_claim = memory.view, self._starts[len(self._corpora) + corpus]
        for row, (passage, excerpt) in quotes.items():
            claims = {name: self._slots.at(first_claim + view.claims[name].slot) for name in excerpt.claim_ids}
            if excerpt.spans:
                yield self._turn(corpus, row, passage, excerpt, claims, scored)

        # Corrections and disputed claims are in no excerpt, and nor is a claim whose whole turn was cut.
        shown = {name for _, excerpt in quotes.values() if excerpt.spans for name in excerpt.claim_ids}
        own = slice(first_claim - len(self._turns.passage_row), None)
        homes, allowed = (array[own][: len(view.claim_ids)] for array in (self._turns.claim_row, self._claims))
        unseen = {
            CLAIM + view.claim_ids[slot]: slot
            for slot in np.flatnonzero(allowed & np.isin(homes, rows))
            if view.claim_ids[slot] not in shown and self._slots.relevant[first_claim + slot]
        }
        for key, claim in memory.fetch(ClaimItem, unseen).items():
            row, found = int(homes[unseen[key]]), self._slots.at(first_claim + unseen[key])
            said = (corpus, row, claim.content, claim.speaker, claim.said_at, None, {claim.id: 1.0})
            yield Hit(*said, *_scores(scored, row, found), replies=False, relevant=True)

    def _turn(
        self, corpus: int, row: int, passage: PassageItem, excerpt: Excerpt, claims: dict[str, Matches], scored: Scored
    ) -> Hit:
        words = self._slots.at(self._turns.passage[row])
        found = Matches._make(max(each) for each in zip(words, *claims.values(), strict=True))
        best = max((float(each.value) for each in claims.values()), default=0)
        shares = {
            name: float(each.value / (found.value or 1))
            for name, each in claims.items()
            if each.relevant or (each.value == best and not excerpt.adds_to_claims)
        }
        said = (corpus, row, excerpt.text, passage.speaker, passage.said_at, (passage, excerpt), shares)
        relevant = found.relevant or (self._wanted.period_only and scored.own.relevant[row])
        standing = _scores(scored, row, found)
        return Hit(*said, *standing, replies=bool(scored.replies[row]), relevant=bool(relevant))


def _tells(passage: PassageItem, excerpt: Excerpt) -> bool:
    if passage.source_label or excerpt.claim_ids:
        return True
    text = excerpt.text
    return bool(text) and not only_asks(text) and not pleads_ignorance(text, from_user=passage.role == "user")


def _scores(scored: Scored, row: int, found: Matches) -> tuple[float, float, float]:
    """A hit's numbers from `first_score` to `coverage`. `found` is how its own text matches."""
    lost = max(scored.own.value[row] - found.value, 0) / (scored.own.value[row] or 1)
    return float(scored.score[row] - WORTH_OF_WORDS * lost), float(found.meaning), float(found.coverage)
