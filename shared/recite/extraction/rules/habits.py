"""Likes, possessions and habits. Each object is a topic of its own, so only a denial or a new amount retires one."""

import re

from recite.extraction.rules.grammar import Statement, terms
from recite.extraction.rules.labels import Label, core, key, without_asides
from recite.extraction.rules.vocabulary import AUXILIARY, PAST_VERB
from recite.text.calendar_words import WEEKDAY, pattern

_LIKES = pattern(
    r"(?:(?P<against>hate|dislike|detest|loathe|despise|can not (?:stand|bear)|be (?:sick|tired) of|(?:gone|went) off)"
    r"|like|love|enjoy|adore|(?P<prefers>prefer)|be (?:an? (?:big |huge )?fan of|into|fond of|keen on)"
    r"|(?:started|(?:have )?(?:come|grown)) to (?:like|love)|quit (?:liking|loving)) (?P<object>.+)"
)
_RATHER = pattern(r"(?P<chosen>.+?),? (?:over|to|rather than|instead of|not) (?P<other>.+)")
_SWITCHED = pattern(
    r"(?:switched|changed|moved|migrated|went|gone)(?: over| back)? (?:from (?P<old>.+?) )?to (?P<new>.+)"
    r"|(?:use|drink|eat|play|take) (?P<chosen>.+?) instead of (?P<dropped>.+)|(?:replaced|swapped) "
    r"(?P<gone>.+?) (?:with|for) .+"
)
_ALTERNATIVES = [
    [terms(side) for side in sides.split("/")]
    for sides in (
        "dark/light", "aisle/window", "tabs/spaces", "metric/imperial", "celsius/fahrenheit", "formal/casual informal",
        "short brief concise/long detailed verbose", "morning/afternoon/evening", "tea/coffee", "cats/dogs",
    )
]  # fmt: skip
_HAS = pattern(r"(?:have|own|keep|(?P<parted>sold|gave away|got rid of)) (?:only |about |around |over )?(?P<object>.+)")
_POSSESSION = pattern(r"(?:(?P<count>\d+)|an?|any|my|our|his|her) (?!.*\b(?:more|other|new|old)\b)(?P<thing>.+)")
_DOING = pattern(
    r"(?:(?:quit|started|began|(?:took|taken) up|resumed|(?:be|went|got) back (?:to|into)) |be (?=\w+ing\b))?"
    r"(?:(?:drink(?:ing)?|eat(?:ing)?|us(?:e|ing)|tak(?:e|ing)|play(?:ing)?|do(?:ing)?|practi[cs](?:e|ing)|go(?:ing)?"
    r"(?: to| for)?|attend(?:ing)?|be) (?!\d+ times))?(?P<activity>.+)"
)
_NO_HABIT = pattern(
    rf"(?!do |started|began|quit|took up|went back|got back)(?:{AUXILIARY}|{PAST_VERB}|\w+[^e]ed|ran|saw|met|made|read"
    r"|spent|won|ate|drank|paid|wrote|did|found|think|want|need|hope|feel|know|mean|plan|be (?:going"
    r"|planning|thinking))\b"
)
_RATE = pattern(r"\b(?:(?P<times>\d+) (?:times|days)|(?P<word>once|twice)) (?:a|per|each|every) (?P<period>\w+)")
_AMOUNT = pattern(
    r"\bat (?P<clock>\d[\d:]*)(?: [ap]m)?|\b(?P<amount>\d[\d.]*)(?: \w+ of\b| (?:km|miles?|minutes|hours?)\b)?"
)
_PER = pattern(r" (?:a|per) (?:day|week|month|night)\b")
_OCCASION = pattern(rf"\b(?:{WEEKDAY}|weekend|weekday|in the (?:morning|evening)|at night|summer|winter)")


def habit_label(statement: Statement) -> Label | None:
    predicate, negated = statement.predicate, statement.negated
    if liking := _LIKES.match(predicate):
        return _taste(liking, negated)
    if switch := _SWITCHED.match(predicate):
        if not negated and (side := _side(core(switch["new"] or ""))) and not side.topic.endswith(("tea", "dog")):
            return side
        if old := switch["old"] or switch["dropped"] or switch["gone"]:
            return None if negated else _habit(f"quit {old}", negated=True)
    if having := _HAS.match(predicate):
        return _possession(without_asides(having["object"]), negated, parted=bool(having["parted"]))
    return None if _NO_HABIT.match(predicate) else _habit(predicate, negated)


def _taste(liking: re.Match[str], negated: bool) -> Label | None:
    thing = liking["object"]
    if re.match(r"(?:this|that|these|those|your) ", thing):
        return None
    if liking["prefers"] and not negated:
        rather = _RATHER.match(thing)
        if side := _side(without_asides(rather["chosen"] if rather else thing)):
            return side
        if rather and (chosen := terms(rather["chosen"])) != (other := terms(core(rather["other"]))):
            return Label(f"prefers:{key(chosen | other)}", chosen - other or chosen)
    words = terms(without_asides(thing))
    return Label(f"likes:{key(words)}", words, negated != bool(liking["against"])) if words else None


def _side(phrase: str) -> Label | None:
    """One of a few alternatives that exclude each other, such as dark and light mode."""
    words = terms(phrase)
    for sides in _ALTERNATIVES:
        chosen = [side for side in sides if side & words]
        if len(chosen) == 1:
            about = words - chosen[0] - terms("mode theme seat unit")
            return Label(f"prefers:{key(about)}/{key(frozenset().union(*sides))}", chosen[0])
    return None


def _possession(phrase: str, negated: bool, parted: bool) -> Label | None:
    match = _POSSESSION.match(phrase)
    if not (match or negated) or (parted and not phrase.startswith(("my ", "our ", "his ", "her "))):
        return None
    thing = terms(re.sub(r" (?:called|named)\b.*|,.*| in total", "", match["thing"] if match else phrase))
    count = {match["count"]} if match and match["count"] else set()
    return Label(f"count:{key(thing)}", thing | count, negated != parted) if thing else None


def _habit(predicate: str, negated: bool) -> Label | None:
    doing = _DOING.match(without_asides(predicate))
    if not doing:
        return None
    activity, measure = doing["activity"], set()
    if rate := _RATE.search(activity):
        times = rate["times"] or {"once": "1", "twice": "2"}.get(rate["word"].lower())
        measure.add(f"{times} per {rate['period'].lower()}")
        activity = activity.replace(rate[0], "")
    elif (amount := _AMOUNT.search(activity)) and (amount["clock"] or _PER.search(activity) or " every " in activity):
        measure.add(amount["clock"] or amount["amount"])
        activity = _PER.sub("", activity.replace(amount[0], ""))
    # "I don't drink coffee at night" denies less than "I drink coffee" states, and amounts differ by occasion.
    is_narrow = negated or predicate.startswith("be ") or (measure and _OCCASION.search(activity))
    words = terms(activity if is_narrow else core(activity)) - terms("day")
    return Label(f"habit:{key(words)}", words | measure, negated) if words else None
