"""Text to sentence spans. sentencex proposes the cuts, and the text itself is never rewritten."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from recite.domain.candidates import Span

# sentencex takes quadratic time on unspaced scripts, so it sees this much at once. No sentence is longer.
_WINDOW = 2000
# A long line that runs on in lower case was wrapped by an editor. Any other line break ends a sentence.
_WRAP = re.compile(r"(?<=[^\r\n]{50}[\w,])\r?\n(?=[a-z]+\b(?![.):]))(?!i\b|my\b)")
_LINE = re.compile("[^\n\r\v\f\x85\u2028\u2029]+")
# sentencex reads "Acme Inc. I like it" and "ok. My dog" as abbreviations inside one sentence.
_FRESH_START = re.compile(r"(?<!e\.g)(?<!i\.e)[.!?] +(?=(?:I|My|We|Our|The|She|He|They|It)[ '’])")
_QUOTED = re.compile(r'"[^"]{0,500}"|“[^”]{0,500}”')
_SURROGATE = re.compile("[\ud800-\udfff]")


def split_sentences(text: str) -> list[Span]:
    """Ordered, trimmed spans that together cover every character but white space."""
    # Both substitutions keep the length, and so the offsets.
    plain = _WRAP.sub(lambda match: " " * len(match[0]), _SURROGATE.sub("\ufffd", text))
    cuts = {0, len(text)}
    for line in _LINE.finditer(plain):
        cuts.update(line.start() + cut for cut in _cuts(line[0]))
    spans = (trimmed(text, start, end) for start, end in pairwise(sorted(cuts)))
    return [(start, end) for start, end in spans if start < end]


def trimmed(text: str, start: int, end: int) -> Span:
    rest = text[start:end].lstrip()
    return end - len(rest), end - len(rest) + len(rest.rstrip())


def _cuts(line: str) -> Iterator[int]:
    unquoted = _QUOTED.sub(lambda match: "_" * len(match[0]), line)
    yield from (match.end() for match in _FRESH_START.finditer(unquoted))
    start = 0
    while start < len(line):
        window = line[start : start + _WINDOW]
        ends = [found["end_index"] for found in get_sentence_boundaries("en", window)]
        ends = [end for end in ends if 0 < end < len(window)]
        if start + _WINDOW >= len(line):
            ends.append(len(window))
        elif not ends:
            ends.append(window.rfind(" ") + 1 or len(window))
        yield from (start + end for end in ends)
        start += max(ends)
