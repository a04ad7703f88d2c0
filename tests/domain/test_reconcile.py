"""`reconcile` against a slow, obvious model of what it should decide."""

import random

import pytest

from recite.domain.mentions import Mention, Stance
from recite.domain.reconcile import clash, reconcile


def mention(number, said_at, write, place, negated):
    stance = Stance(frozenset(place.split()), negated)
    identity = f"{place}:{negated}"
    return Mention(
        said_at, write, number, 0, 1, f"key{number}", f"msg{number}", None, "g", identity, stance, None, None
    )


def story(rng):
    dates = {write: rng.randrange(4) for write in "abcdef"}
    places = ["oslo", "lima", "oslo norway", "pune"]
    writes = rng.choices("abcdef", k=rng.randrange(1, 10))
    return [mention(n, dates[write], write, rng.choice(places), rng.random() < 0.2) for n, write in enumerate(writes)]


def expected(mentions):
    def ended_at(own):
        later = (m for m in mentions if m.said_at > own.said_at or (m.event_id == own.event_id and m > own))
        return min((m.said_at for m in later if clash(m.stance, own.stance)), default=None)

    def state(own):
        if ended_at(own) is not None:
            return "superseded"
        return "disputed" if any(clash(m.stance, own.stance) and ended_at(m) is None for m in mentions) else "current"

    claims = {}
    for each in mentions:
        claims.setdefault((each.identity, state(each), ended_at(each)), set()).add(each.key)
    return {(frozenset(keys), state, end) for (_, state, end), keys in claims.items()}


@pytest.mark.parametrize("seed", range(4))
def test_writes_arriving_in_any_order_give_the_models_claims_and_keep_their_ids(seed):
    rng = random.Random(seed)
    for _ in range(100):
        told, stored, ids = story(rng), [], iter(range(1, 1000))
        for write in rng.sample("abcdef", 6):
            before = {each.claim_id for each in stored}
            runs = reconcile([*stored, *(each for each in told if each.event_id == write)], frozen=())
            for run in runs:
                run.claim_id = run.claim_id or f"claim{next(ids)}"
            stored = [each._replace(claim_id=run.claim_id) for run in runs for each in run.mentions]
            assert before <= {run.claim_id for run in runs}
        outcome = {
            (frozenset(each.key for each in run.mentions), run.state, run.ended_by and run.ended_by.said_at)
            for run in runs
        }
        assert outcome == expected(told)


@pytest.mark.parametrize("seed", range(4))
def test_links_decide_as_the_same_values_in_one_group_would(seed):
    rng, plain = random.Random(seed), Stance(frozenset(), False)
    for _ in range(100):
        grouped = sorted(each for each in story(rng) if not each.stance.negated and len(each.stance.value) == 1)
        linked = [
            own._replace(
                group=own.key,
                stance=plain,
                links=tuple(
                    (each.key, "same" if each.stance == own.stance else "replaces") for each in grouped[:place]
                ),
            )
            for place, own in enumerate(grouped)
        ]
        runs = reconcile(rng.sample(linked, len(linked)), frozen=())
        ended = {
            (frozenset(each.key for each in run.mentions), run.state, run.ended_by and run.ended_by.said_at)
            for run in runs
        }
        assert ended == expected(grouped)
