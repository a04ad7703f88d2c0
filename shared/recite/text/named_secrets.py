"""Finds values that only the name before them gives away, however the two are laid out."""

import re
from collections.abc import Iterator

from recite.domain.candidates import Span

# The look-ahead only saves time: it has the first letter of every name.
_NAME = (
    r"(?=[acelmpst_密])"
    r"(?P<name>(?P<password>pass(?:word|wd|phrase|code)|(?<=_)(?:pass|pwd?)|\bpwd|\bpin(?: code| number)?|密码)"
    r"|secret|token|credentials?|(?:api|access|secret|private|account|signing|encryption|licen[cs]e|master)[\s_-]?key"
    r"(?:_base)?|(?-i:(?<=[A-Z])(?<!PRIMARY)(?<!SORT)(?<!PARTITION)(?<!CACHE)_KEY))"
    r"(?:_(?:prod|production|staging|dev|test|live|\d{1,3}))?"
)
_TAG = r"</?(?:b|i|em|strong|code|span|td|th|dt|dd|p|br) ?/?>"
_GAP = rf"(?:[\s\u200b\u2060\ufeff]|&nbsp;|{_TAG}|```\w{{0,12}}\r?\n){{1,64}}+"
_EMPHASIS = r"(?:\*{1,3}|_{1,2})"
# In "to otter5521 from …", what follows "to" is the value, and not what the password opens.
_NEW_ONE = r"\s[^\s\d]{0,40}+\d\S{0,40}+\s(?:from|to)\s"
_BY_NAME = re.compile(
    rf"{_NAME}(?:[\"'`]|{_EMPHASIS})??"
    rf"(?:(?:,?{_GAP}[\"']?value[\"']?)?(?:{_GAP})?(?P<sign>:=|=>|=(?!=)|[:：是])(?:{_EMPHASIS}(?=\s))?"
    rf"|(?:{_GAP}(?:for|to(?!{_NEW_ONE})|of|on|at)(?:{_GAP}[\w.@'-]{{1,40}}+){{1,4}}?)?"
    rf"(?P<verb>:|['’]s|{_GAP}(?:is\snow|is\sset\sto|(?:(?:was\s|has\sbeen\s)?(?:changed|reset)\s)?(?:to|from)|is|was):?)"
    rf"(?={_GAP})|(?<!secret)(?:{_GAP}[|–—-])?(?={_GAP}))(?P<gap>{_GAP})?+(?=[^\s，。；])",
    re.IGNORECASE,
)
_ELEMENT = re.compile(
    rf"<[\w:.-]{{0,40}}?{_NAME}(?:\s[^<>]{{0,200}}+)?(?<!/)>\s*+"
    r"(?:<!\[CDATA\[(?P<data>(?:(?!\]\]>|<!\[).)++)\]\]>\s*+|(?P<text>[^<]++))</",
    re.IGNORECASE | re.DOTALL,
)
_HAS_NAME = re.compile(_NAME, re.IGNORECASE)
_ENDS_WITH_NAME = re.compile(rf"{_NAME}\Z", re.IGNORECASE)
_BARE = r"(?:[^\s\"'`;,&<，。；]|[;,&](?=\w)(?!\w{1,32}=|I\b)|<(?!/\w{1,12}>|br\b))"
# A bare value is judged by its start, so that a long one with many names in it is not read again for each.
_VALUE = re.compile(
    r"\"(?P<double>(?:\\.|[^\"\\\n]){1,4096}+)\"|'(?P<single>[^'\n]{1,4096}+)'|[`“‘](?P<curly>[^`”’\n]{1,256}+)[`”’]"
    rf"|\*\*(?P<bold>[^\s*]{{1,128}}+)\*\*(?![\w*])|[\"']?(?P<bare>[^\s\"'`，。；]{_BARE}{{0,127}}+)"
)
_REST = re.compile(rf"{_BARE}*+")
# What joins an old value and a new one.
_OTHER_VALUE = re.compile(
    rf"(?i)[\"'`”’*]{{0,2}},?{_GAP}(?:to|from|->|→|instead\sof|(?:and\s|but\s)?(?:is\s)?now(?:\sit['’]?s|\sit\sis)?){_GAP}"
)

