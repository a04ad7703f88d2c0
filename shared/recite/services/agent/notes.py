"""The notes that bear on a question, judged by the rules that ask applies to a message."""

from collections.abc import Sequence
from typing import NamedTuple

from recite.api.mem.recall import Explanation, RecalledNote, RecallRequest
from recite.domain.access import Caller
from recite.search.relevance import SURE_COSINE, SURE_COVERAGE
from recite.services.agent.items import Item, of_note
from recite.services.ask.evidence import Pick
from recite.services.ask.judging import Judge
from recite.services.ask.picks import SECOND_BLOCK_SHARE
from recite.services.ask.question import Question, read_question
from recite.services.ask.shortlist import Hit
from recite.services.notes.recall import recall
from recite.services.runtime import Runtime
from recite.text.periods import day_of
from recite.text.tokens import query_terms

RECALLED, JUDGED = 10, 5


class FoundNotes(NamedTuple):
    answers: Sequence[Item] = ()
    related: Sequence[Item] = ()
    warnings: Sequence[str] = ()
    question: Question | None = None
    """It is read only if there are notes to judge."""


def find_notes(runtime: Runtime, caller: Caller, query: str) -> FoundNotes:
    found = recall(runtime, caller, RecallRequest(query, limit=RECALLED, touch=False, explain=True))
    notes = [note for note in found.results if note.verification_status != "superseded"][:JUDGED]
    if not notes:
        return FoundNotes(warnings=found.warnings or ())
    # A note names the peer as anyone else, so the name is not turned into "I".
    question = read_question(runtime, query, (), None, day_of(runtime.clock()))
    hits = [_hit(row, note, question) for row, note in enumerate(notes)]
    answers, related = [], []
    for note, hit in zip(notes, hits, strict=True):
        # A judge knows a pick by its claim or passage. A note has neither, so each has a judge of its own.
        verdict = Judge(runtime, [], question, hits).verdict(Pick(0, hit.score), hit)
        is_near = hit.coverage >= SURE_COVERAGE or hit.meaning >= SURE_COSINE
        if verdict == "answers" and question.intent != "advice":
            answers.append(of_note(note, hit.score))
        elif verdict in ("answers", "related") or (verdict == "unsure" and is_near):
            related.append(of_note(note, hit.score * SECOND_BLOCK_SHARE))
    return FoundNotes(answers, related, found.warnings or (), question)


def _hit(row: int, note: RecalledNote, question: Question) -> Hit:
    match, wanted = note.explain or Explanation(), query_terms(question.subject).keys()
    return Hit(
        corpus=0,
        row=row,
        text=note.content,
        speaker=None,
        said_at=note.created_at,
        quote=None,
        claims={},
        score=match.relevance,
        meaning=match.meaning,
        coverage=len(wanted & query_terms(note.content).keys()) / (len(wanted) or 1),
        in_period=False,
        replies=False,
        relevant=match.relevance > 0,
    )
