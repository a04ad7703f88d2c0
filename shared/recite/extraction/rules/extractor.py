"""A message to the claims it proposes."""

from collections.abc import Sequence
from datetime import date, datetime

from recite.domain.candidates import Candidate
from recite.extraction.rules.clauses import Clause, own_clauses
from recite.extraction.rules.conversation import Remark, worth_keeping
from recite.extraction.rules.grammar import plain, wording
from recite.extraction.rules.topics import label_of
from recite.extraction.rules.worth import worth_of
from recite.text.dates import RELATIVE_DATE, resolve_dates

# Rules read this much of a clause. A longer one is kept whole, and retires nothing.
_READ = 400


def extract(text: str, said: datetime, *, turns: Sequence[str] = (), position: int = 0) -> list[Candidate]:
    """Candidates in the order of the text. Their spans never overlap.

    Where people talk with each other, `turns` is their conversation, and `text` is the turn at `position`.
    """
    clauses = list(own_clauses(text))
    remarks = [remark for clause in clauses if (remark := _read(clause, said.year))]
    is_chatty = len(remarks) < len(clauses)
    return [_candidate(remark, said.date()) for remark in worth_keeping(remarks, is_chatty, turns, position)]


def _read(clause: Clause, year: int) -> Remark | None:
    is_long = len(clause.words) > _READ
    text = plain(clause.words[: _READ - 40] + clause.words[-40:] if is_long else clause.words)
    label = None if is_long else label_of(clause.words, text, year)
    worth = worth_of(clause.words, text, label)
    return Remark(clause, text, label, worth) if worth else None


def _candidate(remark: Remark, today: date) -> Candidate:
    clause, text, label, _ = remark
    dates = resolve_dates(clause.words, today)
    when = ", ".join(dict.fromkeys(found.label for found in dates))
    # What someone has or does on one day says nothing about another.
    if label and dates and not label.negated and "count:" in label.topic:
        label = None
    words = clause.words if len(clause.words) > _READ else RELATIVE_DATE.sub("", text) if dates else text
    return Candidate(
        start=clause.start,
        end=clause.end,
        content=f"{clause.words} ({when})" if dates else clause.words,
        identity="|".join((wording(words), when, label.topic if label else "")),
        topic=label.topic if label else None,
        value=label.value if label else frozenset(),
        negated=bool(label and label.negated),
        happened_at=dates[0].at if dates else None,
    )
