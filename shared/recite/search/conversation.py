"""Scores every turn for a question, from its own words and from its place in the conversation."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recite.domain.candidates import KINDS
from recite.search.index import Index
from recite.search.keywords import rarity
from recite.search.relevance import Matches
from recite.search.turns import NOWHERE, Turns
from recite.search.vectors import Aim
from recite.text.periods import DAY_MS, Period, overlapping

Scores = NDArray[np.float64]
WEIGHTS_FILE = Path(__file__).with_name("ranking_weights.json")
"""`benchmarks.fit_ranking` fits them as a softmax over turns, so a difference of scores is a log of odds."""
_SHAPE_ADVICE = [KINDS.index(kind) for kind in ("constraint", "instruction", "preference")]
REACH = 2
TOLD_WITHIN_DAYS = 7


@dataclass(frozen=True)
class SearchTerms:
    """What a question looks for."""

    terms: Mapping[str, float]
    vector: bytes | None
    speaker: int | None
    periods: list[Period]
    period_only: bool
    asks_when: bool
    aim: Aim | None
    intent: str


class Scored(NamedTuple):
    """By row."""

    score: Scores
    own: Matches
    replies: NDArray[np.bool_]
    """Whether the row answers someone else's relevant question."""
    signals: dict[str, NDArray[Any]]


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))


def setting_of(turns: Turns, quotable: NDArray[np.bool_]) -> str:
    """Chats with an assistant and chats between people have weights of their own."""
    return "people" if turns.facts["from_user"][quotable].all() else "assistant"


def score_turns(
    wanted: SearchTerms,
    turns: Turns,
    slots: Matches,
    passages: Sequence[Index],
    quotable: NDArray[np.bool_],
    kinds: NDArray[Any],
) -> Scored:
    """`slots` has the passages and then the claims. Only `quotable` rows lend words to their neighbours.

    `kinds` has the place in `KINDS` of each claim, or `NOWHERE` for one that may not be served.
    """
    own = _by_row(turns, slots)
    found = _signals(wanted, turns, own, passages, quotable) | _claim_signals(wanted, turns, slots, kinds)
    score = sum(
        (weight * found[name] for name, weight in _weights()[setting_of(turns, quotable)].items()),
        np.zeros(len(quotable)),
    )
    if wanted.period_only:
        own = own._replace(relevant=own.relevant | (found["in_period"] & quotable))
    voice = 2 * turns.facts["speaker"] + turns.facts["from_user"]
    asked = np.roll(own.relevant & turns.facts["asks"], 1) & ~turns.opens
    return Scored(score, own, asked & (np.roll(voice, 1) != voice), found)


def _by_row(turns: Turns, slots: Matches) -> Matches:
    """A turn matches as well as the best of its passage and its claims."""
    rows = np.concatenate([turns.passage_row, turns.claim_row])
    placed = np.flatnonzero(rows != NOWHERE)
    best = np.zeros((len(slots), len(turns.facts)))
    for target, array in zip(best, slots, strict=True):
        np.maximum.at(target, rows[placed], array[placed].astype(np.float64))
    return Matches(best[0], best[1], best[2], best[3] > 0, best[4], best[5])


