"""Statements that give a thing a value: "my favourite colour is green", "the deadline moved to 5 May"."""

import re

from recite.extraction.rules.grammar import Statement, name_terms, terms
from recite.extraction.rules.labels import Label, core, key, without_asides
from recite.extraction.rules.places import home_value
from recite.extraction.rules.vocabulary import CAPITAL
from recite.text.calendar_words import MONTH, WEEKDAY, one_of, pattern

_CHANGED = one_of("""
changed moved updated switched set raised increased lowered reduced cut pushed postponed rescheduled extended bumped
rose dropped went gone grew
""")
_SETS = pattern(
    rf"(?:(?:been |was |got |be )?{_CHANGED}(?: (?:back|up|down|forward))?(?: from .+?)? (?:to|until)"
    r"|be(?: scheduled for| due)?|cost|start(?= at| on)) (?P<value>.+)"
)
_OWNER_SETS = pattern(rf"{_CHANGED} (?P<thing>(?:my|our|the) .+?)(?: from .+?)? to (?P<value>.+)")
_INVERTED = pattern(
    r"be (?P<thing>(?:my|our) (?:new )?(?:favourite .+|manager|boss|home|employer|doctor|dentist|landlord))$"
)
_ANIMAL = one_of("dog cat puppy kitten rabbit hamster parrot horse pet")
_PET = pattern(rf"(?:my|our) ({_ANIMAL})")
_CALLED = pattern(r"be called |(?P<anew>(?:was|been|got) renamed )")
_RENAMED = pattern(rf"(?:have )?renamed (?:my|our) ({_ANIMAL}) |changed (?:my|our) ({_ANIMAL})'s name\b")
_ALIASES = {
    "home": "home|city|home city|location|home base|residence",
    "employer": "employer|company|workplace",
    "role": "job|job title|title|role|occupation|profession|position",
    "address": "(?:home |street )?address",
    "phone": "(?:(?:tele|cell ?|mobile )?phone|mobile|cell|contact) number|number|mobile|cell",
    "email": "e-?mail(?: address)?",
    "name": "name",
    "age": "age",
    "weight": "weight",
    "salary": "salary",
    "manager": "(?:line )?manager|boss|supervisor",
    "time zone": "time ?zone",
}
_SINGLE = pattern(
    r"(?:.* )?(?:favourite|preferred|default|primary|main|go-to)\b.*|(?:.* )?"
    + one_of("""
name surname nickname username address e-?mail number birthday anniversary pronouns size zone timezone blood_type
major deadline version postcode zip_code editor region
""")
)
_ONE_PERSON = pattern(
    r"(?:.* )?"
    + one_of("""
manager boss supervisor wife husband partner spouse girlfriend boyfriend doctor gp dentist therapist landlord lead ceo
cto owner bank gym office home city employer company workplace
""")
)
_ONE_OBJECT = pattern(one_of("car phone laptop computer job role title position occupation profession"))
_ONE_OF_MANY = pattern(
    r"\b(?:friend|colleague|coworker|cousin|neighbou?r|other|another|second|old|previous|former|ex)\b"
)
_NOT_A_VALUE = pattern(
    r"(?:very|too|so|quite|pretty|always|often|hard|easy|long|short|great|good|bad|nice|tight|wrong|private|important"
    r"|broken|full|down|still|on the|in the|(?-i:[a-z]+(?:ed|ing)) (?:by|to|up|in|on|out|with|for|me)"
    r"|(?-i:[a-z]{3,}(?:ed|ing))$)\b"
)
_SHAPES = {
    "time": pattern(r"\b\d{1,2}(?::\d\d)? [ap]m\b|\b\d{1,2}:\d\d\b|\bnoon\b|\bmidnight\b|(?<=at )\d{1,2}$"),
    "date": pattern(
        rf"\b(?:\d{{4}}-\d\d-\d\d|\d{{1,2}}/\d{{1,2}}(?:/\d+)?|(?:\d{{1,2}}(?:st|nd|rd|th)? (?:of )?)?{MONTH}"
        rf"(?: \d{{1,2}}(?:st|nd|rd|th)?\b)?(?:,? \d{{4}})?|\d{{1,2}}(?:st|nd|rd|th)$|{WEEKDAY}s?|tomorrow)\b"
    ),
    "number": pattern(r"\d+(?:[.:]\d+)*"),
}
_HEDGES = terms("about around roughly approximately only next year old dollar euro pound usd eur per month")


