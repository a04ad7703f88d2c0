"""Fits the lower bar for a change between two claims that share a word.

Smoothed labels crowd the plainest changes just around the main bar, where a processor's rounding decides. The pairs
that rightly fall short there are mostly about two different things, and share no word.
"""

from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from recite.providers.reader.port import Reader
from recite.services.memory.likeness import shared_words
from training.lines import unseen_lines


def fit_plain_changes(reader: Reader, bar: float, unseen: Sequence[str] = ()) -> dict[str, float]:
    """The lowest at which the pairs that it adds are right as often as those that pass `bar`."""
    pairs = (line for line in unseen_lines("changes", unseen) if shared_words(line[2], line[1]))
    judged = sorted(((reader.change(*texts).replaces, label[0] == "R") for label, *texts in pairs), reverse=True)
    precision = fmean(right for score, right in judged if score >= bar)
    below = [(score, right) for score, right in judged if score < bar]
    rights = enumerate(accumulate(right for _, right in below), start=1)
    added = max((count for count, right in rights if right / count >= precision), default=0)
    print(f"plain changes: {added} of {len(judged)} pairs are added, and at least {precision:.3f} of them are changes")
    return {"replaces_sharing_a_word": round(below[added - 1][0], 4) if added else bar}
