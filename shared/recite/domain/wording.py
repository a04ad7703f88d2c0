"""What is exact about a statement: its words and its numbers."""

import re

from recite.domain.normal import normalized

_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")


def words_of(text: str) -> list[str]:
    """Only case, spacing and punctuation between words are dropped: C# is not C, and -5 is not 5."""
    folded = normalized("NFKC", text).casefold().replace("’", "'")
    return [word for each in folded.split() if (word := each.strip(".,;:!?\"'“”‘。！"))]


def numbers_in(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}