def _signals(
    wanted: SearchTerms, turns: Turns, own: Matches, passages: Sequence[Index], quotable: NDArray[np.bool_]
) -> dict[str, NDArray[Any]]:
    """For each row, the signals that come from its words and its place."""
    facts, session = turns.facts, np.cumsum(turns.opens) - 1
    firsts = np.flatnonzero(turns.opens)
    share = own.value / (own.value.max() or 1)
    strong = share**2
    so_far, around = _words_nearby(wanted, turns, session, passages, quotable)
    day = (facts["said_at"] + 1000 * facts["utc_offset"]) // DAY_MS
    happened = facts["dated"] & overlapping(facts["first_day"], facts["last_day"], wanted.periods)
    user = facts["from_user"] | (wanted.intent == "said")
    among_users = own.value * user / ((own.value * user).max() or 1)
    starts = turns.opens | (np.diff(facts["origin"], prepend=-1) != 0)
    message, heads = np.cumsum(starts) - 1, np.flatnonzero(starts)
    by_message = np.maximum.reduceat(strong, heads)
    return {
        "match": share,
        "match_among_users": among_users,
        "keyword": own.keyword / (own.keyword.max() or 1),
        "coverage": own.coverage,
        "aimed": own.aimed,
        "aimed_advice": own.aimed * (wanted.intent == "advice"),
        "meaning_advice": own.meaning * (wanted.intent == "advice"),
        "words_advice": np.maximum(around, own.coverage) * (wanted.intent == "advice"),
        "from_user": user,
        "opens_message": starts,
        "next_message": _earlier(by_message, session[heads], -1)[message],
        "last_message": _earlier(by_message, session[heads], 1)[message],
        "meaning": own.meaning,
        "words_so_far": np.maximum(so_far, own.coverage),
        "words_around": np.maximum(around, own.coverage),
        "reply": _earlier(strong * facts["asks"], session, 1),
        "two_before": _earlier(strong, session, 2),
        "after": _earlier(strong, session, -1) + _earlier(strong, session, -2),
        "session": np.maximum.reduceat(strong, firsts)[session],
        "speaker": facts["speaker"] == wanted.speaker if wanted.speaker else np.zeros(len(facts)),
        "in_period": happened | overlapping(day, day, wanted.periods),
        "soon_after_period": happened | overlapping(day - TOLD_WITHIN_DAYS, day, wanted.periods),
        "says_when": facts["dated"] & wanted.asks_when,
        "ends_asking": facts["ends_asking"],
        "names": facts["names"],
        "early": 3 / (3 + np.arange(len(facts)) - firsts[session]),
    }


def _claim_signals(wanted: SearchTerms, turns: Turns, slots: Matches, kinds: NDArray[Any]) -> dict[str, NDArray[Any]]:
    served = np.flatnonzero(kinds != NOWHERE)
    rows, values = turns.claim_row[served], slots.value[len(turns.passage_row) + served]
    claimed, match, aimed, standing = np.zeros((4, len(turns.facts)))
    claimed[rows] = 1
    np.maximum.at(match, rows, values / (values.max(initial=0) or 1))
    np.maximum.at(aimed, rows, slots.aimed[len(turns.passage_row) + served] * (wanted.intent != "advice"))
    standing[rows[np.isin(kinds[served], _SHAPE_ADVICE)]] = wanted.intent == "advice"
    return {"claimed": claimed, "claim_match": match, "claim_aimed": aimed, "shapes_advice": standing}


def _earlier(values: NDArray[Any], session: NDArray[np.intp], steps: int) -> NDArray[Any]:
    """Each row's value from so many rows earlier in its session, or zero."""
    moved = np.zeros_like(values)
    to, source = (slice(steps, None), slice(-steps)) if steps > 0 else (slice(steps), slice(-steps, None))
    moved[to] = values[source] * (session[to] == session[source])
    return moved


def _words_nearby(
    wanted: SearchTerms, turns: Turns, session: NDArray[np.intp], passages: Sequence[Index], quotable: NDArray[np.bool_]
) -> tuple[Scores, Scores]:
    """The share of the question's words in each turn and those just before it, and in those on both sides."""
    starts = np.cumsum([0, *map(len, passages)])
    documents = int((turns.passage != NOWHERE).sum())
    so_far, around = np.zeros((2, len(session)))
    steps, total = np.arange(-REACH, REACH + 1)[:, None], 0.0
    for term, weight in wanted.terms.items():
        slots = [index.holding(term)[0] + start for index, start in zip(passages, starts, strict=False)]
        rows = turns.passage_row[np.concatenate(slots)]
        worth = weight * rarity(len(rows), documents)
        rows = rows[quotable[rows]]
        near = np.clip(rows + steps, 0, len(session) - 1)
        within = session[near] == session[rows]
        # Indexed addition counts a row once, however many of its neighbours hold the term.
        around[near[within]] += worth
        so_far[near[within & (steps >= 0)]] += worth
        total += worth
    return so_far / (total or 1), around / (total or 1)
