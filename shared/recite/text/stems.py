"""A word's stem, by the stemmer of its script. A word alone does not show its language, so a script has just one."""

import regex
import Stemmer

_LANGUAGES = {
    "Cyrillic": "russian",
    "Greek": "greek",
    "Arabic": "arabic",
    "Armenian": "armenian",
    "Devanagari": "hindi",
    "Tamil": "tamil",
}
# A letter or two is a symbol or a particle. Some stemmers take quadratic time, and no word is longer than this.
_WORD = regex.compile("|".join(rf"(?P<{name}>\p{{scx={script}}}{{3,64}})" for script, name in _LANGUAGES.items()))


def stem(word: str) -> str:
    """`word` is in lower case."""
    script = _WORD.fullmatch(word)
    # A stemmer must not be shared between threads, and one without a cache costs next to nothing to make.
    stemmer = Stemmer.Stemmer(script.lastgroup if script else "english", 0)
    # The Greek one leaves nothing of a word that is all ending.
    return str(stemmer.stemWord(word)) or word
