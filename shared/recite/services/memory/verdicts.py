"""What a mention does to each of the earlier ones that it is compared with."""

from collections.abc import Sequence

from recite.domain.mentions import Verdict
from recite.domain.odds import Discount, beside_best
from recite.domain.proposals import same_speaker
from recite.domain.wording import numbers_in
from recite.providers.reader.port import Change, calibration
from recite.search.vectors import likeness
from recite.services.memory.models import Models
from recite.store.memory_items import MentionItem
from recite.text.dates import with_digits

SHARED = 0.5


def judge(models: Models, later: MentionItem, nearest: Sequence[MentionItem]) -> dict[str, Verdict]:
    """By key. A pair that the reader cannot judge has no verdict."""
    verdicts: dict[str, Verdict] = {}
    chances: dict[str, float] = {}
    for earlier in nearest:
        if (change := _change(models, earlier, later)) is None:
            continue
        if not same_speaker(earlier.speaker, later.speaker) and change.shared < SHARED:
            verdicts[earlier.sk] = "holds"
        elif change.same >= calibration().same and _numbers_agree(earlier, later):
            verdicts[earlier.sk] = "same"
        else:
            chances[earlier.sk] = _weighed(models, earlier, later, change.replaces)
    best = max(chances.values(), default=0)
    return verdicts | {key: _verdict(models, chance, best) for key, chance in chances.items()}


def _change(models: Models, earlier: MentionItem, later: MentionItem) -> Change | None:
    change = models.change(earlier.statement, later.statement)
    if change and earlier.mention().ties_with(later.mention()):
        return Change._make(map(max, change, models.change(later.statement, earlier.statement) or change))
    return change


def _numbers_agree(earlier: MentionItem, later: MentionItem) -> bool:
    numbers, others = (numbers_in(with_digits(each.wording)) for each in (earlier, later))
    return numbers <= others or others <= numbers


def _weighed(models: Models, earlier: MentionItem, later: MentionItem, chance: float) -> float:
    bars = calibration()
    # Weighing only lowers a chance, so one that is under the bars already costs no embedding.
    if not models.has_own_vectors or chance < bars.weighed_unsure:
        return chance
    pairs = [(earlier, later), *([(later, earlier)] if earlier.mention().ties_with(later.mention()) else [])]
    # A speaker's name on both sides would make any two statements alike.
    vectors = ([models.embed_query(each.statement) for each in pair] for pair in pairs)
    alike = max(likeness(models.turned(second) or b"", first) for first, second in vectors)
    return Discount(bars.earlier_likeness, bars.earlier_weight).applied(chance, alike)


def _verdict(models: Models, chance: float, best: float) -> Verdict:
    bars = calibration()
    replaces, unsure = bars.replaces, bars.unsure
    if models.has_own_vectors:
        chance = beside_best(chance, best, bars.rival_weight)
        replaces, unsure = bars.weighed_replaces, bars.weighed_unsure
    return "replaces" if chance >= replaces else "unsure" if chance >= unsure else "holds"