_PLACEHOLDER = re.compile(
    r"(?i)\$\{?[a-z_]+\}?$|\$[({]|<.*>$|\{|\[|[*x.•]+$|(?:true|false|null|none|nil|str|string|required|optional)$"
    r"|os\.|process\.env|https?://|[~.]?/[a-z]+/|[a-z_.]+[(\[][a-z_]*\]?$"
)
_ATTRIBUTE = re.compile(r"(?P<owner>\$?[A-Za-z_]\w*+)(?:(?:\??\.|->|::)[A-Za-z_]\w*+)++")
_VARIABLE = re.compile(r"[A-Za-z_]++")
_NEXT_ENTRY = re.compile(r"[\w.-]{1,128}+(?: =|:(?!\S)|\(|=[^=\s])|[A-Z][A-Z\d_]{0,128}+=|\d{4}-\d\d-\d\d")
_LINE_END = re.compile(r"[^\S\r\n]{0,64}+(?:[\r\n]|\Z|</)")
_GOES_ON = re.compile(r"[^\S\r\n][^\r\n|]|\?")
_RANDOM = re.compile(
    r"^[^A-Za-z]*+[A-Za-z]\D*+\d|\b\w{20}|\d[^\W\d]|\d{6}|\w[!@#$%^&*+]++\w|[a-z][A-Z][a-z]*+[A-Z]"
    r"|(?<![a-z])(?:[a-z]++-){3}"
)
_MEASURE = re.compile(
    r"(?i)\d+(?:-?[a-z]{1,2}|-[a-z]+)|1password"
    r"|(?:sha|aes|rsa|base|utf|oauth|argon|pbkdf|md)-?\d+\w{0,2}(?:-[a-z]{3,})?"
)
_STANDARD = re.compile(r"[A-Z]{2,3}-?\d{1,4}|[A-Z]{2,5}-?\d{1,4}(?:-[a-z]{3,})+")
_DESCRIPTION = re.compile(
    r"(?i).*(?:ed|ing|ble|ly|ous|ful|less|ive|ure|al|ant|ent|ory|ary|ic)|weak|strong|long|short|wrong|right|(?:in)?correct"
    r"|(?:un)?safe|secret|private|simple|easy|hard|complex|good|fine|great|okay|(?:in)?valid|empty|blank|same|random"
    r"|unique|lost|stolen|forgotten|hidden|broken|unknown|gone|reset|here|there|mine|ready|stale|rubbish|dumb|stupid"
)
_OWNED = re.compile(r"(?i)\b(?:(?:my|our)\s(?:\S+\s)?|the\s\S+\s)\Z")
_THE = re.compile(r"(?i)\bthe\s\Z")
_CHANGED = re.compile(r"(?i)\b(?:chang|reset|updat|rotat)")
_JOINED = re.compile(r"[\w\"'-]")


def named_spans(text: str) -> Iterator[Span]:
    for element in _ELEMENT.finditer(text):
        group = "data" if element["data"] else "text"
        if _is_held(element, value := element[group].rstrip()):
            yield element.start(group), element.start(group) + len(value)
    position = 0
    while name := _BY_NAME.search(text, position):
        position = name.end()
        for span in _secrets_after(name):
            position = span[1]
            yield span


def has_secret_name(text: str) -> bool:
    return _HAS_NAME.search(text) is not None


def is_secret_field(name: str, value: str) -> bool:
    """Whether all of a structured field's value is a credential, going by its name."""
    named = _ENDS_WITH_NAME.search(name, max(0, len(name) - 40))
    return named is not None and _is_held(named, value.strip())


def _is_held(name: re.Match[str], value: str) -> bool:
    if value.isdigit() and not name["password"]:
        return len(value) >= _fewest_digits(name)
    return bool(value) and not _PLACEHOLDER.match(value[:128])


def _fewest_digits(name: re.Match[str]) -> int:
    return 4 if name["password"] else 8


class _Value:
    def __init__(self, match: re.Match[str]) -> None:
        self._match, group = match, match.lastgroup or "bare"
        self.quoted = group not in ("bare", "bold")
        self.text = match[group].rstrip(".)}?") if group == "bare" else match[group]
        self.start = match.start(group)
        self.end = self.start + len(self.text)

    def span(self) -> Span:
        rest = _REST.match(self._match.string, self._match.end()) if self._match["bare"] else None
        whole = self._match["bare"] + rest[0] if rest and rest[0] else None
        return self.start, self.start + len(whole.rstrip(".)}?")) if whole else self.end

    @property
    def ends_clause(self) -> bool:
        return not _GOES_ON.match(self._match.string, self.end if self._match["bare"] else self._match.end())


