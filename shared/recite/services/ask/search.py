"""The steps of an ask, in order."""

from collections.abc import Sequence

from recite.api.fields import Preset
from recite.services.ask.evidence import Evidence, Pick, assemble
from recite.services.ask.judging import Judge
from recite.services.ask.picks import SECOND_BLOCK_SHARE, is_worth_showing, picks_of, replies_first, rerank, varied
from recite.services.ask.profile import everything_known
from recite.services.ask.shortlist import LONG_HISTORY, Corpus, Hit, Shortlist
from recite.services.runtime import Runtime

# Some turns are censored away, or repeat a claim.
SPARE_HITS = 5
MIN_HITS = 16
READ_BEFORE_RERANKING = 0.3


def search(
    runtime: Runtime, corpora: Sequence[Corpus], query: str, top_k: int, preset: Preset, peer_id: str | None = None
) -> Evidence:
    """Searches one or more memories as one. A query that names `peer_id` is taken to ask about the writer."""
    # 1. Take the question apart. One about the peer as a whole needs no search.
    shortlist = Shortlist(runtime, corpora, query, peer_id)
    question = shortlist.question
    is_about_all = peer_id and question.intent == "everything" and not question.names_speakers
    if is_about_all and (known := everything_known(*corpora[0], top_k)).blocks:
        return known
    # 2. Find the turns that match it best.
    hits = replies_first(shortlist.hits(max(top_k + SPARE_HITS, MIN_HITS)))
    # 3. Have the reader look for an answer among the first. The reranker is spent only if there is none.
    judge, picks, answer = Judge(runtime, corpora, question, hits), picks_of(hits), None
    if question.intent != "advice":
        answer = judge.first_answer(picks, READ_BEFORE_RERANKING)
        if answer is None and hits and preset == "accuracy" and runtime.reranker:
            picks = picks_of(hits := rerank(runtime.reranker, question.text, hits))
        answer = answer or judge.first_answer(picks)
    # 4. Put the answer first, beside any claim that may have changed it, and drop what is unrelated.
    leading = [judge.better_than(answer, picks)] if answer else []
    first = [pick for pick, _ in leading]
    rest = varied([each for each in _related(judge, picks, hits, shortlist.size) if each[0] not in first], leading)
    doubted = _doubted(judge, corpora, next(iter([*first, *rest]), None))
    # 5. Read the chosen claims and excerpts with their citations.
    evidence = assemble(corpora, _ranked([*doubted, *first, *rest])[:top_k])
    evidence.answers, evidence.doubted, evidence.withheld = answer is not None, bool(doubted), shortlist.withheld
    evidence.essential = max(1, sum((block.score or 0) > SECOND_BLOCK_SHARE for block in evidence.blocks))
    return evidence


def _related(judge: Judge, picks: list[tuple[Pick, Hit]], hits: list[Hit], searched: int) -> list[tuple[Pick, Hit]]:
    """If the reader found all the best unrelated, so is the rest."""
    verdicts = judge.verdicts
    if verdicts and set(verdicts.values()) == {"neither"}:
        return []

    def is_shown(pick: Pick, hit: Hit) -> bool:
        verdict = verdicts.get(pick.key, "unsure")
        # In a long history the best turns are rarely noise, and the reader sees only a part of each.
        is_open = verdict == "unsure" or (verdict == "neither" and searched >= LONG_HISTORY)
        return is_worth_showing(hit, hits[0], searched) if is_open else verdict != "neither"

    return [each for each in picks if is_shown(*each)]


def _doubted(judge: Judge, corpora: Sequence[Corpus], best: Pick | None) -> list[Pick]:
    """Where the reader was unsure of a change to or by the best claim: both claims, the later first."""
    if best is None or best.claim_id is None:
        return []
    memory, scope = corpora[best.corpus]
    view = memory.view

    def order(pick: Pick) -> tuple[object, ...]:
        return view.mentions[view.claims[pick.claim_id or ""].basis]

    others = (Pick(best.corpus, best.score, name) for name in scope.doubts(view, best.claim_id))
    # A later claim may undo this one without answering anything. An earlier one matters only as a rival answer.
    rivals = [other for other in others if order(other) > order(best) or judge.verdict(other, None) == "answers"]
    return sorted([best, *rivals], key=order, reverse=True) if rivals else []


def _ranked(picks: list[Pick]) -> list[Pick]:
    """Each once, with scores that fall from 1 in this order."""
    distinct: dict[object, Pick] = {}
    ceiling = 1.0
    for pick in picks:
        if pick.key not in distinct:
            ceiling = min(ceiling, pick.score or 0) if distinct else 1
            distinct[pick.key] = pick._replace(score=ceiling)
    return list(distinct.values())
