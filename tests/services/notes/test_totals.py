import random

import numpy as np

from recite.domain.clock import HOUR
from recite.domain.decay import Usage
from recite.services.notes.totals import Totals


def test_totals_agree_with_a_plain_count_whenever_they_are_folded():
    chance, totals, plain = random.Random(1), Totals(), {}
    for step in range(1, 600):
        note_id, now = chance.randrange(1, 80), step * HOUR // 50
        totals.count_recall(note_id, now)
        plain[note_id] = plain.get(note_id, Usage()).after_recall(now)
        if step % 70 == 0:
            # Earlier releases stored the rows in no order.
            totals = Totals(np.random.default_rng(step).permutation(totals.rows()))
        assert len(totals) == len(plain)
    assert [totals.of(each) for each in range(90)] == [plain.get(each, Usage()) for each in range(90)]
    assert totals.rows().tolist() == sorted([note_id, *usage] for note_id, usage in plain.items())
