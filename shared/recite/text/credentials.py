"""Masks credentials before text is stored or logged. Every repetition is bounded or possessive, so time is linear."""

import re
from collections.abc import Iterator

MASK = "[REDACTED]"

_KEY_LINE = r"-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_BY_SHAPE = [
    re.compile(pattern)
    for pattern in (
        # A block that was cut off before its last line is masked as far as it looks like base64.
        rf"(?P<secret>{_KEY_LINE.format('BEGIN')}(?:(?:(?!-----)[\s\S])*+{_KEY_LINE.format('END')}"
        r"|(?:(?:\s|\\n)++[A-Za-z0-9+/=]{16,}+)*+))",
        r"://[^\s:/@]{0,128}:(?!\d+[?#])(?P<secret>[^\s/]{1,256})@(?=[\w\[])",
        r"(?i)\bbearer[ \t]++(?=[\w.~+/-]{0,64}\d|[\w.~+/]{20})(?P<secret>[\w.~+/-]{7,}[\w~+/-]=*)",
        r"(?i)\bauthorization[\"']?[:=] ?[\"']?(?:basic|bearer|token) (?P<secret>[\w.~+/-]{7,}[\w~+/-]=*)",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [\"']?[^\s:]{1,64}:(?P<secret>[^\s\"']++)",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})",
        r"(?a)(?<![\w-])(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}"
        r"|(?:sk-|xox[abeprs]-|xapp-|glpat-|pypi-)(?=[\w-]{0,64}[\dA-Z])[\w-]{16,}|[sr]k_(?:live|test)_\w{10,}"
        r"|(?:gh[pousr]|github_pat|whsec|shpat|dop_v1)_\w{20,}|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}"
        r"|SG\.[\w-]{16,}+\.[\w-]{16,}|ya29\.[\w-]{20,})",
    )
]
_NAME = (
    r"(?P<name>(?P<password>pass(?:word|wd|phrase|code)|(?<=_)(?:pass|pwd?)|\bpwd|\bpin(?: code| number)?|密码)"
    r"|secret|token|credentials?|(?:api|access|secret|private|account|signing|encryption|licen[cs]e|master)[ _-]?key"
    r"(?:_base)?|(?-i:(?<=[A-Z])(?<!PRIMARY)(?<!SORT)(?<!PARTITION)(?<!CACHE)_KEY))"
    r"(?:_(?:prod|production|staging|dev|test|live|\d{1,3}))?"
)
_VALUE = (
    r"(?:\"(?P<double>(?:\\.|[^\"\\\n]){1,4096}+)\"|'(?P<single>[^'\n]{1,4096}+)'|[`“‘](?P<curly>[^`”’\n]{1,256}+)[`”’]"
    r"|[\"']?(?P<bare>[^\s\"'`，。；](?:[^\s\"'`;,&，。；]|[;,&](?=\w)(?!\w{1,32}=|I\b)){0,4096}+))"
)
_BY_NAME = re.compile(
    rf"{_NAME}(?:[\"']?[ \t]{{0,16}}(?P<sign>:=|=>|=(?!=)|[:：是])[ \t]{{0,16}}"
    r"|(?: (?:for|to|of|on|at)(?: [\w.@'-]{1,40}){1,4}?)?(?P<verb>:|['’]s| (?:is now|is set to|is|was|to):?) {1,4}"
    rf"|(?<!secret) (?!is\b|was\b))(?={_VALUE})",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?i)\$\{?[a-z_]+\}?$|\$[({]|<.*>$|\{|\[|[*x.•]+$|(?:true|false|null|none|nil|str|string|required|optional)$"
    r"|os\.|process\.env|https?://|[~.]?/[a-z]+/|[a-z_.]+[(\[][a-z_]*\]?$"
)
_RANDOM = re.compile(r"\w{20}|[A-Za-z].{0,64}\d|\d[^\W\d]|\d{6}|\w[!@#$%^&*+]+\w|[a-z][A-Z][a-z]*+[A-Z]|(?:[a-z]+-){3}")
_MEASURE = re.compile(r"(?i)\d+(?:-?[a-z]{1,2}|-[a-z]+)|(?:sha|aes|rsa|base|utf|oauth|argon|pbkdf|md)-?\d+\w{0,2}")
_DESCRIPTION = re.compile(
    r"(?i).*(?:ed|ing|ble|ly|ous|ful|less|ive|ure|al|ant|ent|ory|ary|ic)|weak|strong|long|short|wrong|right|(?:in)?correct"
    r"|(?:un)?safe|secret|private|simple|easy|hard|complex|good|fine|great|okay|(?:in)?valid|empty|blank|same|random"
    r"|unique|lost|stolen|forgotten|hidden|broken|unknown|gone|reset|here|there|mine|ready|stale|rubbish|dumb|stupid"
)


def mask_credentials(text: str) -> tuple[str, int]:
    """The text with each credential replaced by `MASK`, and how many there were."""
    shaped = (match.span("secret") for pattern in _BY_SHAPE for match in pattern.finditer(text))
    pieces: list[str] = []
    position = 0
    for start, end in sorted([*shaped, *_named(text)]):
        if text.startswith(MASK, start):
            continue
        if start >= position:
            pieces.append(text[position:start])
        position = max(position, end)
    return MASK.join([*pieces, text[position:]]), len(pieces)


def _named(text: str) -> Iterator[tuple[int, int]]:
    """Values that only the name before them gives away."""
    position = 0
    while match := _BY_NAME.search(text, position):
        group = next(name for name in ("double", "single", "curly", "bare") if match[name])
        value = match[group].rstrip(".)}?") if group == "bare" else match[group]
        start, position = match.start(group), match.end()
        if value and not _PLACEHOLDER.match(value) and _is_secret(match, value, quoted=group != "bare"):
            position = start + len(value)
            yield start, position


def _is_secret(match: re.Match[str], value: str, quoted: bool) -> bool:
    """The more the words around a value read like prose, the more the value itself must look like a secret."""
    before = match.string[max(0, match.start() - 40) : match.start()]
    in_prose = not match["sign"] or (match["sign"] in ":：是" and not re.search(r"[\w\"'-]\Z", before))
    if value.isdigit() and (in_prose or not match["password"]):
        return len(value) >= (4 if match["password"] else 8) and bool(match["sign"] or match["verb"] or len(value) > 5)
    if not in_prose or (quoted and match["password"] and (match["sign"] or match["verb"])):
        return True
    if _RANDOM.search(value[:128]) and not _MEASURE.fullmatch(value):
        return len(value) >= (6 if match["password"] else 8)
    if not match["password"] or len(value) < 4 or match["name"].lower().startswith("pin"):
        return False
    after = match.string[match.end() + len(value) :][:2]
    ends_clause = not re.match(r"[ \t][^\r\n]|\?", after)
    is_stated = match["sign"] or (match["verb"] == " is" and re.search(r"(?i)\b(?:my|our|the) (?:\S+ )?\Z", before))
    return bool(ends_clause and is_stated and not _DESCRIPTION.fullmatch(value.rstrip("!")))
