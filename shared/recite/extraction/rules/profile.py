"""Things a person has one of at a time: a home, an employer, a role, a diet, an age."""

import re

from recite.extraction.rules.grammar import Statement, name_terms, plain, terms
from recite.extraction.rules.labels import Label, core
from recite.extraction.rules.places import home_value
from recite.extraction.rules.vocabulary import CAPITAL, NEWS, OCCUPATION
from recite.text.calendar_words import MONTH, WEEKDAY, one_of, pattern

_DWELLING = (
    r"(?:(?:an?|the|my|our) (?:[\w-]+ ){0,3}(?:flat|apartment|house|place|home|studio|town|village|suburbs?) in )?"
)
_MOVED = (
    r"(?:moved|relocated|emigrated)(?: (?:back|over|out|house|home|away|here|this time|with \w+ \w+))?(?: from .+?)?"
)
_MOVES = ("moved", "relocated", "emigrated", "settled")
_JOB = r"(?:an?|my|the) (?:new )?(?:job|position|role|post|(?<=accepted an )offer|(?<=accepted the )offer)"
_TOOK = r"(?:started|began|got|took|taken|accepted|landed|found|have)"
_ROLE = rf"(?P<role>(?:[\w-]+ ){{0,3}}{OCCUPATION}(?: of \w+)?)"
_PLACE = r"(?!an? |my |our |(?-i:the [a-z]))(?P<value>.+)"
_DIET = one_of("vegetarian vegan pesc[ae]tarian omnivore carnivore flexitarian")
_AMATEUR = (
    r"(?:(?:very|good|bad|great|terrible|hard|keen|avid|amateur|home|careful|nervous|slow|fast|remote)\b"
    r"|(?:\w+ )*(?<!business )(?<!product )owner|new driver)"
)
_BECAME = r"(?:be|became|become|went|gone|turned)"

_FORMS = [
    (topic, pattern(source))
    for topic, source in (
        ("address", rf"(?:live|be living|reside|{_MOVED}) (?:at|on|to) (?P<value>\d+\w? [a-z].+)"),
        ("home", r"(?:live|be living|reside|be residing|be based|be located|(?:be )?settled(?: down)?|have lived"
                 r"(?=.* (?:since|for) ))"
                 rf"(?: alone| here| back| with \w+(?: \w+)?)? (?:in|out of) {_DWELLING}{_PLACE}"),
        ("home", rf"{_MOVED} (?:in)?to {_DWELLING}{_PLACE}"),
        ("home", r"call (?P<value>.+) home$"),
        # "A small startup" may describe the employer already named, so it is a topic of its own.
        ("workplace", r"(?:work|be working) (?:at|for|in) an? (?P<value>.+)"),
        ("employer", rf"(?:work|be working|be employed|{_TOOK} (?:{_JOB}|work(?:ing)?)|started)"
                     r"(?: full[- ]time| remotely)?"
                     r"(?: as (?:an?|the) (?P<role>[\w -]+?))? (?:at|for|by|(?<!work )"
                     r"(?<!working )(?<!started )with) (?P<value>.+)"),
        ("employer", rf"{_BECAME} (?:an? |the )?{_ROLE} (?:at|for|with) (?P<value>.+)"),
        ("employer", r"(?:(?:got|was|been) hired (?:at|by)|(?:changed|switched|moved) (?:jobs?|employers?|companies)"
                     r"(?: from .+?)? to) (?P<value>.+)"),
        ("employer", rf"(?:joined|(?:left|quit) {CAPITAL}.*? (?:for|to join|to work at)) (?P<value>{CAPITAL}.*)"
                     r"(?<!lunch)(?<!dinner)(?<!coffee)(?<!drinks)$"),
        ("role", rf"(?:work|be working|{_TOOK} (?:{_JOB}|work(?:ing)?)|retrained) as (?P<value>.+)"),
        ("role", r"(?:(?:got|was|been) )?promoted to (?P<value>.+)"),
        ("role", rf"{_BECAME} an? (?!{_AMATEUR})(?P<value>(?:[\w-]+ ){{0,2}}{OCCUPATION})(?:$|,| (?:by|since"
                 r"|for|in)\b)"),
        ("diet", rf"(?:{_BECAME}|switched(?: from \w+)? to(?: being)?|follow|eat|quit)(?: on)? "
                 r"(?:an? )?(?:strict |fully )?"
                 rf"(?P<value>{_DIET})\b(?! (?!diet|for|since|in|last|because|this|\d|a ))"),
        ("diet", r"(?:eat|be eating|started eating|quit(?: eating)?|went back to eating) (?P<value>meat)$"),
        ("regimen", r"(?:be on|follow|be following|switched to) (?:an?|the) (?P<value>keto|paleo|mediterranean) diet$"),
        ("manager", rf"reports? to (?P<value>{CAPITAL}\w+(?: {CAPITAL}\w+)?)$"),
        ("age", r"(?:be|turned) (?P<value>\d{1,3})(?:$|,| years? old| today| yesterday| last| this)"),
        ("name", r"(?:go by|prefer to be called) (?P<value>(?!bus|train|car|bike).+)"),
        ("marital status", r"(?:be|got) (?:happily )?(?P<value>single|married|engaged(?! in (?!\d))|divorced|widowed)"
                           rf"(?:$|,| (?:last|in|since|yesterday)\b| to {CAPITAL})"),
        ("car", r"(?:drive|be driving) an? (?!lot|bit|little|hard|long)(?P<value>.+)"),
        ("salary", r"(?:earn|make) (?P<value>[$€£]?\d+)(?: \w+)?(?: (?:a|per) year)?$"),
        ("weight", r"(?:weigh|be (?:down|up) to(?= [\d.]+ ?(?:kg|lbs)$)) (?:about )?(?P<value>\d[\d.]*)"),
    )
]  # fmt: skip
_ENDINGS = [
    (topic, pattern(source))
    for topic, source in (
        ("home", r"moved (?:out of|away from) (?P<value>.+)"),
        ("employer", r"(?:left|quit|lost|resigned from) (?:my|his|her|their) (?:job|position|role)"
                     r"(?: (?:at|with) (?P<value>.+))?"),
        ("employer", r"(?:quit working (?:at|for)|(?:resigned|retired|(?:got|was|been) (?:fired|laid off|let go))"
                     rf" (?:from|by|at)|(?:left|quit)(?= {CAPITAL})) (?P<value>.+)"),
        ("employer", r"(?:be (?:unemployed|retired|between jobs)|retired|(?:got|was|been) (?:fired"
                     r"|laid off))(?:$| last)"),
    )
]  # fmt: skip
_COMMUTE = pattern(
    r"(?:(?:take|ride|catch) (?:the|a|my) (?P<vehicle>\w+)|(?P<verb>walk|cycle|bike|drive)) to (?:work|the office)"
    r"(?: every (?:day|morning))?$|(?:commute|(?:go|get) to work)(?: to work)? by (?P<means>\w+)$"
)
_POSTED = pattern(rf"be at ({CAPITAL}[\w&-]*(?: {CAPITAL}[\w&-]*)*)")
# Where people are for an hour, without working there.
_VENUE = pattern(
    r"\b"
    + one_of("""
airport terminal gate station hotel park beach lake square street road mall cafe café restaurant bar pub museum library
church hospital school stadium theatre theater level chapter mcdonalds starbucks ikea costco walmart target tesco
heathrow gatwick schiphol jfk lax sfo disney\\w*
""")
    + r"\b"
)
_BESIDES = pattern(
    rf"\b(?:also|too|as well|another|second|other|side|part[- ]time|sometimes|weekends?|evenings|{WEEKDAY}s|summers?"
    r"|winters?|temporarily|volunteer|for (?:a|the|\d+) (?:week|day|month)s?$|this week|half|at work|to keep"
    r"|to see|to find)\b"
)
# What people "move to", "join" and "work at" without changing their home or their employer.
_NEITHER = pattern(
    rf"{MONTH}$|{WEEKDAY}|my (?:own|family)|(?-i:[a-z]+ing) |"
    r"\d+(?:$|:| [ap]m)|(?:an?|\d+) \w+s(?:$| a )|.*\b(?:office|branch|campus|pain"
    r"|denial|poverty|management)$|"
    r"(?:home|night|living|while|fear|hope|peace|bed|it|them|him|her|myself|free)$"
    r"|.*\b"
    + one_of("""
club gym team group class choir band society meeting call course project league party channel server room floor desk
step plan version mode pace linux windows mac(?:os)? android ios iphone python rust typescript postgres(?:ql)? mysql
aws azure gcp kubernetes docker github gitlab slack discord vim emacs jira notion react
zoom teams spotify netflix gmail outlook chrome firefox figma
""")
    + r"\b"
)
_DECORATION = terms("inc ltd llc corp corporation company co gmbh city downtown central")