def naming_label(statement: Statement, is_news: bool) -> Label | None:
    """Two names for "my dog" may be two dogs, so names all agree, and only a renaming denies them."""
    subject, predicate, negated = statement
    if negated:
        return None
    if not subject and (renamed := _RENAMED.match(predicate)):
        return Label(f"called:{key(terms(renamed[1] or renamed[2]))}", frozenset(), negated=True)
    if (pet := _PET.fullmatch(subject)) and (called := _CALLED.match(predicate)):
        return Label(f"called:{key(terms(pet[1]))}", frozenset(), negated=is_news or bool(called["anew"]))
    return None


def attribute_label(statement: Statement) -> Label | None:
    subject, predicate, negated = statement
    if not subject and (match := _OWNER_SETS.match(predicate)):
        return _label(match["thing"], match["value"], negated)
    if subject and (match := _INVERTED.match(predicate)):
        return _label(match["thing"], subject, negated)
    if subject and (match := _SETS.match(predicate)):
        return _label(subject, match["value"], negated)
    return None


def _label(subject: str, said: str, negated: bool) -> Label | None:
    thing = re.sub(r"^(?:my|our|the) |\b(?:new|current|all-time) ", "", subject.lower())
    if _ONE_OF_MANY.search(thing) or thing == "favourite":
        return None
    if thing == "job" and (place := re.match(rf"(?:at|with) ({CAPITAL}.*)", said)):
        thing, said = "employer", place[1]
    own = subject.lower().startswith("my ") or subject.lower() == "home"
    alias = next((topic for topic, names in _ALIASES.items() if own and re.fullmatch(names, thing)), None)
    topic = alias or f"value:{key(terms(thing))}"
    if re.match(r"\+?[\d ()-]{7,}$", said) and re.search(r"phone|number|mobile|cell", thing):
        return Label("phone" if thing == "phone" else topic, frozenset([re.sub(r"\D", "", said)]), negated)
    if address := re.match(r"\S+@\S+\w", said):
        return Label(topic, frozenset([address[0].lower()]), negated)
    if _is_single(thing, said, alias):
        name = re.sub(r"^called ", "", without_asides(said)) or said
        value = _figures(said) if _SHAPES["date"].search(said) else name_terms(core(name) if alias else name)
        if alias == "home":
            home = core(name.removeprefix("in "))
            value = home_value(home, name_terms(home), is_change=False, negated=negated) or frozenset()
        return Label(alias or ("car" if thing == "car" else topic), value, negated) if value else None
    return _measured(topic, said, negated, named=alias in ("age", "weight", "salary"))


def _is_single(thing: str, said: str, alias: str | None) -> bool:
    """Whether `said` names the thing's one value, and does not merely describe it."""
    if _ONE_PERSON.fullmatch(thing):
        return bool(re.match(rf"(?i)called |(?:in )?{CAPITAL}(?!\w*(?:ish|ese|ican)$)", said))
    if _ONE_OBJECT.fullmatch(thing):
        return bool(re.match(rf"(?i)(?:an? )?(?:i?{CAPITAL})", said)) or (alias == "role" and thing != "job")
    if thing.endswith("deadline"):
        return False
    return bool(_SINGLE.fullmatch(thing)) and ("favourite" in thing or not _NOT_A_VALUE.match(said))


def _measured(topic: str, said: str, negated: bool, named: bool) -> Label | None:
    """A time, a date and an amount of the same thing are three topics, and so are amounts in different units."""
    said = re.sub(r"(?:,? (?:not|instead of|(?:up|down) from|because|but|so)\b| \().*", "", said)
    rest, shapes = said, []
    for shape, form in _SHAPES.items():
        rest, found = form.subn(" ", rest)
        shapes += [shape] * bool(found)
    unit = terms(rest) - _HEDGES
    if not shapes or len(unit) > 3:
        return None
    kind = "date" if "date" in shapes else shapes[0]
    return Label(topic if named else f"{topic}:{kind} {key(unit)}".strip(), _figures(said), negated)


def _figures(said: str) -> frozenset[str]:
    found = re.findall(
        rf"\d{{4}}-\d\d-\d\d|\d+(?:[.:/]\d+)*|{MONTH}|{WEEKDAY}|noon|midnight|tomorrow|\b[ap]m\b", said.lower()
    )
    return frozenset(found)
