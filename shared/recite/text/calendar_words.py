"""The English words for months, weekdays and numbers, as regular-expression groups."""

import re


def one_of(words: str) -> str:
    """An underscore joins the words of a phrase."""
    return "(?:" + "|".join(words.split()).replace("_", " ") + ")"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


MONTH = one_of("january february march april may june july august september october november december")
WEEKDAY = one_of("monday tuesday wednesday thursday friday saturday sunday")
_COUNTING = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: n for n, word in enumerate(_COUNTING.split())} | {w: 20 + 10 * n for n, w in enumerate(_TENS.split())}
NUMBER_WORD = rf"(?:{one_of(_TENS)}(?:[- ]{one_of(_COUNTING)})?|{one_of(_COUNTING)})"