def _value_at(text: str, position: int) -> _Value | None:
    match = _VALUE.match(text, position)
    value = _Value(match) if match else None
    return value if value and value.text and not _PLACEHOLDER.match(value.text[:128]) else None


def _secrets_after(name: re.Match[str]) -> list[Span]:
    """The name's value, and with it the one that it was changed to or from."""
    text = name.string
    value = _value_at(text, name.end())
    if value is None:
        return []
    is_secret = _is_secret(name, value)
    span = value.span() if is_secret else (value.start, value.end)
    joint = _OTHER_VALUE.match(text, span[1]) if name["verb"] else None
    other = _value_at(text, joint.end()) if joint else None
    if other and name["verb"].lower().endswith("from"):
        are_words = _is_word(name, value) and _is_word(name, other) and other.ends_clause
        if is_secret or _looks_secret(name, other) or (are_words and _CHANGED.search(_before(name) + name["verb"])):
            return [each.span() for each in (value, other) if _looks_secret(name, each) or _is_word(name, each)]
    if other and _looks_secret(name, other):
        return [span, other.span()] if is_secret else [other.span()]
    return [span] if is_secret else []


def _is_secret(name: re.Match[str], value: _Value) -> bool:
    """The more the words around a value read like prose, the more the value itself must look like a secret."""
    text, sign, verb = name.string, name["sign"], (name["verb"] or "").strip().lower()
    is_introduced = bool(sign or verb)
    if not value.quoted and _is_code(name, value):
        return False
    if re.search(r"[\r\n]", name["gap"] or ""):
        # The name's own value may be empty, and the next line about something else.
        if _NEXT_ENTRY.match(text, name.end()) or not (is_introduced or _LINE_END.match(text, value.end)):
            return False
        return _looks_secret(name, value) or bool(
            verb == "is" and _is_word(name, value) and _is_stated(name, value, verb)
        )
    in_prose = not sign or (sign in ":：是" and not _JOINED.match(_before(name)[-1:]))
    if value.text.isdigit() and (in_prose or not name["password"]):
        return _looks_secret(name, value) and (is_introduced or len(value.text) > 5)
    if not in_prose or (value.quoted and name["password"] and is_introduced):
        return True
    return _looks_secret(name, value) or (_is_word(name, value) and _is_stated(name, value, verb))


def _is_code(name: re.Match[str], value: _Value) -> bool:
    """Whether it says where a credential is kept, as in `password = user.password`."""
    if attribute := _ATTRIBUTE.fullmatch(value.text):
        return attribute["owner"].lstrip("$") in ("self", "this") or bool(_ENDS_WITH_NAME.search(value.text))
    # In an environment file, the same word would be the password itself.
    in_code = name[0].endswith(" = ") or name.string.startswith((",", ")"), value.end)
    return bool(name["sign"] and in_code and _VARIABLE.fullmatch(value.text) and _ENDS_WITH_NAME.search(value.text))


def _looks_secret(name: re.Match[str], value: _Value) -> bool:
    text = value.text[:128]
    if text.isdigit():
        return len(text) >= _fewest_digits(name)
    if len(text) < (6 if name["password"] else 8) or not _RANDOM.search(text) or _MEASURE.fullmatch(text):
        return False
    return bool(name["password"]) or not _STANDARD.fullmatch(text)


def _is_word(name: re.Match[str], value: _Value) -> bool:
    """Whether it could be a password, though nothing in its form says so."""
    if not name["password"] or len(value.text) < 4 or name["name"].lower().startswith("pin"):
        return False
    return not _DESCRIPTION.fullmatch(value.text.rstrip("!")) and not _MEASURE.fullmatch(value.text)


def _is_stated(name: re.Match[str], value: _Value, verb: str) -> bool:
    """A lower-case word after a bare "the password is" is taken for a remark. Whose or which one makes it a value."""
    if not value.ends_clause:
        return False
    if name["sign"] or verb != "is":
        return bool(name["sign"])
    says_which = name.start("verb") > name.end("name") + 3
    is_remark = value.text.rstrip("!").isalpha() and value.text.islower() and not says_which
    return bool(_OWNED.search(_before(name)) or (_THE.search(_before(name)) and not is_remark))


def _before(name: re.Match[str]) -> str:
    return name.string[max(0, name.start() - 40) : name.start()]
