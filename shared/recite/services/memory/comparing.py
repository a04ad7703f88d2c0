"""Has the reader compare new mentions with the claims that held when they were said.

Each mention is compared with its nearest claims among those standing just before it. One that arrives late changes what
stood before the mentions that follow, so those are compared again, and the links come out as if all had come in order.
"""

from collections.abc import Collection, Sequence

import numpy as np

from recite.domain.mentions import Mention, Verdict
from recite.search.top import top
from recite.services.memory.ledger import Ledger
from recite.services.memory.likeness import cosines, held_terms, telling_terms
from recite.services.memory.models import Models
from recite.services.memory.standing import StandingClaims
from recite.services.memory.verdicts import SHARED, judge
from recite.store.memory_items import MentionItem

MAX_COMPARED_AGAIN = 128
"""How many later mentions a late arrival can affect. Those most like it are chosen."""


def compare(models: Models, ledger: Ledger, new: Sequence[MentionItem], without: Collection[str] = ()) -> None:
    """`new` must be in the ledger already. The claims in `without` are being retired."""
    if not new or models.reader is None:
        return
    view, fresh = ledger.memory.view, {item.sk for item in new}
    start = min(item.said_at for item in new)
    later = [each for each in ledger.graph if each.said_at >= start] if start <= view.last_said else []
    later = [each for each in later if each.key in fresh or (each.claim_id in view.claims and not each.void)]
    affected = _affected(models, ledger, new, [each for each in later if each.key not in fresh])
    items = {item.sk: item for item in (*new, *ledger.mentions(affected))}
    standing = StandingClaims(models, ledger, start, without)
    for mention in sorted({*later, *(ledger.graph[key] for key in fresh)}):
        if item := items.get(mention.key):
            nearest = ledger.mentions(standing.nearest(item))
            verdicts = _verdicts(models, item, nearest, fresh)
            if verdicts != item.verdicts:
                item.verdicts = verdicts
                ledger.put_mention(item)
            repeats = any(_is_repeat(item, other) for other in nearest)
        else:
            repeats = view.claims[mention.claim_id or ""].basis != mention.key
        standing.pass_over(ledger.graph[mention.key], repeats=repeats, is_new=mention.key in fresh)


def is_shared(models: Models, claim: str) -> bool:
    """Whether it is about a group or the world, so that any speaker can change it."""
    change = models.change(claim, claim)
    return change is not None and change.shared >= SHARED


def _affected(models: Models, ledger: Ledger, new: Sequence[MentionItem], later: list[Mention]) -> list[str]:
    if len(later) <= MAX_COMPARED_AGAIN:
        return [each.key for each in later]
    view = ledger.memory.view
    slots, likeness = [view.claims[each.claim_id or ""].slot for each in later], []
    for item in new[:MAX_COMPARED_AGAIN]:
        terms = telling_terms(item.wording)
        words = held_terms(view.claim_index, terms) / (len(terms) or 1)
        likeness.append((cosines(view.claim_index, models.vector(item)) + words)[slots])
    return [later[place].key for place in top(MAX_COMPARED_AGAIN, np.max(likeness, axis=0))]


def _verdicts(models: Models, item: MentionItem, nearest: list[MentionItem], fresh: set[str]) -> dict[str, Verdict]:
    if any(_is_repeat(item, other) for other in nearest):
        return {} if item.compared else item.verdicts
    known = {each.sk: item.verdicts[each.sk] for each in nearest if each.sk in item.verdicts and each.sk not in fresh}
    unknown = [each for each in nearest if each.sk not in known]
    if not item.compared:
        # What a language model or format 1 decided stands, so such a mention meets only the new ones.
        return dict(item.verdicts) | judge(models, item, [each for each in unknown if fresh & {item.sk, each.sk}])
    found = judge(models, item, unknown)
    gone = (verdict for key, verdict in item.verdicts.items() if key not in known)
    # A claim that merely holds bears on no other's verdict. When any other comes or goes, all are judged again.
    if known and {*found.values(), *gone} - {"holds"}:
        found = judge(models, item, nearest)
    return known | found


def _is_repeat(item: MentionItem, other: MentionItem) -> bool:
    return (item.group, item.identity) == (other.group, other.identity)