def profile_label(statement: Statement, clause: str) -> Label | None:
    if _BESIDES.search(plain(clause)):
        return None
    predicate = statement.predicate
    if commute := _COMMUTE.match(predicate):
        means = (commute["vehicle"] or commute["verb"] or commute["means"]).lower()
        same = {"cycle": "bike", "bicycle": "bike", "drive": "car"}
        return Label("commute", terms(same.get(means, means)), statement.negated)
    if statement.negated and (gone := re.match(rf"be (?:at|with) ({CAPITAL}.*)", predicate)):
        return Label("employer", name_terms(core(gone[1])), negated=True)
    if (
        NEWS.search(clause)
        and (post := _POSTED.fullmatch(predicate))
        and not (_VENUE.search(post[1]) or _NEITHER.match(post[1]))
    ):
        return Label("employer", name_terms(post[1]))
    for forms, ended in ((_FORMS, False), (_ENDINGS, True)):
        for topic, form in forms:
            match = form.match(predicate)
            if match and (value := _value(topic, match)) is not None and (value or ended):
                if topic == "home":
                    return _home(core(match["value"]), value, clause, predicate, ended or statement.negated)
                # "I left Acme for Globex" was read as a denial because of its verb, and it is none.
                moved_on = topic == "employer" and predicate.startswith("quit")
                return Label(topic, value, ended or (statement.negated and not moved_on))
    return None


def _home(place: str, words: frozenset[str], clause: str, predicate: str, negated: bool) -> Label | None:
    is_move = predicate.startswith(_MOVES)
    # Whoever writes capitals gives a town one, and people also move to decaf.
    if is_move and place.islower() and not clause.islower():
        return None
    home = home_value(place, words, is_move or bool(NEWS.search(clause)), negated)
    return Label("home", home, negated) if home else None


def _value(topic: str, match: re.Match[str]) -> frozenset[str] | None:
    found = match.groupdict()
    phrase = core(found.get("value") or "")
    names_employer = re.match(rf"(?:work|be working) (?:at|for) {CAPITAL}", match[0])
    if topic in ("home", "employer", "workplace") and not names_employer and _NEITHER.match(phrase):
        return None
    words = terms(phrase)
    value = words - _DECORATION or words
    return value | terms(found.get("role") or "")
